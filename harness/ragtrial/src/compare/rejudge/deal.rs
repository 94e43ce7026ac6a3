//! Copies a run folder, with new verdicts in place of its own.

use std::iter::Peekable;

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Stage, Status};
use ragtrial_data::folder::{
    CallRow, ClaimRow, RetrievedRow, Row, RunFolder, ScoreRow, SpanRow, StepRow, TrialRow,
};

use super::answers::key;
use crate::Error;

/// A table, read one trial at a time.
pub struct Rows<R>(Peekable<Box<dyn Iterator<Item = Result<R, Error>>>>);

impl<R: Row> Rows<R> {
    pub fn open(folder: &RunFolder) -> Result<Self, Error> {
        let rows: Box<dyn Iterator<Item = _>> = Box::new(folder.rows()?);
        Ok(Self(rows.peekable()))
    }

    /// The next rows, for as long as they belong.
    pub fn take(&mut self, belongs: impl Fn(&R) -> bool) -> Result<Vec<R>, Error> {
        std::iter::from_fn(|| self.0.next_if(|row| row.as_ref().map_or(true, &belongs))).collect()
    }
}

/// The tables of the run that scored the exported answers.
pub struct Verdicts {
    facts: ArmFacts,
    /// The id of the last example that was dealt.
    dealt: u64,
    trials: Rows<TrialRow>,
    claims: Rows<ClaimRow>,
    spans: Rows<SpanRow>,
    scores: Rows<ScoreRow>,
    calls: Rows<CallRow>,
}

/// A row of the scoring run, as a row of the trial that it was made from.
macro_rules! of_trial {
    ($trial:ident, $kind:ident, $row:expr) => {
        $kind {
            arm: $trial.arm.clone(),
            run: $trial.run,
            example_id: $trial.example_id.clone(),
            ..$row
        }
    };
}

impl Verdicts {
    pub fn open(scoring: &RunFolder) -> Result<Self, Error> {
        Ok(Self {
            facts: scoring
                .manifest()?
                .arms
                .into_iter()
                .next()
                .unwrap_or_default(),
            dealt: 0,
            trials: Rows::open(scoring)?,
            claims: Rows::open(scoring)?,
            spans: Rows::open(scoring)?,
            scores: Rows::open(scoring)?,
            calls: Rows::open(scoring)?,
        })
    }

    /// Folders must be dealt in the order in which they were exported.
    pub fn deal(&mut self, folder: &RunFolder, copy: &RunFolder) -> Result<(), Error> {
        let mut manifest = folder.manifest()?;
        manifest.arms.iter_mut().for_each(|arm| self.amend(arm));
        copy.clear_results()?;
        let (mut trials, mut claims) = (copy.writer()?, copy.writer()?);
        let (mut scores, mut calls) = (copy.writer()?, copy.writer()?);
        let mut spans = copy.writer()?;
        let mut old_scores = Rows::<ScoreRow>::open(folder)?;
        let mut old_calls = Rows::<CallRow>::open(folder)?;
        for trial in folder.rows::<TrialRow>()? {
            let mut trial = trial?;
            self.dealt += 1;
            let id = self.dealt.to_string();
            // The old judges' failures no longer count, but those of earlier stages do.
            let broken = trial.reason.take().filter(|cause| {
                !cause.starts_with("judge ")
                    && !cause.starts_with("detector ")
                    && !cause.starts_with("metric ")
                    && !cause.starts_with("claims: ")
            });
            let judged = self.trials.take(|row| row.example_id == id)?.pop();
            trial.reason = broken.clone().or(judged.and_then(|row| row.reason));
            trial.status = if trial.reason.is_some() {
                Status::Failed
            } else {
                Status::Ok
            };

            let kept =
                old_scores.take(|row| (&row.arm, row.run, &row.example_id) == key(&trial))?;
            kept.into_iter()
                .filter(|row| row.judge.is_none())
                .try_for_each(|row| scores.push(row))?;
            let arm = manifest.arms.iter().find(|arm| arm.name == trial.arm);
            let has = |name: &str| {
                arm.zip(name.parse().ok())
                    .is_some_and(|(arm, m)| arm.metrics.contains(&m))
            };
            for mut row in self.scores.take(|row| row.example_id == id)? {
                if broken.is_some() {
                    (row.value, row.status, row.reason) = (None, Status::Failed, broken.clone());
                }
                if row.judge.is_some() && has(&row.metric) {
                    scores.push(of_trial!(trial, ScoreRow, row))?;
                }
            }
            for row in self.claims.take(|row| row.example_id == id)? {
                claims.push(of_trial!(trial, ClaimRow, row))?;
            }
            for row in self.spans.take(|row| row.example_id == id)? {
                spans.push(of_trial!(trial, SpanRow, row))?;
            }
            let kept = old_calls.take(|row| (&row.arm, row.run, &row.example_id) == key(&trial))?;
            kept.into_iter()
                .filter(|row| row.judge.is_none() && row.stage != Stage::Extract.as_str())
                .filter(|row| row.stage != Stage::Diagnose.as_str())
                .try_for_each(|row| calls.push(row))?;
            for row in self.calls.take(|row| row.example_id == id)? {
                calls.push(of_trial!(trial, CallRow, row))?;
            }
            trials.push(trial)?;
        }
        let mut retrieved = copy.writer::<RetrievedRow>()?;
        folder.rows()?.try_for_each(|row| retrieved.push(row?))?;
        retrieved.finish()?;
        if folder.table_path(StepRow::TABLE).exists() {
            let mut steps = copy.writer::<StepRow>()?;
            folder.rows()?.try_for_each(|row| steps.push(row?))?;
            steps.finish()?;
        }
        trials.finish()?;
        claims.finish()?;
        spans.finish()?;
        scores.finish()?;
        calls.finish()?;
        copy.write_manifest(&manifest)
    }

    /// Citations are scored for the arms that had them scored, if any answer cites.
    fn amend(&self, arm: &mut ArmFacts) {
        let scored = |metric: &Metric| self.facts.metrics.contains(metric);
        arm.metrics.retain(|metric| {
            !(metric.is_citation() || metric.reads_references()) || scored(metric)
        });
        arm.metrics.extend([
            Metric::Faithfulness,
            Metric::HallucinationRate,
            Metric::Risk,
        ]);
        arm.metrics.sort();
        arm.metrics.dedup();
        arm.extractor.clone_from(&self.facts.extractor);
        arm.judges.clone_from(&self.facts.judges);
        arm.detectors.clear();
        arm.diagnosis = None;
    }
}
