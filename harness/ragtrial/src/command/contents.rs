//! What a dataset holds, for `ragtrial datasets inspect`.

use std::collections::BTreeMap;

use ragtrial_core::Example;
use ragtrial_core::text::inert_line;
use ragtrial_data::Dataset;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::datasets::line;
use crate::Error;

#[derive(Serialize)]
pub struct Contents {
    format: String,
    split: Option<String>,
    /// The column that was taken for each role.
    columns: BTreeMap<String, String>,
    #[serde(flatten)]
    all: Counts,
    with_contexts: u64,
    with_answer: u64,
    with_references: u64,
    with_relevant_ids: u64,
    /// By the value of the `split` column.
    splits: BTreeMap<String, Counts>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
struct Counts {
    examples: u64,
    hallucinated: Rate,
    unanswerable: Rate,
}

#[derive(Default, Serialize)]
struct Rate {
    count: u64,
    /// The examples that have the label.
    of: u64,
}

impl Contents {
    pub fn of(dataset: &Dataset) -> Result<Self, Error> {
        let (mut all, mut splits) = (Counts::default(), BTreeMap::<_, Counts>::new());
        for example in dataset.examples()? {
            let example = example?;
            all.add(&example);
            if let Some(split) = example.columns.get("split") {
                splits.entry(split.clone()).or_default().add(&example);
            }
        }
        let (facts, profile) = (dataset.facts(), dataset.profile());
        Ok(Self {
            format: facts.format.clone(),
            split: facts.split.clone(),
            columns: facts.columns.clone().into_iter().collect(),
            all,
            with_contexts: profile.with_contexts,
            with_answer: profile.with_answer,
            with_references: profile.with_references,
            with_relevant_ids: profile.with_relevance,
            splits,
            notes: dataset.notes().to_vec(),
        })
    }

    pub fn lines(&self) -> Vec<Vec<String>> {
        let mut lines = vec![line("format", &self.format)];
        let taken = self
            .columns
            .iter()
            .map(|(role, name)| format!("{name:?} is {role}"));
        lines.extend(taken.map(|taken| line("column", taken)));
        lines.extend(self.split.iter().map(|split| line("split", split)));
        lines.extend([
            line("examples", self.all.text()),
            line("with contexts", self.with_contexts),
            line("with answer", self.with_answer),
            line("with references", self.with_references),
            line("with relevant ids", self.with_relevant_ids),
        ]);
        let splits = self.splits.iter().filter(|_| self.split.is_none());
        lines.extend(splits.map(|(name, counts)| line(&format!("split {name}"), counts.text())));
        lines.extend(self.notes.iter().map(|note| line("note", note)));
        lines
    }
}

impl Counts {
    fn add(&mut self, example: &Example) {
        self.examples += 1;
        self.hallucinated.add(example.hallucinated);
        self.unanswerable
            .add(example.answerable.map(|answerable| !answerable));
    }

    fn text(&self) -> String {
        let rates = [
            ("hallucinated", &self.hallucinated),
            ("unanswerable", &self.unanswerable),
        ];
        let rates = rates.into_iter().filter(|(_, rate)| rate.of > 0);
        rates.fold(
            self.examples.to_string(),
            |text, (label, &Rate { count, of })| {
                let percent = 100.0 * count as f64 / of as f64;
                format!("{text}; {label} {count} of {of} ({percent:.1}%)")
            },
        )
    }
}

impl Rate {
    fn add(&mut self, label: Option<bool>) {
        self.count += u64::from(label == Some(true));
        self.of += u64::from(label.is_some());
    }
}

/// Rows as columns of text. A user's file must not steer the terminal.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells
            .map(|cell| inert_line(cell).width())
            .max()
            .unwrap_or(0)
    };
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let lines = rows.iter().map(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| {
            let cell = inert_line(cell);
            format!("{cell}{}", " ".repeat(width + 2 - cell.width()))
        });
        cells.collect::<String>().trim_end().to_owned()
    });
    Vec::from_iter(lines).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_under_chinese_text() {
        let rows = [["问题", "a"], ["why", "b"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(aligned(&rows), "问题  a\nwhy   b");
    }
}
