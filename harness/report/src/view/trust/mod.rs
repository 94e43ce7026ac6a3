//! Whether the judges can be trusted, as tables that share one template.

mod findings;
mod tables;

use ragtrial_core::Result;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::trust::{Figure, Why};
use crate::messages::Messages;
use crate::plot::Plot;
use crate::wording::Decimals;
pub use findings::{findings, lines};

#[derive(Default, Serialize)]
pub struct Section {
    id: &'static str,
    title: String,
    lead: String,
    head: Vec<String>,
    rows: Vec<Row>,
    notes: Vec<String>,
    pub plots: Vec<Plot>,
}

#[derive(Serialize)]
struct Row {
    /// Shown before the name where there are several arms.
    arms: Vec<usize>,
    name: String,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    value: String,
    /// The interval, or why it or the value is missing.
    aside: String,
}

impl Cell {
    fn of(figure: &Figure, show: fn(Decimals, f64) -> String, words: &Messages) -> Self {
        Self::with(Decimals::REPORT, figure, show, words)
    }

    fn with(
        least: Decimals,
        figure: &Figure,
        show: fn(Decimals, f64) -> String,
        words: &Messages,
    ) -> Self {
        let decimals = least.fitting(figure.interval());
        let value = figure.value.map(|value| show(decimals, value));
        let interval = (figure.interval()).map(|ends| decimals.interval(ends, words));
        let reason = || figure.reason.map(|why| reason(why, words));
        Self {
            value: value.unwrap_or_else(|| words.get("format.missing")),
            aside: interval.or_else(reason).unwrap_or_default(),
        }
    }

    fn quiet(text: impl ToString) -> Self {
        Self {
            value: String::new(),
            aside: text.to_string(),
        }
    }
}

/// The message for a variant, which is kept under its name in the JSON.
fn variant(group: &str, variant: impl Serialize, words: &Messages) -> String {
    let name = serde_yaml::to_string(&variant).unwrap_or_default();
    words.get(&format!("trust.{group}.{}", name.trim()))
}

fn reason(why: Why, words: &Messages) -> String {
    variant("why", why, words)
}

pub fn sections(analysis: &Analysis, words: &Messages) -> Result<Vec<Section>> {
    let sections = [
        tables::matrix(analysis, words)?,
        tables::biases(analysis, words),
        tables::concord(analysis, words),
        tables::ranking(analysis, words),
        tables::variance(analysis, words),
    ];
    Ok(sections
        .into_iter()
        .filter(|s| !s.rows.is_empty())
        .collect())
}
