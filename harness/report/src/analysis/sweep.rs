//! What a refusal policy would do at each threshold, and which to propose.
//!
//! A declined question has no answer to judge, so the sweep starts at the arm's own threshold.

use ragtrial_core::Result;
use ragtrial_core::hash::trial_seed;
use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::spec::RefusalSpec;
use ragtrial_data::folder::{RunFolder, StepRow};
use ragtrial_stats::paired_difference;
use serde::Serialize;

use super::Estimate;
use super::measure::{Measure, Why};
use super::stream::Stream;
use super::trials::Trials;

const FOLDS: usize = 5;
/// Thresholds are tried in hundredths.
const STEPS: u32 = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub threshold: f64,
    pub wrong_cost: f64,
    /// Each signal that has a weight, and how many trials had it.
    pub signals: Vec<(&'static str, u64)>,
    /// Trials without an answer, or without a label for it.
    pub left_out: u64,
    pub as_run: Rates,
    /// Empty without an answerable question, or without any labelled answer.
    pub curve: Vec<Point>,
    /// `None` without a curve, or with fewer independent questions than folds.
    pub proposal: Option<Proposal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub threshold: f64,
    /// Of all questions.
    pub wrong: f64,
    /// Of the answerable ones.
    pub over_refusal: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub wrong: Measure,
    pub over_refusal: Measure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    /// The best on all questions.
    pub threshold: f64,
    /// Each fold's, chosen on the others.
    pub fold_thresholds: Vec<f64>,
    /// Each question at its fold's threshold.
    pub held_out: Rates,
    /// In the cost of a question's mistakes, held out, against the arm as it ran.
    pub change: Measure,
    /// The same, against declining every question.
    pub against_silence: Measure,
}

/// One trial as it ran.
#[derive(Clone, Copy)]
struct Outcome {
    confidence: Option<f64>,
    answerable: bool,
    refused: bool,
    wrong: bool,
}

impl Outcome {
    /// Whether it is a wrong answer, and whether it is an over-refusal, as 0 or 1.
    fn at(self, threshold: f64) -> (f64, f64) {
        let refused = self.refused || self.confidence.is_some_and(|value| value < threshold);
        let (wrong, needless) = (self.wrong && !refused, self.answerable && refused);
        (f64::from(wrong), f64::from(needless))
    }
}

pub fn open(folder: &RunFolder, manifest: &Manifest) -> Result<Option<Stream<StepRow>>> {
    let columns = ["method", "action", "subject", "value"];
    let is_needed = manifest.arms.iter().any(|arm| arm.refusal.is_some());
    let steps = is_needed.then(|| Stream::open(folder, &columns, |row: &StepRow| &row.arm));
    steps.transpose()
}

/// `None` for an arm without a policy, whose steps are passed over.
pub fn read(arm: &ArmFacts, trials: &Trials, rows: &mut Stream<StepRow>) -> Result<Option<Sweep>> {
    let setting = |key: &str| arm.refusal.as_ref()?.settings.get(key)?.as_f64();
    let weighted = RefusalSpec::SIGNALS.into_iter();
    let mut signals = Vec::from_iter(weighted.filter_map(|name| setting(name).map(|_| (name, 0))));
    let (mut confidences, mut at) = (vec![None; trials.all.len()], 0);
    while let Some(row) = rows.next_of(&arm.name)? {
        if row.method != RefusalSpec::METHOD {
            continue;
        }
        at = trials.find(at, &row.example_id, row.run, rows)?;
        if matches!(&*row.action, "passed" | "declined") {
            confidences[at] = row.value;
        }
        for (name, count) in &mut signals {
            *count += u64::from(row.action == "signal" && row.subject.as_deref() == Some(*name));
        }
    }
    let Some((threshold, wrong_cost)) = setting("threshold").zip(setting("wrong_cost")) else {
        return Ok(None);
    };
    let outcomes = trials
        .all
        .iter()
        .zip(confidences)
        .map(|(trial, confidence)| {
            let refused = trial.refused?;
            Some(Outcome {
                confidence,
                answerable: trial.answerable != Some(false),
                refused,
                wrong: !refused && (trial.answerable == Some(false) || trial.label?),
            })
        });
    let sweeper = Sweeper {
        trials,
        outcomes: outcomes.collect(),
        wrong_cost,
    };
    Ok(Some(sweeper.sweep(threshold, signals)))
}

struct Sweeper<'a> {
    trials: &'a Trials,
    outcomes: Vec<Option<Outcome>>,
    wrong_cost: f64,
}

/// Weighted sums over some questions.
#[derive(Clone, Copy, Default)]
struct Sums {
    wrong: f64,
    needless: f64,
}

impl Sweeper<'_> {
    fn sweep(&self, threshold: f64, signals: Vec<(&'static str, u64)>) -> Sweep {
        let grid = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let higher = grid.filter(|value| *value > threshold);
        let thresholds = Vec::from_iter([threshold].into_iter().chain(higher));
        let folds = self.folds();
        let mut sums = vec![[Sums::default(); FOLDS]; thresholds.len()];
        let (mut all, mut answerable) = (0.0, 0.0);
        for runs in self.trials.by_question() {
            let question = self.trials.question(runs.start);
            let outcomes = self.outcomes[runs].iter().flatten();
            let weight = question.weight / outcomes.clone().count() as f64;
            for outcome in outcomes {
                all += weight;
                answerable += weight * f64::from(outcome.answerable);
                for (sums, threshold) in sums.iter_mut().zip(&thresholds) {
                    let (wrong, needless) = outcome.at(*threshold);
                    let sums = &mut sums[folds[question.cluster]];
                    sums.wrong += weight * wrong;
                    sums.needless += weight * needless;
                }
            }
        }
        let has_answers = self.outcomes.iter().flatten().any(|one| !one.refused);
        let points = sums.iter().zip(&thresholds).map(|(of, &threshold)| Point {
            threshold,
            wrong: of.iter().map(|sums| sums.wrong).sum::<f64>() / all,
            over_refusal: of.iter().map(|sums| sums.needless).sum::<f64>() / answerable,
        });
        let curve = Vec::from_iter(points.filter(|_| has_answers && answerable > 0.0));
        let is_enough = self.trials.clusters_with(|t| self.outcomes[t].is_some()) >= FOLDS;
        Sweep {
            threshold,
            wrong_cost: self.wrong_cost,
            signals,
            left_out: self.outcomes.iter().filter(|one| one.is_none()).count() as u64,
            as_run: self.rates(&|_| threshold),
            proposal: (is_enough && !curve.is_empty())
                .then(|| self.propose(&thresholds, &sums, &folds)),
            curve,
        }
    }

    /// The fold of each cluster, dealt in an order that the seed shuffles.
    fn folds(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.trials.clusters);
        order.sort_by_cached_key(|cluster| trial_seed(self.trials.seed, 0, &cluster.to_string()));
        let mut folds = vec![0; order.len()];
        for (place, cluster) in order.into_iter().enumerate() {
            folds[cluster] = place % FOLDS;
        }
        folds
    }

    fn propose(&self, thresholds: &[f64], sums: &[[Sums; FOLDS]], folds: &[usize]) -> Proposal {
        // The lowest of the cheapest.
        let best = |without: Option<usize>| {
            let mut best = (f64::INFINITY, thresholds[0]);
            for (of, &threshold) in sums.iter().zip(thresholds) {
                let used = of.iter().enumerate().filter(|(f, _)| Some(*f) != without);
                let cost: f64 = used.map(|(_, s)| self.cost((s.wrong, s.needless))).sum();
                if cost < best.0 * (1.0 - 1e-9) {
                    best = (cost, threshold);
                }
            }
            best.1
        };
        let fold_thresholds = Vec::from_iter((0..FOLDS).map(|fold| best(Some(fold))));
        let held_out = |trial: usize| fold_thresholds[folds[self.trials.question(trial).cluster]];
        let change = |other: &dyn Fn(Outcome) -> (f64, f64)| {
            // As a share of the dearer mistake, a change lies in -1..1.
            let most = self.wrong_cost.max(1.0);
            let change = paired_difference(self.trials.question_means(|trial| {
                let outcome = self.outcomes[trial]?;
                Some((self.cost(outcome.at(held_out(trial))) - self.cost(other(outcome))) / most)
            }));
            let change = change.map(|change| Estimate {
                mean: change.estimate.mean * most,
                interval: (change.fraction_interval()).map(|(low, high)| (low * most, high * most)),
            });
            Measure::of(change, Why::NothingScored)
        };
        Proposal {
            threshold: best(None),
            held_out: self.rates(&held_out),
            change: change(&|outcome| outcome.at(thresholds[0])),
            against_silence: change(&|outcome| (0.0, f64::from(outcome.answerable))),
            fold_thresholds,
        }
    }

    fn cost(&self, (wrong, needless): (f64, f64)) -> f64 {
        self.wrong_cost * wrong + needless
    }

    fn rates(&self, threshold: &dyn Fn(usize) -> f64) -> Rates {
        let measure = |value: &dyn Fn(Outcome, f64) -> Option<f64>| {
            let values = (self.trials).question_means(|t| value(self.outcomes[t]?, threshold(t)));
            Measure::of(Estimate::of_fractions(values), Why::NothingScored)
        };
        Rates {
            wrong: measure(&|outcome, at| Some(outcome.at(at).0)),
            over_refusal: measure(&|outcome, at| outcome.answerable.then(|| outcome.at(at).1)),
        }
    }
}
