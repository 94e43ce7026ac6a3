//! Files of rows, whatever their columns mean: bytes in, located rows of JSON-like cells out.

mod delimited;
mod files;
mod grid;
mod guard;
mod json;
mod limits;
mod parquet;
mod part;
mod plain;
mod text;
mod xlsx;

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;
use ragtrial_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use self::files::{file_name, find, sha256, stem};
pub(crate) use self::guard::guarded;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const BUFFER_BYTES: usize = 1 << 16;

/// Where a row starts in its file. Everything counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Line(u64),
    /// In a JSON list, which may be all on one line.
    Item {
        line: u64,
        item: u64,
    },
    Row(u64),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Item { line, item } => write!(f, "line {line}, item {item}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: Arc<Path>,
    pub position: Position,
}

impl Place {
    fn new(file: &Arc<Path>, position: Position) -> Self {
        let file = file.clone();
        Self { file, position }
    }

    pub fn column(&self, name: &str) -> String {
        format!("{self}, column {name:?}")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.file.display(), self.position)
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub place: Place,
    pub cells: Map<String, Value>,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        let is_blank = |cell: &Value| {
            cell.is_null() || cell.as_str().is_some_and(|text| text.trim().is_empty())
        };
        self.cells.values().all(is_blank)
    }

    /// Reads a row whose layout a benchmark fixes.
    pub fn parse<T: DeserializeOwned>(self, format: &str) -> Result<(Place, T)> {
        match serde_path_to_error::deserialize(Value::Object(self.cells)) {
            Ok(parsed) => Ok((self.place, parsed)),
            Err(error) => Err(Error::input(error.inner().to_string())
                .at(match error.path().iter().next() {
                    Some(_) => self.place.column(&error.path().to_string()),
                    None => self.place.to_string(),
                })
                .with_help(format!(
                    "the `{format}` format reads the files as they were published; \
                     for another layout, set `dataset.format`"
                ))),
        }
    }
}

/// A bad row is an `Err` and the stream goes on; it ends after a fault that it cannot get past.
pub(crate) type Rows = Box<dyn Iterator<Item = Result<Row>> + Send>;

/// [`Rows`], with the fault that ends them as the outer error.
type Stream = Box<dyn Iterator<Item = Result<Result<Row>>> + Send>;

/// Whether a name is a column that the caller expects. It tells a header from the title above
/// it, and a row from an object that only wraps the rows.
pub(crate) type Expected<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Clone, Debug)]
enum Kind {
    Json(&'static Encoding),
    Delimited(&'static Encoding),
    Parquet,
    Xlsx(Vec<Arc<xlsx::Sheet>>),
}

/// A file of rows that can be read any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    path: Arc<Path>,
    kind: Kind,
    /// The sheet or list to read, where there are several.
    part: Option<String>,
    /// What stopped a pass before the end of the file.
    fault: Arc<OnceLock<String>>,
}

impl Table {
    /// Goes by the content, since names mislead: many a `.json` is JSON Lines.
    pub fn open(path: &Path) -> Result<Self> {
        let start = head(bytes(path)?, 4).map_err(|cause| Error::cannot_read(path, cause))?;
        let kind = match start.as_slice() {
            b"PAR1" => Kind::Parquet,
            b"PK\x03\x04" => Kind::Xlsx(guard::guarded(path, || xlsx::sheets(path))?),
            b"\xd0\xcf\x11\xe0" => {
                return Err(
                    Error::cannot_read(path, "it is an XLS workbook, or has a password")
                        .with_help("save it as XLSX with no password, or as CSV"),
                );
            }
            _ => text_kind(path, text::encoding(path, &start)?)?,
        };
        Ok(Self {
            path: path.into(),
            kind,
            part: None,
            fault: Arc::default(),
        })
    }

    pub fn with_part(self, name: Option<&str>) -> Self {
        Self {
            part: name.map(str::to_owned),
            ..self
        }
    }

    /// Whether each row names its own columns.
    pub fn is_json(&self) -> bool {
        matches!(self.kind, Kind::Json(_))
    }

    /// Whether numbers are stored as text.
    pub fn is_untyped(&self) -> bool {
        matches!(self.kind, Kind::Delimited(_))
    }

    /// Whether this error hid the rest of the file, rather than one row.
    pub fn ended_at(&self, error: &Error) -> bool {
        self.fault
            .get()
            .is_some_and(|fault| error.to_string().contains(fault))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole of a text file, decoded.
    pub fn text(&self) -> Result<String> {
        let (Kind::Json(encoding) | Kind::Delimited(encoding)) = self.kind else {
            return Err(Error::cannot_read(&self.path, "it is not a text file"));
        };
        std::io::read_to_string(text::decoded(&self.path, encoding)?)
            .map_err(|cause| Error::cannot_read(&self.path, cause))
    }

    pub fn rows(&self, expected: Expected) -> Result<Rows> {
        let (path, part) = (&self.path, self.part.as_deref());
        let stream = match &self.kind {
            Kind::Json(encoding) => json::rows(path, encoding, part, expected),
            Kind::Delimited(encoding) => delimited::rows(path, encoding, expected),
            Kind::Parquet => parquet::rows(path),
            Kind::Xlsx(sheets) => xlsx::rows(path, sheets, part, expected),
        };
        let (mut stream, fault) = (Some(stream?), self.fault.clone());
        Ok(Box::new(std::iter::from_fn(move || {
            Some(stream.as_mut()?.next()?.unwrap_or_else(|error| {
                stream = None;
                fault.get_or_init(|| error.to_string());
                Err(error)
            }))
        })))
    }

    /// The first row, if it can be read. Its faults are left for the full pass to report.
    pub fn first_row(&self, expected: Expected) -> Option<Row> {
        self.rows(expected).ok()?.next()?.ok()
    }

    /// Says so when the encoding is a guess.
    pub fn note(&self) -> Option<String> {
        let (Kind::Json(encoding) | Kind::Delimited(encoding)) = self.kind else {
            return None;
        };
        (encoding.output_encoding() != UTF_8).then(|| {
            let (name, encoding) = (file_name(&self.path), encoding.name());
            format!("{name} is not UTF-8; it was read as {encoding}")
        })
    }
}

/// A document's text, which may be empty, and the name of its encoding where that is a guess.
pub(crate) fn document_text(path: &Path) -> Result<(String, Option<&'static str>)> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let encoding = text::encoding(path, &head(bytes(path)?, 4).map_err(cannot_read)?)?;
    let text = limits::hold(text::decoded(path, encoding)?).map_err(cannot_read)?;
    let text = String::from_utf8(text).ok();
    let text = text.filter(|text| !is_binary(text.as_bytes()));
    let text = text.ok_or_else(|| Error::cannot_read(path, "it is not a text file"))?;
    let is_guess = encoding.output_encoding() != UTF_8;
    Ok((text, is_guess.then(|| encoding.name())))
}

fn text_kind(path: &Path, encoding: &'static Encoding) -> Result<Kind> {
    let start = head(text::decoded(path, encoding)?, BUFFER_BYTES)
        .map_err(|cause| Error::cannot_read(path, cause))?;
    let name = file_name(path).to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit('.').next();
    match (start.trim_ascii_start().first(), extension) {
        (None, _) if start.len() < BUFFER_BYTES => {
            Err(Error::cannot_read(path, "the file is empty")
                .with_help("check that it is the right file, and that it was saved"))
        }
        _ if is_binary(&start) => Err(Error::cannot_read(path, "it is not a text file")
            .with_help("use JSONL, JSON, CSV, TSV, Parquet or XLSX, gzipped or not")),
        (Some(b'{'), _) | (_, Some("json" | "jsonl" | "ndjson")) => Ok(Kind::Json(encoding)),
        (Some(b'['), _) if opens_json_list(&start) => Ok(Kind::Json(encoding)),
        _ => Ok(Kind::Delimited(encoding)),
    }
}

/// A CSV file may start with a title such as `[Draft]`.
fn opens_json_list(start: &[u8]) -> bool {
    let inside = start.trim_ascii_start().get(1..).unwrap_or_default();
    matches!(
        inside.trim_ascii_start().first(),
        None | Some(b'{' | b'[' | b']' | b'"')
    )
}

/// Text taken from a PDF has a stray control character; other files have many.
/// DEL does not count, since JSON writes it unescaped.
fn is_binary(start: &[u8]) -> bool {
    let controls = start
        .iter()
        .filter(|byte| **byte < b' ' && !byte.is_ascii_whitespace());
    controls.count() * 20 > start.len()
}

/// The file's bytes, unzipped.
fn bytes(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(cannot_read)?);
    if file
        .fill_buf()
        .map_err(cannot_read)?
        .starts_with(GZIP_MAGIC)
    {
        let allowance = limits::Allowance::of(path).map_err(cannot_read)?;
        let unzipped = limits::Unpacking(MultiGzDecoder::new(file), allowance);
        return Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, unzipped)));
    }
    Ok(Box::new(file))
}

fn head(reader: impl Read, length: usize) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(length as u64).read_to_end(&mut start)?;
    Ok(start)
}
