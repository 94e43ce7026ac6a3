//! A dataset that has been checked from end to end, and streams its selected examples.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_core::manifest::DatasetFacts;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Result};

use crate::container::{self, Table};
use crate::format::{self, Reader};
use crate::profile::Profile;
use crate::selection::{self, Pick};

pub struct Dataset {
    path: PathBuf,
    seed: u64,
    reader: Reader,
    picks: Arc<Vec<Pick>>,
    facts: DatasetFacts,
    profile: Profile,
}

impl Dataset {
    /// Reads every row once, so that a bad one is found before any model is called.
    pub fn open(spec: &DatasetSpec, seed: u64) -> Result<Self> {
        let (format, mut reader) = format::open(spec)?;
        let selection = selection::select((reader.records)()?, spec, seed)?;
        let mut profile = Profile::default();
        for pick in &selection.picks {
            profile.add(pick.traits);
        }
        reader
            .notes
            .extend(reader.tables.iter().filter_map(Table::note));
        reader.notes.extend(selection.notes);
        reader.notes.extend(gaps(&profile));
        let files = reader.tables.iter().map(|table| {
            Ok((
                name_within(&spec.path, table.path()),
                container::sha256(table.path())?,
            ))
        });
        let facts = DatasetFacts {
            name: container::file_name(&spec.path),
            format: format.to_owned(),
            split: reader.split.clone().or_else(|| spec.split.clone()),
            examples: profile.examples,
            examples_available: selection.available,
            files: files.collect::<Result<_>>()?,
            answer_scoring: reader.answer_scoring,
            ..DatasetFacts::default()
        };
        Ok(Self {
            path: spec.path.clone(),
            seed,
            reader,
            picks: Arc::new(selection.picks),
            facts,
            profile,
        })
    }

    /// Reads the selected examples again, in the file's order.
    pub fn examples(&self) -> Result<Box<dyn Iterator<Item = Result<Example>> + Send>> {
        let mut records = (self.reader.records)()?;
        let (picks, seed, path) = (self.picks.clone(), self.seed, self.path.clone());
        let mut next = 0;
        Ok(Box::new((0..picks.len()).map(move |number| {
            let pick = &picks[number];
            let record = records.nth(pick.index - next).transpose();
            next = pick.index + 1;
            match record? {
                Some((_, example)) if selection::draw(seed, &example.id) == pick.draw => {
                    Ok(example)
                }
                _ => Err(Error::input("the data changed while it was being read")
                    .at(path.display())
                    .with_help("run again when nothing is writing to it")),
            }
        })))
    }

    pub fn facts(&self) -> &DatasetFacts {
        &self.facts
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// What a reader of the numbers must be told.
    pub fn notes(&self) -> &[String] {
        &self.reader.notes
    }

    /// The corpus that came with examples that have no contexts of their own.
    pub fn corpus_path(&self) -> Option<&Path> {
        self.reader
            .corpus
            .as_deref()
            .filter(|_| self.profile.max_contexts == 0)
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset")
            .field("facts", &self.facts)
            .finish_non_exhaustive()
    }
}

/// A file's name within the dataset's folder, the same on every system.
fn name_within(dataset: &Path, file: &Path) -> String {
    match file.strip_prefix(dataset) {
        Ok(within) if file != dataset => within.to_string_lossy().replace('\\', "/"),
        _ => container::file_name(file),
    }
}

/// Columns that only some of the examples fill.
fn gaps(profile: &Profile) -> impl Iterator<Item = String> {
    let all = profile.examples;
    let filled = [
        (profile.with_answer, "answer"),
        (profile.with_contexts, "contexts"),
    ];
    (filled.into_iter())
        .filter(move |&(count, _)| 0 < count && count < all)
        .map(move |(count, what)| {
            format!(
                "the data gives no {what} for {} of {all} examples",
                all - count
            )
        })
}
