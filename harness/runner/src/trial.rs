//! One trial: retrieve, generate, judge. Any stage that the dataset provides is taken as given.

use std::sync::Arc;

use ragtrial_core::hash::trial_seed;
use ragtrial_core::{Answer, Example, Hit, Judgement, Observed, Result, Stage, Trial, text};
use ragtrial_detect::{Case, check_citations, verify_claims};
use ragtrial_models::{CallError, Caller};
use ragtrial_pipeline::Retriever;

use crate::stages::Stages;

/// A failed stage is recorded in the trial. An error means that the whole run must stop.
pub async fn observe(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
) -> Result<Trial> {
    let caller = Caller::new(run, Stage::Generate);
    let hits = retriever.map_or_else(|| given_hits(&example), |r| r.retrieve(&example));
    let mut trial = Trial {
        example,
        run,
        hits,
        ..Trial::default()
    };
    trial.answer = answer(stages, &trial, &caller).await?;

    let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
    let asserting = trial.answer.done().filter(|answer| !answer.refused);
    if let Some(answer) = asserting.filter(|_| !stages.judges.is_empty()) {
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        trial.claims = text::claims(&answer.text, &trial.example.question, &ids);
    }
    trial.judgements = judge(stages, &trial, &caller.for_stage(Stage::Judge)).await?;
    trial.calls = caller.take_records();
    Ok(trial)
}

fn given_hits(example: &Example) -> Observed<Vec<Hit>> {
    let Some(contexts) = &example.contexts else {
        return Observed::Absent;
    };
    let hits = contexts.iter().map(|passage| Hit {
        passage: passage.clone(),
        score: None,
    });
    Observed::Done(hits.collect())
}

async fn answer(stages: &Stages, trial: &Trial, caller: &Caller) -> Result<Observed<Answer>> {
    let example = &trial.example;
    let answer = |text: String, generated| Answer {
        refused: text::is_refusal(&text),
        text,
        generated,
    };
    Ok(match (&stages.generator, &trial.hits, &example.answer) {
        (None, _, Some(text)) => Observed::Done(answer(text.clone(), false)),
        (None, _, None) => Observed::Absent,
        (Some(generator), Observed::Done(hits), _) => {
            let seed = trial_seed(stages.plan.spec.seed, trial.run, &example.id);
            let text = generator
                .answer(&example.question, hits, seed, caller)
                .await;
            observed(text.map(|text| answer(text, true)), "generator")?
        }
        (Some(_), Observed::Failed(cause), _) => Observed::Failed(cause.clone()),
        (Some(_), Observed::Absent, _) => {
            Observed::Failed("the example has no contexts to answer from".to_owned())
        }
    })
}

/// The judges take turns, so that `concurrency` also bounds the requests in flight.
async fn judge(stages: &Stages, trial: &Trial, caller: &Caller) -> Result<Vec<Judgement>> {
    let asserts = trial.answer.done().is_some_and(|answer| !answer.refused);
    let hits = trial.hits.done().filter(|_| asserts);
    let case = hits.map(|hits| Case::new(&trial.example.question, hits));
    let plan = &stages.plan;
    let citing = plan.setting.citing && plan.facts.metrics.iter().any(|m| m.is_citation());

    let mut judgements = Vec::new();
    for (name, judge) in &stages.judges {
        let mut judgement = Judgement {
            judge: name.clone(),
            ..Judgement::default()
        };
        if let Some(case) = &case {
            let (caller, who) = (caller.for_judge(name), format!("judge {name}"));
            let verdicts = verify_claims(judge.as_ref(), case, &trial.claims, &caller).await;
            judgement.verdicts = observed(verdicts, &who)?;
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

fn observed<T>(outcome: Result<T, CallError>, who: &str) -> Result<Observed<T>> {
    match outcome {
        Ok(value) => Ok(Observed::Done(value)),
        Err(CallError::Failed(cause) | CallError::TooLong(cause)) => {
            Ok(Observed::Failed(format!("{who}: {cause}")))
        }
        Err(CallError::Stop(error)) => Err(error),
    }
}
