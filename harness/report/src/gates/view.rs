//! The gates' results in words: for the report, a terminal and a pull request.

use ragtrial_core::{Language, Result};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::GateResult;
use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::render::render;
use crate::terminal::paragraph;
use crate::text::{one_line, pad, wrap};
use crate::view::findings::Finding;
use crate::wording::{Decimals, judged, letter_of};

/// In a pull request's comment.
const MOST_LINES: usize = 20;
/// A terminal shows every failure, and passes up to this many lines in all.
const MOST_IN_TERMINAL: usize = 8;
const REASON_COLUMNS: usize = 90;

#[derive(Serialize)]
pub struct Section {
    headline: String,
    /// Those that failed come first.
    lines: Vec<Line>,
}

#[derive(Serialize)]
pub(super) struct Line {
    passed: bool,
    verdict: String,
    /// The rule, with the judge and arm that it was tested on.
    pub name: String,
    /// With its interval.
    pub value: String,
    reason: String,
}

impl Line {
    pub fn of(result: &GateResult, words: &Messages) -> Self {
        let mut name = result.rule.clone();
        if let Some(judge) = (result.judge.as_ref()).filter(|j| !name.contains(&format!("({j})"))) {
            name = judged(name, Some(judge), words);
        }
        if !matches!(result.arm.as_str(), "" | "default") {
            name = words.fill("gates.in_arm", &[("rule", &name), ("arm", &result.arm)]);
        }
        let mut value = Decimals::REPORT
            .fitting(result.interval)
            .optional(result.value, words);
        if let Some(ends) = result.interval {
            value = format!("{value} {}", Decimals::REPORT.interval(ends, words));
        }
        Self {
            passed: result.passed,
            verdict: words.get(if result.passed {
                "gates.passed"
            } else {
                "gates.failed"
            }),
            name,
            value,
            reason: result.reason.clone().unwrap_or_default(),
        }
    }
}

impl Section {
    fn of(results: &[GateResult], words: &Messages) -> Self {
        let mut lines: Vec<_> = results.iter().map(|r| Line::of(r, words)).collect();
        lines.sort_by_key(|line| line.passed);
        let (n, failed) = (lines.len(), lines.partition_point(|line| !line.passed));
        let headline = match (n, failed) {
            (0, _) => words.get("gates.none"),
            (_, 0) => words.count("gates.all_passed", n as u64),
            (1, _) => words.get("gates.only_failed"),
            _ => words.fill("gates.some_failed", &[("failed", &failed), ("n", &n)]),
        };
        Self { headline, lines }
    }
}

pub fn section(analysis: &Analysis, words: &Messages) -> Option<Section> {
    (!analysis.gates.is_empty()).then(|| Section::of(&analysis.gates, words))
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let Some(Section { headline, .. }) = section(analysis, words) else {
        return Vec::new();
    };
    let name = |result: &GateResult| {
        let arm = match &analysis.arms[..] {
            [only] if only.name == result.arm => String::new(),
            _ => letter_of(analysis, &result.arm),
        };
        Line::of(
            &GateResult {
                arm,
                ..result.clone()
            },
            words,
        )
        .name
    };
    let text = match analysis.gates.iter().find(|result| !result.passed) {
        None => headline,
        Some(failed) => words.fill(
            "gates.finding.failed",
            &[("headline", &headline), ("name", &name(failed))],
        ),
    };
    let doubt = analysis
        .gates
        .iter()
        .find(|result| result.uncertain)
        .map(|result| {
            let key = match result.passed {
                true => "gates.finding.passed_uncertain",
                false => "gates.finding.failed_uncertain",
            };
            (words.fill(key, &[("name", &name(result))]), false)
        });
    let all = [(text, true)].into_iter().chain(doubt);
    all.map(|(text, certain)| Finding {
        text,
        certain,
        anchor: "gates",
    })
    .collect()
}

/// A short comment for a pull request.
pub fn markdown(name: &str, results: &[GateResult], language: Language) -> Result<String> {
    let words = Messages::of(language);
    let mut gates = Section::of(results, &words);
    let more = results.len().saturating_sub(MOST_LINES);
    gates.lines.truncate(MOST_LINES);
    for line in &mut gates.lines {
        (line.name, line.reason) = (unlinked(&line.name), unlinked(&line.reason));
    }
    let left_out = (more > 0).then(|| words.fill("gates.left_out", &[("n", &more)]));
    let comment = minijinja::context! { name => unlinked(name), gates, left_out };
    render("markdown/pull-request.md", &comment, &words)
}

/// No escape stops GitHub from notifying `@name` or linking `#12`, but a zero-width space does.
fn unlinked(text: &str) -> String {
    let mut shown = String::new();
    for (at, c) in text.char_indices() {
        shown.push(c);
        let is_cutoff = text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
            && text[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_digit());
        if c == '#' || (c == '@' && !is_cutoff) {
            shown.push('\u{200b}');
        }
    }
    shown
}

/// A headline and each result, in lines ended by a newline. Empty without results.
pub fn terminal(results: &[GateResult], language: Language) -> String {
    lines(results, &Messages::of(language))
}

pub fn lines(results: &[GateResult], words: &Messages) -> String {
    let Section { headline, lines } = Section::of(results, words);
    let Some(indent) = lines.iter().map(|line| line.verdict.width() + 2).max() else {
        return String::new();
    };
    let mut text = paragraph(&headline);
    let shown = MOST_IN_TERMINAL.max(lines.partition_point(|line| !line.passed));
    for line in lines.iter().take(shown) {
        let (verdict, name) = (pad(&line.verdict, indent), one_line(&line.name));
        text += &format!("{verdict}{name}  {}\n", line.value);
        for part in wrap(&line.reason, REASON_COLUMNS)
            .iter()
            .filter(|part| !part.is_empty())
        {
            text += &format!("{:indent$}{part}\n", "");
        }
    }
    if let Some(n @ 1..) = lines.len().checked_sub(shown) {
        text += &paragraph(&words.fill("gates.left_out", &[("n", &n)]));
    }
    text
}
