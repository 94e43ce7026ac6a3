//! Reads the tables in step, one arm at a time.

use std::iter::Peekable;
use std::path::PathBuf;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::{Error, Metric, Result};
use ragtrial_data::folder::{
    CallRow, ClaimRow, DetectionRow, DiagnosisRow, RetrievedRow, Row, RunFolder, ScoreRow, SpanRow,
    StepRow, TraceRow, TrialRow,
};

use super::detectors::{Floors, is_about_detectors, is_cascade};
use super::labels::Matched;

pub struct Tables {
    pub trials: Stream<TrialRow>,
    pub scores: Stream<ScoreRow>,
    pub retrieved: Stream<RetrievedRow>,
    pub claims: Stream<ClaimRow>,
    /// `None` where there are no labels and no detectors to need it.
    pub calls: Option<Stream<CallRow>>,
    /// `None` without a cascade.
    pub detections: Option<Stream<DetectionRow>>,
    /// `None` without detectors.
    pub spans: Option<Stream<SpanRow>>,
    pub diagnoses: Option<Stream<DiagnosisRow>>,
    pub traces: Option<Stream<TraceRow>>,
    /// `None` without a refusal policy.
    pub steps: Option<Stream<StepRow>>,
    /// `None` where no arm ranks them.
    pub(super) floors: Option<Floors>,
    pub(super) labels: Matched,
}

impl Tables {
    pub fn open(folder: &RunFolder, manifest: &Manifest) -> Result<Self> {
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
        let calls = ["judge", "key", "cost_usd", "latency_ms"];
        let (labels, arms) = (Matched::read(folder)?, || manifest.arms.iter());
        let has_cascade = arms().flat_map(|arm| &arm.detectors).any(is_cascade);
        let has_detectors = arms().any(|arm| !arm.detectors.is_empty());
        let has_auroc = |arm: &ArmFacts| arm.metrics.contains(&Metric::Auroc);
        let has_imported = arms().any(|arm| labels.of(arm).iter().any(Option::is_some));
        let has_labels = has_imported || arms().any(has_auroc);
        let has_floors =
            has_imported || arms().any(|arm| has_auroc(arm) && is_about_detectors(arm));
        let has_calls = folder.table_path(CallRow::TABLE).exists();
        Ok(Self {
            calls: (has_calls && (has_detectors || has_labels))
                .then(|| Stream::open(folder, &calls, |row: &CallRow| &row.arm))
                .transpose()?,
            spans: has_detectors
                .then(|| Stream::open(folder, &["judge"], |row: &SpanRow| &row.arm))
                .transpose()?,
            diagnoses: super::diagnosis::open(folder, manifest)?,
            traces: super::traces::open(folder, manifest)?,
            steps: super::sweep::open(folder, manifest)?,
            floors: has_floors.then(|| Floors::open(folder)).transpose()?,
            detections: has_cascade
                .then(|| Stream::open(folder, &["detector", "tier"], |row: &DetectionRow| &row.arm))
                .transpose()?,
            trials: Stream::open(folder, &trials, |row: &TrialRow| &row.arm)?,
            scores: Stream::open(folder, &scores, |row: &ScoreRow| &row.arm)?,
            retrieved: Stream::open(
                folder,
                &["rank", "relevant", "evidence_found"],
                |row: &RetrievedRow| &row.arm,
            )?,
            claims: Stream::open(folder, &claims, |row: &ClaimRow| &row.arm)?,
            labels,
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
