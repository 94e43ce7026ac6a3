//! One arm of a run folder, as one side of a comparison.

use ragtrial_core::Result;
use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_data::folder::{RunFolder, ScoreRow, TrialRow};

use crate::analysis::scores::Scores;
use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

pub struct Side {
    pub facts: ArmFacts,
    pub trials: Trials,
    pub scores: Scores,
    /// Where the arm begins in the trials table.
    pub first_row: usize,
    /// False when the run stopped before the arm's end.
    pub complete: bool,
}

/// Reads a folder's arms one at a time, quickest in the manifest's order.
pub struct Sides<'a> {
    folder: &'a RunFolder,
    manifest: Manifest,
    trials: Stream<TrialRow>,
    scores: Stream<ScoreRow>,
    next_arm: usize,
    next_row: usize,
}

impl<'a> Sides<'a> {
    pub fn open(folder: &'a RunFolder) -> Result<Self> {
        let trials = [
            "refused",
            "status",
            "answerable",
            "label",
            "group",
            "weight",
            "example_hash",
        ];
        let scores = ["judge", "metric", "value", "status"];
        Ok(Self {
            folder,
            manifest: folder.manifest()?,
            trials: Stream::open(folder, &trials, |row: &TrialRow| &row.arm)?,
            scores: Stream::open(folder, &scores, |row: &ScoreRow| &row.arm)?,
            next_arm: 0,
            next_row: 0,
        })
    }

    pub fn read(&mut self, arm: usize) -> Result<Side> {
        if arm < self.next_arm {
            *self = Self::open(self.folder)?;
        }
        while self.next_arm < arm {
            self.next()?;
        }
        self.next()
    }

    fn next(&mut self) -> Result<Side> {
        let facts = self.manifest.arms[self.next_arm].clone();
        let trials = Trials::read(&facts, &mut self.trials)?;
        let scores = Scores::read(&facts, &trials, &mut self.scores)?;
        let (first_row, rows) = (self.next_row, trials.all.len());
        (self.next_arm, self.next_row) = (self.next_arm + 1, first_row + rows);
        let planned = facts.dataset.examples * u64::from(facts.runs);
        let complete = self.manifest.finished || rows as u64 == planned;
        Ok(Side {
            facts,
            trials,
            scores,
            first_row,
            complete,
        })
    }
}
