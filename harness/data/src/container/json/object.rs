//! A JSON object: one row, a wrapper around the rows, rows by id, or a table stored by column.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use ragtrial_core::{Error, Result};
use serde_json::value::RawValue;

use super::{invalid, keys, row, without_nan};
use crate::columns::same_name;
use crate::container::part::{self, Part};
use crate::container::{Expected, Place, Position, Stream};

const WRAPPERS_SEARCHED: usize = 3;

type Fields<'a> = IndexMap<String, &'a RawValue>;

enum Shape {
    /// Where each row lies in the text.
    Rows {
        spans: Vec<Range<usize>>,
        listed: bool,
    },
    /// The text of each row, put together from its cells.
    Assembled(Vec<String>),
}

pub(super) fn rows(
    path: Arc<Path>,
    mut text: String,
    wanted: Option<&str>,
    expected: Expected,
) -> Result<Stream> {
    let shape_of = |text: &str| {
        let values = serde_json::Deserializer::from_str(text).into_iter();
        let values = values.collect::<serde_json::Result<Vec<&RawValue>>>()?;
        Ok(shape(text, values, wanted, expected))
    };
    let found: serde_json::Result<_> = shape_of(&text).or_else(|_| {
        text = without_nan(&text);
        shape_of(&text)
    });
    let found = found.map_err(|cause| {
        invalid(&cause).at(Place::new(&path, Position::Line(cause.line() as u64)))
    })?;
    let (mut line, mut counted) = (1, 0);
    Ok(match found.map_err(|error| error.at(path.display()))? {
        Shape::Assembled(rows) => Box::new((1..).zip(rows).map(move |(number, text)| {
            Ok(row(
                Place::new(&path, Position::Row(number)),
                text.as_bytes(),
            ))
        })),
        Shape::Rows { spans, listed } => Box::new((1..).zip(spans).map(move |(item, span)| {
            line += text[counted..span.start].matches('\n').count() as u64;
            counted = span.start;
            let position = match listed {
                true => Position::Item { line, item },
                false => Position::Line(line),
            };
            Ok(row(Place::new(&path, position), text[span].as_bytes()))
        })),
    })
}

fn shape(
    text: &str,
    values: Vec<&RawValue>,
    wanted: Option<&str>,
    expected: Expected,
) -> Result<Shape> {
    let located = |rows: Vec<&RawValue>, listed| {
        let spans = rows.into_iter().map(|row| {
            let start = row.get().as_ptr().addr() - text.as_ptr().addr();
            start..start + row.get().len()
        });
        Shape::Rows {
            spans: spans.collect(),
            listed,
        }
    };
    let object = match values.as_slice() {
        [only] => fields(only),
        _ => None,
    };
    let Some(object) = object else {
        return Ok(located(values, false));
    };
    // A chat is one row, whatever lists lie beside its messages.
    let messages = object.get("messages").and_then(|list| items(list));
    let first = messages.and_then(|list| fields(list.first()?));
    if first.is_some_and(|message| message.contains_key("role")) {
        return Ok(located(values, false));
    }
    // Keys are ids in this object, or in one directly inside it.
    (values.iter().chain(object.values())).try_for_each(|value| keys::check_unique(text, value))?;
    let own = known(&object, expected);
    let mut lists = Vec::new();
    find_lists(&object, "", 0, expected, &mut lists);
    // `{"questions": [...]}` wraps rows, but beside a question, `contexts` is a cell.
    lists.retain(|list| match expected(&list.name) {
        true if own == 1 => list.known > 0,
        _ => own == 0 || list.known > own,
    });
    if let Some(list) = part::choose(lists, wanted)? {
        return Ok(located(list.rows, true));
    }
    let assembled = from_lists(&object, own)?.or_else(|| from_objects(&object, own, expected));
    Ok(assembled.map_or_else(|| located(values, false), Shape::Assembled))
}

fn fields(value: &RawValue) -> Option<Fields<'_>> {
    serde_json::from_str(value.get()).ok()
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

fn known(object: &Fields, expected: Expected) -> usize {
    object.keys().filter(|name| expected(name)).count()
}

/// The lists of objects, by their dotted paths.
fn find_lists<'a>(
    object: &Fields<'a>,
    prefix: &str,
    depth: usize,
    expected: Expected,
    lists: &mut Vec<Part<Vec<&'a RawValue>>>,
) {
    for (key, value) in object {
        let name = format!("{prefix}{key}");
        if let Some(rows) = items(value) {
            let known = rows
                .first()
                .and_then(|first| fields(first))
                .map(|first| known(&first, expected));
            let known = known.filter(|&known| depth == 0 || known > 0);
            lists.extend(known.map(|known| Part { name, known, rows }));
        } else if let Some(inner) = fields(value)
            // An object with columns of its own is a row, and its lists are cells.
            .filter(|inner| {
                depth < WRAPPERS_SEARCHED && !expected(key) && known(inner, expected) < 2
            })
        {
            find_lists(&inner, &format!("{name}."), depth + 1, expected, lists);
        }
    }
}

/// `{"question": [...], "answer": [...]}`, and pandas' `{"columns": [...], "data": [[...]]}`.
fn from_lists(object: &Fields, own: usize) -> Result<Option<Vec<String>>> {
    let columns = object
        .iter()
        .map(|(name, cells)| Some((name.as_str(), items(cells)?)));
    let Some(columns) = columns.collect::<Option<IndexMap<_, _>>>() else {
        return Ok(None);
    };
    let names = object
        .get("columns")
        .and_then(|names| serde_json::from_str::<Vec<String>>(names.get()).ok());
    if let (Some(names), Some(rows)) = (names, columns.get("data")) {
        let rows = rows.iter().map(|row| match items(row) {
            Some(cells) if cells.len() == names.len() => {
                assemble(None, names.iter().map(String::as_str).zip(cells))
            }
            _ => row.get().to_owned(),
        });
        return Ok(Some(rows.collect()));
    }
    let Some((first, length)) = columns.first().map(|(name, cells)| (name, cells.len())) else {
        return Ok(None);
    };
    match columns.iter().find(|(_, cells)| cells.len() != length) {
        Some(_) if own == 0 => Ok(None),
        Some((name, cells)) => Err(Error::input(format!(
            "the column {first:?} has {length} values, but {name:?} has {}",
            cells.len()
        ))
        .with_help("give every column one value for each row")),
        None => {
            let row = |index: usize| {
                assemble(
                    None,
                    columns.iter().map(|(name, cells)| (*name, cells[index])),
                )
            };
            Ok(Some((0..length).map(row).collect()))
        }
    }
}

/// `{"q1": {"question": ...}}`, and pandas' default, `{"question": {"0": ...}}`.
fn from_objects(object: &Fields, own: usize, expected: Expected) -> Option<Vec<String>> {
    let inner = object
        .iter()
        .map(|(key, value)| Some((key.as_str(), fields(value)?)));
    let inner = inner.collect::<Option<Vec<_>>>()?;
    let first = &inner.first()?.1;
    let is_shared =
        |name: &String| expected(name) && inner.iter().all(|(_, cells)| cells.contains_key(name));
    match (own > 0, first.keys().any(is_shared)) {
        (false, true) => {
            let rows = inner.iter().map(|(id, cells)| {
                assemble(
                    Some(id),
                    cells.iter().map(|(name, cell)| (name.as_str(), *cell)),
                )
            });
            Some(rows.collect())
        }
        (true, false) if inner.iter().all(|(_, cells)| cells.keys().eq(first.keys())) => {
            let rows = first.keys().enumerate().map(|(index, id)| {
                assemble(
                    Some(id),
                    inner.iter().map(|(name, cells)| (*name, cells[index])),
                )
            });
            Some(rows.collect())
        }
        _ => None,
    }
}

/// The key that a row was stored under is its id, unless it has one of its own.
fn assemble<'a>(key: Option<&str>, cells: impl Iterator<Item = (&'a str, &'a RawValue)>) -> String {
    let (mut key, mut entries) = (key, Vec::new());
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    for (name, cell) in cells {
        key = key.filter(|_| !same_name(name, "id"));
        entries.push(format!("{}:{}", quoted(name), cell.get()));
    }
    entries.extend(key.map(|key| format!("\"id\":{}", quoted(key))));
    format!("{{{}}}", entries.join(","))
}
