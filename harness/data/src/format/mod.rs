//! Dataset formats: rows in, examples out. A new one is a file here and a line in [`FORMATS`].

mod alce;
mod alce_human;
mod beir;
mod expertqa;
mod faithbench;
mod glimpse;
mod halueval;
mod hotpotqa;
mod judgements;
mod layout;
pub(crate) mod native;
mod nq;
mod ragchecker_meta;
mod ragtruth;
mod rgb;
mod spans;
mod squad;
mod trec;
mod triviaqa;
mod uhgeval;
mod who_and_when;
mod wikibio;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Error, Example, Passage, Result, suggest};

use crate::container::{self, Place, Table};
use glimpse::Glimpse;

/// In the order they are tried. The last takes whatever is left.
const FORMATS: [Format; 18] = [
    trec::FORMAT,
    hotpotqa::FORMAT,
    squad::FORMAT,
    triviaqa::FORMAT,
    nq::FORMAT,
    alce::FORMAT,
    alce_human::FORMAT,
    expertqa::FORMAT,
    faithbench::FORMAT,
    halueval::FORMAT,
    ragchecker_meta::FORMAT,
    rgb::FORMAT,
    uhgeval::FORMAT,
    wikibio::FORMAT,
    beir::FORMAT,
    ragtruth::FORMAT,
    who_and_when::FORMAT,
    native::FORMAT,
];

/// The key in [`Example::columns`] that `dataset.split` selects on.
pub(crate) const SPLIT: &str = "split";

/// The values that `dataset.format` takes.
pub fn format_names() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.name).collect()
}

struct Format {
    name: &'static str,
    recognises: fn(&Glimpse) -> bool,
    open: fn(&Source, &DatasetSpec) -> Result<Reader>,
}

/// What `dataset.path` points at.
enum Source {
    File(Table),
    Folder(PathBuf),
}

impl Source {
    fn file(&self, format: &str) -> Result<&Table> {
        match self {
            Self::File(table) => Ok(table),
            Self::Folder(path) => Err(Error::input(format!("the `{format}` format is one file"))
                .at(path.display())
                .with_help("set `dataset.path` to the file in this folder")),
        }
    }

    fn folder(&self, format: &str) -> Result<&Path> {
        match self {
            Self::Folder(path) => Ok(path),
            Self::File(table) => Err(Error::input(format!("the `{format}` format is a folder"))
                .at(table.path().display())
                .with_help("set `dataset.path` to the folder that holds this file")),
        }
    }
}

/// An example, and where it came from.
pub(crate) type Record = (Place, Example);
pub(crate) type Records = Box<dyn Iterator<Item = Result<Record>> + Send>;

/// An opened dataset, before any selection.
pub(crate) struct Reader {
    /// Streams every example, in the same order each time.
    pub records: Box<dyn Fn() -> Result<Records> + Send + Sync>,
    /// Every file that the examples come from.
    pub tables: Vec<Table>,
    /// The split, where the format chose it by choosing a file.
    pub split: Option<String>,
    pub answer_scoring: AnswerScoring,
    /// The passages to search when the examples have none of their own.
    pub corpus: Option<PathBuf>,
    pub notes: Vec<String>,
    /// The bad rows that were left out in opening it.
    pub skipped: Vec<String>,
    /// The column that each role was read from, where the format leaves a choice.
    pub columns: indexmap::IndexMap<String, String>,
}

impl Reader {
    fn new(
        tables: Vec<Table>,
        records: impl Fn() -> Result<Records> + Send + Sync + 'static,
    ) -> Self {
        Self {
            records: Box::new(records),
            tables,
            split: None,
            answer_scoring: AnswerScoring::default(),
            corpus: None,
            notes: Vec::new(),
            skipped: Vec::new(),
            columns: indexmap::IndexMap::new(),
        }
    }

    fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

/// The format's name, and its reader of the data.
pub(crate) fn open(spec: &DatasetSpec) -> Result<(&'static str, Reader)> {
    let named = spec.format.as_deref().map(|name| {
        let format = FORMATS
            .iter()
            .find(|format| format.name.eq_ignore_ascii_case(name));
        format.ok_or_else(|| suggest::unknown("dataset format", name, &format_names(), &[]))
    });
    let named = named.transpose()?;
    let source = match spec.path.try_exists() {
        Ok(false) => {
            return Err(Error::cannot_read(&spec.path, "there is no such file or folder")
                .with_help("a path in a spec is relative to the spec, and one on the command line to the working directory"));
        }
        _ if spec.path.is_dir() => Source::Folder(spec.path.clone()),
        _ => Source::File(Table::open(&spec.path)?),
    };
    let (format, source) = match named {
        Some(format) => (format, source),
        None if spec.qrels.is_some() => (&trec::FORMAT, source),
        // Mapping columns says that the file has no benchmark's layout.
        None if crate::answers::maps_examples(spec) => (&native::FORMAT, source),
        None => detect(source, spec.split.as_deref()),
    };
    if spec.qrels.is_some() && format.name != trec::FORMAT.name {
        return Err(
            Error::input(format!("the `{}` format takes no qrels", format.name))
                .with_help("remove `dataset.qrels`, or `dataset.format` if the file is a TREC run"),
        );
    }
    Ok((format.name, (format.open)(&source, spec)?))
}

/// A folder that has no format of its own stands for the benchmark's file in it.
fn detect(source: Source, split: Option<&str>) -> (&'static Format, Source) {
    let benchmark = |source: &Source| {
        let glimpse = Glimpse::of(source);
        let format = FORMATS.iter().find(|format| (format.recognises)(&glimpse));
        format.filter(|format| format.name != native::FORMAT.name)
    };
    if let Some(format) = benchmark(&source) {
        return (format, source);
    }
    let inner = match &source {
        Source::Folder(folder) => chosen_table(folder, split).map(Source::File),
        Source::File(_) => None,
    };
    let found = inner.and_then(|file| Some((benchmark(&file)?, file)));
    found.unwrap_or((&native::FORMAT, source))
}

/// A folder's only table, or the one that is named after the split.
fn chosen_table(folder: &Path, split: Option<&str>) -> Option<Table> {
    match stems(folder).ok()?.as_slice() {
        [only] => table_in(folder, only).ok(),
        _ => table_in(folder, split?).ok(),
    }
}

pub(crate) fn table_in(folder: &Path, stem: &str) -> Result<Table> {
    let path = container::find(folder, stem).ok_or_else(|| {
        Error::input(format!("the folder has no {stem}.jsonl"))
            .at(folder.display())
            .with_help("check the path; the table may also be JSON, CSV, TSV or Parquet")
    })?;
    Table::open(&path)
}

/// The names of the tables in a folder, sorted.
fn stems(folder: &Path) -> Result<Vec<String>> {
    let entries = folder
        .read_dir()
        .map_err(|cause| Error::cannot_read(folder, cause))?;
    let names = entries
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| !name.starts_with('.'));
    let mut stems: Vec<_> = names
        .filter_map(|name| container::stem(&name).map(str::to_owned))
        .collect();
    stems.sort();
    stems.dedup();
    Ok(stems)
}

pub(crate) fn unknown_split(split: &str, known: &[String]) -> Error {
    Error::input(format!("there is no split {split:?}"))
        .with_help(format!("set `dataset.split` to one of {known:?}"))
}

/// Passages with the ids "1", "2" and so on.
fn numbered(texts: impl IntoIterator<Item = String>) -> Vec<Arc<Passage>> {
    let passages = (1_u64..).zip(texts);
    passages
        .map(|(id, text)| Arc::new(Passage::new(id.to_string(), text)))
        .collect()
}

/// The published fields that are there, as columns to slice by.
fn columns<const N: usize>(
    fields: [(&str, Option<String>); N],
) -> indexmap::IndexMap<String, String> {
    let given = fields
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    given.collect()
}
