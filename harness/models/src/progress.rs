//! Progress on stderr.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressDrawTarget};
use ragtrial_core::text::inert_line;

/// The one set of progress bars, so that bars from different stages do not overwrite each other.
/// They are hidden when stderr is not a terminal.
pub fn bars() -> &'static MultiProgress {
    static BARS: LazyLock<MultiProgress> =
        LazyLock::new(|| MultiProgress::with_draw_target(ProgressDrawTarget::stderr()));
    &BARS
}

/// Prints a line above the bars. It may quote users' text, which must not steer the terminal.
pub fn say(line: impl std::fmt::Display) {
    use std::io::Write;
    let line = inert_line(&line.to_string());
    let _ = bars().suspend(|| writeln!(std::io::stderr(), "{line}"));
}
