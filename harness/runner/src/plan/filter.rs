//! Whether an arm's passages and examples have what its retriever filters by.

use std::sync::Arc;

use ragtrial_core::spec::{FilterSpec, MissingField, Spec};
use ragtrial_core::{Error, Passage, Result, suggest};
use ragtrial_data::{Corpus, Dataset};
use ragtrial_pipeline::Condition;

/// Refuses a filter that can match nothing, and counts the passages that lack its fields.
pub fn notes(spec: &Spec, dataset: &Dataset, corpus: Option<&Corpus>) -> Result<Vec<String>> {
    let Some(filter) = spec.retriever.as_ref().and_then(|r| r.filter.as_ref()) else {
        return Ok(Vec::new());
    };
    let mut tallies: Vec<_> = Condition::all(filter).map(|_| Tally::default()).collect();
    let mut columns = std::collections::BTreeSet::new();
    if let Some(corpus) = corpus {
        count(filter, &corpus.passages, &mut tallies);
    }
    for example in dataset.examples()? {
        let example = example?;
        columns.extend(example.columns.into_keys());
        if let Some(own) = example.contexts.filter(|_| corpus.is_none()) {
            count(filter, &own, &mut tallies);
        }
    }

    let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
    let mut notes = Vec::new();
    for ((condition, wanted), tally) in Condition::all(filter).zip(tallies) {
        let (key, field) = (condition.key(), condition.field());
        let (all, lacking) = (tally.all, tally.lacking);
        let refuse = |error: Error| Err(error.at(format!("`retriever.filter.{key}`")));
        match (&wanted.column, &wanted.value) {
            (Some(column), _) if !columns.contains(&column.as_str()) => {
                return refuse(suggest::unknown("column", column, &columns, &[]));
            }
            _ if lacking == all => {
                let help = format!("give the passages a `{field}`, or remove it from the filter");
                return refuse(Error::input(format!("no passage has a {field}")).with_help(help));
            }
            (_, Some(value)) if tally.matching == 0 && filter.missing == MissingField::Drop => {
                let error = Error::input(format!("no passage passes {value:?}"));
                return refuse(
                    error.with_help("check its spelling; quote a version such as \"1.10\""),
                );
            }
            _ if lacking == 0 => continue,
            _ => {}
        }
        notes.push(match filter.missing {
            MissingField::Drop => format!(
                "{lacking} of {all} passages have no `{field}`, so they are never retrieved. \
                 `retriever.filter.missing: keep` lets them pass."
            ),
            MissingField::Keep => format!(
                "{lacking} of {all} passages have no `{field}`, and pass that filter for every \
                 question."
            ),
        });
    }
    notes.dedup();
    Ok(notes)
}

#[derive(Default)]
struct Tally {
    all: usize,
    lacking: usize,
    /// Of a fixed value.
    matching: usize,
}

fn count(filter: &FilterSpec, passages: &[Arc<Passage>], tallies: &mut [Tally]) {
    for ((condition, wanted), tally) in Condition::all(filter).zip(tallies) {
        let fixed = wanted.value.as_ref().and_then(|v| condition.read(v).ok());
        for own in passages.iter().map(|passage| condition.of(passage)) {
            let both = own.zip(fixed.as_deref());
            tally.all += 1;
            tally.lacking += usize::from(own.is_none());
            tally.matching += usize::from(both.is_some_and(|(a, b)| condition.holds(a, b)));
        }
    }
}
