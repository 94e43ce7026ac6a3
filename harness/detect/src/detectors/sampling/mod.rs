//! What the detectors that compare an answer with other samples share.

mod checker;
mod defaults;
mod embedder;
mod reading;
mod source;

use ragtrial_core::{Error, Result};

pub use checker::{Checker, Evidence, says_yes};
pub use defaults::ByScript;
pub use embedder::{cosine, embed};
pub use reading::Reading;
pub use source::Source;

/// Refuses the first setting that is marked as changed although nothing reads it.
pub fn refuse_idle(settings: &[(&str, bool, &str)]) -> Result<()> {
    match settings.iter().find(|(_, is_idle, _)| *is_idle) {
        Some((name, _, needs)) => Err(Error::input(format!("`{name}` applies only with {needs}"))
            .with_help("remove it, or add that setting")),
        None => Ok(()),
    }
}

/// 0 for no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let add = |(sum, count): (f64, f64), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    sum / count.max(1.0)
}

/// The start of a text, on one line, for an explanation.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 120;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("“{}…”", &line[..end]),
        None => format!("“{line}”"),
    }
}
