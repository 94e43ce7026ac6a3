//! Declining before the answer, and acting after it. Their calls count as the cost of answering.

use ragtrial_core::spec::AfterAnswerSpec;
use ragtrial_core::{Answer, Observed, Result, Stage, Step, Trial, text};
use ragtrial_detect::detectors::Subject;
use ragtrial_detect::{Case, Reviewer};
use ragtrial_models::{Caller, TokenLogprob};
use ragtrial_pipeline::{RefusalPolicy, Signals};

use super::answer::new_answer;
use super::{Assessors, observed};
use crate::sampler::TrialSampler;
use crate::stages::Stages;

/// A trial that is declined gets its answer here, so none is generated.
pub fn decline(
    policy: &RefusalPolicy,
    stages: &Stages,
    trial: &mut Trial,
    search: Signals,
    caller: &Caller,
) {
    let (example, given) = (&trial.example, trial.answer.done());
    let is_answered = stages.generator.is_some() || given.is_some() || example.answer.is_some();
    let is_unsearched = (trial.steps.iter()).any(|step| step.action == "skipped_search");
    if !is_answered || is_unsearched || trial.hits.failure().or(trial.answer.failure()).is_some() {
        return;
    }
    let hits = trial.hits.done().map(Vec::as_slice);
    let search = match (&stages.plan.spec.retriever, hits) {
        (None, Some(hits)) => Signals::of(hits),
        _ => search,
    };
    let hits = hits.filter(|hits| hits.is_empty() || stages.plan.survey.holding().text);
    let decision = match policy.decide(&example.question, hits, search) {
        // A dry run has made up the scores, and counts the answer.
        _ if caller.is_misled() => return,
        Ok(decision) => decision,
        Err(cause) => return trial.answer = Observed::Failed(format!("refusal: {cause}")),
    };
    let mut steps = decision.steps();
    if let Some(outcome) = steps.last_mut().filter(|_| decision.declines) {
        let own = example
            .answer
            .clone()
            .filter(|_| stages.generator.is_none());
        outcome.subject = given.map(|answer| answer.text.clone()).or(own);
        let refusal = text::refusal_for(&example.question).to_owned();
        trial.answer = Observed::Done(new_answer(refusal, true));
    }
    trial.steps.extend(steps);
}

/// `tokens` are the draft's, and are dropped if its words change.
pub async fn review(
    reviewer: &Reviewer,
    by: &Assessors<'_>,
    trial: &mut Trial,
    tokens: &mut Vec<TokenLogprob>,
    caller: &Caller,
) -> Result<()> {
    let Some(draft) = trial.answer.done().filter(|a| !a.refused).cloned() else {
        return Ok(());
    };
    let example = &trial.example;
    let hits = trial.hits.done().filter(|_| by.has_text);
    let ids = Vec::from_iter(hits.into_iter().flatten().map(|h| h.passage.id.as_str()));
    let case = hits.map(|hits| Case::new(&example.question, hits).with_answer(&draft.text));
    let claims = text::claims(&draft.text, &example.question, &ids);
    let sampler = TrialSampler {
        authors: by.authors,
        trial,
    };
    let subject = Subject {
        question: &example.question,
        answer: &draft.text,
        claims: &claims,
        case: case.as_ref(),
        columns: &example.columns,
        tokens,
        given_samples: if draft.generated {
            &[]
        } else {
            &example.samples
        },
        sampler: Some(&sampler),
    };
    let caller = caller.for_stage(Stage::Mitigate);
    let review = reviewer.review(&subject, &caller).await;
    match observed(review, AfterAnswerSpec::METHOD)? {
        Observed::Done(review) => {
            trial.steps.extend(review.steps);
            trial.answer = Observed::Done(match review.is_changed {
                true => new_answer(review.answer, true),
                false => Answer {
                    text: review.answer,
                    ..draft
                },
            });
            if review.is_changed {
                tokens.clear();
            }
        }
        Observed::Failed(cause) => {
            trial.answer = Observed::Failed(cause);
            trial.steps.push(Step {
                method: AfterAnswerSpec::METHOD,
                action: "check_failed",
                subject: Some(draft.text),
                value: None,
            });
        }
        Observed::Absent => {}
    }
    Ok(())
}
