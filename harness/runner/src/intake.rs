//! Tells the user how their data was read, before any model is called.

use ragtrial_core::Result;
use ragtrial_data::Dataset;
use ragtrial_data::folder::{RunFolder, SKIPPED_FILES, SKIPPED_ROWS};
use ragtrial_models::progress;

use crate::plan::Plan;

/// Says which column was taken for what.
pub fn announce(plans: &[Plan]) {
    for facts in distinct(plans).into_iter().map(Dataset::facts) {
        let taken: Vec<_> = (facts.columns.iter())
            .map(|(role, column)| format!("{role} = {column:?}"))
            .collect();
        if !taken.is_empty() {
            progress::say(format_args!("{}: {}", facts.name, taken.join(", ")));
        }
    }
}

/// Lists the rows and the files that were left out, each with its cause.
pub fn list_skipped<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    folder: &RunFolder,
) -> Result<()> {
    let plans = Vec::from_iter(plans);
    list_files(&plans, folder)?;
    let skipped = distinct(plans).into_iter().flat_map(Dataset::skipped);
    let list: String = skipped.map(|row| format!("{row}\n")).collect();
    if !list.is_empty() {
        folder.write_file(SKIPPED_ROWS, list)?;
        let path = folder.path().join(SKIPPED_ROWS);
        progress::say(format_args!("skipped rows: {}", path.display()));
    }
    Ok(())
}

fn list_files(plans: &[&Plan], folder: &RunFolder) -> Result<()> {
    let mut lines = std::collections::BTreeSet::new();
    for corpus in plans.iter().filter_map(|plan| plan.corpus.as_ref()) {
        let files = corpus.left_out().iter();
        lines.extend(files.map(|(file, cause)| format!("{}/{file}: {cause}\n", corpus.name)));
    }
    if !lines.is_empty() {
        folder.write_file(SKIPPED_FILES, String::from_iter(lines))?;
        let path = folder.path().join(SKIPPED_FILES);
        progress::say(format_args!("skipped files: {}", path.display()));
    }
    Ok(())
}

fn distinct<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Vec<&'a Dataset> {
    let mut datasets: Vec<&Dataset> = Vec::new();
    for dataset in plans.into_iter().map(|plan| &*plan.dataset) {
        if datasets.iter().all(|seen| seen.facts() != dataset.facts()) {
            datasets.push(dataset);
        }
    }
    datasets
}
