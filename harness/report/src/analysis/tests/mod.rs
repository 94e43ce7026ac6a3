//! Small run folders whose values are worked by hand.

mod judges;
mod means;
mod per_run;
mod slices;

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, Manifest};
use ragtrial_core::{Metric, Reason, Result, Score};
use ragtrial_data::folder::{ClaimRow, RetrievedRow, Row, RunFolder, ScoreRow, TrialRow};

use super::{Analysis, ArmAnalysis, analyse};

const REFUSAL: Score = Score::NotApplicable(Reason::Refusal);

/// Scores, claims and passages are added to the latest trial, and trials to the latest arm.
#[derive(Default)]
struct Experiment {
    manifest: Manifest,
    trials: Vec<TrialRow>,
    scores: Vec<ScoreRow>,
    claims: Vec<ClaimRow>,
    retrieved: Vec<RetrievedRow>,
}

impl Experiment {
    fn new(runs: u32, metrics: &[Metric], judges: &[&str]) -> Self {
        let mut experiment = Self::default();
        experiment.arm("default", runs, metrics, judges);
        experiment
    }

    fn arm(&mut self, name: &str, runs: u32, metrics: &[Metric], judges: &[&str]) {
        let judge = |&name: &&str| JudgeFacts {
            name: name.into(),
            is_self: name == "self",
            ..JudgeFacts::default()
        };
        self.manifest.arms.push(ArmFacts {
            name: name.into(),
            runs,
            metrics: metrics.to_vec(),
            judges: judges.iter().map(judge).collect(),
            ..ArmFacts::default()
        });
    }

    fn trial(&mut self, question: usize, run: u32) -> &mut TrialRow {
        self.trials.push(TrialRow {
            arm: self.manifest.arms.last().unwrap().name.clone(),
            example_id: format!("q{question}"),
            run,
            ..TrialRow::default()
        });
        self.trials.last_mut().unwrap()
    }

    fn latest(&self) -> TrialRow {
        self.trials.last().unwrap().clone()
    }

    fn score(&mut self, metric: Metric, judge: Option<&str>, score: Score) {
        let trial = self.latest();
        self.scores.push(ScoreRow {
            arm: trial.arm,
            run: trial.run,
            example_id: trial.example_id,
            judge: judge.map(Into::into),
            metric: metric.to_string(),
            value: score.value(),
            status: score.status(),
            reason: score.reason().map(Into::into),
        });
    }

    /// A letter for each claim: supported, contradicted, unsupported, or `-` for no verdict.
    fn verdicts(&mut self, judge: &str, letters: &str) {
        for (claim_index, letter) in (0..).zip(letters.chars()) {
            let trial = self.latest();
            let words = ["supported", "contradicted", "unsupported"];
            let verdict = words.into_iter().find(|word| word.starts_with(letter));
            self.claims.push(ClaimRow {
                arm: trial.arm,
                run: trial.run,
                example_id: trial.example_id,
                judge: judge.into(),
                claim_index,
                verdict: verdict.map(Into::into),
                ..ClaimRow::default()
            });
        }
    }

    fn passages(&mut self, relevant: impl IntoIterator<Item = Option<bool>>) {
        for (rank, relevant) in (1..).zip(relevant) {
            let trial = self.latest();
            self.retrieved.push(RetrievedRow {
                arm: trial.arm,
                run: trial.run,
                example_id: trial.example_id,
                rank,
                relevant,
                ..RetrievedRow::default()
            });
        }
    }

    fn analyse(&self) -> Result<Analysis> {
        fn write<R: Row + Clone>(folder: &RunFolder, rows: &[R]) -> Result<()> {
            let mut writer = folder.writer()?;
            rows.iter().try_for_each(|row| writer.push(row.clone()))?;
            writer.finish()
        }
        let dir = tempfile::tempdir().unwrap();
        let folder = RunFolder::claim(dir.path())?;
        folder.write_manifest(&self.manifest)?;
        write(&folder, &self.trials)?;
        write(&folder, &self.scores)?;
        write(&folder, &self.claims)?;
        write(&folder, &self.retrieved)?;
        analyse(&folder)
    }

    fn first_arm(&self) -> ArmAnalysis {
        self.analyse().unwrap().arms.remove(0)
    }
}

fn counts(series: &super::Series) -> (u64, u64, u64) {
    let row = &series.row;
    (row.n_ok, row.n_not_applicable, row.n_failed)
}

#[track_caller]
fn near(actual: Option<f64>, expected: f64) {
    let close = actual.is_some_and(|actual| (actual - expected).abs() < 1e-6);
    assert!(close, "{actual:?} is not {expected}");
}
