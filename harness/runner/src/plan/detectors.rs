//! An arm's detectors, held against its data.

use std::collections::BTreeSet;

use ragtrial_core::spec::{ColumnSpec, DetectorKind, Spec};
use ragtrial_core::{Error, Result, suggest};
use ragtrial_data::Dataset;
use ragtrial_detect::detectors::{Entry, Roster, read_score};

/// `judges` are those that will be asked. With nothing to judge against, no model is loaded for a
/// detector that names no judge.
pub fn entries(spec: &Spec, judges: &[String], dataset: &Dataset) -> Result<Vec<Entry>> {
    let default_judge = match judges.first() {
        Some(judge) => judge.clone(),
        None if !spec.retrieves() && dataset.profile().with_contexts == 0 => "lexical".to_owned(),
        None => spec.first_judge(),
    };
    let roster = Roster {
        detectors: &spec.detectors,
        judges,
        default_judge: &default_judge,
    };
    let mut entries = roster.entries()?;
    for entry in &mut entries {
        entry.visit(&mut |entry| match &mut entry.kind {
            Some(DetectorKind::Column(column)) => survey_column(column, spec, dataset),
            _ => Ok(()),
        })?;
    }
    Ok(entries)
}

/// Makes sure that the column is there, and takes scores that all lie in 0 to 1 as they are.
fn survey_column(settings: &mut ColumnSpec, spec: &Spec, dataset: &Dataset) -> Result<()> {
    let column = &settings.column;
    if spec.generates() {
        let cause = format!("the column `{column}` scores the dataset's answers, not new ones");
        return Err(Error::input(cause).with_help("remove the detector, or the generator"));
    }
    let (mut names, mut are_fractions) = (BTreeSet::new(), true);
    for example in dataset.examples()? {
        let columns = example?.columns;
        let score = columns.get(column).and_then(|cell| read_score(cell));
        are_fractions &= score.is_none_or(|score| (0.0..=1.0).contains(&score));
        names.extend(columns.into_keys());
    }
    if !names.contains(column) {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut error = suggest::unknown("column", column, &names, &[]);
        if names.is_empty() {
            error = error.with_help("add a column of scores, under a name that has no other role");
        }
        return Err(error.at(&dataset.facts().name));
    }
    settings.range = settings.range.or(are_fractions.then_some([0.0, 1.0]));
    Ok(())
}
