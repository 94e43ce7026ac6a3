//! What the command's own `main` and the Python package need. It has no stable API.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_core::spec::BudgetSpec;
use ragtrial_models::{Amount, Functions, Job};
use ragtrial_store::Folder;
pub use ragtrial_store::{as_addresses, is_address};
use serde_json::{Value, json};

use crate::run::{Start, default_folder};
use crate::{Comparison, Error, Outcome, Run};

/// Runs the command, and returns its exit status. The first argument is the program's name.
pub fn command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    crate::command::main(arguments)
}

/// What the calling program adds to a run.
#[derive(Clone, Default)]
pub struct Embedding {
    pub functions: Option<Arc<dyn Functions>>,
    pub job: Option<Arc<dyn Job>>,
}

impl fmt::Debug for Embedding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embedding").finish_non_exhaustive()
    }
}

/// A spec whose paths are relative to the working directory.
pub fn run_of(name: String, document: Value) -> Run {
    Run::starting(Start::Document(name, document))
}

pub fn embedded(mut run: Run, embedding: Embedding) -> Run {
    run.embedding = embedding;
    run
}

#[derive(serde::Serialize)]
pub struct Description {
    name: String,
    default_out: PathBuf,
    /// With its settings applied and absolute paths.
    spec: Value,
    /// The same without the keys that change no score.
    essence: Value,
    budget: Option<BudgetSpec>,
}

/// Checks the spec and the gates, and reads no data.
pub fn describe(run: &Run) -> Result<Description, Error> {
    let experiment = run.experiment()?;
    run.destination(&experiment)?;
    let spec: Value = serde_yaml::from_str(&experiment.resolved)
        .map_err(|cause| Error::unfinished(format!("cannot read the spec again: {cause}")))?;
    Ok(Description {
        name: experiment.name.clone(),
        default_out: default_folder(&experiment.name),
        essence: ragtrial_runner::without_free_keys(spec.clone()),
        spec,
        budget: experiment.arms[0].spec.budget,
    })
}

/// Runs a shard and writes no report. Failed trials are for the merge to count.
pub fn execute_shard(run: Run) -> Result<(), Error> {
    run.execute_with(|ending, _, _| match ending.folder.manifest()?.finished {
        true => Ok(()),
        false => ending.trouble.map_or(Ok(()), Err),
    })
}

/// What the shards below `out` have spent, by their folders' names. A folder that was run without
/// shards is refused, since they could not take up its calls.
pub fn shards_in(out: &Path, shards: &Path) -> Result<Vec<(String, Amount)>, Error> {
    let mut all = Vec::new();
    for path in ragtrial_store::subfolders(shards)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        all.push((
            name.into_owned(),
            ragtrial_models::spent_in(Folder::read(&path)?.path())?,
        ));
    }
    if all.is_empty() && Folder::read(out)?.path().join("calls.sqlite").exists() {
        let cause = format!("{} holds a run that had no executor", out.display());
        return Err(Error::input(cause).with_help("go on without one, or choose another `out`"));
    }
    Ok(all)
}

/// A folder's outcome with nothing written, and with `rules` in place of its gates, if any.
pub fn read(path: &Path, rules: &[String]) -> Result<Outcome, Error> {
    let folder = crate::report::open_to_read(path)?;
    let gates = rules
        .iter()
        .fold(crate::Gates::default(), crate::Gates::require);
    let gates = gates.check_for(&folder.manifest()?, path)?;
    let report = ragtrial_report::read(&folder, &gates.rules)?;
    Ok(Outcome::of_report(&folder, report).known_as(path.to_owned()))
}

/// Where the outcome's files can be read on this machine.
pub fn files_of(outcome: &Outcome) -> &Path {
    &outcome.local
}

/// Each difference as `compare.json` has it, with its arms' names and its reason in words.
pub fn differences(comparison: &Comparison) -> Vec<Value> {
    let mut rows = Vec::new();
    for pair in &comparison.found.arms {
        for difference in &pair.differences {
            let mut row = json!(difference);
            (row["base_arm"], row["new_arm"]) = (json!(pair.base_arm), json!(pair.new_arm));
            row["reason"] = json!(difference.reason_in(comparison.language()));
            rows.push(row);
        }
    }
    rows
}

/// Copies a file of data into the run folder, where the stored spec finds it again.
pub fn keep(file: &Path, out: &Path, name: &str) -> Result<PathBuf, Error> {
    let kept = out.join(name);
    if is_address(out) {
        return ragtrial_store::put(file, &kept).map(|()| kept);
    }
    let copy = || -> std::io::Result<()> {
        std::fs::create_dir_all(out)?;
        // An ordinary file, whose permissions a temporary one would lack.
        let scratch = tempfile::tempdir_in(out)?;
        let draft = scratch.path().join(name);
        std::io::copy(
            &mut std::fs::File::open(file)?,
            &mut std::fs::File::create(&draft)?,
        )?;
        std::fs::rename(draft, &kept)
    };
    copy()
        .map_err(|cause| Error::cannot_write(out, cause))
        .map(|()| kept)
}
