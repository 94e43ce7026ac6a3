//! CSV and TSV.

use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

use super::{Expected, Place, Position, Row, Rows, text};

const DELIMITERS: [u8; 4] = *b",\t;|";
const ROWS_SEARCHED_FOR_A_HEADER: usize = 30;
/// Follows the file. The parser accepts a quote that is never closed, and takes the rest of the
/// file for one cell; that cell then ends with this.
const END: &str = "\n\0\n";

pub(super) fn rows(
    path: &Arc<Path>,
    encoding: &'static Encoding,
    expected: Expected,
) -> Result<Rows> {
    let start = super::head(text::decoded(path, encoding)?, super::BUFFER_BYTES)
        .map_err(|cause| Error::cannot_read(path, cause))?;
    let (delimiter, above_header) = layout(&start, expected);
    let text = text::decoded(path, encoding)?.chain(END.as_bytes());
    let mut lines = Lines {
        path: path.clone(),
        reader: reader(text, delimiter),
    };
    let Some((place, header)) = lines.nth(above_header).transpose()? else {
        return Ok(Box::new(std::iter::empty()));
    };
    let names = names(&header).map_err(|error| error.at(&place))?;
    // A header typed as `id, question` shows that such a space is no part of the cell.
    let spaced = header.len() > 1 && header.iter().skip(1).all(|name| name.starts_with(' '));
    // Files joined with `cat` repeat their header.
    let lines = lines.filter(move |line| !matches!(line, Ok((_, record)) if *record == header));
    Ok(Box::new(lines.map(move |line| {
        let (place, mut record) = line?;
        if spaced {
            record.trim();
        }
        let cells = cells(&names, &record).map_err(|error| error.at(&place))?;
        Ok(Row { place, cells })
    })))
}

fn reader<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| cell.trim().is_empty())
}

/// The delimiter, and the number of rows above the header: the row with the most expected names.
fn layout(start: &[u8], expected: Expected) -> (u8, usize) {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let records = reader(start, delimiter).into_records().flatten();
        let records = records.filter(|record| !is_blank(record));
        let records = records.take(ROWS_SEARCHED_FOR_A_HEADER).enumerate();
        records.map(move |(above, record)| {
            let known = record.iter().filter(|name| expected(name)).count();
            let rank = (Reverse(known), above, Reverse(record.len()));
            (rank, (delimiter, above))
        })
    });
    let best = candidates.min_by_key(|(rank, _)| *rank);
    best.map_or((b',', 0), |(_, layout)| layout)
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

/// The records that are not blank, each with the line it starts on.
struct Lines<R> {
    path: Arc<Path>,
    reader: Reader<R>,
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<(Place, StringRecord)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = StringRecord::new();
        loop {
            match self.reader.read_record(&mut record) {
                Err(cause) => return Some(Err(Error::cannot_read(&self.path, cause))),
                Ok(false) => return None,
                Ok(true) if is_blank(&record) || record.as_slice() == END.trim() => {}
                Ok(true) => break,
            }
        }
        // Counted back from the end: a record's own position is that of the blank lines above it.
        let unclosed = record.as_slice().ends_with(END);
        let breaks = record.as_slice().matches('\n').count() as u64 + u64::from(!unclosed);
        let line = self.reader.position().line().saturating_sub(breaks);
        let place = Place::new(&self.path, Position::Line(line));
        if unclosed {
            return Some(Err(Error::input(
                "a double quote is opened and never closed",
            )
            .at(place)
            .with_help(
                "close the quote; inside a quoted cell, write a quote as \"\"",
            )));
        }
        Some(Ok((place, record)))
    }
}
