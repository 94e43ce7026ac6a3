//! Judges two folders' stored answers again, with nothing retrieved or generated.
//!
//! Every trial of both becomes an example of one file, which is scored like any other. So both
//! sides meet the very same judge, an answer that they share is judged once, and a second attempt
//! resumes. The verdicts are then dealt back into a copy of each folder.

mod answers;
mod deal;
mod settings;

use std::path::Path;

use ragtrial_core::Dollars;
use ragtrial_data::folder::RunFolder;
use ragtrial_models::progress;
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
    let inherited = settings::inherited(folders, &root)?;
    let run = inherited.into_iter().fold(run, Run::set);
    if asked.judges != ["lexical"] {
        announce(&run);
    }
    let outcome = run.execute()?;
    outcome.trouble().cloned().map_or(Ok(()), Err)?;

    let mut verdicts = deal::Verdicts::open(&RunFolder::open(&scoring)?)?;
    for (folder, copy) in folders.into_iter().zip(&copies) {
        verdicts.deal(folder, copy)?;
        ragtrial_report::write(copy)?;
    }
    Ok(copies)
}

/// Nobody has seen a dry run of these calls, so they are counted before they are made.
fn announce(run: &Run) {
    // Whatever fails here fails the run too, which reports it.
    let stages = run.clone().dry_run().into_iter().flat_map(|dry| dry.stages);
    for stage in stages.filter(|stage| stage.calls > 0) {
        let cost = stage.cost_usd.map(|usd| format!("about {}", Dollars(usd)));
        progress::say(format_args!(
            "judging again: about {} calls to {}, {}; Ctrl-C keeps those that are answered",
            stage.calls,
            stage.model,
            cost.as_deref().unwrap_or("at an unknown cost"),
        ));
    }
}
