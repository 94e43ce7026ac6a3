//! Reads the tables in step, one arm at a time.

use std::iter::Peekable;
use std::path::PathBuf;

use ragtrial_core::{Error, Result};
use ragtrial_data::folder::{ClaimRow, RetrievedRow, Row, RunFolder, ScoreRow, TrialRow};

use super::labels::Matched;

pub struct Tables {
    pub trials: Stream<TrialRow>,
    pub scores: Stream<ScoreRow>,
    pub retrieved: Stream<RetrievedRow>,
    pub claims: Stream<ClaimRow>,
    pub(super) labels: Matched,
}

impl Tables {
    pub fn open(folder: &RunFolder) -> Result<Self> {
        let trials = [
            "refused",
            "status",
            "reason",
            "answerable",
            "label",
            "n_relevant",
            "group",
            "weight",
        ];
        let scores = ["judge", "metric", "value", "status", "reason"];
        let claims = ["judge", "claim_index", "verdict"];
        Ok(Self {
            trials: Stream::open(folder, &trials, |row: &TrialRow| &row.arm)?,
            scores: Stream::open(folder, &scores, |row: &ScoreRow| &row.arm)?,
            retrieved: Stream::open(folder, &["rank", "relevant"], |row: &RetrievedRow| &row.arm)?,
            claims: Stream::open(folder, &claims, |row: &ClaimRow| &row.arm)?,
            labels: Matched::read(folder)?,
        })
    }

    /// Fails if a row was left unread.
    pub fn finish(self) -> Result<()> {
        self.trials.finish()?;
        self.scores.finish()?;
        self.retrieved.finish()?;
        self.claims.finish()
    }
}

pub struct Stream<R> {
    rows: Peekable<Box<dyn Iterator<Item = Result<R>>>>,
    arm_of: fn(&R) -> &str,
    path: PathBuf,
    read: u64,
}

impl<R: Row> Stream<R> {
    pub fn open(folder: &RunFolder, columns: &[&str], arm_of: fn(&R) -> &str) -> Result<Self> {
        let columns = [&["arm", "run", "example_id"], columns].concat();
        let rows: Box<dyn Iterator<Item = _>> = Box::new(folder.columns(&columns)?);
        Ok(Self {
            rows: rows.peekable(),
            arm_of,
            path: folder.table_path(R::TABLE),
            read: 0,
        })
    }

    /// The next row, unless it belongs to another arm.
    pub fn next_of(&mut self, arm: &str) -> Result<Option<R>> {
        let arm_of = self.arm_of;
        let foreign = |row: &Result<R>| row.as_ref().is_ok_and(|row| arm_of(row) != arm);
        let row = self.rows.next_if(|row| !foreign(row));
        self.read += u64::from(row.is_some());
        row.transpose()
    }

    /// An error about the row that was read last.
    pub fn bad_row(&self, cause: impl Into<String>) -> Error {
        Error::input(cause)
            .at(format_args!("{}, row {}", self.path.display(), self.read))
            .with_help("run the experiment into this folder again; answered calls are not repeated")
    }

    fn finish(mut self) -> Result<()> {
        let Some(row) = self.rows.next().transpose()? else {
            return Ok(());
        };
        self.read += 1;
        let arm = (self.arm_of)(&row);
        Err(self.bad_row(format!("the manifest has no arm {arm:?} at this place")))
    }
}
