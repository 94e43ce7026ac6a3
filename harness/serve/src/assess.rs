//! A trial, as the service reports it.

use indexmap::IndexMap;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Claim, Finding, Flag, Level, Trial, Verdict, text};
use ragtrial_detect::Case;
use ragtrial_runner::Live;

use crate::problem::Problem;
use crate::wire::{Acted, Assessment, Component, DetectedClaim, Evidence, FlaggedSpan, Span};

/// The key in `reasons` that says why there is no risk.
pub const RISK: &str = "hallucination_probability";

/// Any part that failed fails it all, since the rest would pass for the whole.
pub fn assessment(live: &Live, trial: &Trial) -> Result<Assessment, Problem> {
    if let Some(cause) = trial.failure() {
        return Err(Problem::detector_failed(cause));
    }
    let findings = || {
        live.components
            .iter()
            .zip(trial.detections.iter().map(|d| &d.finding))
    };
    let (_, decided) = (findings().find(|(facts, _)| facts.name == live.decider.name))
        .ok_or_else(|| Problem::detector_failed("the detector gave no finding"))?;
    let judged = [decided]
        .into_iter()
        .chain(findings().map(|(_, finding)| finding));
    let mut judged = judged.map(|finding| &finding.verdicts[..]);
    let verdicts = judged
        .find(|verdicts| !verdicts.is_empty())
        .unwrap_or_default();

    let mut reasons = IndexMap::new();
    let mut explained = |field: &str, value: Option<f64>, why: &str| {
        reasons.extend(value.is_none().then(|| (field.to_owned(), why.to_owned())));
        value
    };
    let no_risk = decided.risk.reason();
    let risk = explained(RISK, decided.risk.value(), no_risk.unwrap_or_default());
    let mean = |of: fn(&Verdict) -> f64| {
        (!verdicts.is_empty()).then(|| verdicts.iter().map(of).sum::<f64>() / verdicts.len() as f64)
    };
    let no_verdicts = no_risk.unwrap_or("no judge was asked");
    let fcs_score = explained("fcs_score", mean(|v| v.kind.credit()), no_verdicts);
    let false_claims = mean(|verdict| f64::from(u8::from(!verdict.is_supported())));
    let false_claim_ratio = explained("false_claim_ratio", false_claims, no_verdicts);
    let (entropy, no_entropy) = match findings().find(|(facts, _)| is_entropy(facts)) {
        Some((_, found)) => (found.signals.get("entropy").copied(), found.risk.reason()),
        None if live.decider.members.iter().any(is_entropy) => (None, Some("a cascade's tier")),
        None => (None, None),
    };
    let no_entropy = no_entropy.unwrap_or("not configured");
    let semantic_entropy = explained("semantic_entropy", entropy, no_entropy);

    let level = (decided.level).or(risk.map(|risk| Level::of(risk, Level::FROM)));
    let reading = Reading::of(trial);
    let claims = trial.claims.iter().enumerate();
    Ok(Assessment {
        hallucination_probability: risk,
        risk_level: level.map(|level| level.as_str().to_owned()),
        explanation: decided.explanation.clone(),
        tier: decided.tier.clone(),
        fcs_score,
        semantic_entropy,
        false_claim_ratio,
        reasons,
        components: components(findings()),
        detected_claims: claims
            .map(|(at, claim)| reading.claim(claim, verdicts.get(at)))
            .collect(),
        flagged_spans: decided
            .flags
            .iter()
            .map(|flag| reading.flag(flag))
            .collect(),
        answer: None,
    })
}

fn is_entropy(facts: &JudgeFacts) -> bool {
    facts.kind() == Some("semantic-entropy")
}

/// A cascade's tiers have no findings of their own, only risks among its signals.
fn components<'a>(
    findings: impl Iterator<Item = (&'a JudgeFacts, &'a Finding)>,
) -> IndexMap<String, Component> {
    let mut components = IndexMap::new();
    for (facts, finding) in findings {
        for tier in facts
            .members
            .iter()
            .filter(|_| facts.kind() == Some("cascade"))
        {
            let score = finding.signals.get(&tier.name).copied();
            components.entry(tier.name.clone()).or_insert(Component {
                score,
                reason: score
                    .is_none()
                    .then(|| "not asked, or not applicable".to_owned()),
                ..Component::default()
            });
        }
        let component = Component {
            score: finding.risk.value(),
            reason: finding.risk.reason().map(str::to_owned),
            explanation: finding.explanation.clone(),
            signals: finding.signals.clone(),
        };
        components.insert(facts.name.clone(), component);
    }
    components
}

/// The answer that an action left.
pub fn acted(trial: &Trial) -> Result<Acted, Problem> {
    let answer = (trial.answer.done())
        .ok_or_else(|| Problem::detector_failed(trial.failure().unwrap_or("no answer is left")))?;
    let step = |action: &str| trial.steps.iter().find(|step| step.action == action);
    let mut results = ["rejected", "corrected", "annotated", "cited", "unchecked"].into_iter();
    let annotated = step("annotated").and_then(|step| step.subject.clone());
    Ok(Acted {
        result: (results
            .find(|result| step(result).is_some())
            .unwrap_or("unchanged"))
        .to_owned(),
        text: annotated.unwrap_or_else(|| answer.text.clone()),
    })
}

/// How many code points of reasoning lead the response; `None` while it has not ended.
pub fn reasoning_length(response: &str) -> Option<usize> {
    let answer = text::after_reasoning(response)?;
    Some(response[..response.len() - answer.len()].chars().count())
}

/// A trial's spans are in the answer without its reasoning, and a client's in the whole response.
struct Reading<'a> {
    answer: Vec<char>,
    offset: usize,
    case: Option<Case<'a>>,
}

impl<'a> Reading<'a> {
    fn of(trial: &'a Trial) -> Self {
        let example = &trial.example;
        Self {
            answer: (trial.answer.done().into_iter().flat_map(|a| a.text.chars())).collect(),
            offset: example
                .answer
                .as_deref()
                .and_then(reasoning_length)
                .unwrap_or(0),
            case: trial
                .hits
                .done()
                .map(|hits| Case::new(&example.question, hits)),
        }
    }

    fn span(&self, span: &std::ops::Range<usize>) -> Span {
        Span {
            start: self.offset + span.start,
            end: self.offset + span.end,
        }
    }

    fn claim(&self, claim: &Claim, verdict: Option<&Verdict>) -> DetectedClaim {
        let evidence = |id: &String| Evidence {
            id: id.clone(),
            text: (self.case.as_ref())
                .and_then(|case| case.nearest_sentence(id, claim))
                .map(str::to_owned),
        };
        DetectedClaim {
            text: claim.text.clone(),
            span: self.span(&claim.span),
            claim_type: claim.claim_type.as_str().to_owned(),
            stance: claim.stance.as_str().to_owned(),
            verdict: verdict.map(|verdict| verdict.kind.as_str().to_owned()),
            support: verdict.map(|verdict| verdict.support),
            reason: verdict.and_then(|verdict| verdict.reason.clone()),
            evidence: (verdict.iter().flat_map(|v| &v.evidence_ids).map(evidence)).collect(),
        }
    }

    fn flag(&self, flag: &Flag) -> FlaggedSpan {
        FlaggedSpan {
            text: self
                .answer
                .get(flag.span.clone())
                .unwrap_or_default()
                .iter()
                .collect(),
            span: self.span(&flag.span),
            risk: flag.risk,
            reason: flag.reason.clone(),
        }
    }
}
