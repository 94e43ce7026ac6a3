//! Rows of text cells under a header, as CSV files and sheets have them.

use std::borrow::Borrow;
use std::cmp::Reverse;

use csv::StringRecord;
use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

use super::{Expected, Place, Row, Stream};

const ROWS_SEARCHED_FOR_A_HEADER: usize = 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Header {
    /// How many of its names the caller expects.
    pub known: usize,
    /// How many rows that are not blank stand above it.
    pub above: usize,
    width: usize,
}

impl Header {
    /// The likeliest header ranks lowest. Without a known name, a lone cell is taken for a title.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            Reverse(self.known),
            self.width < 2,
            self.above,
            Reverse(self.width),
        )
    }
}

pub(super) fn header(
    records: impl Iterator<Item = impl Borrow<StringRecord>>,
    expected: Expected,
) -> Header {
    let records = records.take(ROWS_SEARCHED_FOR_A_HEADER).enumerate();
    let headers = records.map(|(above, record)| {
        let names = || {
            record
                .borrow()
                .iter()
                .map(str::trim)
                .filter(|name| !name.is_empty())
        };
        Header {
            known: names().filter(|name| expected(name)).count(),
            above,
            width: names().count(),
        }
    });
    headers.min_by_key(Header::rank).unwrap_or_default()
}

/// The first record is the header.
pub(super) fn rows(
    mut records: impl Iterator<Item = Result<(Place, StringRecord)>> + Send + 'static,
) -> Result<Stream> {
    let Some((place, header)) = records.next().transpose()? else {
        return Ok(Box::new(std::iter::empty()));
    };
    let names = names(&header).map_err(|error| error.at(&place))?;
    // A header typed as `id, question` shows that such a space is no part of the cell.
    let spaced = header.len() > 1 && header.iter().skip(1).all(|name| name.starts_with(' '));
    // Files joined with `cat` repeat their header.
    let records = records.filter(move |line| !matches!(line, Ok((_, record)) if *record == header));
    Ok(Box::new(records.map(move |line| {
        let (place, mut record) = line?;
        if spaced {
            record.trim();
        }
        let cells = cells(&names, &record).map_err(|error| error.at(&place));
        Ok(cells.map(|cells| Row { place, cells }))
    })))
}

pub(super) fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| cell.trim().is_empty())
}

fn names(header: &StringRecord) -> Result<Vec<String>> {
    let names: Vec<String> = header.iter().map(|name| name.trim().to_owned()).collect();
    let mut seen = std::collections::HashSet::new();
    if let Some(name) = names
        .iter()
        .find(|name| !name.is_empty() && !seen.insert(*name))
    {
        return Err(Error::input(format!("two columns are named {name:?}"))
            .with_help("rename or remove one of them"));
    }
    Ok(names)
}

fn cells(names: &[String], record: &StringRecord) -> Result<Map<String, Value>> {
    let overflows = record
        .iter()
        .skip(names.len())
        .any(|cell| !cell.trim().is_empty());
    // Spreadsheets leave out empty cells at the end, but a lone cell is a footer or a torn row.
    if overflows || (record.len() == 1 && names.len() > 2) {
        let (found, wanted) = (record.len(), names.len());
        let message = format!("the header has {wanted} cells, but this row has {found}");
        return Err(Error::input(message)
            .with_help("put a cell that holds the delimiter or a line break in double quotes"));
    }
    let mut cells = Map::with_capacity(names.len());
    for (index, name) in names.iter().enumerate() {
        let cell = record.get(index).unwrap_or_default();
        if !name.is_empty() {
            cells.insert(name.clone(), cell.into());
        } else if index > 0 && !cell.trim().is_empty() {
            // Only the first unnamed column is dropped: it is a data frame's index.
            cells.insert(format!("column {}", index + 1), cell.into());
        }
    }
    Ok(cells)
}
