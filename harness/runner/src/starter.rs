//! Writes a commented spec that suits a dataset.

use std::path::{Component, Path, PathBuf};

use ragtrial_core::{Error, Result};
use ragtrial_models::Prompt;
use serde_json::json;

use crate::Experiment;
use crate::plan::open_dataset;

/// A spec for the experiment's dataset, with paths as seen from `folder`.
pub fn starter_spec(experiment: &Experiment, folder: &Path) -> Result<String> {
    let spec = &experiment.arms[0].spec;
    let dataset = open_dataset(&spec.dataset, spec.seed)?;
    let folder = (Path::new(".").join(folder).canonicalize())
        .map_err(|cause| Error::input(format!("cannot write in {}: {cause}", folder.display())))?;

    let mut keys = spec.dataset.clone();
    let mapped = std::mem::take(&mut keys.columns);
    let second_files = keys.answers.iter_mut().chain(&mut keys.qrels);
    for path in second_files.chain([&mut keys.path]) {
        *path = seen_from(&folder, path);
    }
    let (facts, profile) = (dataset.facts(), dataset.profile());
    let mut columns = facts.columns.clone();
    columns.extend(mapped.clone());
    let template = Prompt::new("starter", include_str!("../templates/starter.yaml.j2"))?;
    let text = template.render(json!({
        "name": experiment.name,
        "format": facts.format,
        "dataset": keys,
        "columns": columns,
        "mapped": mapped,
        "has_corpus": dataset.corpus_path().is_some(),
        "profile": {
            "examples": profile.examples,
            "with_contexts": profile.with_contexts,
            "with_answer": profile.with_answer,
        },
    }))?;
    Ok(text + "\n")
}

/// Relative where the two share a folder below the root, so that they can move together.
fn seen_from(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder
        .components()
        .zip(path.components())
        .take_while(|(a, b)| a == b);
    let shared: Vec<Component> = shared.map(|(part, _)| part).collect();
    if !shared
        .iter()
        .any(|part| matches!(part, Component::Normal(_)))
    {
        return path.to_owned();
    }
    let up = folder
        .components()
        .skip(shared.len())
        .map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(path.components().skip(shared.len())).collect();
    if relative.as_os_str().is_empty() {
        PathBuf::from(".")
    } else {
        relative
    }
}
