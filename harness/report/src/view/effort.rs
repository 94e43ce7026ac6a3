//! What an answer takes in each arm, against the first.

use ragtrial_core::Dollars;
use serde::Serialize;

use crate::analysis::{Analysis, Estimate};
use crate::messages::Messages;

/// How calls, tokens, dollars and milliseconds are written.
const SHOW: [fn(f64) -> String; 4] = [
    |calls| format!("{calls:.2}"),
    |tokens| format!("{tokens:.0}"),
    |usd| Dollars(usd).to_string(),
    |ms| format!("{ms:.0}"),
];

#[derive(Serialize)]
pub struct Line {
    arm: usize,
    questions: u64,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    mean: String,
    /// With its interval. The first arm has none.
    difference: Option<String>,
}

pub fn effort(analysis: &Analysis, words: &Messages) -> Vec<Line> {
    let lines = analysis.effort.iter().enumerate().map(|(arm, effort)| {
        let cells = SHOW.into_iter().enumerate().map(|(at, show)| Cell {
            mean: effort.means[at].map_or_else(|| words.get("usage.unknown"), show),
            difference: (effort.differences[at].filter(|_| arm > 0))
                .map(|found| difference(found, show, words)),
        });
        Line {
            arm,
            questions: effort.questions,
            cells: cells.collect(),
        }
    });
    lines.collect()
}

fn difference(found: Estimate, show: fn(f64) -> String, words: &Messages) -> String {
    let signed = |value: f64| match show(value.abs()) {
        zero if zero == show(0.0) => zero,
        size => format!("{}{size}", if value < 0.0 { '-' } else { '+' }),
    };
    let Some((low, high)) = found.interval else {
        return signed(found.mean);
    };
    let ends: [(_, &dyn std::fmt::Display); 2] = [("low", &signed(low)), ("high", &signed(high))];
    format!(
        "{} {}",
        signed(found.mean),
        words.fill("format.interval", &ends)
    )
}
