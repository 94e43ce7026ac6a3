//! Reports a run folder again.

use std::path::{Path, PathBuf};

use ragtrial_data::folder::RunFolder;
use ragtrial_store::Folder;

use crate::{Error, Gates, Language, Outcome};

/// A run folder's summary and report, written again from its tables: `ragtrial report`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Report {
    folder: PathBuf,
    language: Option<Language>,
    gates: Gates,
}

impl Report {
    /// For a run folder, finished or not.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            language: None,
            gates: Gates::default(),
        }
    }

    /// The language of the report, the run's own by default.
    pub fn language(mut self, language: Language) -> Self {
        self.language = Some(language);
        self
    }

    /// Gates to test in place of the folder's own. A run that did not finish is then
    /// [`Outcome::trouble`].
    pub fn gates(mut self, gates: Gates) -> Self {
        self.gates = gates;
        self
    }

    /// Calls no model.
    pub fn execute(self) -> Result<Outcome, Error> {
        let folder = Folder::write(&self.folder)?;
        let outcome = folder.publish(self.write(folder.path()))?;
        Ok(outcome.known_as(self.folder))
    }

    pub(crate) fn write(&self, local: &Path) -> Result<Outcome, Error> {
        let folder = RunFolder::reclaim(local)?;
        if self.gates == Gates::default() {
            return Outcome::of_folder(&folder, self.language);
        }
        let manifest = folder.manifest()?;
        let gates = self.gates.check_for(&manifest, &self.folder)?;
        let unfinished = (!manifest.finished).then(|| {
            let path = folder.path().display();
            Error::unfinished(format!("the run in {path} did not finish"))
                .with_help("run its command again; it repeats no answered call")
        });
        Outcome::gated(&folder, &gates, self.language, unfinished)
    }
}

/// A run folder that no process is writing, or the local copy of one.
pub(crate) fn open_to_read(path: &Path) -> Result<RunFolder, Error> {
    let folder = Folder::read(path)?;
    RunFolder::check_idle(folder.path())?;
    RunFolder::open(folder.path())
}
