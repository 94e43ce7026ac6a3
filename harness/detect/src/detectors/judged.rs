//! Detectors that rest on a judge's verdicts: the judge itself, and `factual`.

use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::FactualSpec;
use ragtrial_core::{Claim, Error, Finding, Flag, Reason, Result, Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller};

use super::{Detector, Subject, Workshop};
use crate::{Judge, verify_claims};

pub struct Judged(pub Arc<dyn Judge>);

impl Detector for Judged {
    fn facts(&self) -> JudgeFacts {
        self.0.facts()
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
            judges_finding(&*self.0, subject.claims, verdicts)
        }))
    }
}

/// A judge's verdicts as a detector's finding.
pub fn judges_finding(judge: &dyn Judge, claims: &[Claim], verdicts: &[Verdict]) -> Finding {
    match judge.risk(verdicts) {
        Some(risk) => counted(risk, claims, verdicts),
        None => Finding::not_applicable(Reason::NoClaims),
    }
}

struct Factual(Arc<dyn Judge>);

pub async fn factual(settings: &FactualSpec, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    let name = settings.judge.as_deref();
    let name = name.ok_or_else(|| Error::input("`factual` needs a `judge`"))?;
    Ok(Box::new(Factual(workshop.judge(name).await?)))
}

impl Detector for Factual {
    fn facts(&self) -> JudgeFacts {
        let judge = self.0.facts();
        JudgeFacts {
            method: format!("the mean verdict of a judge: {}", judge.method),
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
            let credit = verdicts.iter().map(|verdict| verdict.kind.credit());
            let consistency = credit.sum::<f64>() / verdicts.len() as f64;
            counted(1.0 - consistency, subject.claims, verdicts)
                .with_signal("consistency", consistency)
        }))
    }
}

/// The judge is asked exactly as it is in `judges`, so the call log answers the second to ask.
pub(super) async fn ask(
    judge: &dyn Judge,
    subject: &Subject<'_>,
    caller: &Caller,
    conclude: impl FnOnce(&[Verdict]) -> Finding,
) -> Result<Finding, CallError> {
    let Some(case) = subject.case else {
        return Ok(Finding::not_applicable(Reason::NoContexts));
    };
    let verdicts = verify_claims(judge, case, subject.claims, caller).await?;
    match (verdicts.len(), subject.claims.len()) {
        (_, 0) => Ok(Finding::not_applicable(Reason::NoClaims)),
        (given, claims) if given == claims => {
            let finding = conclude(&verdicts);
            Ok(Finding {
                verdicts,
                ..finding
            })
        }
        (given, claims) => Err(CallError::Failed(format!(
            "the judge gave {given} verdicts for {claims} claims"
        ))),
    }
}

fn counted(risk: f64, claims: &[Claim], verdicts: &[Verdict]) -> Finding {
    let counts = VerdictKind::ALL.map(|kind| verdicts.iter().filter(|v| v.kind == kind).count());
    let [supported, contradicted, unsupported] = counts;
    let explanation = format!(
        "Claims: {supported} supported, {unsupported} unsupported, {contradicted} contradicted."
    );
    let mut finding = Finding::new(risk, explanation).with_flags(doubted(claims, verdicts));
    for (kind, count) in VerdictKind::ALL.into_iter().zip(counts) {
        finding = finding.with_signal(kind.as_str(), count as f64);
    }
    finding
}

/// The spans that a judge marked, and the whole of any other claim that is not supported.
pub fn doubted(claims: &[Claim], verdicts: &[Verdict]) -> Vec<Flag> {
    let flags = |(claim, verdict): (&Claim, &Verdict)| {
        if verdict.is_supported() || !verdict.flags.is_empty() {
            return verdict.flags.clone();
        }
        vec![Flag {
            span: claim.span.clone(),
            risk: 1.0 - verdict.support,
            reason: (verdict.reason.clone()).unwrap_or_else(|| verdict.kind.as_str().to_owned()),
        }]
    };
    claims.iter().zip(verdicts).flat_map(flags).collect()
}
