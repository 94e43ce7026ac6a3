//! The passages that a retriever searches.

use std::path::Path;
use std::sync::Arc;

use ragtrial_core::{Error, Passage, Result};

use crate::columns::located;
use crate::container::{self, Table};
use crate::format;
use crate::ids::Ids;
use crate::passage::{FIELDS, passage};

#[derive(Clone, Debug)]
pub struct Corpus {
    /// The file's name, without the directories above it.
    pub name: String,
    pub sha256: String,
    pub passages: Vec<Arc<Passage>>,
}

/// Reads a table of passages, or the `corpus` table of a folder.
pub fn read_corpus(path: &Path) -> Result<Corpus> {
    let table = match path.is_dir() {
        true => format::table_in(path, "corpus")?,
        false => Table::open(path)?,
    };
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
    Ok(Corpus {
        name: container::file_name(table.path()),
        sha256: container::sha256(table.path())?,
        passages,
    })
}
