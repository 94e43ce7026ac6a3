//! Throughput and latency of a user's system, at each of several concurrencies.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use futures::stream::{self, StreamExt};
use ragtrial_core::spec::SystemRole;
use ragtrial_core::{Error, Result, Stage, Trial};
use ragtrial_models::{Caller, Door, DoorOptions, Footprint};
use ragtrial_pipeline::System;
use serde::Serialize;
use tokio::runtime::Runtime;

use crate::experiment::Experiment;
use crate::plan::{self, Plan};
use crate::resources::{Latency, Times};
use crate::{budget, intake, stages, trial};

#[derive(Clone, Debug, Serialize)]
pub struct Load {
    pub arm: String,
    pub system: String,
    /// The most copies of a command; `None` for a server.
    pub processes: Option<usize>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Level {
    pub concurrency: usize,
    pub answered: usize,
    pub failed: usize,
    pub first_failure: Option<String>,
    pub seconds: f64,
    pub answers_per_second: f64,
    /// Of the answered requests; `None` when there is none.
    pub latency: Option<Latency>,
    /// With its start and its warm-up.
    pub command: Option<Footprint>,
}

/// `scratch` must be empty, so that no reply comes from a log.
pub fn load(
    experiment: &Experiment,
    levels: &[usize],
    requests: usize,
    scratch: &Path,
    options: DoorOptions,
) -> Result<Vec<Load>> {
    if experiment.arms.iter().all(|arm| arm.spec.system.is_none()) {
        let error = Error::input("the spec has no `system` to put under load");
        return Err(error.with_help("add one, such as `system: {http: URL}`"));
    }
    if let Some(level) = levels.iter().find(|&&level| level > requests) {
        let cause = format!("{requests} requests cannot reach a concurrency of {level}");
        return Err(Error::input(cause).with_help("raise --requests, or lower --concurrency"));
    }
    let plans = plan::plan(experiment)?;
    intake::announce(&plans);
    let runtime = Runtime::new().map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
    runtime.block_on(async {
        let door = Door::open(scratch, options)?;
        budget::impose(experiment, &plans, &door).await?;
        let (mut loads, mut sent) = (Vec::new(), 0);
        for plan in plans {
            let Some((mut spec, role)) = plan.spec.system.clone().zip(plan.spec.system_role())
            else {
                continue;
            };
            // A retry would hide a failure inside a latency.
            spec.retries = Some(0);
            let system = Arc::new(System::open(&spec, role, &door)?);
            let mut load = Load {
                arm: plan.facts.name.clone(),
                system: system.facts().address.clone(),
                processes: spec.command.and(spec.processes.or(Some(1))),
                levels: Vec::new(),
            };
            let sender = Sender {
                seed: plan.spec.seed,
                trials: prepare(plan, role, requests, &door).await?,
                system,
            };
            for &level in levels {
                let warmed = sender.send(level, level, &mut sent).await;
                let measured = match warmed {
                    Ok(_) => sender.send(level, requests, &mut sent).await,
                    stopped => stopped,
                };
                sender.system.rest().await;
                load.levels.push(measured?);
            }
            loads.push(load);
        }
        Ok(loads)
    })
}

/// The first examples, with their passages where the system takes them. None of this is timed.
async fn prepare(mut plan: Plan, role: SystemRole, most: usize, door: &Door) -> Result<Vec<Trial>> {
    plan.retriever_models = stages::open_retriever_models(&plan, door).await?;
    let (retriever, caller) = (plan.retriever(), Caller::new(1, Stage::Retrieve));
    let (retriever, seed) = (retriever.as_ref(), plan.spec.seed);
    let probe = plan.probe.as_deref().filter(|_| !role.retrieves());
    let mut trials = Vec::new();
    for example in plan.examples()? {
        let example = Arc::new(example?);
        let begun = trial::begin(None, retriever, probe, example, 1, seed, &caller).await?;
        let mut trial = begun.trial;
        if role.retrieves() {
            trial.hits = Default::default();
        } else if let Some(cause) = trial.hits.failure() {
            let id = &trial.example.id;
            return Err(Error::unfinished(format!("example {id}: {cause}")));
        } else if trial.hits.done().is_none() || crate::probe::missed(probe, &trial) {
            continue;
        }
        trials.push(trial);
        if trials.len() == most {
            break;
        }
    }
    match trials.is_empty() {
        true => Err(Error::input(
            "no example has passages to send to the system",
        )),
        false => Ok(trials),
    }
}

struct Sender {
    system: Arc<System>,
    trials: Vec<Trial>,
    seed: u64,
}

impl Sender {
    /// A request starts as another ends. Each has a `run` of its own, and so a key of its own.
    async fn send(&self, concurrency: usize, requests: usize, sent: &mut u32) -> Result<Level> {
        let ask = |trial: &Trial| {
            *sent += 1;
            let (mut trial, system, seed) = (trial.clone(), self.system.clone(), self.seed);
            trial.run = *sent;
            tokio::spawn(async move {
                let (caller, asked) = (Caller::new(trial.run, Stage::Generate), Instant::now());
                let begun = trial::ask_system(&system, trial, seed, &caller).await?;
                Ok((begun.trial.failure().map(str::to_owned), asked.elapsed()))
            })
        };
        let (times, mut failures, started) = (Times::default(), Vec::new(), Instant::now());
        let asked = stream::iter(self.trials.iter().cycle().take(requests)).map(ask);
        let mut replies = asked.buffer_unordered(concurrency);
        while let Some(joined) = replies.next().await {
            let crashed = |cause| Err(Error::unfinished(format!("a request crashed: {cause}")));
            match joined.unwrap_or_else(crashed)? {
                (Some(cause), _) => failures.push(cause),
                (None, time) => times.add(time),
            }
        }
        let (seconds, answered) = (started.elapsed().as_secs_f64(), requests - failures.len());
        Ok(Level {
            concurrency,
            answered,
            failed: failures.len(),
            first_failure: failures.into_iter().next(),
            seconds,
            answers_per_second: answered as f64 / seconds,
            latency: times.latency(),
            command: self.system.footprint(),
        })
    }
}
