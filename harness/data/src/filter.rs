//! `dataset.filter`, and why it kept nothing.

use indexmap::IndexSet;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, suggest};

use crate::cell;
use crate::columns::same_name;

/// Bounds both the memory and the length of a message.
const NAMES_REMEMBERED: usize = 30;

struct Condition<'a> {
    column: &'a str,
    wanted: &'a [String],
    seen: IndexSet<String>,
    /// For each wanted value, whether some example has it.
    met: Vec<bool>,
}

pub(crate) struct Filter<'a> {
    conditions: Vec<Condition<'a>>,
    columns: IndexSet<String>,
}

impl<'a> Filter<'a> {
    pub fn new(spec: &'a DatasetSpec) -> Self {
        let conditions = spec.filter.iter().map(|(column, wanted)| Condition {
            column,
            wanted,
            seen: IndexSet::new(),
            met: vec![false; wanted.len()],
        });
        Self {
            conditions: conditions.collect(),
            columns: IndexSet::new(),
        }
    }

    pub fn keeps(&mut self, example: &Example) -> bool {
        if self.conditions.is_empty() {
            return true;
        }
        let mut met = vec![false; self.conditions.len()];
        for (column, value) in fields(example) {
            remember(&mut self.columns, column);
            for (condition, met) in self.conditions.iter_mut().zip(&mut met) {
                if same_name(condition.column, column) {
                    remember(&mut condition.seen, value);
                    for (wanted, ever_met) in condition.wanted.iter().zip(&mut condition.met) {
                        if same_value(wanted, value) {
                            (*met, *ever_met) = (true, true);
                        }
                    }
                }
            }
        }
        met.into_iter().all(|met| met)
    }

    /// A misspelt value in a list of them would otherwise just shrink the selection.
    pub fn unmet_values(&self) -> Vec<String> {
        let notes = self.conditions.iter().flat_map(|condition| {
            let unmet = condition
                .wanted
                .iter()
                .zip(&condition.met)
                .filter(|(_, met)| !**met);
            unmet.map(|(value, _)| format!("no example's `{}` is {value:?}", condition.column))
        });
        notes.collect()
    }

    pub fn why_empty(&self) -> Error {
        let Some(unmet) = self
            .conditions
            .iter()
            .find(|condition| !condition.met.contains(&true))
        else {
            return Error::input("no example of the split meets all of `dataset.filter` at once")
                .with_help("remove one of the conditions");
        };
        let Condition {
            column,
            wanted,
            seen,
            ..
        } = unmet;
        if seen.is_empty() {
            let columns: Vec<&str> = self.columns.iter().map(String::as_str).collect();
            return suggest::unknown("`dataset.filter` column", column, &columns, &[]);
        }
        Error::input(format!(
            "`dataset.filter` keeps nothing: no `{column}` is one of {wanted:?}"
        ))
        .with_help(format!("its values include {:?}", Vec::from_iter(seen)))
    }
}

pub(crate) fn remember(names: &mut IndexSet<String>, name: &str) {
    if names.len() < NAMES_REMEMBERED && !names.contains(name) {
        names.insert(name.to_owned());
    }
}

/// A spec's `true` is a spreadsheet's `TRUE`, `yes` or `1`.
fn same_value(wanted: &str, value: &str) -> bool {
    let flag = wanted.parse::<bool>().ok();
    cell::plain_id(wanted) == cell::plain_id(value)
        || flag.is_some() && cell::flag(value.into()) == Ok(flag)
}

pub(crate) fn fields(example: &Example) -> impl Iterator<Item = (&str, &str)> {
    let spelled = |flag: bool| if flag { "true" } else { "false" };
    let own = [
        ("id", Some(example.id.as_str())),
        ("group", example.group.as_deref()),
        ("answerable", example.answerable.map(spelled)),
        ("hallucinated", example.hallucinated.map(spelled)),
    ];
    let others = example
        .columns
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    own.into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .chain(others)
}
