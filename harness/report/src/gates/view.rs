//! The gates' results in words.

use ragtrial_core::Result;
use serde::Serialize;

use super::GateResult;
use crate::messages::Messages;
use crate::terminal::paragraph;
use crate::text;
use crate::wording::Decimals;

#[derive(Serialize)]
pub struct Gates {
    headline: String,
    lines: Vec<Line>,
}

#[derive(Serialize)]
pub(super) struct Line {
    passed: bool,
    verdict: String,
    rule: String,
    /// The rule with the arm and judge that it was tested on.
    pub name: String,
    pub value: String,
    reason: String,
}

impl Line {
    pub fn of(result: &GateResult, words: &Messages) -> Self {
        let interval = (result.interval).map(|ends| Decimals::REPORT.interval(ends, words));
        let value = Decimals::REPORT.optional(result.value, words);
        Self {
            passed: result.passed,
            verdict: words.get(if result.passed { "gates.passed" } else { "gates.failed" }),
            rule: result.rule.clone(),
            name: words.list([&result.rule, &result.arm].into_iter().chain(&result.judge).cloned()),
            value: format!("{value} {}", interval.unwrap_or_default()).trim_end().to_owned(),
            reason: result.reason.clone().unwrap_or_default(),
        }
    }
}

/// A short comment for a pull request.
pub fn markdown(name: &str, results: &[GateResult]) -> Result<String> {
    Ok(text::markdown(name) + "\n\n" + &text::fenced(&terminal(results), ""))
}

/// One line for each result.
pub fn terminal(results: &[GateResult]) -> String {
    let words = Messages::english();
    let lines = results.iter().map(|result| Line::of(result, &words));
    lines.map(|l| paragraph(&format!("{} {} {} {}", l.verdict, l.name, l.value, l.reason))).collect()
}
