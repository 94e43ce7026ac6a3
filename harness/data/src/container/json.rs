//! JSON Lines, which is streamed, and JSON documents, whose text is held while they are read.

use std::io::{BufRead, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use indexmap::IndexMap;
use ragtrial_core::{Error, Result};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Expected, Place, Position, Row, Rows, text};
use crate::cell;

pub(super) fn rows(
    path: &Arc<Path>,
    encoding: &'static Encoding,
    expected: Expected,
) -> Result<Rows> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let mut reader = text::decoded(path, encoding)?;
    let mut text = String::new();
    let mut starts_of_lines = Vec::new();
    while starts_of_lines.len() < 2 {
        let from = text.len();
        if reader.read_line(&mut text).map_err(cannot_read)? == 0 {
            break;
        }
        starts_of_lines.extend(text[from..].trim_start().chars().next());
    }
    // In a document, an object's second line starts with a key, unless a list was just opened.
    let opens_list = text
        .trim()
        .lines()
        .next()
        .is_some_and(|line| line.trim_end().ends_with('['));
    if starts_of_lines == ['{', '{'] && !opens_list {
        return Ok(lines(
            path.clone(),
            std::io::Cursor::new(text).chain(reader),
        ));
    }
    reader.read_to_string(&mut text).map_err(cannot_read)?;
    document(path.clone(), text, expected)
}

fn lines(path: Arc<Path>, reader: impl BufRead + Send + 'static) -> Rows {
    Box::new((1..).zip(reader.lines()).filter_map(move |(number, line)| {
        let line = match line {
            Ok(line) => line,
            Err(cause) => return Some(Err(Error::cannot_read(&path, cause))),
        };
        // Files joined with `cat` have a byte order mark at each seam.
        let line = line.trim_start_matches('\u{feff}');
        let place = Place::new(&path, Position::Line(number));
        (!line.trim().is_empty()).then(|| row(place, line))
    }))
}

fn document(path: Arc<Path>, mut text: String, expected: Expected) -> Result<Rows> {
    let mut found = spans(&text, expected);
    if found.is_err() {
        text = without_nan(&text);
        found = spans(&text, expected);
    }
    let (spans, listed) = found.map_err(|cause| {
        invalid(&cause).at(Place::new(&path, Position::Line(cause.line() as u64)))
    })?;
    let (mut line, mut counted) = (1, 0);
    Ok(Box::new((1..).zip(spans).map(move |(item, span)| {
        line += text[counted..span.start].matches('\n').count() as u64;
        counted = span.start;
        let position = match listed {
            true => Position::Item { line, item },
            false => Position::Line(line),
        };
        row(Place::new(&path, position), &text[span])
    })))
}

/// Where each row lies in a document, and whether the rows are the items of a list.
fn spans(text: &str, expected: Expected) -> serde_json::Result<(Vec<Range<usize>>, bool)> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values = values.collect::<serde_json::Result<Vec<_>>>()?;
    let list = match values.as_slice() {
        [only] if only.get().starts_with('[') => Some(*only),
        [only] => wrapped_list(only, expected),
        _ => None,
    };
    let rows = match list {
        Some(list) => serde_json::from_str(list.get())?,
        None => values,
    };
    let spans = rows.into_iter().map(|row| {
        let start = row.get().as_ptr().addr() - text.as_ptr().addr();
        start..start + row.get().len()
    });
    Ok((spans.collect(), list.is_some()))
}

/// The one list of objects in an object that is not a row itself, such as `{"data": [...]}`.
fn wrapped_list<'a>(object: &'a RawValue, expected: Expected) -> Option<&'a RawValue> {
    let fields: IndexMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
    if fields.keys().any(|name| expected(name)) {
        return None;
    }
    let mut lists = fields.into_values().filter(|value| {
        let items = value.get().strip_prefix('[');
        items.is_some_and(|items| items.trim_start().starts_with('{'))
    });
    lists.next().filter(|_| lists.next().is_none())
}

fn row(place: Place, text: &str) -> Result<Row> {
    match serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_nan(text))) {
        Ok(Value::Object(cells)) => Ok(Row { place, cells }),
        Ok(other) => Err(cell::unexpected("an object", &other)
            .at(place)
            .with_help(r#"write each row as {"column": value, ...}"#)),
        Err(cause) => Err(invalid(&cause).at(place)),
    }
}

fn invalid(cause: &serde_json::Error) -> Error {
    let described = cause.to_string();
    let what = described.split(" at line ").next().unwrap_or_default();
    let help = match cause.is_eof() {
        true => "the text stops early: check that the file was written to its end",
        false => "fix the JSON; in JSON Lines, each line is one whole object",
    };
    Error::input(format!(
        "not valid JSON at byte {} of the line: {what}",
        cause.column()
    ))
    .with_help(help)
}

/// Python's `json` writes a missing number as a bare `NaN`.
fn without_nan(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let (mut quoted, mut escaped) = (false, false);
    for character in text.chars() {
        clean.push(character);
        if character == '"' && !escaped {
            quoted = !quoted;
        } else if !quoted && clean.ends_with("NaN") {
            clean.replace_range(clean.len() - "NaN".len().., "null");
        }
        escaped = character == '\\' && !escaped;
    }
    clean
}
