//! The order of a trial's stages. Any stage that the dataset provides is taken as given.
//!
//! Each stage has a file in `trial/`, takes the trial as the stages before it left it, and records
//! its own failure there. An error means that the whole run must stop.

mod answer;
mod assess;
mod begin;
pub mod diagnose;
mod measure;
mod mitigate;
mod policy;

use std::sync::Arc;

use ragtrial_core::{Example, Hit, Observed, Result, Stage, Trial};
use ragtrial_models::{CallError, Caller};
use ragtrial_pipeline::{Retriever, Signals};

use crate::probe;
use crate::stages::Stages;

pub use answer::supplied_answer;
pub use assess::{Assessors, assess};
pub use begin::{Begun, ask_system, begin, given_hits};
pub use policy::review;

pub async fn observe(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
) -> Result<Trial> {
    let caller = Caller::new(run, Stage::Generate);
    let (mut trial, signals) = find_passages(stages, retriever, example, run, &caller).await?;
    if let Some(tracer) = &stages.tracer {
        Box::pin(tracer.begin(&mut trial, stages.plan.spec.seed, &caller)).await?;
    }
    if probe::missed(stages.plan.probe.as_deref(), &trial) {
        assess(&stages.assessors(), &mut trial, &[], &caller).await?;
    } else {
        respond(stages, retriever, &mut trial, signals, &caller).await?;
        probe::record_outcome(&mut trial);
    }
    if let Some(tracer) = &stages.tracer {
        Box::pin(tracer.judge(&mut trial, &stages.plan.setting, &caller)).await?;
    }
    trial.measured = measure::measure(stages, &trial, &caller).await?;
    trial.calls = caller.take_records();
    if run == 1 && stages.bears_index.as_ref() == Some(&trial.example.id) {
        trial
            .calls
            .extend_from_slice(retriever.map_or(&[], Retriever::index_calls));
    }
    diagnose::diagnose(stages, &mut trial, &caller).await?;
    Ok(trial)
}

/// The trial again, answered from `hits` with the same seed and assessed by the same judges.
/// Nothing searches again, so the passages stay within `hits`. An answer that the
/// arm's generator did not write is kept, and assessed against `hits`.
async fn with_passages(
    stages: &Stages,
    trial: &Trial,
    hits: Vec<Hit>,
    caller: &Caller,
) -> Result<Trial> {
    let mut again = Trial {
        example: trial.example.clone(),
        run: trial.run,
        hits: Observed::Done(hits),
        ..Trial::default()
    };
    if system_answers(stages) {
        again.answer = trial.answer.clone();
    }
    respond(stages, None, &mut again, Signals::default(), caller).await?;
    Ok(again)
}

async fn find_passages(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
    caller: &Caller,
) -> Result<(Trial, Signals)> {
    if let Some(mitigation) = &stages.mitigation
        && let Some(unsearched) = mitigate::route(mitigation, &example, run, caller).await?
    {
        let bears_index = run == 1 && stages.bears_index.as_ref() == Some(&example.id);
        if let Some(retriever) = retriever.filter(|_| bears_index && stages.plan.corpus.is_some()) {
            observed(retriever.index(&example, caller).await, "retriever")?;
        }
        return Ok((unsearched, Signals::default()));
    }
    let (system, plan) = (stages.system.as_deref(), &stages.plan);
    let (probe, seed) = (plan.probe.as_deref(), plan.spec.seed);
    let Begun {
        mut trial,
        holding,
        signals,
        searched,
        ..
    } = begin(system, retriever, probe, example, run, seed, caller).await?;
    if let Some((searches, time)) = stages.searches.as_ref().zip(searched) {
        searches.add(time);
    }
    // Scored beside the others, such passages would count as misses or as no evidence.
    if holding.is_some_and(|held| held != plan.survey.holding()) {
        let cause = "system: these passages lack the ids or the text that its others have";
        trial.hits = Observed::Failed(cause.to_owned());
    }
    if let Some(probe) = probe.filter(|_| system.is_some_and(|s| s.facts().role.retrieves())) {
        probe.apply(&mut trial);
    }
    if let Some(mitigation) = &stages.mitigation
        && !probe::missed(probe, &trial)
    {
        mitigate::correct(mitigation, retriever, &mut trial, caller).await?;
    }
    Ok((trial, signals))
}

/// From the passages to the assessed answer. `retriever` is for methods that search again.
async fn respond(
    stages: &Stages,
    retriever: Option<&Retriever>,
    trial: &mut Trial,
    signals: Signals,
    caller: &Caller,
) -> Result<()> {
    if let Some(refusal) = &stages.policies.refusal {
        policy::decline(refusal, stages, trial, signals, caller);
    }
    let mut tokens = Vec::new();
    if !system_answers(stages) && trial.answer == Observed::Absent {
        trial.answer = answer::answer(stages, retriever, trial, &mut tokens, caller).await?;
    }
    let by = stages.assessors();
    if let Some(reviewer) = &stages.policies.reviewer {
        Box::pin(review(reviewer, &by, trial, &mut tokens, caller)).await?;
    }
    assess(&by, trial, &tokens, caller).await
}

fn system_answers(stages: &Stages) -> bool {
    let system = stages.system.as_deref();
    system.is_some_and(|system| system.facts().role.generates())
}

pub fn observed<T>(outcome: Result<T, CallError>, who: &str) -> Result<Observed<T>> {
    match outcome {
        Ok(value) => Ok(Observed::Done(value)),
        Err(CallError::Failed(cause) | CallError::TooLong(cause)) => {
            Ok(Observed::Failed(format!("{who}: {cause}")))
        }
        Err(CallError::Stop(error)) => Err(error),
    }
}
