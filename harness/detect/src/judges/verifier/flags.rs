//! Where in the answer an unsupported claim goes beyond its evidence.

use std::ops::Range;

use ragtrial_core::{Claim, Flag, text};

use super::words;

/// The runs of missing words in the claim's span. All of the span where there are none, or where
/// they make up a third of it, since people then mark the whole statement.
pub fn flags(claim: &Claim, answer: &str, missing: &[String], risk: f64) -> Vec<Flag> {
    let written: String = (answer.chars().skip(claim.span.start))
        .take(claim.span.len())
        .collect();
    let flag = |span, reason| Flag { span, risk, reason };
    let lacking = |words: &str| format!("not in the evidence: {words}");
    let phrases = phrases(&written, missing);
    let words: Vec<&str> = phrases.iter().map(|span| &written[span.clone()]).collect();
    if words.is_empty() {
        let reason = "does not follow from the evidence".to_owned();
        return vec![flag(claim.span.clone(), reason)];
    }
    if 3 * words.concat().len() >= written.len() {
        return vec![flag(claim.span.clone(), lacking(&words.join(", ")))];
    }
    let at = |byte: usize| claim.span.start + written[..byte].chars().count();
    let parts = phrases.iter().zip(words);
    Vec::from_iter(parts.map(|(span, words)| flag(at(span.start)..at(span.end), lacking(words))))
}

/// The missing words and numbers, joined where only words without content lie between them.
fn phrases(text: &str, missing: &[String]) -> Vec<Range<usize>> {
    let numbers = text::quantities(text).into_iter().map(|number| number.span);
    let mut parts: Vec<_> = words::words(text)
        .into_iter()
        .map(|word| word.span)
        .collect();
    parts.extend(numbers);
    parts.sort_by_key(|span| span.start);
    let runs = parts.split(|span| !missing.iter().any(|word| *word == text[span.clone()]));
    runs.filter_map(|run| Some(run.first()?.start..run.last()?.end))
        .collect()
}
