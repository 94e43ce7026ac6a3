//! Joins the shards of an experiment.

use std::path::{Path, PathBuf};

use ragtrial_data::folder::{LOCK, MANIFEST};
use ragtrial_runner::Shards;
use ragtrial_store::Folder;

use crate::run::default_folder;
use crate::{Error, Gates, Language, Outcome};

/// The run folder that one process would have written, made from its shards: `ragtrial merge`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Merge {
    folders: Vec<PathBuf>,
    out: Option<PathBuf>,
    gates: Gates,
    language: Option<Language>,
}

impl Merge {
    /// Each is a shard's run folder, or a folder of them. They may come in any order.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            folders: folders.into_iter().map(Into::into).collect(),
            out: None,
            gates: Gates::default(),
            language: None,
        }
    }

    /// The run folder to write, `reports/NAME` by default.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out = Some(folder.into());
        self
    }

    /// Gates to test beside those of the spec.
    pub fn gates(mut self, gates: Gates) -> Self {
        self.gates = gates;
        self
    }

    /// The language of the report, the shards' own by default.
    pub fn language(mut self, language: Language) -> Self {
        self.language = Some(language);
        self
    }

    /// Calls no model and changes no shard. A missing, repeated or foreign shard is an error.
    pub fn execute(self) -> Result<Outcome, Error> {
        let mut folders = Vec::new();
        for path in &self.folders {
            folders.extend(run_folders(path)?);
        }
        let shards = Shards::open(&Vec::from_iter(folders.iter().map(Folder::path)))?;
        let experiment = &shards.experiment;
        let out = self.out.unwrap_or_else(|| default_folder(&experiment.name));
        let gates = self.gates.check_with(&experiment.arms[0].spec, &out)?;
        let folder = Folder::write(&out)?;
        let ending = shards.merge(folder.path());
        let outcome = ending.and_then(|ending| Outcome::of_run(ending, &gates, self.language));
        Ok(folder.publish(outcome)?.known_as(out))
    }
}

/// The folder itself, or else the run folders in it.
fn run_folders(path: &Path) -> Result<Vec<Folder>, Error> {
    let is_run = |folder: &Folder| {
        [LOCK, MANIFEST]
            .iter()
            .any(|name| folder.path().join(name).exists())
    };
    let (folder, mut inner) = (Folder::read(path)?, Vec::new());
    if !is_run(&folder) {
        for path in ragtrial_store::subfolders(path)? {
            inner.extend(Some(Folder::read(&path)?).filter(is_run));
        }
    }
    Ok(if inner.is_empty() {
        vec![folder]
    } else {
        inner
    })
}
