//! The order of a trial's stages. Any stage that the dataset provides is taken as given.
//!
//! Each stage has a file in `trial/`, takes the trial as the stages before it left it, and records
//! its own failure there. An error means that the whole run must stop.

mod answer;
mod assess;
mod begin;

use std::sync::Arc;

use ragtrial_core::{Example, Hit, Observed, Result, Stage, Trial};
use ragtrial_models::{CallError, Caller};
use ragtrial_pipeline::Retriever;

use crate::stages::Stages;

pub use begin::{Begun, begin};

pub async fn observe(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
) -> Result<Trial> {
    let caller = Caller::new(run, Stage::Generate);
    let mut trial = find_passages(stages, retriever, example, run, &caller).await?;
    respond(stages, retriever, &mut trial, &caller).await?;
    // METRICS: measurements of the final answer go here, as one call into a file in `trial/`.
    trial.calls = caller.take_records();
    if run == 1 && stages.bears_index.as_ref() == Some(&trial.example.id) {
        trial
            .calls
            .extend_from_slice(retriever.map_or(&[], Retriever::index_calls));
    }
    // DIAGNOSIS: replays of the finished trial go here, through `with_passages`.
    Ok(trial)
}

/// The trial again, answered from `hits` with the same seed and assessed by the same judges.
/// Nothing searches again, so the passages stay within `hits`. Its calls are its own. An answer
/// that the arm's generator did not write is kept, and assessed against `hits`.
pub async fn with_passages(stages: &Stages, trial: &Trial, hits: Vec<Hit>) -> Result<Trial> {
    let caller = Caller::new(trial.run, Stage::Generate);
    let mut again = Trial {
        example: trial.example.clone(),
        run: trial.run,
        hits: Observed::Done(hits),
        ..Trial::default()
    };
    if system_answers(stages) {
        again.answer = trial.answer.clone();
    }
    respond(stages, None, &mut again, &caller).await?;
    again.calls = caller.take_records();
    Ok(again)
}

async fn find_passages(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
    caller: &Caller,
) -> Result<Trial> {
    let (system, plan) = (stages.system.as_deref(), &stages.plan);
    let Begun {
        mut trial, holding, ..
    } = begin(system, retriever, example, run, plan.spec.seed, caller).await?;
    // Scored beside the others, such passages would count as misses or as no evidence.
    if holding.is_some_and(|held| held != plan.survey.holding()) {
        let cause = "system: these passages lack the ids or the text that its others have";
        trial.hits = Observed::Failed(cause.to_owned());
    }
    Ok(trial)
}

/// From the passages to the assessed answer. `_retriever` is for methods that search again.
async fn respond(
    stages: &Stages,
    _retriever: Option<&Retriever>,
    trial: &mut Trial,
    caller: &Caller,
) -> Result<()> {
    // POLICY: declining goes here. Set `trial.answer`, and nothing is generated.
    let mut tokens = Vec::new();
    if !system_answers(stages) && trial.answer == Observed::Absent {
        trial.answer = answer::answer(stages, trial, &mut tokens, caller).await?;
    }
    assess::assess(stages, trial, &tokens, caller).await?;
    // POLICY: acting after the answer goes here. After changing it, call `assess::assess` again.
    Ok(())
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
