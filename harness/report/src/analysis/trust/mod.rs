//! Whether the judges can be trusted: their biases, their agreement, and what hangs on them.

mod concord;
mod figure;
mod matrix;
mod ranking;
mod roster;
mod sameness;
mod variance;
mod verdicts;

use std::collections::HashMap;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::RunFolder;
use ragtrial_stats::{CrossJudged, Observation};
use serde::Serialize;

use super::JudgeGap;
use super::scores::Scores;
use super::trials::Trials;
pub use concord::{Concord, Pair, Repeat};
pub use figure::{Figure, Why};
pub use matrix::{Bias, Matrix};
pub use ranking::{ArmPair, Order};
use roster::Roster;
pub(super) use roster::overlap;
use sameness::Sameness;
pub use variance::{Advice, Variance};
pub(super) use verdicts::Verdicts;

const FORMAT_VERSION: u32 = 1;
/// A corrected p-value under this makes a finding.
const LEVEL: f64 = 0.05;

/// The content of `judges.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Trust {
    pub format_version: u32,
    /// `None` unless generators differ.
    pub matrix: Option<Matrix>,
    /// Empty with one judge.
    pub biases: Vec<Bias>,
    /// The pairs of arms that two independent judges scored on the same data.
    pub ranking: Vec<ArmPair>,
    pub arms: Vec<ArmTrust>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ArmTrust {
    pub arm: String,
    pub pairs: Vec<Pair>,
    /// Among the judges that are independent of each other.
    pub all_judges: Concord,
    pub across_runs: Vec<Repeat>,
    /// `None` without a metric that has a value for each trial.
    pub variance: Option<Variance>,
}

/// One judge's scores of one arm's questions, in clusters that all arms share.
struct Scored {
    arm: usize,
    /// Its index in the roster.
    judge: usize,
    questions: Vec<Observation>,
}

/// Is shown the arms in order, and keeps what is needed to set them side by side.
pub(super) struct Collector<'a> {
    manifest: &'a Manifest,
    roster: Roster<'a>,
    /// The judged metric on which generators and arms are compared.
    metric: Option<Metric>,
    sameness: Option<Sameness>,
    clusters: HashMap<u64, usize>,
    claims: CrossJudged,
    scored: Vec<Scored>,
    arms: Vec<ArmTrust>,
}

impl<'a> Collector<'a> {
    pub fn new(folder: &RunFolder, manifest: &'a Manifest) -> Result<Self> {
        let roster = Roster::of(&manifest.arms);
        let measured = |metric: &Metric| manifest.arms.iter().any(|a| a.metrics.contains(metric));
        Ok(Self {
            manifest,
            metric: variance::JUDGED.into_iter().find(measured),
            sameness: Sameness::open(folder, &manifest.arms)?,
            clusters: HashMap::new(),
            claims: CrossJudged::new(roster.generators.len(), roster.standings()),
            roster,
            scored: Vec::new(),
            arms: Vec::new(),
        })
    }

    pub fn add(
        &mut self,
        trials: &Trials,
        scores: &Scores,
        verdicts: &Verdicts,
        gaps: &[JudgeGap],
    ) -> Result<()> {
        let arm = &self.manifest.arms[self.arms.len()];
        let hashes = (self.sameness.as_mut()).map(|tables| tables.read(arm, trials));
        let hashes = hashes.transpose()?.unwrap_or_default();
        if self.roster.judges.len() > 1 || self.roster.generators.len() > 1 {
            self.keep(arm, trials, scores, verdicts);
        }
        self.arms.push(ArmTrust {
            arm: arm.name.clone(),
            pairs: gaps.iter().map(Pair::of).collect(),
            all_judges: concord::among_judges(arm, trials, verdicts),
            across_runs: concord::across_runs(arm, trials, verdicts, &hashes),
            variance: variance::split(arm, trials, scores),
        });
        Ok(())
    }

    fn keep(&mut self, arm: &ArmFacts, trials: &Trials, scores: &Scores, verdicts: &Verdicts) {
        let index = self.arms.len();
        let number = |key: &u64| {
            let fresh = self.clusters.len();
            *self.clusters.entry(*key).or_insert(fresh)
        };
        let clusters: Vec<usize> = trials.cluster_keys.iter().map(number).collect();
        let seats = &self.roster.seats[index];
        let mut given = Vec::new();
        for trial in 0..trials.all.len() {
            let question = trials.question(trial);
            for claim in verdicts.of(trial) {
                given.clear();
                given.extend((seats.judges.iter()).filter_map(|&(at, j)| Some((j, claim[at]?))));
                let cluster = clusters[question.cluster];
                (self.claims).add(seats.generator, cluster, question.weight, &given);
            }
        }
        let compared =
            |metric: &Metric| self.manifest.arms.len() > 1 && arm.metrics.contains(metric);
        let Some(metric) = self.metric.filter(compared) else {
            return;
        };
        for &(at, judge) in &seats.judges {
            let column = scores.column(metric, Some(&arm.judges[at].name));
            let questions = trials.question_means(|trial| column.value(trial));
            let questions = questions.map(|question| Observation {
                cluster: clusters[question.cluster],
                ..question
            });
            self.scored.push(Scored {
                arm: index,
                judge,
                questions: questions.collect(),
            });
        }
    }

    pub fn finish(self) -> Trust {
        let (roster, scored) = (&self.roster, &self.scored[..]);
        let ranking = |metric| ranking::pairs(&self.manifest.arms, roster, metric, scored);
        Trust {
            format_version: FORMAT_VERSION,
            matrix: (self.metric).and_then(|metric| matrix::of(roster, metric, scored)),
            biases: matrix::biases(roster, &self.claims),
            ranking: self.metric.map(ranking).unwrap_or_default(),
            arms: self.arms,
        }
    }
}
