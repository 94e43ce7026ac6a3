//! Tables of measures by judge and arm, which the sections on labels and detectors are made of.

use serde::Serialize;

use crate::analysis::measure::{Measure, Why};
use crate::messages::Messages;
use crate::wording::Decimals;

#[derive(Serialize)]
pub struct Table {
    title: String,
    /// How to read it.
    note: String,
    /// The first is that of the rows' names.
    headers: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub arm: usize,
    pub cells: Vec<Cell>,
}

#[derive(Serialize)]
pub struct Cell {
    pub value: String,
    pub aside: String,
}

impl Table {
    /// `key` has a `title`, a `note` and a message for each of `columns`.
    pub fn new(key: &str, columns: &[&str], rows: Vec<Row>, words: &Messages) -> Option<Self> {
        let word = |name: &&str| words.get(&format!("{key}.{name}"));
        (!rows.is_empty()).then(|| Self {
            title: word(&"title"),
            note: word(&"note"),
            headers: columns.iter().map(word).collect(),
            rows,
        })
    }
}

impl Cell {
    pub fn plain(value: String) -> Self {
        let aside = String::new();
        Self { value, aside }
    }

    pub fn of(measure: Measure, words: &Messages) -> Self {
        Self::with(Decimals::REPORT, measure, words)
    }

    /// Such as `40 of 150`, with the labelled answers that the judge did not score beside it.
    pub fn counts(hallucinated: u64, sound: u64, unscored: u64, words: &Messages) -> Self {
        let all = hallucinated + sound;
        Self {
            value: words.fill("labels.counts", &[("n", &hallucinated), ("all", &all)]),
            aside: match unscored {
                0 => String::new(),
                n => words.fill("labels.unscored", &[("n", &n)]),
            },
        }
    }

    fn with(decimals: Decimals, measure: Measure, words: &Messages) -> Self {
        let decimals = decimals.fitting(measure.interval);
        let interval = measure.interval.map(|ends| decimals.interval(ends, words));
        let reason = measure.reason.map(|why| words.get(reason(why)));
        Self {
            value: decimals.optional(measure.value, words),
            aside: interval.or(reason).unwrap_or_default(),
        }
    }
}

/// A measure within a sentence.
pub fn inline(measure: Measure, words: &Messages) -> String {
    let Cell { value, aside } = Cell::with(Decimals(2), measure, words);
    match measure.interval {
        Some(_) => format!("{value} {aside}"),
        None => words.fill("labels.missing", &[("value", &value), ("why", &aside)]),
    }
}

fn reason(why: Why) -> &'static str {
    match why {
        Why::NothingScored => "labels.why.nothing_scored",
        Why::NoLabels => "labels.why.no_labels",
        Why::NoneHallucinated => "labels.why.none_hallucinated",
        Why::NoneSound => "labels.why.none_sound",
        Why::OneClass => "labels.why.one_class",
        Why::OneClassInFolds => "labels.why.one_class_in_folds",
        Why::TooFewQuestions => "labels.why.too_few_questions",
    }
}
