//! Opens an arm's dataset, fetching it first if it is a benchmark's name or an address.

use std::path::{Path, PathBuf};

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Result};
use ragtrial_data::Dataset;
use ragtrial_fetch::{Benchmark, Remote, Settings, is_remote};
use ragtrial_store::fetch;

/// A local path must be absolute, as it is in an [`Experiment`](crate::Experiment).
pub fn open_dataset(spec: &DatasetSpec, seed: u64) -> Result<Dataset> {
    let copy_of = |path: &Option<PathBuf>| path.as_deref().map(fetch).transpose();
    let spec = &DatasetSpec {
        path: fetch(&spec.path)?,
        answers: copy_of(&spec.answers)?,
        qrels: copy_of(&spec.qrels)?,
        ..spec.clone()
    };
    if !is_remote(&spec.path) {
        return Dataset::open(spec, seed).map_err(|error| offer_benchmark(error, &spec.path));
    }
    let remote = Remote::new(&spec.path.to_string_lossy(), spec.split.as_deref())?;
    let fetched = remote.fetch(&Settings::from_environment())?;
    let format = remote.benchmark.map(|benchmark| benchmark.format.clone());
    let local = DatasetSpec {
        path: fetched.path,
        format: spec.format.clone().or(format),
        split: remote.split,
        ..spec.clone()
    };
    Ok(Dataset::open(&local, seed)?.fetched_as(remote.name, fetched.downloads))
}

fn offer_benchmark(error: Error, path: &Path) -> Error {
    let bare = path
        .file_name()
        .filter(|_| !path.exists() && path.extension().is_none());
    match bare.and_then(|name| Benchmark::nearest(name.to_str()?)) {
        Some(name) => error.with_help(format!(
            "did you mean `{name}`? `ragtrial datasets list` has the benchmarks' names"
        )),
        None => error,
    }
}
