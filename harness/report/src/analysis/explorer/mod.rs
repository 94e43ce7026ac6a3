//! The trials that the explorer holds: all of a small run, and a stated part of a large one.

mod choice;
mod diagnosis;
mod entry;
mod room;

use std::iter::Peekable;

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Result, Status};
use ragtrial_data::folder::{
    ClaimRow, DetectionRow, DiagnosisRow, RetrievedRow, Row, RunFolder, SpanRow, StepRow, TrialRow,
};
use serde::Serialize;

use super::scores::Scores;
use super::series;
use super::slices::{self, Column};
use super::trials::Trials;
use choice::Badness;
use entry::{Entry, LONG, SHORT, Score, Text};
use room::{Room, Stay};

/// The explorer holds no more trials, and no more bytes of them, than this.
const MOST_TRIALS: usize = 3000;
const MOST_BYTES: usize = 4_000_000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Explorer {
    /// In the tables' order.
    pub trials: Vec<Kept>,
    pub passages: Vec<Text>,
    /// For each arm, the metric and the judge of each of a trial's scores.
    pub scores: Vec<Vec<(Metric, Option<String>)>>,
    /// Of the whole run.
    pub all: Census,
}

#[derive(Clone, Debug, Serialize)]
pub struct Kept {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(flatten)]
    pub badness: Badness,
    /// Whether the lot fell on it. It may be among the worst or the failed as well.
    pub random: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Census {
    pub trials: u64,
    pub failed: u64,
    /// With a faithfulness under 1 by some judge.
    pub unfaithful: u64,
}

impl Census {
    fn add(&mut self, failed: bool, badness: Badness) {
        self.trials += 1;
        self.failed += u64::from(failed);
        self.unfaithful += u64::from(badness.unfaithful > 0);
    }
}

impl Explorer {
    pub fn left_out(&self) -> Census {
        let mut kept = Census::default();
        (self.trials.iter()).for_each(|trial| kept.add(trial.entry.failed, trial.badness));
        Census {
            trials: self.all.trials - kept.trials,
            failed: self.all.failed - kept.failed,
            unfaithful: self.all.unfaithful - kept.unfaithful,
        }
    }
}

type Rows<R> = Peekable<Box<dyn Iterator<Item = Result<R>>>>;

/// Takes the arms in the manifest's order.
pub struct Collector<'a> {
    folder: &'a RunFolder,
    trials: Rows<TrialRow>,
    claims: Rows<ClaimRow>,
    retrieved: Rows<RetrievedRow>,
    detections: Rows<DetectionRow>,
    spans: Rows<SpanRow>,
    diagnoses: Rows<DiagnosisRow>,
    steps: Rows<StepRow>,
    room: Room,
    explorer: Explorer,
}

impl<'a> Collector<'a> {
    pub fn open(folder: &'a RunFolder) -> Result<Self> {
        fn rows<R: Row>(folder: &RunFolder) -> Result<Rows<R>> {
            let rows: Box<dyn Iterator<Item = _>> = match folder.table_path(R::TABLE).exists() {
                true => Box::new(folder.rows()?),
                false => Box::new(std::iter::empty()),
            };
            Ok(rows.peekable())
        }
        Ok(Self {
            folder,
            trials: rows(folder)?,
            claims: rows(folder)?,
            retrieved: rows(folder)?,
            detections: rows(folder)?,
            spans: rows(folder)?,
            diagnoses: rows(folder)?,
            steps: rows(folder)?,
            room: Room::default(),
            explorer: Explorer::default(),
        })
    }

    pub fn add(
        &mut self,
        facts: &ArmFacts,
        trials: &Trials,
        scores: &Scores,
        sliced: &[Column],
    ) -> Result<()> {
        let arm = self.explorer.scores.len();
        let mut keys = series::keys(facts);
        keys.retain(|(metric, _)| metric.is_per_trial());
        let columns = Vec::from_iter(keys.iter().map(|&(m, judge)| (m, scores.column(m, judge))));
        let keys = keys.iter().map(|&(m, judge)| (m, judge.map(str::to_owned)));
        self.explorer.scores.push(keys.collect());
        let badness = Vec::from_iter((0..trials.all.len()).map(|t| Badness::of(t, &columns)));
        let turns = choice::turns(trials, &badness);

        for (index, row) in self.trials.by_ref().take(trials.all.len()).enumerate() {
            let row = row?;
            let failed = row.status == Status::Failed;
            self.explorer.all.add(failed, badness[index]);
            let key = (&row.arm, row.run, &row.example_id);
            let claims = rows_of(&mut self.claims, |r| (&r.arm, r.run, &r.example_id) == key)?;
            let hits = rows_of(&mut self.retrieved, |r| {
                (&r.arm, r.run, &r.example_id) == key
            })?;
            let detections = rows_of(&mut self.detections, |r| {
                (&r.arm, r.run, &r.example_id) == key
            })?;
            let spans = rows_of(&mut self.spans, |r| (&r.arm, r.run, &r.example_id) == key)?;
            let steps = rows_of(&mut self.steps, |r| (&r.arm, r.run, &r.example_id) == key)?;
            let mut diagnoses = rows_of(&mut self.diagnoses, |r| {
                (&r.arm, r.run, &r.example_id) == key
            })?;
            let Some(&turns) = turns.get(&index) else {
                continue;
            };
            let stay = Stay {
                turns,
                position: (arm, index),
                badness: badness[index],
            };
            if !self.room.admits(&stay) {
                continue;
            }
            let scores = columns.iter().map(|(_, column)| match column.value(index) {
                Some(value) => Score::Value(entry::rounded(value)),
                None => Score::Without(column.status(index)),
            });
            let cells = slices::cells(&row, self.folder)?;
            let (claims, retrieved) = (entry::claims(claims), hits.len());
            let hits = entry::hits(hits, &claims);
            let short = |text| Text::of(text, SHORT);
            let entry = Entry {
                arm,
                run: row.run,
                id: row.example_id,
                question: Text::of(row.question, LONG),
                answer: row.answer.map(|answer| Text::of(answer, LONG)),
                refused: row.refused,
                failed,
                cause: row.reason.map(short),
                references: row.references.into_iter().map(short).collect(),
                label: row.label,
                slices: sliced.iter().map(|c| c.slice_of(&cells)).collect(),
                cells: (cells.into_iter())
                    .map(|(name, cell)| (name, Text::of(cell, SHORT / 5)))
                    .collect(),
                scores: scores.collect(),
                claims,
                detections: (detections.into_iter()).map(Into::into).collect(),
                flags: spans.into_iter().map(Into::into).collect(),
                steps: steps.into_iter().map(Into::into).collect(),
                diagnosis: diagnoses.pop().and_then(diagnosis::Diagnosis::of),
                deeper: retrieved - hits.len(),
                hits,
            };
            self.room.add(stay, entry);
        }
        Ok(())
    }

    pub fn finish(self) -> Explorer {
        let (trials, passages) = self.room.finish();
        Explorer {
            trials,
            passages,
            ..self.explorer
        }
    }
}

/// The next rows, as long as they belong to one trial.
fn rows_of<R>(rows: &mut Rows<R>, belongs: impl Fn(&R) -> bool) -> Result<Vec<R>> {
    std::iter::from_fn(|| rows.next_if(|row| row.as_ref().map_or(true, &belongs))).collect()
}
