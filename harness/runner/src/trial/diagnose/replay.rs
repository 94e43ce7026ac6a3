//! A trial's question again, with other passages and all else as it was.

use ragtrial_core::hash::trial_seed;
use ragtrial_core::{Counterfactual, Hit, Observed, Result, Trial};
use ragtrial_models::Caller;
use ragtrial_pipeline::{Asking, Retriever};

use super::symptom;
use crate::stages::Stages;
use crate::trial::{begin, observed, with_passages};

pub async fn from(
    stages: &Stages,
    trial: &Trial,
    hits: Vec<Hit>,
    caller: &Caller,
) -> Result<Observed<Counterfactual>> {
    let asked = ask_system(stages, trial, &hits, caller).await?;
    let again = with_passages(stages, asked.as_ref().unwrap_or(trial), hits, caller).await?;
    let answer = again.answer.done().map(|answer| answer.text.clone());
    Ok(match symptom::of(&again, &stages.plan.setting) {
        Ok(symptom) => Observed::Done(Counterfactual {
            answer: answer.unwrap_or_default(),
            symptom,
        }),
        Err(unchecked) => Observed::Failed(unchecked.reason().unwrap_or_default().to_owned()),
    })
}

pub async fn from_retriever(
    stages: &Stages,
    retriever: &Retriever,
    trial: &Trial,
    caller: &Caller,
) -> Result<Observed<Counterfactual>> {
    match observed(
        retriever.retrieve(&trial.example, caller).await,
        "retriever",
    )? {
        Observed::Done(found) => from(stages, trial, found.hits, caller).await,
        Observed::Failed(cause) => Ok(Observed::Failed(cause)),
        Observed::Absent => Ok(Observed::Absent),
    }
}

/// A model gets the bare question, and a system an empty list of contexts.
pub async fn without_context(
    stages: &Stages,
    trial: &Trial,
    caller: &Caller,
) -> Result<Observed<String>> {
    if let Some(asked) = ask_system(stages, trial, &[], caller).await? {
        return Ok(match asked.answer {
            Observed::Done(answer) => Observed::Done(answer.text),
            Observed::Failed(cause) => Observed::Failed(cause),
            Observed::Absent => Observed::Absent,
        });
    }
    let Some(generator) = stages.generator.as_ref().filter(|g| g.model().is_some()) else {
        return Ok(Observed::Absent);
    };
    let asking = Asking {
        seed: trial_seed(stages.plan.spec.seed, trial.run, &trial.example.id),
        ..Asking::default()
    };
    let written = generator.write(&trial.example.question, None, asking, caller);
    observed(written.await.map(|written| written.text), "generator")
}

/// `None` unless a user's system writes the answers.
async fn ask_system(
    stages: &Stages,
    trial: &Trial,
    hits: &[Hit],
    caller: &Caller,
) -> Result<Option<Trial>> {
    let system = stages.system.as_deref();
    let Some(system) = system.filter(|system| system.facts().role.generates()) else {
        return Ok(None);
    };
    let handed = Trial {
        example: trial.example.clone(),
        run: trial.run,
        hits: Observed::Done(hits.to_vec()),
        ..Trial::default()
    };
    let asked = begin::ask_system(system, handed, stages.plan.spec.seed, caller).await?;
    Ok(Some(asked.trial))
}
