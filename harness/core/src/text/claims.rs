//! An answer as checkable statements.

use std::ops::Range;

use super::assertions::{self, Part};
use super::citations::{Mark, citation_marks, is_between_marks, without_marks};
use super::{classes, markdown, statement};
use crate::Claim;

/// One claim for each sentence, or part of a sentence, that asserts something.
pub fn claims(answer: &str, question: &str, passage_ids: &[&str]) -> Vec<Claim> {
    let marks = citation_marks(answer, passage_ids);
    let mut assertions = assertions::read(answer, &marks).assertions;
    let is_alone = assertions.len() == 1;
    // What cites a passage is checked against it, whatever it says.
    assertions.retain(|Part { span, cited_to, .. }| {
        let is_cited = |mark: &Mark| (span.start..*cited_to).contains(&mark.span.start);
        !classes::is_remark(&answer[span.clone()], is_alone) || marks.iter().any(is_cited)
    });
    let is_alone = assertions.len() == 1;
    let (mut bytes, mut points) = (0, 0);
    let mut code_points = |to: usize| {
        points += answer[bytes..to].chars().count();
        bytes = to;
        points
    };
    let mut claims = Vec::with_capacity(assertions.len());
    for Part { span, cited_to, .. } in assertions {
        let first = marks.partition_point(|mark| mark.span.start < span.start);
        let count = marks[first..].partition_point(|mark| mark.span.start < cited_to);
        let cited = &marks[first..first + count];
        let (span, inner) = words(answer, span, cited);
        let text = without_marks(answer, span.clone(), inner).trim().to_owned();
        if text.is_empty() {
            continue;
        }
        let is_fragment = statement::is_fragment(&text, question, is_alone, claims.is_empty());
        let statement = match is_fragment {
            true => statement::join(question, &text),
            false => text.clone(),
        };
        let (claim_type, stance) = classes::classify(&statement);
        claims.push(Claim {
            statement,
            claim_type,
            stance,
            text,
            span: code_points(span.start)..code_points(span.end),
            citations: cited.iter().flat_map(|mark| mark.targets.clone()).collect(),
        });
    }
    claims
}

/// The span without the marks at its ends, and the marks that remain inside it.
fn words<'a>(answer: &str, span: Range<usize>, marks: &'a [Mark]) -> (Range<usize>, &'a [Mark]) {
    let mut span = markdown::trim(answer, span);
    let mut marks = &marks[..marks.partition_point(|mark| mark.span.end <= span.end)];
    while let [first, rest @ ..] = marks
        && is_between_marks(&answer[span.start..first.span.start])
    {
        (span, marks) = (markdown::trim(answer, first.span.end..span.end), rest);
    }
    while let [rest @ .., last] = marks
        && last.span.end == span.end
    {
        let kept = answer[span.start..last.span.start].trim_end();
        let kept = kept.trim_end_matches([',', '，', '、']).trim_end();
        (span.end, marks) = (span.start + kept.len(), rest);
    }
    (span, marks)
}
