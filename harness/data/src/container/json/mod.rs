//! JSON Lines and JSON lists, which are streamed, and JSON objects, which are held.

mod keys;
mod list;
mod object;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use ragtrial_core::{Error, Result};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Expected, Place, Position, Row, Stream, limits, text};
use crate::cell;

pub(super) fn rows(
    path: &Arc<Path>,
    encoding: &'static Encoding,
    wanted: Option<&str>,
    expected: Expected,
) -> Result<Stream> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let mut reader = text::decoded(path, encoding)?;
    let mut start = super::head(&mut reader, super::BUFFER_BYTES).map_err(cannot_read)?;
    if start.trim_ascii_start().starts_with(b"[") {
        return Ok(Box::new(list::Items::new(
            path,
            Cursor::new(start).chain(reader),
        )));
    }
    // Enough to see the whole first line, and how the second starts.
    let mut rest = (&mut reader).take(limits::HELD_BYTES);
    rest.read_until(b'\n', &mut start).map_err(cannot_read)?;
    start.extend(super::head(rest, super::BUFFER_BYTES).map_err(cannot_read)?);
    let is_lines = is_lines(start.trim_ascii());
    let reader = Cursor::new(start).chain(reader);
    if is_lines {
        return Ok(lines(path.clone(), reader));
    }
    let text = String::from_utf8(limits::hold(reader).map_err(cannot_read)?);
    let text = text.map_err(|cause| Error::cannot_read(path, cause))?;
    object::rows(path.clone(), text, wanted, expected)
}

/// Either of the first two lines may be a bad row.
fn is_lines(start: &[u8]) -> bool {
    let mut lines = start
        .splitn(2, |&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii);
    let (Some(first), Some(rest)) = (lines.next(), lines.next()) else {
        return false;
    };
    // In a document, an object's second line starts with a key, unless a list was just opened.
    (rest.starts_with(b"{") && !first.ends_with(b"["))
        || serde_json::from_slice::<IgnoredAny>(first).is_ok()
}

fn lines(path: Arc<Path>, mut reader: impl BufRead + Send + 'static) -> Stream {
    let (mut number, mut line) = (0, Vec::new());
    Box::new(std::iter::from_fn(move || {
        loop {
            number += 1;
            line.clear();
            let place = Place::new(&path, Position::Line(number));
            match (&mut reader)
                .take(limits::ROW_BYTES + 1)
                .read_until(b'\n', &mut line)
            {
                Err(cause) => return Some(Err(Error::cannot_read(&path, cause))),
                Ok(0) => return None,
                Ok(_) if line.ends_with(b"\n") => {}
                Ok(_) => {
                    if let Err(cause) = reader.skip_until(b'\n') {
                        return Some(Err(Error::cannot_read(&path, cause)));
                    }
                }
            }
            // Files joined with `cat` have a byte order mark at each seam.
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            if line.len() as u64 > limits::ROW_BYTES {
                return Some(Ok(Err(limits::row_too_large().at(place))));
            } else if !text.trim_ascii().is_empty() {
                return Some(Ok(row(place, text.trim_ascii_end())));
            }
        }
    }))
}

fn row(place: Place, text: &[u8]) -> Result<Row> {
    if text.len() as u64 > limits::ROW_BYTES {
        return Err(limits::row_too_large().at(place));
    }
    let again = |_| serde_json::from_str(&without_nan(&String::from_utf8_lossy(text)));
    match serde_json::from_slice(text).or_else(again) {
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
    if what.starts_with("recursion limit") {
        return Error::input("the row is nested 128 or more levels deep")
            .with_help("flatten or remove the nested field");
    }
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

/// Python's `json` writes a missing number as a bare `NaN`, and others as `Infinity`.
fn without_nan(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let (mut quoted, mut escaped) = (false, false);
    for character in text.chars() {
        clean.push(character);
        if character == '"' && !escaped {
            quoted = !quoted;
        } else if !quoted && character == 'N' && clean.ends_with("NaN") {
            clean.replace_range(clean.len() - "NaN".len().., "null");
        } else if !quoted
            && character == 'y'
            && let Some(word) = ["-Infinity", "Infinity"]
                .iter()
                .find(|word| clean.ends_with(*word))
        {
            clean.replace_range(clean.len() - word.len().., &format!("{word:?}"));
        }
        escaped = character == '\\' && !escaped;
    }
    clean
}
