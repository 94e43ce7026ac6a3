//! Tests how far a run may fall behind an earlier one.

use ragtrial_core::{Error, Language, Result};
use ragtrial_data::folder::RunFolder;

use super::GateResult;
use crate::compare::{self, Comparison, Examples, MaxDrop};
use crate::messages::Messages;

/// The results, and the error if a rule's metric may not be compared between the two.
pub fn against_baseline(
    baseline: &RunFolder,
    folder: &RunFolder,
    rules: &[MaxDrop],
    language: Language,
) -> (Vec<GateResult>, Option<Error>) {
    let words = &Messages::of(language);
    let failing = |rule: &MaxDrop, reason: String| GateResult {
        rule: words.fill("compare.gate.max_drop", &[("rule", rule)]),
        judge: rule.judge.clone(),
        reason: Some(reason),
        ..GateResult::default()
    };
    let comparison = match compare::folders(baseline, folder, Examples::Same) {
        Ok(comparison) => comparison,
        Err(error) => {
            let results = rules.iter().map(|rule| failing(rule, error.to_string()));
            return (results.collect(), Some(error));
        }
    };
    let results = rules
        .iter()
        .flat_map(|rule| comparison.max_drop(rule, language));
    (results.collect(), comparable(&comparison, rules).err())
}

pub(crate) fn with_doubt(mut result: GateResult, rule: &MaxDrop, words: &Messages) -> GateResult {
    let threshold = match rule.metric.direction() {
        ragtrial_core::Direction::Lower => rule.most,
        _ => 0.0 - rule.most,
    };
    result.uncertain =
        (result.interval).is_some_and(|(low, high)| low < threshold && threshold < high);
    let doubt =
        (result.uncertain).then(|| words.fill("gates.straddles", &[("threshold", &threshold)]));
    result.reason = [result.reason, doubt]
        .into_iter()
        .flatten()
        .reduce(|first, second| {
            words.fill(
                "gates.after_phrase",
                &[("first", &first), ("second", &second)],
            )
        });
    result
}

fn comparable(comparison: &Comparison, rules: &[MaxDrop]) -> Result<()> {
    let mut differences = comparison.arms.iter().flat_map(|pair| &pair.differences);
    differences
        .try_for_each(|d| compare::admit(rules, d.metric, d.judge.as_deref(), d.reason.as_ref()))
}
