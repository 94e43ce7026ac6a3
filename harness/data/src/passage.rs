//! A passage's fields, the same in a corpus row and in an example's contexts.

use std::sync::Arc;

use ragtrial_core::{Meta, Passage, Result};
use serde_json::{Map, Value};

use crate::cell;
use crate::columns::{Columns, same_name};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Id,
    Title,
    Text,
}

/// In order of preference. `id` also matches BEIR's `_id`.
pub(crate) const FIELDS: Columns<Field> = Columns(&[
    ("id", Field::Id),
    ("chunk_id", Field::Id),
    ("passage_id", Field::Id),
    ("doc_id", Field::Id),
    ("document_id", Field::Id),
    ("document.id", Field::Id),
    ("title", Field::Title),
    ("标题", Field::Title),
    ("text", Field::Text),
    ("contents", Field::Text),
    ("content", Field::Text),
    ("page_content", Field::Text),
    ("document.content", Field::Text),
    ("passage", Field::Text),
    ("chunk", Field::Text),
    ("正文", Field::Text),
    ("内容", Field::Text),
    ("文本", Field::Text),
]);

/// A passage without an id gets `number`.
pub(crate) fn passage(mut fields: Map<String, Value>, number: u64) -> Result<Passage> {
    // A chunk often has its document's id as well as its own.
    let preference = |field: &str| FIELDS.0.iter().position(|(name, _)| same_name(name, field));
    let present: Vec<usize> = fields
        .keys()
        .filter_map(|field| preference(field))
        .collect();
    fields.retain(|field, _| {
        let is_outranked = |own: usize| {
            present
                .iter()
                .any(|&other| other < own && FIELDS.0[other].1 == FIELDS.0[own].1)
        };
        !preference(field).is_some_and(is_outranked)
    });
    let meta = Meta::from_fields(&fields);
    let mut cells = FIELDS.assign(fields)?;
    cells.require(Field::Text)?;
    let id = cells.take(Field::Id, cell::name)?;
    Ok(Passage {
        meta,
        id: id.unwrap_or_else(|| number.to_string()),
        title: cells
            .take(Field::Title, cell::text)?
            .filter(|title| !title.trim().is_empty()),
        text: cells.take(Field::Text, |value| {
            cell::text(value)?.ok_or_else(|| cell::unexpected("text", &Value::Null))
        })?,
    })
}

/// What stood for a date, but is not clearly one day.
pub(crate) fn unread_dates(passages: &[Arc<Passage>]) -> impl Iterator<Item = &str> {
    let all = passages.iter().filter_map(|passage| passage.meta.as_ref());
    all.filter_map(|meta| meta.unread_date.as_deref())
}

pub(crate) fn has_text(fields: &Map<String, Value>) -> bool {
    fields
        .keys()
        .any(|name| FIELDS.role(name) == Some(Field::Text))
}
