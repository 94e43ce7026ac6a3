//! The roles that the user gave to columns.

use indexmap::IndexMap;
use ragtrial_core::{Error, Result, suggest};

use super::names::{self, NAMES, Role, is_among};
use crate::columns::same_name;

/// `dataset.columns`. An empty column leaves the role unfilled.
#[derive(Clone, Default)]
pub(crate) struct Mapping(pub IndexMap<Role, String>);

impl Mapping {
    pub fn new(columns: &IndexMap<String, String>) -> Result<Self> {
        let roles = columns.iter().map(|(name, column)| {
            let found = NAMES.iter().find(|names| same_name(names.usual[0], name));
            let role = found.ok_or_else(|| unknown_role(name, column))?.role;
            Ok((role, column.trim().to_owned()))
        });
        roles.collect::<Result<_>>().map(Self)
    }

    pub fn expects(&self, column: &str) -> bool {
        let is_mapped = |path: &String| {
            same_name(path, column)
                || path
                    .split_once('.')
                    .is_some_and(|(top, _)| same_name(top, column))
        };
        names::is_known(column)
            || self
                .0
                .values()
                .filter(|path| !path.is_empty())
                .any(is_mapped)
    }
}

fn unknown_role(name: &str, column: &str) -> Error {
    let roles = NAMES.each_ref().map(|names| names.usual[0]);
    let synonyms = NAMES.iter().flat_map(|names| {
        let theirs = names.usual.iter().chain(names.loose);
        theirs.map(|theirs| (*theirs, names.usual[0]))
    });
    let error = suggest::unknown("column role", name, &roles, &synonyms.collect::<Vec<_>>());
    match is_among(&roles, column) {
        true => error.with_help(format!(
            "the role comes first: did you mean `{column}={name}`?"
        )),
        false => error,
    }
}
