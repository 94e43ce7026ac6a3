//! Judges two folders' stored answers again, with nothing retrieved or generated.
//!
//! Every trial of both becomes an example of one file, which is scored like any other. So both
//! sides meet the very same judge, an answer that they share is judged once, and a second attempt
//! resumes. The verdicts are then dealt back into a copy of each folder.

mod answers;
mod deal;

use std::path::Path;

use ragtrial_data::folder::RunFolder;
use ragtrial_runner::Experiment;
use serde_json::json;

use super::Compare;
use crate::{Error, Run};

/// In the comparison's folder. It holds `answers.jsonl`, `scoring/`, `base/` and `new/`.
pub const FOLDER: &str = "judged";

pub fn both(
    folders: [&RunFolder; 2],
    asked: &Compare,
    out: &Path,
) -> Result<[RunFolder; 2], Error> {
    if asked.judges.iter().any(|judge| judge == "self") {
        return Err(
            Error::input("`self` is not one judge: each side has its own")
                .with_help("name the model, such as --judge openai/gpt-4o-mini"),
        );
    }
    let root = out.join(FOLDER);
    // Their locks keep a second comparison from writing here meanwhile.
    let copies = [
        RunFolder::claim(&root.join("base"))?,
        RunFolder::claim(&root.join("new"))?,
    ];
    let (file, scoring) = (root.join("answers.jsonl"), root.join("scoring"));
    answers::export(folders, &file)?;

    let run = Run::score(file)
        .out(&scoring)
        .interrupt(asked.interrupt.clone());
    let run = run.set(format!("judges={}", json!(asked.judges)));
    let outcome = definitions(folders)
        .into_iter()
        .fold(run, Run::set)
        .execute()?;
    outcome.trouble().cloned().map_or(Ok(()), Err)?;

    let mut verdicts = deal::Verdicts::open(&RunFolder::open(&scoring)?)?;
    for (folder, copy) in folders.into_iter().zip(&copies) {
        verdicts.deal(folder, copy)?;
        ragtrial_report::write(copy)?;
    }
    Ok(copies)
}

/// The stored specs' names for models, as settings. NEW's come last, and so prevail.
fn definitions(folders: [&RunFolder; 2]) -> Vec<String> {
    // Without its spec a folder has no names to offer, and an unknown judge is then an error.
    let specs = folders.map(|folder| Experiment::load(&folder.path().join("spec.yaml"), &[]).ok());
    let arms = specs
        .into_iter()
        .flatten()
        .filter_map(|spec| spec.arms.into_iter().next());
    let models = arms.flat_map(|arm| arm.spec.models);
    let models: serde_json::Map<_, _> = models.map(|(name, model)| (name, json!(model))).collect();
    (!models.is_empty())
        .then(|| format!("models={}", json!(models)))
        .into_iter()
        .collect()
}
