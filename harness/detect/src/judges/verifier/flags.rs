//! Where in the answer an unsupported claim goes beyond its evidence.

use std::ops::Range;

use ragtrial_core::{Claim, Flag, text};

use super::words;

/// The runs of missing words in the claim's span, or else all of the span.
pub fn flags(claim: &Claim, answer: &str, missing: &[String], risk: f64) -> Vec<Flag> {
    let written: String = (answer.chars().skip(claim.span.start))
        .take(claim.span.len())
        .collect();
    let at = |byte: usize| claim.span.start + written[..byte].chars().count();
    let flags: Vec<Flag> = phrases(&written, missing)
        .into_iter()
        .map(|span| Flag {
            span: at(span.start)..at(span.end),
            risk,
            reason: format!("not in the evidence: {}", &written[span]),
        })
        .collect();
    let whole = Flag {
        span: claim.span.clone(),
        risk,
        reason: "does not follow from the evidence".to_owned(),
    };
    if flags.is_empty() { vec![whole] } else { flags }
}

/// The missing words and numbers, joined where only words without content lie between them.
pub fn phrases(text: &str, missing: &[String]) -> Vec<Range<usize>> {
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
