//! CSV and TSV.

use std::io::{Read, Take};
use std::path::Path;
use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use ragtrial_core::{Error, Result};

use super::grid::{self, is_blank};
use super::{Expected, Place, Position, Stream, limits, text};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// Follows the file. The parser accepts a quote that is never closed, and takes the rest of the
/// file for one cell; that cell then ends with this.
const END: &str = "\n\0\n";

pub(super) fn rows(
    path: &Arc<Path>,
    encoding: &'static Encoding,
    expected: Expected,
) -> Result<Stream> {
    let start = super::head(text::decoded(path, encoding)?, super::BUFFER_BYTES)
        .map_err(|cause| Error::cannot_read(path, cause))?;
    let layouts = DELIMITERS.map(|delimiter| {
        let records = reader(&start[..], delimiter).into_records().flatten();
        (
            delimiter,
            grid::header(records.filter(|record| !is_blank(record)), expected),
        )
    });
    let best = layouts.into_iter().min_by_key(|(_, header)| header.rank());
    let (delimiter, header) = best.unwrap_or(layouts[0]);
    let text = text::decoded(path, encoding)?.chain(END.as_bytes());
    let lines = Lines {
        path: path.clone(),
        reader: reader(text.take(0), delimiter),
    };
    grid::rows(lines.skip(header.above))
}

fn reader<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// The records that are not blank, each with the line it starts on.
struct Lines<R> {
    path: Arc<Path>,
    reader: Reader<Take<R>>,
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<(Place, StringRecord)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = StringRecord::new();
        loop {
            let start = Position::Line(self.reader.position().line());
            self.reader.get_mut().set_limit(limits::ROW_BYTES);
            match self.reader.read_record(&mut record) {
                _ if self.reader.get_ref().limit() == 0 => {
                    return Some(Err(
                        limits::row_too_large().at(Place::new(&self.path, start))
                    ));
                }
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
