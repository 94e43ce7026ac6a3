//! What a format is recognised by. It is read once, since a first row may cost a whole document.

use serde_json::{Map, Value};

use super::Source;
use super::layout::{is_key_column, lower_case};
use crate::container;

pub(super) struct Glimpse<'a> {
    source: &'a Source,
    /// A file's first row, with its column names in lower case.
    cells: Map<String, Value>,
}

impl<'a> Glimpse<'a> {
    pub fn of(source: &'a Source) -> Self {
        let row = match source {
            Source::File(table) => table.first_row(&is_key_column),
            Source::Folder(_) => None,
        };
        let cells = row.map(|row| lower_case(row.cells)).unwrap_or_default();
        Self { source, cells }
    }

    pub fn source(&self) -> &Source {
        self.source
    }

    pub fn has_columns(&self, names: &[&str]) -> bool {
        names.iter().all(|&name| self.cells.contains_key(name))
    }

    pub fn has_only_columns(&self, names: &[&str]) -> bool {
        self.has_columns(names) && self.cells.len() == names.len()
    }

    /// Null where there is no such column.
    pub fn cell(&self, name: &str) -> &Value {
        self.cells.get(name).unwrap_or(&Value::Null)
    }

    pub fn has_table(&self, stem: &str) -> bool {
        matches!(self.source, Source::Folder(path) if container::find(path, stem).is_some())
    }
}
