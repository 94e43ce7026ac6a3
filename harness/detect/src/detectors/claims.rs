//! The share of an answer's claims that a judge does not support.

use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::FactualSpec;
use ragtrial_core::{Claim, ClaimType, Error, Finding, Result, Stance, Verdict};
use ragtrial_models::{CallError, Caller};

use super::judged::{ask, doubted};
use super::{Detector, Subject, Workshop};
use crate::Judge;

struct Claims(Arc<dyn Judge>);

pub async fn build(settings: &FactualSpec, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    let name = settings.judge.as_deref();
    let name = name.ok_or_else(|| Error::input("`claims` needs a `judge`"))?;
    Ok(Box::new(Claims(workshop.judge(name).await?)))
}

impl Detector for Claims {
    fn facts(&self) -> JudgeFacts {
        let judge = self.0.facts();
        JudgeFacts {
            method: format!("the share of claims not supported: {}", judge.method),
            ..judge
        }
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(ask(&*self.0, subject, caller, |verdicts| {
            finding(subject.claims, verdicts)
        }))
    }
}

fn finding(claims: &[Claim], verdicts: &[Verdict]) -> Finding {
    let judged = claims.iter().zip(verdicts);
    let failing = Vec::from_iter(judged.filter_map(|(c, v)| (!v.is_supported()).then_some(c)));
    let (n, all) = (failing.len(), claims.len());
    let mut finding = Finding::new(n as f64 / all as f64, "");
    let mut by_type = Vec::new();
    for claim_type in ClaimType::ALL {
        let (name, is_of) = (claim_type.as_str(), |c: &Claim| c.claim_type == claim_type);
        let of_type = claims.iter().filter(|claim| is_of(claim)).count();
        let failed = failing.iter().filter(|claim| is_of(claim)).count();
        finding = finding
            .with_signal(name, of_type as f64)
            .with_signal(&format!("{name}_not_supported"), failed as f64);
        if failed > 0 {
            let in_words = match claim_type {
                ClaimType::TimeAndPlace => "time and place",
                _ => name,
            };
            by_type.push(format!("{in_words}: {failed}"));
        }
    }
    for stance in Stance::ALL {
        let count = claims.iter().filter(|claim| claim.stance == stance).count();
        finding = finding.with_signal(stance.as_str(), count as f64);
    }
    finding.explanation = Some(match n {
        0 => "Every claim is supported.".to_owned(),
        _ => format!(
            "Claims not supported: {n} of {all} ({}).",
            by_type.join(", ")
        ),
    });
    finding.with_flags(doubted(claims, verdicts))
}
