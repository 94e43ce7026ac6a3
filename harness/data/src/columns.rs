//! Columns by name, and errors that say which one is at fault.

use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

/// Compares names as people mean them: `Relevant IDs` is `relevant_ids`.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// The characters of a name that count.
pub(crate) fn letters(name: &str) -> impl Iterator<Item = char> {
    let letters = name
        .chars()
        .filter(|&c| !c.is_whitespace() && c != '_' && c != '-');
    letters.flat_map(char::to_lowercase)
}

/// Column names and the roles they stand for. A role's first name is the one in messages.
#[derive(Clone, Copy)]
pub(crate) struct Columns<R: 'static>(pub &'static [(&'static str, R)]);

impl<R: Copy + PartialEq> Columns<R> {
    pub fn role(&self, column: &str) -> Option<R> {
        let known = self.0.iter().find(|(name, _)| same_name(name, column));
        known.map(|&(_, role)| role)
    }

    pub fn knows(&self, column: &str) -> bool {
        self.role(column).is_some()
    }

    /// Sorts a row's cells by role. Two columns for one role are an error, not a guess.
    pub fn assign(self, cells: Map<String, Value>) -> Result<Cells<R>> {
        let (mut known, mut others) = (Vec::<(R, String, Value)>::new(), Vec::new());
        for (column, value) in cells {
            let Some(role) = self.role(&column) else {
                others.push((column, value));
                continue;
            };
            if let Some((_, first, _)) = known.iter().find(|(taken, ..)| *taken == role) {
                let name = self.name(role);
                let message = format!("both {first:?} and {column:?} could be the `{name}` column");
                return Err(Error::input(message).with_help("rename or remove one of them"));
            }
            known.push((role, column, value));
        }
        Ok(Cells {
            columns: self,
            known,
            others,
        })
    }

    fn name(&self, role: R) -> &'static str {
        let named = self.0.iter().find(|(_, known)| *known == role);
        named.map_or("", |(name, _)| name)
    }
}

/// One row's cells. Its errors start with the column, ready for [`located`].
pub(crate) struct Cells<R: 'static> {
    columns: Columns<R>,
    known: Vec<(R, String, Value)>,
    /// The cells with no role, by column.
    pub others: Vec<(String, Value)>,
}

impl<R: Copy + PartialEq> Cells<R> {
    /// Reads the role's cell; a column that is not there reads as null.
    pub fn take<T>(&mut self, role: R, read: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        match self.known.iter_mut().find(|(known, ..)| *known == role) {
            Some((_, column, value)) => {
                read(value.take()).map_err(|error| in_column(error, column))
            }
            None => read(Value::Null),
        }
    }

    pub fn require(&self, role: R) -> Result<()> {
        if self.known.iter().any(|(known, ..)| *known == role) {
            return Ok(());
        }
        let name = self.columns.name(role);
        let known = self.known.iter().map(|(_, column, _)| column);
        let columns: Vec<_> = known
            .chain(self.others.iter().map(|(column, _)| column))
            .collect();
        Err(
            Error::input(format!("there is no `{name}` column, only {columns:?}"))
                .with_help(format!("name the right column `{name}`")),
        )
    }
}

const COLUMN: &str = "column ";

/// Names the cell that an error is in, ready for [`located`].
pub(crate) fn in_column(error: Error, column: &str) -> Error {
    let error = match error.help() {
        Some(_) => error,
        None => error.with_help("fix the cell, or remove the row"),
    };
    error.at(format!("{COLUMN}{column:?}"))
}

/// Puts the row's place before an error, in one phrase with the column if it names one.
pub(crate) fn located(error: Error, place: impl std::fmt::Display) -> Error {
    let message = error.to_string();
    if !message.starts_with(COLUMN) {
        return error.at(place);
    }
    let located = Error::input(format!("{place}, {message}"));
    match error.help() {
        Some(help) => located.with_help(help),
        None => located,
    }
}
