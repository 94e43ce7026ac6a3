//! Runs an experiment into a run folder.
//!
//! The call log is the only thing that one invocation takes from an earlier one. The tables are
//! written anew each time, so a changed spec can leave no stale row behind.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{TrySendError, sync_channel};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use ragtrial_core::manifest::{FORMAT_VERSION, Manifest};
use ragtrial_core::spec::Spec;
use ragtrial_core::{Error, Example, Result};
use ragtrial_data::folder::{RunFolder, SPEC};
use ragtrial_models::{Door, DoorOptions, Footprint, Halt, Seat, Tally};
use ragtrial_pipeline::Retriever;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use crate::experiment::Experiment;
use crate::resources::{ArmResources, Resources, Times};
use crate::rows::{Rows, Tables, example_hash};
use crate::stages::Stages;
use crate::{intake, plan, shards, trial};

/// Rows are written in order, so later trials wait for a slow one. This many may wait for each
/// one under way before the run itself slows down.
const WAITING_PER_TRIAL: usize = 32;
/// The more trials wait together the fewer batches they make, and each is held in memory.
const WAITING_FOR_BATCHES: usize = 10_000;

#[derive(Default)]
pub struct Options {
    pub out: PathBuf,
    pub door: DoorOptions,
    /// Measures the run's resources, as any run with a `retriever.corpus_size` does.
    pub resources: bool,
}

/// A run folder with readable tables, whether or not the run got to its end.
pub struct Ending {
    pub folder: RunFolder,
    pub calls: Tally,
    pub newly_spent: ragtrial_models::Amount,
    pub resources: Option<Resources>,
    /// Why the run stopped early, or why its numbers should not be used.
    pub trouble: Option<Error>,
}

/// The id and the hash of each example of an arm, by its index.
pub type Examples<'a> = &'a dyn Fn(usize) -> Result<Vec<(String, u64)>>;

/// `admit` may refuse the run before its first trial, while the folder's earlier results stand.
pub fn run(
    experiment: &Experiment,
    options: Options,
    admit: impl FnOnce(&Manifest, Examples) -> Result<()>,
) -> Result<Ending> {
    let started = Instant::now();
    let plans = plan::plan(experiment)?;
    let is_measured = options.resources || plans.iter().any(|plan| plan.corpus_part.is_some());
    let (halt, replayed) = (options.door.halt.clone(), options.door.replay.clone());
    replayed.as_deref().map_or(Ok(()), RunFolder::check_idle)?;
    halt.interruption().map_or(Ok(()), Err)?;
    let folder = RunFolder::claim(&options.out)?;
    shards::check_folder(&folder, experiment.shard)?;
    halt.heed();
    intake::announce(&plans);
    let runtime = Runtime::new().map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
    let door = runtime.block_on(async { Door::open(folder.path(), options.door) })?;
    let models: Vec<_> = plans.iter().flat_map(crate::stages::named_models).collect();
    runtime.block_on(door.collect_batches(&models))?;
    runtime.block_on(crate::budget::impose(experiment, &plans, &door))?;
    let arms = plans
        .into_iter()
        .map(|plan| runtime.block_on(Stages::open(plan, &door)));
    let share = |mut stages: Stages| {
        stages.searches = is_measured.then(Times::default);
        Arc::new(stages)
    };
    let arms: Vec<_> = arms.map(|arm| arm.map(share)).collect::<Result<_>>()?;

    let mut manifest = Manifest {
        format_version: FORMAT_VERSION,
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        name: experiment.name.clone(),
        finished: false,
        language: experiment.arms[0].spec.language.unwrap_or_default(),
        shard: experiment.shard.map(|shard| shards::facts(shard, &arms)),
        arms: arms.iter().map(|arm| arm.facts()).collect(),
    };
    admit(&manifest, &|arm| {
        let examples = arms[arm].plan.dataset.examples()?;
        let known = |example: Example| (example.id.to_string(), example_hash(&example));
        examples.map(|example| example.map(known)).collect()
    })?;
    let begin = |manifest: &Manifest| {
        folder.clear_results()?;
        door.mark_for_replay()?;
        folder.write_manifest(manifest)?;
        folder.write_file(SPEC, &experiment.resolved)?;
        intake::list_skipped(arms.iter().map(|arm| &arm.plan), &folder)
    };
    // A replay may be into the folder that it reads, so it replaces nothing until it has finished.
    if replayed.is_none() {
        begin(&manifest)?;
    }

    let mut tables = Tables::create(&folder)?;
    let bar = progress_bar(arms.iter().map(|arm| arm.plan.trials()).sum());
    let (mut stop, mut too_many_failed) = (None, None);
    for stages in &arms {
        let arm = ArmRun::new(Arc::clone(stages), bar.clone(), halt.clone(), door.clone());
        let written = arm.write_trials(&runtime, &mut tables)?;
        let plan = &stages.plan;
        let checked = check_failures(&plan.facts.name, &plan.spec, written.failed, plan.trials());
        too_many_failed = too_many_failed.or(checked.err());
        stop = written.stop;
        if stop.is_some() {
            break;
        }
    }
    bar.finish_and_clear();
    if halt.interruption().is_some() {
        // An abandoned call to a local model cannot be cancelled, and is not waited for.
        runtime.shutdown_timeout(Duration::from_millis(100));
    }
    if replayed.is_some() {
        if let Some(cause) = stop {
            drop(tables);
            folder.clear_partial_tables();
            return Err(cause);
        }
        begin(&manifest)?;
    }
    tables.finish()?;
    manifest.finished = stop.is_none();
    // The replies have shown which settings were not applied.
    manifest.arms = arms.iter().map(|arm| arm.facts()).collect();
    folder.write_manifest(&manifest)?;
    Ok(Ending {
        folder,
        calls: door.tally(),
        newly_spent: door.newly_spent(),
        resources: is_measured.then(|| Resources {
            wall_seconds: started.elapsed().as_secs_f64(),
            ragtrial: Footprint::own(),
            arms: arms.iter().map(|arm| ArmResources::of(arm)).collect(),
        }),
        trouble: stop.or(too_many_failed),
    })
}

fn progress_bar(trials: u64) -> ProgressBar {
    let template = "{bar:30} {pos}/{len} trials, {elapsed} gone, about {eta} left";
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    ragtrial_models::progress::bars().add(ProgressBar::new(trials).with_style(style))
}

/// What the trials of one arm share.
struct ArmRun {
    stages: Arc<Stages>,
    halt: Halt,
    door: Door,
    retriever: Option<Retriever>,
    /// One permit for each trial that may be under way.
    slots: Arc<Semaphore>,
    /// No trial from this number on starts. Earlier ones still do, since the log may answer them.
    end: AtomicU64,
    bar: ProgressBar,
}

#[derive(Default)]
struct Written {
    failed: u64,
    stop: Option<Error>,
}

impl ArmRun {
    fn new(stages: Arc<Stages>, bar: ProgressBar, halt: Halt, door: Door) -> Arc<Self> {
        let plan = &stages.plan;
        let retriever = plan.retriever();
        Arc::new(Self {
            slots: Arc::new(Semaphore::new(plan.spec.concurrency)),
            end: AtomicU64::new(u64::MAX),
            door,
            stages,
            halt,
            retriever,
            bar,
        })
    }

    /// One thread reads examples and starts their trials; this one writes them in that order.
    /// After a stop the trials under way are awaited, so that no answered call is lost.
    fn write_trials(self: &Arc<Self>, runtime: &Runtime, tables: &mut Tables) -> Result<Written> {
        let spec = &self.stages.plan.spec;
        let examples = self.stages.plan.examples()?;
        let for_batches = usize::from(self.door.sends_batches()) * WAITING_FOR_BATCHES;
        let (sender, started) = sync_channel(for_batches.max(spec.concurrency * WAITING_PER_TRIAL));
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut reading, mut number) = (self.door.busy(), 0);
                for example in examples.take_while(|_| self.end.load(SeqCst) == u64::MAX) {
                    let example = example.map(Arc::new);
                    for run in 1..=spec.runs {
                        number += 1;
                        let seat = self.door.seat(number, &self.slots);
                        let trial = self.clone().trial(number, seat, example.clone(), run);
                        let task = runtime.spawn(trial);
                        if let Err(TrySendError::Full(task)) = sender.try_send(task) {
                            drop(reading);
                            let _ = sender.send(task);
                            reading = self.door.busy();
                        }
                    }
                }
            });
            let (mut written, mut stored, mut in_order) = (Written::default(), Ok(()), true);
            for task in started {
                let crashed = |cause| Err(Error::unfinished(format!("a trial crashed: {cause}")));
                match runtime.block_on(task).unwrap_or_else(crashed) {
                    Ok(Some(rows)) if in_order => {
                        written.failed += u64::from(rows.failed());
                        stored = tables.push(rows);
                        in_order = stored.is_ok();
                    }
                    Ok(_) => in_order = false,
                    Err(error) => (in_order, written.stop) = (false, written.stop.or(Some(error))),
                }
                if !in_order {
                    self.end.store(0, SeqCst);
                }
            }
            stored.map(|()| written)
        })
    }

    /// `None` when the run stopped before this trial's turn.
    async fn trial(
        self: Arc<Self>,
        number: u64,
        seat: impl Future<Output = Seat>,
        example: Result<Arc<Example>>,
        run: u32,
    ) -> Result<Option<Rows>> {
        let seat = seat.await;
        if number >= self.end.load(SeqCst) {
            return Ok(None);
        }
        // A trial that calls no model would not notice.
        self.halt.interruption().map_or(Ok(()), Err)?;
        let trial = trial::observe(&self.stages, self.retriever.as_ref(), example?, run);
        let trial = seat.during(trial).await;
        let trial = trial.inspect_err(|_| _ = self.end.fetch_min(number, SeqCst))?;
        self.bar.inc(1);
        Ok(Some(Rows::of(&trial, &self.stages.plan)))
    }
}

pub fn check_failures(arm: &str, spec: &Spec, failed: u64, trials: u64) -> Result<()> {
    let limit = spec.max_failure_rate;
    if failed as f64 <= limit * trials as f64 {
        return Ok(());
    }
    let message = format!(
        "{failed} of {trials} trials failed in arm {arm}, more than `max_failure_rate` ({limit})"
    );
    Err(Error::unfinished(message)
        .with_help("the report lists the causes; the same command retries only what failed"))
}
