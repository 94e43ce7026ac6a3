//! What is made of a trial's answer: its claims, the judges' verdicts and the detectors' risks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ragtrial_core::{
    Detection, Finding, Judgement, Observed, Reason, Result, Score, Stage, Trial, text,
};
use ragtrial_detect::detectors::{Subject, Suite, judges_finding};
use ragtrial_detect::{Case, Extractor, Judge, check_citations, verify_claims};
use ragtrial_models::{Caller, TokenLogprob};

use super::observed;
use crate::sampler::{Authors, TrialSampler};

/// All that looks at an answer, in a run and in the service alike.
pub struct Assessors<'a> {
    /// `None` when the claims are sentences.
    pub extractor: Option<&'a Extractor>,
    pub judges: &'a [(String, Arc<dyn Judge>)],
    pub detectors: &'a Suite,
    pub authors: Authors<'a>,
    /// The judges hold the claims against the passages.
    pub grounds: bool,
    /// They also check the citations.
    pub checks_citations: bool,
    /// The passages have their text, and not only ids.
    pub has_text: bool,
    /// Claims that end at this code point or before it are left out.
    pub checked_to: usize,
    /// Set on an answer that a detector's calibration was fitted on.
    pub met_fitted_answer: Option<&'a AtomicBool>,
}

/// Replaces what was made of an earlier answer, so it can follow any change to the answer.
pub async fn assess(
    by: &Assessors<'_>,
    trial: &mut Trial,
    tokens: &[TokenLogprob],
    caller: &Caller,
) -> Result<()> {
    (trial.claims, trial.claims_failure) = (Vec::new(), None);
    let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
    let is_checked = !by.judges.is_empty() || !by.detectors.is_empty();
    let asserting = trial.answer.done().filter(|answer| !answer.refused);
    if let Some(answer) = asserting.filter(|_| is_checked) {
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        trial.claims = text::claims(&answer.text, &trial.example.question, &ids);
        trial.claims.retain(|claim| claim.span.end > by.checked_to);
        if let Some(extractor) = by.extractor {
            let (question, caller) = (&trial.example.question, caller.for_stage(Stage::Extract));
            let claims = extractor.extract(question, &answer.text, &trial.claims, &caller);
            let claims = observed(claims.await, "claims")?;
            trial.claims_failure = claims.failure().map(str::to_owned);
            trial.claims = claims.done().cloned().unwrap_or_default();
        }
    }
    trial.judgements = judge(by, trial, &caller.for_stage(Stage::Judge)).await?;
    trial.detections = detect(by, trial, tokens, caller).await?;
    Ok(())
}

/// The judges take turns, so that `concurrency` also bounds the requests in flight.
async fn judge(by: &Assessors<'_>, trial: &Trial, caller: &Caller) -> Result<Vec<Judgement>> {
    let asserts = trial.answer.done().is_some_and(|answer| !answer.refused);
    let hits = (trial.hits.done()).filter(|_| asserts && by.grounds);
    let answer = trial.answer.done().map_or("", |answer| &answer.text);
    let case = hits.map(|hits| Case::new(&trial.example.question, hits).with_answer(answer));
    let citing = by.checks_citations;

    let mut judgements = Vec::new();
    for (name, judge) in by.judges {
        let mut judgement = Judgement {
            judge: name.clone(),
            ..Judgement::default()
        };
        if let Some(case) = &case {
            let (caller, who) = (caller.for_judge(name), format!("judge {name}"));
            let verdicts = verify_claims(judge.as_ref(), case, &trial.claims, &caller).await;
            judgement.verdicts = observed(verdicts, &who)?;
            judgement.risk = judgement.verdicts.done().and_then(|all| judge.risk(all));
            judgement.citations = match &judgement.verdicts {
                Observed::Done(verdicts) if citing => {
                    let claims = &trial.claims;
                    let checks = check_citations(judge.as_ref(), case, claims, verdicts, &caller);
                    observed(checks.await, &who)?
                }
                Observed::Failed(cause) if citing => Observed::Failed(cause.clone()),
                _ => Observed::Absent,
            };
        }
        judgements.push(judgement);
    }
    Ok(judgements)
}

async fn detect(
    by: &Assessors<'_>,
    trial: &Trial,
    tokens: &[TokenLogprob],
    caller: &Caller,
) -> Result<Vec<Detection>> {
    let (suite, example) = (by.detectors, &trial.example);
    let failure = trial.hits.failure().or(trial.answer.failure());
    let answer = match (
        failure.or(trial.claims_failure.as_deref()),
        trial.answer.done(),
    ) {
        _ if suite.is_empty() => return Ok(Vec::new()),
        (Some(cause), _) => return Ok(suite.skip(&Score::Failed(cause.to_owned()))),
        (None, None) => return Ok(suite.skip(&Score::NotApplicable(Reason::NoAnswer))),
        (None, Some(answer)) if answer.refused => {
            return Ok(suite.skip(&Score::NotApplicable(Reason::Refusal)));
        }
        (None, Some(answer)) => &answer.text,
    };
    if let Some(met) = by.met_fitted_answer
        && suite.was_fitted_on(&example.question, answer)
    {
        met.store(true, Relaxed);
    }
    let known = (by.judges.iter().zip(&trial.judgements)).map(|((name, judge), judged)| {
        let finding = match &judged.verdicts {
            Observed::Done(verdicts) => judges_finding(judge.as_ref(), &trial.claims, verdicts),
            Observed::Failed(cause) => Finding::bare(Score::Failed(cause.clone())),
            Observed::Absent => Finding::not_applicable(Reason::NoContexts),
        };
        (name.clone(), finding)
    });
    let hits = trial.hits.done().filter(|_| by.has_text);
    let case = hits.map(|hits| Case::new(&example.question, hits).with_answer(answer));
    let is_generated = trial.answer.done().is_some_and(|answer| answer.generated);
    let sampler = TrialSampler {
        authors: by.authors,
        trial,
    };
    let subject = Subject {
        question: &example.question,
        answer,
        claims: &trial.claims,
        case: case.as_ref(),
        columns: &example.columns,
        tokens,
        given_samples: if is_generated { &[] } else { &example.samples },
        sampler: Some(&sampler),
    };
    suite.detect(&subject, known.collect(), caller).await
}
