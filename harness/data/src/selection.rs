//! The validating pass, and which examples it keeps: split, filter, sample, limit.

use indexmap::IndexSet;
use ragtrial_core::hash::Hasher;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Result};

use crate::bad_rows::BadRows;
use crate::filter::Filter;
use crate::format::{Reader, SPLIT, unknown_split};
use crate::ids::Ids;
use crate::profile::Traits;
use crate::strata::Strata;

/// All that is remembered of a selected example.
pub(crate) struct Pick {
    /// Its index among all the records.
    pub index: usize,
    pub draw: u64,
    pub traits: Traits,
    pub stratum: usize,
    /// Its id, if a second file should have answered it and did not.
    pub unanswered: Option<Box<str>>,
    has_split: bool,
}

pub(crate) struct Selection {
    /// In the file's order.
    pub picks: Vec<Pick>,
    /// The size of the split.
    pub available: u64,
    pub notes: Vec<String>,
}

/// An example's lot in the sample. It depends on no other row, so a larger sample contains a
/// smaller one, and reordering the file changes nothing.
pub(crate) fn draw(seed: u64, id: &str) -> u64 {
    let mut hasher = Hasher::default();
    hasher.field(seed.to_le_bytes());
    hasher.field(id);
    hasher.number()
}

pub(crate) fn select(
    reader: &Reader,
    spec: &DatasetSpec,
    seed: u64,
    bad_rows: &mut BadRows,
) -> Result<Selection> {
    let mut strata = Strata::new(spec)?;
    let (mut ids, mut filter) = (Ids::default(), Filter::new(spec));
    let (mut picks, mut splits) = (Vec::new(), IndexSet::new());
    let (mut in_split, mut without_split) = (0, 0);
    for (index, record) in (reader.records)()?.enumerate() {
        let Some((place, example)) = bad_rows.check(record, &reader.tables)? else {
            continue;
        };
        let split = example.columns.get(SPLIT);
        splits.extend(split.cloned());
        match (split, &spec.split) {
            (None, _) => without_split += 1,
            // Many datasets number each split from the start, so its ids are not compared.
            (Some(own), Some(wanted)) if !own.eq_ignore_ascii_case(wanted) => continue,
            (Some(_), _) => in_split += 1,
        }
        ids.add(&example.id, &place)
            .map_err(|error| match reader.columns.contains_key("id") {
                true => error.with_help(
                    "give each row its own id, or pass --column id= to number the rows instead",
                ),
                false => error,
            })?;
        if filter.keeps(&example) {
            picks.push(Pick {
                index,
                draw: draw(seed, &example.id),
                traits: Traits::of(&example),
                stratum: strata.add(&example),
                unanswered: (spec.answers.is_some() && example.answer.is_none())
                    .then(|| example.id.as_str().into()),
                has_split: split.is_some(),
            });
        }
    }

    let refuse = |error: Error| Err(error.at(spec.path.display()));
    let splits = Vec::from_iter(splits);
    let (mut available, mut notes) = (in_split + without_split, Vec::new());
    match &spec.split {
        Some(_) if splits.is_empty() => {}
        Some(wanted) if in_split == 0 => return refuse(unknown_split(wanted, &splits)),
        Some(_) if without_split > 0 => {
            picks.retain(|pick| pick.has_split);
            available = in_split;
            notes.push(format!(
                "examples left out for having no split: {without_split}"
            ));
        }
        None if splits.len() > 1 && !spec.filter.contains_key(SPLIT) => {
            notes.push(format!(
                "no `dataset.split` is set, so the splits {splits:?} are mixed"
            ));
        }
        _ => {}
    }
    if let (0, [first, ..]) = (available, bad_rows.skipped.as_slice()) {
        return Err(
            Error::input(format!("no row could be read; the first is {first}")).with_help(
                "check which column has which role, and name others with --column ROLE=COLUMN",
            ),
        );
    }
    if available == 0 {
        return refuse(
            Error::input("there are no examples").with_help("write one row for each question"),
        );
    }
    if picks.is_empty() {
        return refuse(filter.why_empty());
    }
    if spec.sample == Some(0) || spec.limit == Some(0) {
        return refuse(
            Error::input("a `dataset.sample` or `dataset.limit` of 0 keeps no examples")
                .with_help("leave the key out to keep them all"),
        );
    }
    strata
        .check()
        .map_err(|error| error.at(spec.path.display()))?;
    notes.extend(narrow(&mut picks, &strata, spec, seed));
    notes.extend(filter.unmet_values());
    Ok(Selection {
        picks,
        available,
        notes,
    })
}

/// Applies `sample` and then `limit`, and says what each step did.
fn narrow(picks: &mut Vec<Pick>, strata: &Strata, spec: &DatasetSpec, seed: u64) -> Vec<String> {
    let (count, mut notes) = (picks.len(), Vec::new());
    if !spec.filter.is_empty() {
        let conditions = spec.filter.iter();
        let conditions =
            conditions.map(|(column, values)| format!("{column} is {}", values.join(" or ")));
        let conditions = conditions.collect::<Vec<_>>().join(" and ");
        notes.push(format!("only examples whose {conditions} are used"));
    }
    match spec.sample {
        Some(size) if size < count => {
            notes.push(format!(
                "a random sample of {size} of {count} examples is used (seed {seed})"
            ));
            notes.extend(strata.sample(picks, size));
        }
        Some(size) if size > count => {
            notes.push(format!(
                "`dataset.sample` asks for {size} examples, but there are only {count}"
            ));
        }
        _ => {}
    }
    if let Some(limit) = spec.limit.filter(|&limit| limit < picks.len()) {
        let count = picks.len();
        notes.push(format!(
            "the first {limit} of {count} examples are used, which is not a random sample"
        ));
        picks.truncate(limit);
    }
    picks.shrink_to_fit();
    notes
}
