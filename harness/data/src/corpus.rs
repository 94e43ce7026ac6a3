//! The passages that a retriever searches: a table's rows, or the chunks of documents.

mod documents;
mod files;
mod gold;
mod html;
mod markdown;
mod pdf;

use std::path::Path;
use std::sync::Arc;

use ragtrial_core::spec::ChunkerSpec;
use ragtrial_core::{Error, Passage, Result};

use self::documents::Documents;
use self::files::Kind;
use crate::chunk;
use crate::columns::located;
use crate::container::{self, Table};
use crate::ids::{Ids, some};
use crate::passage::{FIELDS, passage, unread_dates};

#[derive(Clone, Debug)]
pub struct Corpus {
    /// The file's or folder's name, without the directories above it.
    pub name: String,
    pub sha256: String,
    pub passages: Vec<Arc<Passage>>,
    /// `None` when each document is one passage.
    pub chunker: Option<ChunkerSpec>,
    /// What a reader of the numbers must be told.
    pub notes: Vec<String>,
    documents: Arc<Documents>,
    /// Those of each document, when there is a chunker.
    chunks: Vec<Vec<Arc<Passage>>>,
}

/// Reads a corpus with the default settings.
pub fn read_corpus(path: &Path) -> Result<Corpus> {
    Corpus::read(path, None, false)
}

impl Corpus {
    /// Reads a table of passages, the `corpus` table of a folder, or else documents.
    pub fn read(path: &Path, chunker: Option<ChunkerSpec>, skip_bad_files: bool) -> Result<Self> {
        let table = match (path.is_dir(), Kind::of(path)) {
            (true, _) => container::find(path, "corpus"),
            (false, None | Some(Kind::Text)) => Some(path.to_owned()),
            (false, Some(_)) => None,
        };
        let mut documents = match table {
            Some(path) => rows(&Table::open(&path)?)?,
            None => files::read(path, skip_bad_files)?,
        };
        let unread: Vec<_> = unread_dates(&documents.all).collect();
        if !unread.is_empty() {
            documents.notes.push(format!(
                "corpus dates left out as not clearly one day, such as 2024-03-05: {} ({})",
                unread.len(),
                some(&unread)
            ));
        }
        Ok(Self::cut(Arc::new(documents), chunker))
    }

    /// An example's own contexts, as a corpus.
    pub fn of(passages: Vec<Arc<Passage>>, chunker: Option<ChunkerSpec>) -> Self {
        let documents = Documents {
            all: passages,
            ..Documents::default()
        };
        Self::cut(Arc::new(documents), chunker)
    }

    /// The same documents by another chunker, without reading them again.
    pub fn cut_by(&self, chunker: Option<ChunkerSpec>) -> Self {
        Self::cut(self.documents.clone(), chunker)
    }

    /// Each file or row, whole.
    pub fn documents(&self) -> &[Arc<Passage>] {
        &self.documents.all
    }

    /// The files that gave no document, each with the cause.
    pub fn left_out(&self) -> &[(String, String)] {
        &self.documents.left_out
    }

    fn cut(documents: Arc<Documents>, chunker: Option<ChunkerSpec>) -> Self {
        let chunker = chunker.or(documents.are_files.then(ChunkerSpec::default));
        let (mut notes, mut chunks) = (documents.notes.clone(), Vec::new());
        let mut passages = documents.all.clone();
        if let Some(spec) = &chunker {
            let mut unmarked = Vec::new();
            for document in &documents.all {
                let cut = chunk::cut(document, spec);
                unmarked.extend((!cut.has_marks).then_some(&document.id));
                chunks.push(cut.chunks);
            }
            passages = chunks.concat();
            let long = passages
                .iter()
                .filter(|p| p.text.chars().count() > spec.size);
            let long: Vec<_> = long.map(|chunk| &chunk.id).collect();
            let kind = spec.kind.as_str();
            let unmarked_are = format!("documents with nothing for the `{kind}` chunker to go by");
            let long_are = "chunks over the size, to keep a table or code block whole".to_owned();
            for (what, ids) in [(unmarked_are, unmarked), (long_are, long)] {
                if !ids.is_empty() {
                    notes.push(format!("{what}: {} ({})", ids.len(), some(&ids)));
                }
            }
        }
        Self {
            name: documents.name.clone(),
            sha256: documents.sha256.clone(),
            passages,
            chunker,
            notes,
            documents,
            chunks,
        }
    }
}

fn rows(table: &Table) -> Result<Documents> {
    let (mut ids, mut passages) = (Ids::default(), Vec::new());
    for (number, row) in (1..).zip(table.rows(&|name| FIELDS.knows(name))?) {
        let row = row?;
        let passage = passage(row.cells, number).map_err(|error| located(error, &row.place))?;
        ids.add(&passage.id, &row.place)?;
        passages.push(Arc::new(passage));
    }
    if passages.is_empty() {
        return Err(Error::input("the corpus has no passages")
            .at(table.path().display())
            .with_help("write one row for each passage, with the columns `id` and `text`"));
    }
    Ok(Documents {
        name: container::file_name(table.path()),
        sha256: container::sha256(table.path())?,
        all: passages,
        ..Documents::default()
    })
}
