//! A dataset that has been checked from end to end, and streams its selected examples.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use ragtrial_core::manifest::DatasetFacts;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Result};

use crate::answers::{self, Answers};
use crate::bad_rows::BadRows;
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
    skipped: Vec<String>,
}

impl Dataset {
    /// Reads every row once, so that a bad one is found before any model is called.
    pub fn open(spec: &DatasetSpec, seed: u64) -> Result<Self> {
        let (format, mut reader) = format::open(spec)?;
        if reader.columns.is_empty() && answers::maps_examples(spec) {
            return Err(
                Error::input(format!("the `{format}` format has fixed columns"))
                    .with_help("remove `dataset.columns`, or `dataset.format`"),
            );
        }
        let mut bad_rows = BadRows::new(spec.skip_bad_rows);
        bad_rows.skipped.append(&mut reader.skipped);
        let answers = spec
            .answers
            .as_ref()
            .map(|path| Answers::join(path, spec, &mut reader, &mut bad_rows))
            .transpose()?;
        let selection = selection::select(&reader, spec, seed, &mut bad_rows)?;
        let mut profile = Profile::default();
        for pick in &selection.picks {
            profile.add(pick.traits);
        }
        reader
            .notes
            .extend(reader.tables.iter().filter_map(Table::note));
        reader.notes.extend(selection.notes);
        if let Some(answers) = answers {
            let missing = selection
                .picks
                .iter()
                .filter_map(|pick| pick.unanswered.as_deref());
            let missing: Vec<String> = missing.map(str::to_owned).collect();
            reader
                .notes
                .extend(answers.unmatched(&missing, profile.examples)?);
        }
        reader.notes.extend(gaps(&profile, spec));
        let mut files = IndexMap::new();
        for table in &reader.tables {
            let mut name = name_within(&spec.path, table.path());
            if files.contains_key(&name) {
                name += " (second file)";
            }
            files.insert(name, container::sha256(table.path())?);
        }
        let facts = DatasetFacts {
            name: container::file_name(&spec.path),
            format: format.to_owned(),
            split: reader.split.clone().or_else(|| spec.split.clone()),
            examples: profile.examples,
            examples_available: selection.available,
            files,
            columns: reader.columns.clone(),
            skipped_rows: bad_rows.skipped.len() as u64,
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
            skipped: bad_rows.skipped,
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

    /// Records that the data was downloaded, and under which name.
    pub fn fetched_as(
        mut self,
        name: String,
        downloads: indexmap::IndexMap<String, String>,
    ) -> Self {
        (self.facts.name, self.facts.downloads) = (name, downloads);
        self
    }

    pub fn facts(&self) -> &DatasetFacts {
        &self.facts
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The place and the fault of each row that `skip_bad_rows` left out.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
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

/// Columns that only some of the examples fill, or that do not fit together.
fn gaps(profile: &Profile, spec: &DatasetSpec) -> Vec<String> {
    let all = profile.examples;
    // The join names the examples that its file does not answer.
    let answered = if spec.answers.is_some() {
        all
    } else {
        profile.with_answer
    };
    let filled = [
        (answered, "answer", ""),
        (profile.with_contexts, "contexts", ""),
        (profile.with_weight, "weight", ", so those count 1"),
    ];
    let gaps = filled
        .into_iter()
        .filter(|&(count, ..)| 0 < count && count < all);
    let mut notes: Vec<String> = gaps
        .map(|(count, what, outcome)| {
            format!(
                "the data gives no {what} for {} of {all} examples{outcome}",
                all - count
            )
        })
        .collect();
    if profile.with_reasoning > 0 {
        let count = profile.with_reasoning;
        notes.push(format!(
            "answers whose leading <think> block is not scored: {count}"
        ));
    }
    if profile.with_unread_date > 0 {
        let count = profile.with_unread_date;
        notes.push(format!(
            "examples with a context's date left out as not clearly one day, such as 2024-03-05: {count}"
        ));
    }
    let with_ids = profile.with_relevance - profile.with_evidence;
    if with_ids > 0 && profile.max_contexts > 0 && profile.with_relevant_context == 0 {
        notes.push("no relevant id is the id of one of its example's contexts; check that both name passages in the same way".to_owned());
    }
    notes
}
