//! The detectors' tables in the few columns of a terminal, headers first.

use super::tables::{costs, name, standing, unscored};
use crate::analysis::detectors::{Cost, Counts, Detection, Detectors};
use crate::analysis::measure::Measure;
use crate::messages::Messages;
use crate::view::measures::inline;
use crate::wording::Decimals;

type Line = ([String; 3], Option<Cost>, Counts);

pub fn ranking(all: &Detectors, words: &Messages) -> Vec<Vec<String>> {
    let lines = all.ranked().into_iter().map(|one| {
        let name = name(&one.judge, one.is_floor, words);
        let cells = [name, brief(one.auroc, words), standing(all, one, words)];
        (cells, one.cost, one.counts)
    });
    table(["judge", "auroc", "floor"], lines.collect(), words)
}

pub fn flagged(all: &Detection, words: &Messages) -> Vec<Vec<String>> {
    let lines = all.flagged.iter().map(|one| {
        let name = name(&one.judge, one.is_floor, words);
        let cells = [name, brief(one.share, words), one.n_marked.to_string()];
        (cells, one.cost, one.counts)
    });
    table(["judge", "share", "marked"], lines.collect(), words)
}

pub fn brief(measure: Measure, words: &Messages) -> String {
    match measure.interval {
        Some(_) => inline(measure, words),
        None => Decimals(2).optional(measure.value, words),
    }
}

/// Cost and latency are left out where nothing called a model.
fn table(headers: [&str; 3], lines: Vec<Line>, words: &Messages) -> Vec<Vec<String>> {
    if lines.is_empty() {
        return Vec::new();
    }
    let has_calls = lines.iter().any(|(_, cost, _)| cost.is_some());
    let headers = [&headers[..], &["cost", "latency", "skipped", "failed"]].concat();
    let header = |name: &str| words.get(&format!("detectors.brief.{name}"));
    let mut rows = vec![Vec::from_iter(headers.into_iter().map(header))];
    for (cells, cost, counts) in lines {
        let costs = costs(cost, words).map(|cell| cell.value);
        rows.push([&cells[..], &costs, &unscored(counts)].concat());
    }
    for row in rows.iter_mut().filter(|_| !has_calls) {
        row.drain(3..5);
    }
    rows
}
