//! A passage's fields, the same in a corpus row and in an example's contexts.

use ragtrial_core::{Passage, Result};
use serde_json::{Map, Value};

use crate::cell;
use crate::columns::Columns;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Id,
    Title,
    Text,
}

/// `id` also matches BEIR's `_id`.
pub(crate) const FIELDS: Columns<Field> = Columns(&[
    ("id", Field::Id),
    ("title", Field::Title),
    ("text", Field::Text),
    ("contents", Field::Text),
]);

/// A passage without an id gets `number`.
pub(crate) fn passage(fields: Map<String, Value>, number: u64) -> Result<Passage> {
    let mut cells = FIELDS.assign(fields)?;
    cells.require(Field::Text)?;
    let id = cells.take(Field::Id, cell::name)?;
    Ok(Passage {
        id: id.unwrap_or_else(|| number.to_string()),
        title: cells
            .take(Field::Title, cell::text)?
            .filter(|title| !title.trim().is_empty()),
        text: cells.take(Field::Text, |value| {
            cell::text(value)?.ok_or_else(|| cell::unexpected("text", &Value::Null))
        })?,
    })
}

pub(crate) fn has_text(fields: &Map<String, Value>) -> bool {
    fields
        .keys()
        .any(|name| FIELDS.role(name) == Some(Field::Text))
}
