//! What the calls used and cost, and how long they took.

use ragtrial_core::Dollars;
use ragtrial_data::folder::UsageRow;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::messages::Messages;

#[derive(Serialize)]
pub struct Usage {
    pub lines: Vec<Line>,
    pub total: String,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Line {
    pub arm: usize,
    pub stage: String,
    pub model: String,
    pub calls: String,
    pub input: String,
    pub output: String,
    pub cost: String,
    /// P50, P95 and P99.
    pub latency: [String; 3],
}

pub fn usage(analysis: &Analysis, words: &Messages) -> Option<Usage> {
    let usage = &analysis.usage;
    let lines: Vec<Line> = usage
        .rows
        .iter()
        .map(|row| line(row, analysis, words))
        .collect();
    let total = usage.total();
    let summed = line(&total, analysis, words);
    let shared = usage.rows.iter().map(|row| row.n_shared).sum();
    let counts = [
        ("usage.unknown_cost", total.n_unknown_cost),
        ("usage.unknown_tokens", total.n_unknown_tokens),
        ("usage.shared", shared),
    ];
    let counts = counts.into_iter().filter(|(_, n)| *n > 0);
    let dates = (usage.price_sources.iter()).filter_map(|source| source.strip_prefix("table of "));
    let notes = (counts.map(|(key, n)| words.count(key, n)))
        .chain(dates.map(|date| words.fill("usage.table", &[("date", &date)])));
    let Line {
        calls,
        input,
        output,
        cost,
        ..
    } = &summed;
    let total = words.fill(
        "usage.total",
        &[
            ("calls", calls),
            ("input", input),
            ("output", output),
            ("cost", cost),
        ],
    );
    let notes = notes.collect();
    (!lines.is_empty()).then_some(Usage {
        lines,
        total,
        notes,
    })
}

fn line(row: &UsageRow, analysis: &Analysis, words: &Messages) -> Line {
    let sum = |known: Option<String>, unknown: u64| match known {
        None => words.get("usage.unknown"),
        Some(known) if unknown > 0 => words.fill("usage.at_least", &[("value", &known)]),
        Some(known) => known,
    };
    let tokens = |count: Option<u64>| sum(count.map(|n| n.to_string()), row.n_unknown_tokens);
    let stage = words
        .find(&format!("usage.stages.{}", row.stage))
        .unwrap_or(&row.stage)
        .to_owned();
    let latency = [row.latency_p50_ms, row.latency_p95_ms, row.latency_p99_ms];
    Line {
        arm: (analysis.arms.iter().position(|arm| arm.name == row.arm)).unwrap_or_default(),
        stage: match row.judge.as_ref().filter(|judge| **judge != row.model) {
            Some(judge) => format!("{stage} {judge}"),
            None => stage,
        },
        model: row.model.clone(),
        calls: row.calls.to_string(),
        input: tokens(row.input_tokens),
        output: tokens(row.output_tokens),
        cost: sum(
            row.cost_usd.map(|usd| Dollars(usd).to_string()),
            row.n_unknown_cost,
        ),
        latency: latency.map(|ms| match ms {
            Some(ms) => format!("{ms:.*}", usize::from(ms < 10.0)),
            None => words.get("format.missing"),
        }),
    }
}
