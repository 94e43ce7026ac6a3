//! The summary for a terminal.

pub mod compare;
mod table;
mod usage;

use std::collections::HashSet;
use std::iter::repeat;

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use unicode_width::UnicodeWidthStr;

use crate::analysis::detectors::{Truth, is_about_detectors};
use crate::analysis::{Analysis, Estimate, JudgeGap, Series};
use crate::group::Group;
use crate::messages::Messages;
use crate::text::{headed, pad, printable, wrap};
use crate::view;
use crate::wording::{self, Decimals, judged, letter, of_arm};

pub use usage::columns;

const COLUMNS: usize = 100;
/// A longer name gets a line of its own.
const NAME_COLUMNS: usize = 30;
const DECIMALS: Decimals = Decimals(2);
const MOST_CAUSES: usize = 3;
/// Several arms with more rows than this between them show only their headline metrics.
const MOST_ROWS: usize = 24;
/// With more arms, each gets one row.
const MOST_ARMS: usize = 4;
/// Of each kind of finding.
const MOST_FINDINGS: usize = 4;

pub fn summary(analysis: &Analysis, words: &Messages) -> String {
    let mut blocks = Vec::new();
    if !analysis.manifest.finished {
        blocks.push(paragraph(&words.get("terminal.unfinished")));
    }
    let rows: usize = analysis.arms.iter().map(|arm| arm.series.len()).sum();
    let is_brief = analysis.arms.len() > 1 && rows > MOST_ROWS;
    let mut shown = view::headlines::all(analysis).len();
    match view::headlines::leading(analysis) {
        Some(leading) if is_brief && analysis.arms.len() > MOST_ARMS => {
            shown = 1;
            blocks.push(across_arms(analysis, leading, words));
        }
        _ => blocks.extend(by_arm(analysis, is_brief, words)),
    }
    let series = analysis.arms.iter().flat_map(|arm| &arm.series);
    let all: HashSet<_> = series.map(|s| (&s.row.metric, &s.row.judge)).collect();
    if is_brief && (1..all.len()).contains(&shown) {
        let counts = [("n", &shown as _), ("all", &all.len() as _)];
        blocks.push(paragraph(&words.fill("terminal.headlines", &counts)));
    }
    blocks.push(failures(analysis, words));
    blocks.push(first_of(view::trust::lines(analysis, words), words));
    blocks.push(compare::arms(analysis, is_brief, words));
    blocks.push(view::diagnosis::terminal(analysis, words));
    blocks.push(view::traces::terminal(analysis, words));
    blocks.push(view::sweep::terminal(analysis, words));
    blocks.push(closing_notes(analysis, is_brief, words));
    blocks.push(first_of(view::labels::lines(analysis, words), words));
    let detection = view::detection::lines(analysis, words);
    blocks.push(match analysis.arms.len() {
        1 => detection.iter().map(|text| paragraph(text)).collect(),
        _ => first_of(detection, words),
    });
    blocks.push(usage::usage(analysis, is_brief, words));
    blocks.push(crate::gates::lines(&analysis.gates, words));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn arm_title(analysis: &Analysis, arm: usize, words: &Messages) -> String {
    let (letter, name) = (letter(arm), &analysis.arms[arm].name);
    words.fill("terminal.arm", &[("letter", &letter), ("name", name)])
}

fn by_arm(analysis: &Analysis, is_brief: bool, words: &Messages) -> Vec<String> {
    let headlines = view::headlines::all(analysis);
    // Where nothing has a mean there is no headline, and the reasons are all there is to show.
    let is_shown = |series: &&Series| {
        let key = (series.metric, series.row.judge.as_deref());
        !is_brief || headlines.is_empty() || headlines.contains(&key)
    };
    let mut blocks = Vec::new();
    for (index, arm) in analysis.arms.iter().enumerate() {
        let mut title = String::new();
        if analysis.arms.len() > 1 {
            title = paragraph(&arm_title(analysis, index, words));
        }
        let mut series: Vec<_> = arm.series.iter().filter(is_shown).collect();
        let facts = &analysis.manifest.arms[index];
        let ranking = arm.detection.ranking.as_ref();
        let ranking = ranking.filter(|_| !is_brief && is_about_detectors(facts));
        let is_ranked = |series: &Series| {
            let is_judges =
                (facts.judges.iter()).any(|j| series.row.judge.as_ref() == Some(&j.name));
            // Against imported labels, the ranking's AUROC is not the summary's.
            let is_same = ranking.is_some_and(|all| all.labels != Truth::Imported);
            is_same && series.metric == Metric::Auroc && !(is_judges && facts.detectors.is_empty())
        };
        series.retain(|series| !is_ranked(series));
        series.sort_by_key(|series| Group::of(series.metric));
        let name = |series: &Series| judged(series.metric, series.row.judge.as_deref(), words);
        let rows: Vec<_> = series.into_iter().map(|s| (name(s), s)).collect();
        blocks.push(title + &table::table(words.get("terminal.metric"), &rows, words));
        blocks.push(match ranking {
            Some(all) => columns(&view::detection::terminal::ranking(all, words)),
            None if is_brief => String::new(),
            None => columns(&view::detection::terminal::flagged(&arm.detection, words)),
        });
        // The report has the other pairs.
        let leading = arm.judge_gaps.chunk_by(|a, b| a.first == b.first).take(1);
        blocks.extend((!is_brief).then(|| leading.flatten().map(|g| gap(g, words)).collect()));
    }
    blocks
}

/// One metric in every arm.
fn across_arms(analysis: &Analysis, key: (Metric, Option<&str>), words: &Messages) -> String {
    let rows = analysis.arms.iter().enumerate().filter_map(|(index, arm)| {
        let mut series = arm.series.iter();
        let series = series.find(|s| (s.metric, s.row.judge.as_deref()) == key)?;
        let name = words.fill(
            "format.tagged",
            &[("letter", &letter(index)), ("name", &arm.name)],
        );
        Some((name, series))
    });
    table::table(judged(key.0, key.1, words), &Vec::from_iter(rows), words)
}

/// Tracebacks are long, so only the first is shown. The report has the others.
fn failures(analysis: &Analysis, words: &Messages) -> String {
    let (mut lines, mut has_detail) = (String::new(), false);
    for arm in &analysis.arms {
        for (cause, n) in wording::failures(arm, MOST_CAUSES, words) {
            let (cause, detail) = headed(&cause);
            let text = words.fill("terminal.failure", &[("n", &n), ("cause", &cause)]);
            lines += &paragraph(&of_arm(analysis, &arm.name, text, words));
            if let Some(detail) = detail.filter(|_| !has_detail) {
                lines.extend(printable(detail).lines().map(|line| format!("  {line}\n")));
                has_detail = true;
            }
        }
    }
    lines
}

/// Each note once, with the letters of its arms unless it holds for all.
fn closing_notes(analysis: &Analysis, is_brief: bool, words: &Messages) -> String {
    let facts = &analysis.manifest.arms;
    let mut gaps = analysis.arms.iter().flat_map(|arm| &arm.judge_gaps);
    let confounded = (!is_brief && gaps.any(|gap| gap.first_is_self))
        .then(|| note(&wording::confounded(facts, words), words));
    let notes = view::arms::shared(facts.iter().map(|arm| notes(arm, words)));
    let notes = notes.into_iter().map(|note| match &note.arms[..] {
        [] => note.item,
        arms => {
            let letters = words.list(arms.iter().copied().map(letter));
            words.fill("format.of_arm", &[("arm", &letters), ("text", &note.item)])
        }
    });
    confounded
        .into_iter()
        .chain(notes)
        .map(|text| paragraph(&text))
        .collect()
}

/// The first few findings, and how many are left to the report.
fn first_of(mut findings: Vec<String>, words: &Messages) -> String {
    if findings.len() > MOST_FINDINGS + 1 {
        let n = findings.drain(MOST_FINDINGS..).count();
        findings.push(words.fill("terminal.more", &[("n", &n)]));
    }
    findings.iter().map(|text| paragraph(text)).collect()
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
    let count = items.len();
    for (at, item) in items.into_iter().enumerate() {
        // A comma may follow any but the last.
        let room = COLUMNS - usize::from(at + 1 < count);
        match lines.last_mut() {
            Some(line) if indent + line.width() + separator.width() + item.width() <= room => {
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

fn gap(gap: &JudgeGap, words: &Messages) -> String {
    let part = |key, estimate: Option<Estimate>, mean: fn(Decimals, f64) -> String, why: String| {
        let value = estimate.map_or_else(
            || words.fill("terminal.none", &[("reason", &why)]),
            |estimate| {
                let interval = estimate.interval.map(|ends| DECIMALS.interval(ends, words));
                let interval = interval.unwrap_or_else(|| words.get("terminal.no_interval"));
                format!(
                    "{} {interval}",
                    mean(DECIMALS.fitting(estimate.interval), estimate.mean)
                )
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
