//! The parts of an experiment that separate processes run, and how they become one run folder.

mod family;
mod likeness;
mod notes;
mod tables;

use std::path::Path;
use std::sync::Arc;

use ragtrial_core::manifest::{Manifest, ShardFacts};
use ragtrial_core::{Error, Result, Shard, Status};
use ragtrial_data::folder::{RunFolder, SKIPPED_FILES, SKIPPED_ROWS, SPEC, TrialRow};
use ragtrial_models::{Amount, DoorOptions, Tally, progress};

use crate::execute::check_failures;
use crate::stages::Stages;
use crate::{Ending, Experiment, Options};
use family::Family;

pub use likeness::without_free_keys;
pub(crate) use notes::of_shard as note;

pub(crate) fn facts(shard: Shard, arms: &[Arc<Stages>]) -> ShardFacts {
    let replies = arms.iter().map(|arm| arm.plan.survey.digest()).collect();
    ShardFacts { shard, replies }
}

/// Two jobs of one array that are given the same folder would replace each other's tables.
pub(crate) fn check_folder(folder: &RunFolder, shard: Option<Shard>) -> Result<()> {
    let held = folder.manifest().ok().and_then(|manifest| manifest.shard);
    match held.map(|facts| facts.shard).zip(shard) {
        Some((held, shard)) if held != shard && held.of() == shard.of() => {
            let cause = format!("{} holds shard {held}", folder.path().display());
            Err(Error::input(cause).with_help("give each shard a folder of its own with --out"))
        }
        _ => Ok(()),
    }
}

/// Every shard of one experiment.
pub struct Shards {
    family: Family,
    pub experiment: Experiment,
}

impl Shards {
    pub fn open(folders: &[&Path]) -> Result<Self> {
        let family = Family::open(folders)?;
        let experiment = Experiment::load(&family.members[0].folder.path().join(SPEC), &[])?;
        Ok(Self { family, experiment })
    }

    pub fn merge(&self, out: &Path) -> Result<Ending> {
        merge(&self.family, &self.experiment, out)
    }
}

fn merge(family: &Family, experiment: &Experiment, out: &Path) -> Result<Ending> {
    let first = &family.members[0];
    if let Some(held) = RunFolder::open(out)
        .and_then(|out| out.manifest())
        .ok()
        .and_then(|m| m.shard)
    {
        let cause = format!("{} holds shard {}", out.display(), held.shard);
        return Err(Error::input(cause).with_help("choose another folder with --out"));
    }
    let folder = RunFolder::claim(out)?;
    let paths = Vec::from_iter(family.members.iter().map(|member| member.folder.path()));
    let disputed = ragtrial_models::join_logs(&paths, out)?;
    ragtrial_models::join_ledgers(&paths, out)?;
    if !family.is_scored_alike() {
        drop(folder);
        return score_again(experiment, out);
    }

    let mut manifest = Manifest {
        finished: false,
        shard: None,
        arms: notes::joined(family, disputed),
        ..first.manifest.clone()
    };
    folder.clear_results()?;
    folder.write_manifest(&manifest)?;
    for name in [SPEC, SKIPPED_ROWS, SKIPPED_FILES] {
        if let Ok(bytes) = std::fs::read(first.folder.path().join(name)) {
            folder.write_file(name, bytes)?;
        }
    }
    tables::interleave(family, &folder)?;
    manifest.finished = true;
    folder.write_manifest(&manifest)?;
    Ok(Ending {
        trouble: too_many_failed(experiment, &folder)?,
        folder,
        calls: Tally::default(),
        newly_spent: Amount::default(),
        resources: None,
    })
}

/// What a system replied decides the metrics, so shards that got unlike replies chose unlike ones.
fn score_again(experiment: &Experiment, out: &Path) -> Result<Ending> {
    progress::say(
        "the system's replies led the shards to different metrics, so all are scored again from \
         the call log, which needs the dataset",
    );
    let options = Options {
        out: out.to_owned(),
        door: DoorOptions {
            replay: Some(out.to_owned()),
            ..DoorOptions::default()
        },
        resources: false,
    };
    crate::run(experiment, options, |_, _| Ok(()))
}

fn too_many_failed(experiment: &Experiment, folder: &RunFolder) -> Result<Option<Error>> {
    let mut counts = vec![(0, 0); experiment.arms.len()];
    for row in folder.columns::<TrialRow>(&["arm", "status"])? {
        let row = row?;
        if let Some(at) = experiment.arms.iter().position(|arm| arm.name == row.arm) {
            counts[at].0 += u64::from(row.status == Status::Failed);
            counts[at].1 += 1;
        }
    }
    let mut arms = experiment.arms.iter().zip(counts);
    let help = "the report lists the causes; run the shards again to retry what failed, then merge";
    Ok(arms.find_map(|(arm, (failed, trials))| {
        let checked = check_failures(&arm.name, &arm.spec, failed, trials);
        checked.err().map(|error| error.with_help(help))
    }))
}
