//! The summary for a terminal.

pub mod compare;
mod usage;

use std::iter::repeat;

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use unicode_width::UnicodeWidthStr;

use crate::analysis::{Analysis, ArmAnalysis, Estimate, JudgeGap, Series};
use crate::group::Group;
use crate::messages::Messages;
use crate::text::{one_line, pad, wrap};
use crate::wording::{self, Decimals};

pub use usage::columns;

const COLUMNS: usize = 100;
/// A longer name gets a line of its own.
const NAME_COLUMNS: usize = 30;
const DECIMALS: Decimals = Decimals(2);
const MOST_CAUSES: usize = 3;

pub fn summary(analysis: &Analysis, words: &Messages) -> String {
    let facts = &analysis.manifest.arms;
    let mut blocks = Vec::new();
    if !analysis.manifest.finished {
        blocks.push(paragraph(&words.get("terminal.unfinished")));
    }
    let notes: Vec<_> = facts.iter().map(|arm| notes(arm, words)).collect();
    let everywhere = |note: &&String| notes.iter().all(|notes| notes.contains(note));
    for ((arm, facts), notes) in analysis.arms.iter().zip(facts).zip(&notes) {
        let mut title = String::new();
        if analysis.arms.len() > 1 {
            title = paragraph(&words.fill("terminal.arm", &[("name", &arm.name)]));
        }
        blocks.push(title + &table(arm, facts.runs > 1, words));
        // The report has the other pairs.
        let leading = arm.judge_gaps.chunk_by(|a, b| a.first == b.first).take(1);
        blocks.push(leading.flatten().map(|g| gap(g, words)).collect());
        let failures = wording::failures(arm, MOST_CAUSES, words).into_iter();
        let failures = failures
            .map(|(cause, n)| words.fill("terminal.failure", &[("n", &n), ("cause", &cause)]));
        let own = notes.iter().filter(|note| !everywhere(note)).cloned();
        blocks.push(failures.chain(own).map(|text| paragraph(&text)).collect());
    }
    let trust = crate::view::trust::lines(analysis, words);
    blocks.push(trust.iter().map(|text| paragraph(text)).collect());
    blocks.push(compare::arms(analysis, words));
    let mut gaps = analysis.arms.iter().flat_map(|arm| &arm.judge_gaps);
    let confounded = (gaps.any(|gap| gap.first_is_self))
        .then(|| note(&wording::confounded(facts, words), words));
    let shared = notes.iter().take(1).flatten().filter(everywhere);
    let closing = confounded.iter().chain(shared);
    blocks.push(closing.map(|text| paragraph(text)).collect());
    for lines in [crate::view::labels::lines, crate::view::detection::lines] {
        blocks.push(
            lines(analysis, words)
                .iter()
                .map(|text| paragraph(text))
                .collect(),
        );
    }
    blocks.push(usage::usage(analysis, words));
    blocks.push(crate::gates::lines(&analysis.gates, words));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn note(text: &str, words: &Messages) -> String {
    words.fill("terminal.note", &[("text", &text)])
}

fn notes(arm: &ArmFacts, words: &Messages) -> Vec<String> {
    let attached = wording::attached_citations(arm, words);
    let has_auroc = arm.metrics.contains(&Metric::Auroc);
    let labels = wording::label_source(arm, words).filter(|_| has_auroc);
    let notes = attached.iter().chain(&labels).chain(&arm.notes);
    let unavailable = (wording::unavailable(arm, words).into_iter())
        .map(|text| words.fill("terminal.unavailable", &[("text", &text)]));
    let notes = notes.map(|text| note(text, words));
    notes.chain(unavailable).collect()
}

/// Wrapped to the summary's width, and ended by a newline.
pub fn paragraph(text: &str) -> String {
    hanging("", text, 2)
}

/// `start`, then `text` wrapped in the room that is left, its later lines indented.
fn hanging(start: &str, text: &str, indent: usize) -> String {
    let lines = wrap(text, COLUMNS - indent);
    format!("{start}{}\n", lines.join(&format!("\n{:indent$}", "")))
}

/// Like [`hanging`], but a line ends between items where it can.
fn listed(start: &str, items: Vec<String>, indent: usize, words: &Messages) -> String {
    let separator = words.get("format.separator");
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if indent + line.width() + separator.width() + item.width() < COLUMNS => {
                *line += &format!("{separator}{item}");
            }
            Some(line) => {
                *line += &separator;
                lines.push(item);
            }
            None => lines.push(item),
        }
    }
    let starts = [start.to_owned()]
        .into_iter()
        .chain(repeat(pad("", indent)));
    let lines = starts.zip(lines);
    lines
        .map(|(start, line)| hanging(&start, &line, indent))
        .collect()
}

fn table(arm: &ArmAnalysis, repeated: bool, words: &Messages) -> String {
    let mut series: Vec<_> = arm.series.iter().collect();
    series.sort_by_key(|series| Group::of(series.metric));
    let header = [
        "terminal.metric",
        "terminal.mean",
        "terminal.interval",
        "terminal.median",
        "terminal.sd",
    ];
    let mut rows = vec![header.map(|key| words.get(key))];
    rows.extend(series.iter().map(|series| cells(series, words)));
    let widths: Vec<_> = (0..if repeated { 5 } else { 3 })
        .map(|column| {
            let widths = rows.iter().map(|row| row[column].width());
            widths.filter(|&w| w <= NAME_COLUMNS).max().unwrap_or(0) + 2
        })
        .collect();
    let counts = series.iter().map(|series| counts(series, words));
    let ends = [vec![words.get("terminal.trials")]]
        .into_iter()
        .chain(counts);
    let reasons = series.iter().map(|s| wording::null_reason(s, words));
    let reasons = [None].into_iter().chain(reasons);

    let mut table = String::new();
    for ((mut row, end), reason) in rows.into_iter().zip(ends).zip(reasons) {
        if row[0].width() > NAME_COLUMNS {
            table += &paragraph(&std::mem::take(&mut row[0]));
        }
        let start: String = row.iter().zip(&widths).map(|(c, &w)| pad(c, w)).collect();
        table += &listed(&start, end, widths.iter().sum(), words);
        if let Some(reason) = reason {
            table += &hanging(&pad("", widths[0]), &reason, widths[0]);
        }
    }
    table
}

fn cells(series: &Series, words: &Messages) -> [String; 5] {
    let row = &series.row;
    let name = wording::judged(series, words);
    let interval = row.ci_low.zip(row.ci_high);
    [
        one_line(&name),
        DECIMALS.optional(row.mean, words),
        interval.map_or_else(String::new, |ends| DECIMALS.interval(ends, words)),
        DECIMALS.optional(row.median, words),
        // Runs often differ by less than 0.005, which must not read as no spread.
        Decimals::REPORT.optional(row.sd, words),
    ]
}

fn counts(series: &Series, words: &Messages) -> Vec<String> {
    let row = &series.row;
    let mut counts = vec![words.fill("terminal.scored", &[("n", &row.n_ok)])];
    counts.extend(wording::not_applicable(series, words));
    if row.n_failed > 0 {
        counts.push(words.fill("terminal.failed", &[("n", &row.n_failed)]));
    }
    counts
}

fn gap(gap: &JudgeGap, words: &Messages) -> String {
    let part = |key, estimate: Option<Estimate>, mean: fn(Decimals, f64) -> String, why: String| {
        let value = estimate.map_or_else(
            || words.fill("terminal.none", &[("reason", &why)]),
            |estimate| {
                let interval = estimate.interval.map(|ends| DECIMALS.interval(ends, words));
                let interval = interval.unwrap_or_else(|| words.get("terminal.no_interval"));
                format!("{} {interval}", mean(DECIMALS, estimate.mean))
            },
        );
        words.fill(key, &[("value", &value)])
    };
    let (unshared, why) = (words.get("gaps.no_answers"), wording::no_kappa(gap, words));
    let parts = [
        part("terminal.gap", gap.gap, Decimals::signed, unshared),
        part(
            "terminal.agreement",
            gap.agreement,
            Decimals::plain,
            why.clone(),
        ),
        part("terminal.kappa", gap.kappa, Decimals::plain, why),
    ];
    let key = match gap.first_is_self {
        true => "terminal.self_pair",
        false => "terminal.pair",
    };
    let title = words.fill(key, &[("first", &gap.first), ("second", &gap.second)]);
    paragraph(&title) + &listed("  ", parts.into(), 2, words)
}
