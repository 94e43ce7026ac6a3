//! What follows from an assessment: its outcome, a review, and what to do.

use ragtrial_core::{Finding, Level, Reason, VerdictKind};

use crate::assess::RISK;
use crate::wire::{Assessment, Outcome};

/// An answer that could not be checked is not acceptable, but one that asserts nothing is.
pub fn outcome(assessment: &Assessment, acceptable_below: f64) -> Outcome {
    match assessment.hallucination_probability {
        Some(risk) if risk < acceptable_below => Outcome::Acceptable,
        Some(_) => Outcome::Flagged,
        None if lacks(assessment, Reason::Refusal) || lacks(assessment, Reason::NoClaims) => {
            Outcome::NothingToCheck
        }
        None => Outcome::Unchecked,
    }
}

/// No tier of a cascade decided, or any other detector's level lies between the extremes.
pub fn is_uncertain(assessment: &Assessment) -> bool {
    let between = [Level::Medium, Level::High].map(|level| Some(level.as_str()));
    match &assessment.tier {
        Some(tier) => tier == Finding::NEEDS_REVIEW,
        None => between.contains(&assessment.risk_level.as_deref()),
    }
}

pub fn recommendations(assessment: &Assessment, outcome: Outcome, in_chinese: bool) -> Vec<String> {
    let has = |kind: VerdictKind| {
        let mut claims = assessment.detected_claims.iter();
        claims.any(|claim| claim.verdict.as_deref() == Some(kind.as_str()))
    };
    let (contradicted, unsupported) = (
        has(VerdictKind::Contradicted),
        has(VerdictKind::Unsupported),
    );
    let (is_flagged, is_unchecked) = (outcome == Outcome::Flagged, outcome == Outcome::Unchecked);
    let is_critical = assessment.risk_level.as_deref() == Some(Level::Critical.as_str());
    let lacks_context = lacks(assessment, Reason::NoContexts);
    let all = [
        (
            is_flagged && is_critical,
            "Do not show this answer as it is.",
            "不要直接展示这条回答。",
        ),
        (
            is_flagged && !is_critical,
            "Check this answer before you rely on it.",
            "采用这条回答之前，请先核实。",
        ),
        (
            contradicted,
            "Correct or remove the claims that the context contradicts.",
            "请改正或删去与上下文矛盾的陈述。",
        ),
        (
            unsupported,
            "Find evidence for the unsupported claims, or remove them.",
            "请为缺少依据的陈述补充证据，或将其删去。",
        ),
        (
            is_flagged && !contradicted && !unsupported && !assessment.flagged_spans.is_empty(),
            "Check the parts in `flagged_spans`.",
            "请核对 `flagged_spans` 中标出的内容。",
        ),
        (
            is_unchecked && lacks_context,
            "The answer was not checked: send the passages that it rests on as `context`.",
            "这条回答未经检测：请在 `context` 中提供它所依据的段落。",
        ),
        (
            is_unchecked && !lacks_context,
            "The answer was not checked: `reasons` says what the detector lacks.",
            "这条回答未经检测：`reasons` 说明了检测器缺少什么。",
        ),
    ];
    let applying = all.into_iter().filter(|(applies, ..)| *applies);
    applying
        .map(|(_, en, zh)| if in_chinese { zh } else { en }.to_owned())
        .collect()
}

fn lacks(assessment: &Assessment, reason: Reason) -> bool {
    assessment
        .reasons
        .get(RISK)
        .is_some_and(|why| why == reason.as_str())
}
