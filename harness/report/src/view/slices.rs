//! The slices: every table for the page's script, and a few for readers without it.

use std::collections::BTreeMap;

use ragtrial_core::Metric;
use serde::Serialize;

use super::findings::Finding;
use super::headlines;
use crate::analysis::Analysis;
use crate::analysis::slices::{ANSWERABLE, Cell, Column, LeftOut, Slice};
use crate::messages::Messages;
use crate::wording::{self, Decimals, judged};

/// How many columns are tabled without the script.
const MOST_FIXED: usize = 3;

#[derive(Serialize)]
pub struct Slices {
    notes: Vec<String>,
    /// The leading metric by the first few columns.
    fixed: Vec<Fixed>,
    #[serde(skip)]
    pub data: Data,
}

#[derive(Serialize)]
struct Fixed {
    title: String,
    column: ColumnWords,
    rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Data {
    columns: Vec<ColumnWords>,
    metrics: Vec<MetricTables>,
    /// The column and the metric to show first.
    first: (usize, usize),
}

#[derive(Clone, Serialize)]
struct ColumnWords {
    name: String,
    /// None where no trial is in the slice.
    slices: Vec<Option<String>>,
    note: Option<String>,
}

#[derive(Serialize)]
struct MetricTables {
    name: String,
    meaning: String,
    direction: String,
    /// One for each column, by slice and then arm.
    tables: Vec<Vec<Row>>,
}

/// Slice, arm, mean, the interval's ends; then the counts of questions, and of scored, not
/// applicable and failed trials. Without names, since there may be many thousands.
type Row = (usize, usize, Option<String>, Option<[String; 2]>, [u64; 4]);

pub fn slices(analysis: &Analysis, words: &Messages) -> Option<Slices> {
    let found = &analysis.slices;
    let mut tables: BTreeMap<(Metric, Option<&str>), Vec<Vec<Row>>> = BTreeMap::new();
    for cell in &found.cells {
        let tables = tables.entry((cell.metric, cell.judge.as_deref()));
        tables.or_insert_with(|| vec![Vec::new(); found.columns.len()])[cell.column]
            .push(row(cell));
    }
    if tables.is_empty() {
        return None;
    }
    let leading = headlines::leading(analysis);
    let metric = (tables.keys().position(|&key| Some(key) == leading)).unwrap_or(0);
    let metrics = tables.into_iter().map(|((metric, judge), mut tables)| {
        tables.iter_mut().for_each(|rows| rows.sort());
        MetricTables {
            name: judged(metric, judge, words),
            meaning: wording::meaning(metric, words),
            direction: wording::direction(metric, words),
            tables,
        }
    });
    let metrics: Vec<_> = metrics.collect();
    let columns = Vec::from_iter((0..found.columns.len()).map(|c| column(analysis, c, words)));

    let telling = widest_gap(analysis).map(|(low, _)| low.column);
    let mut order = Vec::from_iter(0..columns.len());
    order.sort_by_key(|&c| (Some(c) != telling, columns[c].name == ANSWERABLE));
    let fixed = order.iter().take(MOST_FIXED).map(|&c| Fixed {
        title: words.fill(
            "slices.table",
            &[
                ("metric", &metrics[metric].name),
                ("column", &columns[c].name),
            ],
        ),
        column: columns[c].clone(),
        rows: metrics[metric].tables[c].clone(),
    });
    Some(Slices {
        notes: per_run(analysis, words)
            .into_iter()
            .chain(left_out(analysis, words))
            .collect(),
        fixed: fixed.collect(),
        data: Data {
            columns,
            metrics,
            first: (order[0], metric),
        },
    })
}

fn row(cell: &Cell) -> Row {
    let interval = cell.estimate.and_then(|estimate| estimate.interval);
    let decimals = Decimals::REPORT.fitting(interval);
    let (plain, n) = (|value| decimals.plain(value), cell.counts);
    (
        cell.slice,
        cell.arm,
        cell.estimate.map(|estimate| plain(estimate.mean)),
        interval.map(|(low, high)| [low, high].map(plain)),
        [n.questions, n.ok, n.not_applicable, n.failed],
    )
}

fn label(column: &Column, slice: usize, words: &Messages) -> String {
    match &column.slices[slice] {
        Slice::Missing => words.get("slices.missing"),
        slice => slice.text().unwrap_or_else(|| words.get("slices.other")),
    }
}

fn column(analysis: &Analysis, index: usize, words: &Messages) -> ColumnWords {
    let column = &analysis.slices.columns[index];
    let mut slices = vec![None; column.slices.len()];
    for cell in analysis.slices.cells.iter().filter(|c| c.column == index) {
        slices[cell.slice].get_or_insert_with(|| label(column, cell.slice, words));
    }
    ColumnWords {
        name: column.name.clone(),
        slices,
        note: match (&column.slices[0], column.folded) {
            (Slice::Range(..), _) => Some(words.get("slices.binned")),
            (_, 0) => None,
            (_, n) => Some(words.fill("slices.folded", &[("n", &n)])),
        },
    }
}

fn per_run(analysis: &Analysis, words: &Messages) -> Option<String> {
    let metrics = analysis.manifest.arms.iter().flat_map(|arm| &arm.metrics);
    let metrics = std::collections::BTreeSet::from_iter(metrics.filter(|m| !m.is_per_trial()));
    let names = words.list(metrics.iter().map(ToString::to_string));
    (!metrics.is_empty()).then(|| words.fill("slices.per_run", &[("metrics", &names)]))
}

/// Which columns have no slices, and why.
pub fn left_out(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let reasons = [
        (LeftOut::TooManyValues, "slices.too_many_values"),
        (LeftOut::OneValue, "slices.one_value"),
        (LeftOut::TooManyColumns, "slices.too_many_columns"),
    ];
    let notes = reasons.into_iter().filter_map(|(reason, key)| {
        let columns = analysis
            .slices
            .left_out
            .iter()
            .filter(|(_, why)| *why == reason);
        let names = words.list(columns.map(|(name, _)| name.clone()));
        (!names.is_empty()).then(|| words.fill(key, &[("columns", &names)]))
    });
    let overflowed = (analysis.slices.overflowed).then(|| words.get("slices.overflowed"));
    notes.chain(overflowed).collect()
}

/// The two slices of one column and arm whose leading metric differs most surely, lower first,
/// if the difference survives having looked at every such pair.
fn widest_gap(analysis: &Analysis) -> Option<(&Cell, &Cell)> {
    let leading = headlines::leading(analysis)?;
    let cells = analysis.slices.cells.iter().filter(|cell| {
        let column = &analysis.slices.columns[cell.column];
        (cell.metric, cell.judge.as_deref()) == leading && column.name != ANSWERABLE
    });
    let cells = cells.filter_map(|cell| {
        let (mean, (low, high)) = (cell.estimate?.mean, cell.estimate?.interval?);
        Some((cell, mean, (mean - low).max(high - mean) / 1.96))
    });
    let cells: Vec<_> = cells.collect();
    let mut pairs = Vec::new();
    for table in cells.chunk_by(|a, b| (a.0.arm, a.0.column) == (b.0.arm, b.0.column)) {
        for (low, mean, se) in table {
            let higher = table.iter().filter(|other| other.1 > *mean);
            pairs.extend(higher.map(|high| ((high.1 - mean) / se.hypot(high.2), *low, high.0)));
        }
    }
    // Bonferroni's correction at 5%, with the normal tail bounded by exp(-z² / 2).
    let threshold = (2.0 * (pairs.len() as f64 / 0.05).ln()).sqrt();
    let (z, low, high) = pairs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (z > threshold).then_some((low, high))
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let Some((low, high)) = widest_gap(analysis) else {
        return Vec::new();
    };
    let column = &analysis.slices.columns[low.column];
    let value = |cell: &Cell| {
        cell.estimate
            .map(|e| headlines::share(e.mean, e.interval, words))
    };
    let text = words.fill(
        match analysis.arms.len() {
            1 => "slices.gap",
            _ => "slices.gap_in_arm",
        },
        &[
            ("metric", &judged(low.metric, low.judge.as_deref(), words)),
            ("column", &column.name),
            ("arm", &wording::letter(low.arm)),
            ("low", &value(low).unwrap_or_default()),
            ("low_slice", &label(column, low.slice, words)),
            ("high", &value(high).unwrap_or_default()),
            ("high_slice", &label(column, high.slice, words)),
        ],
    );
    vec![Finding {
        text,
        certain: true,
        anchor: "slices",
    }]
}
