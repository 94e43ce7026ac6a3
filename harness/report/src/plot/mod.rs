//! The report's plots, one to a file, on two kinds of chart: `intervals` and `curves`.

pub mod agreement;
mod canvas;
mod curves;
pub mod detection;
pub mod diagnosis;
pub mod differences;
mod files;
mod fonts;
pub mod gap;
mod intervals;
pub mod judges;
pub mod metrics;
mod palette;
pub mod recall;
pub mod sweep;
pub mod tradeoff;
pub mod trend;

pub use canvas::Plot;
pub use files::save;
pub use palette::Mark;

use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::wording::letter;

fn fraction_ticks() -> Vec<(f64, String)> {
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0];
    ticks.map(|tick: f64| (tick, tick.to_string())).into()
}

/// An arm's letter, where there are several to tell apart.
fn tag(analysis: &Analysis, arm: usize) -> String {
    match analysis.arms.len() {
        1 => String::new(),
        _ => letter(arm),
    }
}

fn arm_label(analysis: &Analysis, arm: usize, words: &Messages) -> String {
    let name = &analysis.arms[arm].name;
    words.fill("format.tagged", &[("letter", &letter(arm)), ("name", name)])
}

/// Names the arms that a plot shows, so that its file can be read alone.
fn arm_legend(
    analysis: &Analysis,
    shown: impl Fn(usize) -> bool,
    words: &Messages,
) -> Vec<(Mark, String)> {
    (0..analysis.arms.len())
        .filter(|&arm| analysis.arms.len() > 1 && shown(arm))
        .map(|arm| (Mark(arm), arm_label(analysis, arm, words)))
        .collect()
}
