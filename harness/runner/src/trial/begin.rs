//! The start of a trial: its passages, and its answer where a user's system writes it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ragtrial_core::hash::trial_seed;
use ragtrial_core::{Example, Hit, Observed, Result, Stage, Trial};
use ragtrial_models::{Caller, Query};
use ragtrial_pipeline::{Holding, Retriever, Signals, System};

use super::answer::{NO_CONTEXTS, supplied_answer};
use super::observed;
use crate::probe::{self, Probe};

/// A trial as far as the generator, or past it where a system answers.
pub struct Begun {
    pub trial: Trial,
    /// `None` unless a system found passages.
    pub holding: Option<Holding>,
    /// The system's reply was logged by an earlier invocation.
    pub reused: bool,
    /// How sure the arm's own retriever was.
    pub signals: Signals,
    /// How long that retriever took, where it did not fail.
    pub searched: Option<Duration>,
}

pub async fn begin(
    system: Option<&System>,
    retriever: Option<&Retriever>,
    probe: Option<&Probe>,
    example: Arc<Example>,
    run: u32,
    seed: u64,
    caller: &Caller,
) -> Result<Begun> {
    let (mut steps, mut signals) = (Vec::new(), Signals::default());
    let mut searched = None;
    let hits = match retriever {
        Some(retriever) => {
            let caller = caller.for_stage(Stage::Retrieve);
            let started = Instant::now();
            let found = retriever.retrieve(&example, &caller).await;
            searched = found.is_ok().then(|| started.elapsed());
            let hits = found.map(|found| {
                (steps, signals) = (found.steps, found.signals);
                found.hits
            });
            observed(hits, "retriever")?
        }
        None if system.is_some_and(|system| system.facts().role.retrieves()) => Observed::Absent,
        None => given_hits(&example),
    };
    let mut trial = Trial {
        example,
        run,
        hits,
        steps,
        ..Trial::default()
    };
    // Passages that a system is yet to find are probed once it has found them.
    let probe = probe.filter(|_| !system.is_some_and(|system| system.facts().role.retrieves()));
    if let Some(probe) = probe {
        probe.apply(&mut trial);
    }
    match system.filter(|_| !probe::missed(probe, &trial)) {
        Some(system) => Ok(Begun {
            signals,
            searched,
            ..ask_system(system, trial, seed, caller).await?
        }),
        None => Ok(Begun {
            trial,
            holding: None,
            reused: false,
            signals,
            searched,
        }),
    }
}

pub async fn ask_system(
    system: &System,
    mut trial: Trial,
    seed: u64,
    caller: &Caller,
) -> Result<Begun> {
    let (role, example) = (system.facts().role, &trial.example);
    let passages = |hits: &Vec<Hit>| hits.iter().map(|hit| (*hit.passage).clone()).collect();
    let query = Query {
        id: example.id.clone(),
        question: example.question.clone(),
        run: trial.run,
        seed: trial_seed(seed, trial.run, &example.id),
        contexts: trial.hits.done().map(passages),
    };
    let stage = if role.generates() {
        Stage::Generate
    } else {
        Stage::Retrieve
    };
    let said = match role.retrieves() || query.contexts.is_some() {
        true => observed(system.ask(query, &caller.for_stage(stage)).await, "system")?,
        false => Observed::Failed(trial.hits.failure().unwrap_or(NO_CONTEXTS).to_owned()),
    };
    let (mut holding, mut reused) = (None, false);
    match said {
        Observed::Done(said) => {
            reused = said.reused;
            if let Some(found) = said.found {
                holding = (!found.hits.is_empty()).then_some(found.holding);
                trial.hits = Observed::Done(found.hits);
            }
            if let Some(text) = said.answer {
                trial.answer = supplied_answer(&text, true);
            }
        }
        Observed::Failed(cause) => {
            if role.retrieves() {
                trial.hits = Observed::Failed(cause.clone());
            }
            if role.generates() {
                trial.answer = Observed::Failed(cause);
            }
        }
        Observed::Absent => {}
    }
    Ok(Begun {
        trial,
        holding,
        reused,
        signals: Signals::default(),
        searched: None,
    })
}

pub fn given_hits(example: &Example) -> Observed<Vec<Hit>> {
    let Some(contexts) = &example.contexts else {
        return Observed::Absent;
    };
    let hits = contexts.iter().map(|passage| Hit {
        passage: passage.clone(),
        score: None,
    });
    Observed::Done(hits.collect())
}
