//! `gates.json`: a run folder's rules, and their results.

use ragtrial_core::gate::Rule;
use ragtrial_core::{Error, Result};
use ragtrial_data::folder::{GATES, RunFolder};
use serde::{Deserialize, Serialize};

use super::{GateResult, bounds};
use crate::analysis::Analysis;
use crate::messages::Messages;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format_version: u32,
    rules: Vec<String>,
    results: Vec<GateResult>,
}

/// Sets the gates that the folder's next report shows. The results against a baseline are kept
/// as they are, since the baseline may be gone by then.
pub fn set(folder: &RunFolder, rules: &[Rule], against_baseline: Vec<GateResult>) -> Result<()> {
    let stored = Stored {
        format_version: FORMAT_VERSION,
        rules: rules.iter().map(Rule::to_string).collect(),
        results: against_baseline,
    };
    folder.write_json(GATES, &stored)
}

/// Tests the folder's rules, and stores the results.
pub fn test(folder: &RunFolder, analysis: &Analysis, words: &Messages) -> Result<Vec<GateResult>> {
    let Some(stored) = tested(folder, analysis, words)? else {
        return Ok(Vec::new());
    };
    folder.write_json(GATES, &stored)?;
    Ok(stored.results)
}

/// [`test`] without storing, and of `rules` in place of the folder's if there are any.
pub fn preview(
    folder: &RunFolder,
    rules: &[Rule],
    analysis: &Analysis,
    words: &Messages,
) -> Result<Vec<GateResult>> {
    if rules.is_empty() {
        return Ok(tested(folder, analysis, words)?.map_or(Vec::new(), |stored| stored.results));
    }
    let results = rules
        .iter()
        .flat_map(|rule| bounds::test(rule, analysis, words));
    Ok(results.collect())
}

fn tested(folder: &RunFolder, analysis: &Analysis, words: &Messages) -> Result<Option<Stored>> {
    let path = folder.path().join(GATES);
    if !path.exists() {
        return Ok(None);
    }
    let unreadable = |cause: String| {
        Error::cannot_read(&path, cause).with_help("remove the file, or give the gates again")
    };
    let text = std::fs::read(&path).map_err(|cause| unreadable(cause.to_string()))?;
    let mut stored: Stored =
        serde_json::from_slice(&text).map_err(|cause| unreadable(cause.to_string()))?;
    if stored.format_version > FORMAT_VERSION {
        return Err(unreadable("a newer ragtrial wrote it".to_owned()));
    }
    let mut results = Vec::new();
    for rule in &stored.rules {
        let rule = rule
            .parse()
            .map_err(|cause: Error| unreadable(cause.to_string()))?;
        results.extend(bounds::test(&rule, analysis, words));
    }
    let kept = stored.results.drain(..);
    results.extend(kept.filter(|result| !stored.rules.contains(&result.rule)));
    stored.results = results;
    Ok(Some(stored))
}
