//! A run folder: the manifest, the tables and the report of one experiment.

mod column;
mod lock;
mod rows;
mod table;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use ragtrial_core::manifest::{FORMAT_VERSION, Manifest};
use ragtrial_core::{Error, Result};

pub use rows::{
    CallRow, ClaimRow, DetectionRow, DiagnosisRow, RetrievedRow, ScoreRow, SliceRow, SpanRow,
    StepRow, SummaryRow, TraceRow, TrialRow, UsageRow,
};
pub use table::{Row, TableWriter};

pub const MANIFEST: &str = "manifest.json";
pub const LOCK: &str = ".ragtrial-lock";
pub const SPEC: &str = "spec.yaml";
pub const PLOTS: &str = "plots";

/// The names of all tables.
pub const TABLES: [&str; 13] = [
    TrialRow::TABLE,
    RetrievedRow::TABLE,
    ClaimRow::TABLE,
    DetectionRow::TABLE,
    SpanRow::TABLE,
    StepRow::TABLE,
    DiagnosisRow::TABLE,
    TraceRow::TABLE,
    ScoreRow::TABLE,
    CallRow::TABLE,
    UsageRow::TABLE,
    SummaryRow::TABLE,
    SliceRow::TABLE,
];

/// Lists the dataset's rows that could not be read.
pub const SKIPPED_ROWS: &str = "skipped-rows.txt";

/// Lists the corpus's files that gave no passage.
pub const SKIPPED_FILES: &str = "skipped-files.txt";

/// The gates' rules and results.
pub const GATES: &str = "gates.json";

/// People's labels. Running again leaves them alone.
pub const IMPORTED_LABELS: &str = "imported-labels.json";

/// The judges against people's labels, and side by side as detectors.
pub const LABEL_RESULTS: &str = "labels.json";
pub const DETECTOR_RESULTS: &str = "detectors.json";

/// The judges' biases and agreement, and the split of the variance.
pub const JUDGE_RESULTS: &str = "judges.json";

/// What a run derives anew each time, beside its tables.
const DERIVED: [&str; 9] = [
    JUDGE_RESULTS,
    LABEL_RESULTS,
    DETECTOR_RESULTS,
    GATES,
    "summary.json",
    "report.html",
    "report.md",
    SKIPPED_ROWS,
    SKIPPED_FILES,
];

#[derive(Debug)]
pub struct RunFolder {
    path: PathBuf,
    /// The system releases the lock when the process ends, however it ends.
    _lock: Option<File>,
}

impl RunFolder {
    /// Takes a new, empty or earlier run folder for this process alone.
    pub fn claim(path: &Path) -> Result<Self> {
        if path.exists() && !may_write_into(path) {
            let message = format!(
                "{} holds other files and is not a run folder",
                path.display()
            );
            return Err(Error::input(message).with_help("choose a new or empty folder with --out"));
        }
        fs::create_dir_all(path).map_err(|e| Error::cannot_write(path, e))?;
        let lock = lock::take(path)?;
        if path.join(MANIFEST).exists() {
            Self::open(path)?;
        }
        Ok(Self {
            path: path.to_owned(),
            _lock: Some(lock),
        })
    }

    /// Takes a run folder to write its report again.
    pub fn reclaim(path: &Path) -> Result<Self> {
        Self::check_idle(path)?;
        let folder = Self::open(path)?;
        Ok(Self {
            _lock: Some(lock::take(path)?),
            ..folder
        })
    }

    /// Fails while a process writes into the folder.
    pub fn check_idle(path: &Path) -> Result<()> {
        lock::check_idle(path)
    }

    /// Opens a run folder to read it.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.join(MANIFEST).is_file() && path.join(LOCK).is_file() {
            return Err(without_tables(path));
        }
        if !path.join(MANIFEST).is_file() {
            let message = format!(
                "{} is not a run folder: it has no {MANIFEST}",
                path.display()
            );
            return Err(Error::input(message).with_help("name a folder that `ragtrial run` wrote"));
        }
        let folder = Self {
            path: path.to_owned(),
            _lock: None,
        };
        folder.manifest()?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn manifest(&self) -> Result<Manifest> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let path = self.path.join(MANIFEST);
        let unreadable = |cause| Error::cannot_read(&path, cause);
        let text = fs::read(&path).map_err(|e| Error::cannot_read(&path, e))?;
        let Versioned { format_version } = serde_json::from_slice(&text).map_err(unreadable)?;
        if format_version > FORMAT_VERSION {
            let message = format!(
                "{} has format version {format_version}, and this ragtrial reads up to {FORMAT_VERSION}",
                self.path.display()
            );
            return Err(Error::input(message).with_help("upgrade ragtrial"));
        }
        serde_json::from_slice(&text).map_err(unreadable)
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_json(MANIFEST, manifest)
    }

    pub fn write_json(&self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value)
            .map_err(|e| Error::cannot_write(&self.path.join(name), e))?;
        self.write_file(name, json + "\n")
    }

    /// Replaces a file whole or not at all. `name` may lie in a subfolder.
    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| file.write_all(contents.as_ref()))
    }

    /// [`Self::write_file`], for contents that are not held in memory.
    pub fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| File::create(partial(&path)).map(BufWriter::new))
            .and_then(|mut file| write(&mut file).and_then(|()| file.flush()))
            .and_then(|()| fs::rename(partial(&path), &path))
            .map_err(|e| Error::cannot_write(&path, e))
    }

    /// Removes a file, if it is there.
    pub fn remove_file(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match path.exists() {
            true => fs::remove_file(&path).map_err(|e| Error::cannot_write(&path, e)),
            false => Ok(()),
        }
    }

    /// Removes an earlier run's tables and report, so that none is taken for the new run's.
    pub fn clear_results(&self) -> Result<()> {
        let plots = fs::read_dir(self.path.join(PLOTS))
            .into_iter()
            .flatten()
            .flatten();
        let files = (DERIVED.map(|name| self.path.join(name)).into_iter())
            .chain(TABLES.map(|table| self.table_path(table)))
            .chain(plots.map(|entry| entry.path()));
        for file in files.filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(|e| Error::cannot_write(&file, e))?;
        }
        Ok(())
    }

    /// Removes the tables that were being written, as far as it can.
    pub fn clear_partial_tables(&self) {
        for table in TABLES {
            let _ = fs::remove_file(partial(&self.table_path(table)));
        }
    }

    pub fn table_path(&self, table: &str) -> PathBuf {
        self.path.join(format!("{table}.parquet"))
    }

    pub fn writer<R: Row>(&self) -> Result<TableWriter<R>> {
        TableWriter::create(self.table_path(R::TABLE))
    }

    pub fn rows<R: Row>(&self) -> Result<impl Iterator<Item = Result<R>> + Send + use<R>> {
        table::read(&self.written_table(R::TABLE)?, None)
    }

    /// Like [`Self::rows`], but quicker: only the named columns are read.
    pub fn columns<R: Row>(
        &self,
        names: &[&str],
    ) -> Result<impl Iterator<Item = Result<R>> + Send + use<R>> {
        table::read(&self.written_table(R::TABLE)?, Some(names))
    }

    /// A table's path, or why a run that was cut short has none.
    pub fn written_table(&self, table: &str) -> Result<PathBuf> {
        let path = self.table_path(table);
        match path.exists() || self.manifest().map_or(true, |manifest| manifest.finished) {
            true => Ok(path),
            false => Err(without_tables(&self.path)),
        }
    }
}

/// Whether a run writes a file of this name, beside its plots.
pub fn is_run_file(name: &str) -> bool {
    let table = name.strip_suffix(".parquet");
    table.is_some_and(|table| TABLES.contains(&table))
        || DERIVED.contains(&name)
        || [MANIFEST, LOCK, SPEC, IMPORTED_LABELS].contains(&name)
        || ["calls.sqlite", "spending.sqlite"].contains(&name)
}

fn without_tables(path: &Path) -> Error {
    Error::input(format!(
        "the run in {} has not written its tables",
        path.display()
    ))
    .with_help(
        "if it was killed or stopped, run the same command again; it repeats no answered call",
    )
}

/// Whether a run could replace no file of the user's there.
fn may_write_into(path: &Path) -> bool {
    let tables = TABLES.map(|table| format!("{table}.parquet"));
    let ours = tables.iter().map(String::as_str).chain(DERIVED);
    let mut ours = ours.chain([MANIFEST, SPEC, PLOTS]);
    path.is_dir()
        && (path.join(LOCK).exists()
            || RunFolder::open(path).is_ok()
            || !ours.any(|name| path.join(name).exists()))
}

fn partial(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".partial");
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_read_back_as_they_were_written() {
        let dir = tempfile::tempdir().unwrap();
        let folder = RunFolder::claim(dir.path()).unwrap();
        let row = |index: u32| ClaimRow {
            claim_index: index,
            claim: "桥于1987年通车。".repeat(20),
            support: index.is_multiple_of(2).then_some(0.25),
            evidence_ids: vec!["a".into(); index as usize % 3],
            ..ClaimRow::default()
        };
        let mut writer = folder.writer().unwrap();
        (0..5000).for_each(|index| writer.push(row(index)).unwrap());
        writer.finish().unwrap();

        let read: Vec<ClaimRow> = folder.rows().unwrap().map(Result::unwrap).collect();
        assert_eq!(read, (0..5000).map(row).collect::<Vec<_>>());
        let last = folder
            .columns::<ClaimRow>(&["claim_index"])
            .unwrap()
            .last()
            .unwrap();
        assert_eq!(
            last,
            Ok(ClaimRow {
                claim_index: 4999,
                ..ClaimRow::default()
            })
        );
    }

    #[test]
    fn a_folder_in_use_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let _first = RunFolder::claim(dir.path()).unwrap();
        let error = RunFolder::claim(dir.path()).unwrap_err();
        assert!(error.to_string().contains("another ragtrial process"));
    }

    #[test]
    fn a_users_own_files_are_never_replaced() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("report.md"), "my notes").unwrap();
        assert!(
            RunFolder::claim(dir.path())
                .unwrap_err()
                .to_string()
                .contains("not a run folder")
        );
    }

    #[test]
    fn a_newer_format_is_refused_by_its_version() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(MANIFEST), r#"{"format_version": 99}"#).unwrap();
        assert!(
            RunFolder::open(dir.path())
                .unwrap_err()
                .to_string()
                .contains("version 99")
        );
    }
}
