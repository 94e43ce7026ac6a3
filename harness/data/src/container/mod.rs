//! Files of rows, whatever their columns mean: bytes in, located rows of JSON-like cells out.

mod delimited;
mod json;
mod parquet;
mod text;

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;
use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The endings under which a folder's tables are looked for.
const EXTENSIONS: [&str; 6] = ["jsonl", "ndjson", "json", "csv", "tsv", "parquet"];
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

/// Whether a name is a column that the caller expects. It tells a header from the title above
/// it, and a row from an object that only wraps the rows.
pub(crate) type Expected<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Json(&'static Encoding),
    Delimited(&'static Encoding),
    Parquet,
}

/// A file of rows that can be read any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    path: Arc<Path>,
    kind: Kind,
}

impl Table {
    /// Goes by the content, since names mislead: many a `.json` is JSON Lines.
    pub fn open(path: &Path) -> Result<Self> {
        let start = head(bytes(path)?, 4).map_err(|cause| Error::cannot_read(path, cause))?;
        let kind = match start.as_slice() {
            b"PAR1" => Kind::Parquet,
            b"PK\x03\x04" | b"\xd0\xcf\x11\xe0" => {
                return Err(
                    Error::cannot_read(path, "it is a workbook or a zip archive")
                        .with_help("save the sheet as CSV, or unpack the archive"),
                );
            }
            _ => text_kind(path, text::encoding(path, &start)?)?,
        };
        let path = path.into();
        Ok(Self { path, kind })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rows(&self, expected: Expected) -> Result<Rows> {
        match self.kind {
            Kind::Json(encoding) => json::rows(&self.path, encoding, expected),
            Kind::Delimited(encoding) => delimited::rows(&self.path, encoding, expected),
            Kind::Parquet => parquet::rows(&self.path),
        }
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

fn text_kind(path: &Path, encoding: &'static Encoding) -> Result<Kind> {
    let start = head(text::decoded(path, encoding)?, BUFFER_BYTES)
        .map_err(|cause| Error::cannot_read(path, cause))?;
    let name = file_name(path).to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit('.').next();
    match (start.trim_ascii_start().first(), extension) {
        (None, _) => Err(Error::cannot_read(path, "the file is empty")),
        _ if is_binary(&start) => Err(Error::cannot_read(path, "it is not a text file")
            .with_help("use JSONL, JSON, CSV, TSV or Parquet, gzipped or not")),
        (Some(b'{'), _) | (_, Some("json" | "jsonl" | "ndjson")) => Ok(Kind::Json(encoding)),
        (Some(b'['), _) if !matches!(extension, Some("csv" | "tsv")) => Ok(Kind::Json(encoding)),
        _ => Ok(Kind::Delimited(encoding)),
    }
}

/// Text taken from a PDF has a stray control character; other files have many.
fn is_binary(start: &[u8]) -> bool {
    let controls = start
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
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
        return Ok(Box::new(BufReader::new(MultiGzDecoder::new(file))));
    }
    Ok(Box::new(file))
}

fn head(reader: impl Read, length: usize) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(length as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// The table called `stem` in a folder, in any container.
pub(crate) fn find(folder: &Path, stem: &str) -> Option<std::path::PathBuf> {
    let names = EXTENSIONS
        .iter()
        .flat_map(|extension| ["", ".gz"].map(|gz| format!("{stem}.{extension}{gz}")));
    names
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

/// The name under which [`find`] finds this file.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    EXTENSIONS.contains(&extension).then_some(stem)
}

/// A file's or folder's own name, also for a path such as `.`.
pub(crate) fn file_name(path: &Path) -> String {
    let name = path.file_name().map(ToOwned::to_owned);
    name.or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()))
        .map_or_else(
            || path.display().to_string(),
            |name| name.display().to_string(),
        )
}

/// The hash of the file as it is stored, so that `sha256sum` confirms it.
pub(crate) fn sha256(path: &Path) -> Result<String> {
    let mut hasher = Hasher::default();
    File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .map_err(|cause| Error::cannot_read(path, cause))?;
    Ok(hasher.hex())
}
