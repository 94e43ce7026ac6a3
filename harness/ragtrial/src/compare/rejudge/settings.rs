//! What the new judges take over from the folders' stored specs.

use std::path::Path;

use ragtrial_core::spec::Spec;
use ragtrial_data::folder::RunFolder;
use ragtrial_models::progress;
use ragtrial_runner::Experiment;
use serde_json::{Map, json};

use crate::Error;

/// As arguments of `--set`: both sides' names for models, where NEW's prevail, and NEW's budget
/// and judge prompts. The prompts are written into `scratch`.
pub fn inherited([base, new]: [&RunFolder; 2], scratch: &Path) -> Result<Vec<String>, Error> {
    let specs = [base, new].map(stored_spec);
    let models = specs.iter().flatten().flat_map(|spec| &spec.models);
    let models: Map<_, _> = models
        .map(|(name, model)| (name.clone(), json!(model)))
        .collect();
    let mut settings = Vec::new();
    if !models.is_empty() {
        settings.push(format!("models={}", json!(models)));
    }
    let [_, Some(spec)] = specs else {
        return Ok(settings);
    };
    if let Some(budget) = spec.budget {
        let source = new.path().join("spec.yaml");
        progress::say(format_args!("the `budget` in {} applies", source.display()));
        settings.push(format!("budget={}", json!(budget)));
    }
    // The user's files may have moved or changed since, and the manifest has their text.
    let manifest = new.manifest()?;
    let judges = manifest.arms.iter().flat_map(|arm| &arm.judges);
    let judges = judges.flat_map(|judge| judge.members.iter().chain([judge]));
    let used: Vec<_> = judges.flat_map(|judge| &judge.prompt).collect();
    for (name, _) in spec.prompts.unwrap_or_default().files() {
        if let Some(prompt) = used.iter().find(|prompt| prompt.name == name) {
            let file = scratch.join(format!("{name}.txt"));
            std::fs::write(&file, &prompt.text).map_err(|e| Error::cannot_write(&file, e))?;
            settings.push(format!("prompts.{name}={}", json!(file.to_string_lossy())));
        }
    }
    Ok(settings)
}

/// Without its spec a folder has no names to offer, and an unknown judge is then an error.
fn stored_spec(folder: &RunFolder) -> Option<Spec> {
    let experiment = Experiment::load(&folder.path().join("spec.yaml"), &[]).ok()?;
    Some(experiment.arms.into_iter().next()?.spec)
}
