//! Checks claims against a user's triples. A conflicting value is a contradiction, and an absent
//! fact is unknown.

mod base;
mod checks;
mod passage;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::KnowledgeBaseSpec;
use ragtrial_core::{Claim, Finding, Flag, Reason, Result};
use ragtrial_models::{CallError, Caller};

use super::reading::{folded, is_unasserted, pattern};
use super::{Detector, Subject, Workshop};
use base::Base;
use checks::{Check, Fit};
use passage::Passage;

/// The risk of a claim that the base neither bears out nor contradicts.
const UNKNOWN: f64 = 0.5;

pub fn build(settings: &KnowledgeBaseSpec, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    Ok(Box::new(KnowledgeBase {
        base: Base::new(&workshop.knowledge(&settings.path)?),
        contained_score: settings.contained_score,
        pass_from: settings.pass_from,
    }))
}

struct KnowledgeBase {
    base: Base,
    contained_score: f64,
    pass_from: f64,
}

impl Detector for KnowledgeBase {
    fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "claims against the triples of a knowledge base".to_owned(),
            version: 1,
            ..JudgeFacts::default()
        }
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        _: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(async { Ok(self.finding(subject.question, subject.answer, subject.claims)) })
    }
}

impl KnowledgeBase {
    fn finding(&self, question: &str, answer: &str, claims: &[Claim]) -> Finding {
        if claims.is_empty() {
            return Finding::not_applicable(Reason::NoClaims);
        }
        let asked = Passage::new(question, &self.base).mentions;
        let mut topic = asked
            .first()
            .map(|mention| mention.entity)
            .filter(|_| asked.len() == 1);
        let (mut flags, mut scores, mut contradicted) = (Vec::new(), Vec::new(), 0);
        for claim in claims {
            let (text, checks) = self.checks(question, claim, &mut topic);
            let earlier = flags.len();
            for check in checks.iter().filter(|check| check.fit == Fit::Conflict) {
                let stated = &text[check.span.clone()];
                flags.push(Flag {
                    span: locate(answer, claim, &text, &check.span),
                    risk: 1.0,
                    reason: format!(
                        "the claim about \"{stated}\" conflicts with the knowledge base ({})",
                        check.fact
                    ),
                });
            }
            let score = |check: &Check| {
                if check.fit == Fit::Exact {
                    1.0
                } else {
                    self.contained_score
                }
            };
            if flags.len() > earlier {
                contradicted += 1;
            } else if !checks.is_empty() {
                let mean = checks.iter().map(score).sum::<f64>() / checks.len() as f64;
                scores.extend((mean >= self.pass_from).then_some(mean));
            }
        }
        let (supported, unknown) = (scores.len(), claims.len() - scores.len() - contradicted);
        let counts = format!(
            "Claims: {supported} supported, {contradicted} contradicted, {unknown} unknown."
        );
        let finding = match flags.first() {
            Some(first) => Finding::new(1.0, format!("{counts} First, {}.", first.reason)),
            None if supported == 0 => Finding::not_applicable(Reason::NoKnownFacts),
            None => {
                let doubt =
                    scores.iter().map(|score| 1.0 - score).sum::<f64>() + UNKNOWN * unknown as f64;
                Finding::new(doubt / claims.len() as f64, counts)
            }
        };
        (finding.with_flags(flags))
            .with_signal("supported", supported as f64)
            .with_signal("contradicted", contradicted as f64)
            .with_signal("unknown", unknown as f64)
    }

    /// The text that was read for a claim, which ends in the claim's own, and the checks on it.
    fn checks(
        &self,
        question: &str,
        claim: &Claim,
        topic: &mut Option<usize>,
    ) -> (String, Vec<Check>) {
        let read = |text: &str, topic: &mut Option<usize>| {
            let passage = Passage::new(text, &self.base);
            let clauses = passage.clauses(&self.base, topic);
            Vec::from_iter(
                clauses
                    .iter()
                    .flat_map(|clause| checks::check(&self.base, &passage, clause)),
            )
        };
        let mut checks = read(&claim.text, topic);
        if is_unasserted(&folded(&claim.text)) {
            checks.clear();
        }
        let asks_for_a_value =
            pattern!(r"\b(when|where|who|what|which|how)\b|哪|谁|什么|多[少高长重大]|何")
                .is_match(&folded(question));
        let is_reply = || {
            let [own, asked] = [&*claim.text, question].map(|text| Passage::new(text, &self.base));
            claim.statement != claim.text || own.mentions.is_empty() && own.only_answers(&asked)
        };
        if !checks.is_empty() || !asks_for_a_value || !is_reply() {
            return (claim.text.clone(), checks);
        }
        // "In 1925." is read as the end of its question.
        let question = pattern!("哪[里儿个]|谁|什么").replace_all(question, "");
        let text = format!(
            "{} is {}",
            question.trim_end_matches(['?', '？', ' ']),
            claim.text
        );
        let mut checks = read(&text, topic);
        checks.retain(|check| check.span.start >= text.len() - claim.text.len());
        (text, checks)
    }
}

/// Where a value of `text` stands in the answer. A reworded claim is marked whole.
fn locate(answer: &str, claim: &Claim, text: &str, value: &Range<usize>) -> Range<usize> {
    let own: String = answer
        .chars()
        .skip(claim.span.start)
        .take(claim.span.len())
        .collect();
    let stated = &text[value.clone()];
    let earlier = text[text.len() - claim.text.len()..value.start]
        .matches(stated)
        .count();
    let Some((at, _)) = own.match_indices(stated).nth(earlier) else {
        return claim.span.clone();
    };
    let start = claim.span.start + own[..at].chars().count();
    start..start + stated.chars().count()
}
