//! The results, as one table for each group of metrics.

use ragtrial_core::manifest::Manifest;
use serde::Serialize;

use super::arms::{Shared, shared};
use crate::analysis::Series;
use crate::group::{Group, Grouped};
use crate::messages::Messages;
use crate::wording::{self, Decimals};

#[derive(Serialize)]
pub struct Table {
    title: String,
    notices: Vec<Shared<String>>,
    /// Whether it needs a column for the judge, and columns for the spread across runs.
    judged: bool,
    repeated: bool,
    metrics: Vec<MetricRows>,
}

#[derive(Serialize)]
struct MetricRows {
    name: String,
    meaning: String,
    direction: String,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    arm: usize,
    judge: String,
    mean: Option<String>,
    interval: Option<String>,
    /// Why the mean or the interval is missing.
    reason: Option<String>,
    median: String,
    best: String,
    sd: String,
    scored: u64,
    not_applicable: String,
    failed: u64,
}

pub fn table(manifest: &Manifest, group: &Grouped, words: &Messages) -> Table {
    let notices = manifest.arms.iter().map(|arm| match group.group {
        Group::Correctness => Vec::from_iter(wording::attached_citations(arm, words)),
        _ => Vec::new(),
    });
    let metrics = group.metrics.iter().map(|(&metric, series)| MetricRows {
        name: metric.to_string(),
        meaning: wording::meaning(metric, words),
        direction: wording::direction(metric, words),
        rows: series.iter().map(|(arm, s)| row(*arm, s, words)).collect(),
    });
    Table {
        title: group.title(words),
        notices: shared(notices),
        judged: group.metrics.keys().any(|metric| metric.needs_judge()),
        repeated: manifest.arms.iter().any(|arm| arm.runs > 1),
        metrics: metrics.collect(),
    }
}

fn row(arm: usize, series: &Series, words: &Messages) -> Row {
    let row = &series.row;
    let decimals = Decimals::REPORT.fitting(row.ci_low.zip(row.ci_high));
    let reasons = wording::not_applicable(series, words);
    Row {
        arm,
        judge: row.judge.clone().unwrap_or_default(),
        mean: row.mean.map(|mean| decimals.plain(mean)),
        interval: (row.ci_low.zip(row.ci_high)).map(|ends| decimals.interval(ends, words)),
        reason: wording::null_reason(series, words),
        median: decimals.optional(row.median, words),
        best: decimals.optional(row.best, words),
        sd: decimals.optional(row.sd, words),
        scored: row.n_ok,
        not_applicable: match reasons.is_empty() {
            true => row.n_not_applicable.to_string(),
            false => words.list(reasons),
        },
        failed: row.n_failed,
    }
}
