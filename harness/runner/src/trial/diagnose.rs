//! Finds the stage at which a finished trial went wrong, and tests it by replays.

mod cause;
mod gold;
mod replay;
mod row;
mod supply;
mod symptom;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::manifest::DiagnosisFacts;
use ragtrial_core::spec::{DiagnosisMode, SystemRole};
use ragtrial_core::{Diagnosis, Passage, Result, Stage, Symptom, Trial};
use ragtrial_models::{Caller, Door};
use ragtrial_pipeline::Retriever;

use crate::plan::Plan;
use crate::stages::Stages;
pub use row::row;
use supply::Standing;

const VERSION: u32 = 1;
const GIVEN_ANSWERS: &str =
    "Given answers cannot be asked for again, so their causes are attributed and not confirmed.";
const CLOSED_SYSTEM: &str = "A system that finds its own passages cannot be handed others, so \
    causes are attributed and not confirmed. With `system.role: generator` it can.";

/// What the diagnoses of one arm share.
pub struct Diagnoser {
    replays: bool,
    note: Option<&'static str>,
    /// The corpus by id, for gold passages that are named by theirs.
    corpus: HashMap<String, Arc<Passage>>,
    other: Option<(Box<Stages>, Retriever)>,
}

impl Diagnoser {
    pub async fn open(plan: &Plan, door: &Door) -> Result<Option<Self>> {
        let Some(spec) = &plan.spec.diagnosis else {
            return Ok(None);
        };
        let confirms = spec.mode == DiagnosisMode::Confirm;
        let obstacle = match plan.spec.system_role() {
            Some(SystemRole::Both) => Some(CLOSED_SYSTEM),
            _ => (!plan.spec.generates()).then_some(GIVEN_ANSWERS),
        };
        let replays = confirms && obstacle.is_none();
        let mut other = None;
        if let Some(plan) = plan.other.as_deref().filter(|_| replays) {
            let stages = Box::new(Box::pin(Stages::open(plan.clone(), door)).await?);
            other = stages.plan.retriever().map(|found| (stages, found));
        }
        let others = plan.other.as_ref().and_then(|other| other.corpus.as_ref());
        let corpus = plan.corpus.as_ref().or(others).into_iter();
        let passages = corpus.flat_map(|corpus| &corpus.passages);
        Ok(Some(Self {
            replays,
            note: obstacle.filter(|_| confirms),
            corpus: passages.map(|p| (p.id.clone(), p.clone())).collect(),
            other,
        }))
    }

    pub fn note(&self) -> Option<String> {
        self.note.map(str::to_owned)
    }

    pub fn facts(&self, stages: &Stages) -> DiagnosisFacts {
        DiagnosisFacts {
            version: VERSION,
            judge: stages.judges.first().map(|(name, _)| name.clone()),
            replays: self.replays,
            other_retriever: (self.other.as_ref()).and_then(|(other, _)| other.facts().retriever),
        }
    }

    async fn diagnose(&self, stages: &Stages, trial: &Trial, caller: &Caller) -> Result<Diagnosis> {
        let mut found = Diagnosis::default();
        match symptom::of(trial, &stages.plan.setting) {
            Ok(symptom) => found.symptom = symptom,
            Err(unchecked) => {
                found.unchecked = Some(unchecked);
                return Ok(found);
            }
        }
        let is_bad = (found.symptom).is_some_and(|symptom| symptom != Symptom::BadCitation);
        let mut supply = supply::trace(&stages.plan, &self.corpus, trial);
        if is_bad {
            supply.consult_judge(stages, trial, caller).await?;
        }
        found.lost_in = supply.lost_in();
        if self.replays {
            // Sound trials are replayed too, since mending a stage can also spoil an answer.
            if (is_bad || found.lost_in.is_some()) && supply.has_other_gold(trial) {
                let gold = supply.gold.clone();
                found.with_gold = replay::from(stages, trial, gold, caller).await?;
            }
            if let Some((_, retriever)) = &self.other
                && is_bad
                && supply.standing != Standing::Given
            {
                let replayed = replay::from_retriever(stages, retriever, trial, caller);
                found.with_other_retriever = replayed.await?;
            }
            if is_bad && cause::suspects_memory(&found, &supply) {
                found.without_context = replay::without_context(stages, trial, caller).await?;
            }
        }
        let has_memory = (stages.generator.as_ref()).is_none_or(|own| own.model().is_some());
        let writer = cause::Writer {
            has_memory,
            is_system: stages.system.is_some() && stages.generator.is_none(),
        };
        cause::attribute(&mut found, trial, &supply, writer, &stages.plan.setting);
        Ok(found)
    }
}

/// Call it once the trial has taken its own records from `caller`.
pub async fn diagnose(stages: &Stages, trial: &mut Trial, caller: &Caller) -> Result<()> {
    let Some(diagnoser) = &stages.diagnoser else {
        return Ok(());
    };
    let caller = caller.for_stage(Stage::Diagnose);
    // Boxed, or every trial of every run would carry room for a second one.
    let found = Box::pin(diagnoser.diagnose(stages, trial, &caller)).await?;
    let mut calls = Vec::new();
    // As with the arm's own index, the first trial accounts for it, and so has to build it.
    if let Some((other, retriever)) = &diagnoser.other
        && trial.run == 1
        && other.bears_index.as_ref() == Some(&trial.example.id)
    {
        let built = Box::pin(retriever.index(&trial.example, &caller));
        super::observed(built.await, "retriever")?;
        calls.extend_from_slice(retriever.index_calls());
    }
    calls.extend(caller.take_records());
    (calls.iter_mut()).for_each(|call| call.stage = Stage::Diagnose);
    trial.calls.append(&mut calls);
    trial.diagnosis = Some(Box::new(found));
    Ok(())
}
