//! Reading rows whose layout a benchmark fixes.

use ragtrial_core::hash::sha256;
use ragtrial_core::{Error, Example, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Reader, Records};
use crate::container::{Place, Row, Table};

/// They tell a benchmark's row from an object around its rows, and its header from a title.
const KEY_COLUMNS: [&str; 4] = ["question", "paragraphs", "source", "summary"];
const FINGERPRINT_DIGITS: usize = 12;

pub(super) fn is_key_column(name: &str) -> bool {
    KEY_COLUMNS.iter().any(|key| key.eq_ignore_ascii_case(name))
}

pub(super) fn lower_case(cells: Map<String, Value>) -> Map<String, Value> {
    let cells = cells.into_iter();
    cells
        .map(|(name, value)| (name.to_lowercase(), value))
        .collect()
}

/// The rows as `T`, whose fields are named in lower case.
pub(super) fn rows<T: DeserializeOwned>(
    table: &Table,
    format: &'static str,
) -> Result<impl Iterator<Item = Result<(Place, T)>> + Send + use<T>> {
    Ok(table.rows(&is_key_column)?.map(move |row| {
        let row = row?;
        let cells = lower_case(row.cells);
        Row { cells, ..row }.parse(format)
    }))
}

/// Streams what `examples` makes of each row and its number.
pub(super) fn records<T: DeserializeOwned + 'static>(
    table: &Table,
    format: &'static str,
    mut examples: impl FnMut(T, u64) -> Result<Vec<Example>> + Send + 'static,
) -> Result<Records> {
    let rows = (1..).zip(rows(table, format)?);
    Ok(Box::new(rows.flat_map(move |(number, row)| {
        let records = row.and_then(|(place, row)| {
            let examples = examples(row, number).map_err(|error| error.at(&place))?;
            let records = examples
                .into_iter()
                .map(|example| Ok((place.clone(), example)));
            Ok(records.collect())
        });
        records.unwrap_or_else(|error| vec![Err(error)])
    })))
}

/// A reader of one table. Each pass starts from a fresh copy of `examples`.
pub(super) fn reader<T: DeserializeOwned + 'static>(
    table: &Table,
    format: &'static str,
    examples: impl FnMut(T, u64) -> Result<Vec<Example>> + Clone + Send + Sync + 'static,
) -> Reader {
    let table = table.clone();
    Reader::new(vec![table.clone()], move || {
        records(&table, format, examples.clone())
    })
}

/// A name for a text that has none, which stays the same when rows are moved or removed.
pub(super) fn fingerprint(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    sha256(words.join(" "))[..FINGERPRINT_DIGITS].to_owned()
}

pub(super) fn not_as_published(fault: impl Into<String>) -> Error {
    Error::input(fault).with_help("use the file as it was published, or correct this row")
}

/// Joins two lists that a layout keeps side by side.
pub(super) fn paired<A, B>(
    (first, a): (&str, Vec<A>),
    (second, b): (&str, Vec<B>),
) -> Result<Vec<(A, B)>> {
    if a.len() != b.len() {
        let (a, b) = (a.len(), b.len());
        return Err(not_as_published(format!(
            "there are {a} {first} but {b} {second}"
        )));
    }
    Ok(a.into_iter().zip(b).collect())
}
