//! The variance of a score, split among questions, runs and judges by the method of moments.
//!
//! What different judges have in common on one answer belongs to the answer. The part of that which
//! changes between runs is the run's, and the rest the question's. All that they do not have in
//! common, plain leniency included, is the judge's.

use crate::folds::{Folds, Jackknifed};
use crate::ratio;

const QUESTIONS: usize = 0;
const WEIGHT: usize = 1;
const SQUARED_WEIGHT: usize = 2;
/// Squared weights, each divided by its question's number of runs.
const SQUARED_WEIGHT_BY_RUNS: usize = 3;
const PRODUCT: usize = 4;
const BETWEEN_JUDGES: usize = 5;
/// The weight of the questions with several runs, and their spread between those.
const REPEATED: usize = 6;
const BETWEEN_RUNS: usize = 7;
/// One sum for each judge follows.
const MEANS: usize = 8;

#[derive(Clone, Debug)]
pub struct Components {
    judges: usize,
    folds: Folds,
}

/// The mean product of two different judges' values; with one judge, the square.
fn product(values: impl Iterator<Item = f64>) -> f64 {
    let add = |(n, sum, squares), value: f64| (n + 1.0, sum + value, squares + value * value);
    let (n, sum, squares) = values.fold((0.0, 0.0, 0.0), add);
    match n > 1.0 {
        true => (sum * sum - squares) / (n * (n - 1.0)),
        false => squares,
    }
}

impl Components {
    /// At least one judge; a score that needs none counts as having one.
    pub fn new(judges: usize) -> Self {
        Self {
            judges,
            folds: Folds::new(MEANS + judges),
        }
    }

    /// Adds one question. `scores` holds, run after run, every judge's score.
    pub fn add(&mut self, cluster: usize, weight: f64, scores: &[f64]) {
        if scores.is_empty() || weight <= 0.0 {
            return;
        }
        let (judges, runs) = (self.judges, (scores.len() / self.judges) as f64);
        let mean = |judge: usize| scores[judge..].iter().step_by(judges).sum::<f64>() / runs;
        let shared = scores
            .chunks(judges)
            .map(|run| product(run.iter().copied()));
        let shared = shared.sum::<f64>() / runs;
        let squares = scores.iter().map(|score| score * score).sum::<f64>() / scores.len() as f64;
        let sums = self.folds.of(cluster);
        sums[QUESTIONS] += 1.0;
        sums[WEIGHT] += weight;
        sums[SQUARED_WEIGHT] += weight * weight;
        sums[SQUARED_WEIGHT_BY_RUNS] += weight * weight / runs;
        sums[PRODUCT] += weight * shared;
        sums[BETWEEN_JUDGES] += weight * (squares - shared);
        if runs > 1.0 {
            let spread = shared - product((0..judges).map(mean));
            sums[REPEATED] += weight;
            sums[BETWEEN_RUNS] += weight * spread * runs / (runs - 1.0);
        }
        (0..judges).for_each(|judge| sums[MEANS + judge] += weight * mean(judge));
    }

    /// With one run it includes the run's part, and with one judge some of the judge's. `None`
    /// with fewer than two questions. Like the run's part, it can come out below zero.
    pub fn question(&self) -> Option<Jackknifed> {
        self.folds.jackknife(|sums| {
            let weight = Some(sums[WEIGHT]).filter(|_| sums[QUESTIONS] > 1.0)?;
            let means = sums[MEANS..].iter().map(|sum| sum / weight);
            let shared = sums[PRODUCT] / weight - product(means);
            let run = ratio(sums[BETWEEN_RUNS], sums[REPEATED]).unwrap_or(0.0);
            // Deviations from the sample's own mean fall short by that mean's variance.
            let share = |sum: usize| sums[sum] / (weight * weight);
            let question = shared - run * (1.0 - share(SQUARED_WEIGHT_BY_RUNS));
            ratio(question, 1.0 - share(SQUARED_WEIGHT))
        })
    }

    /// `None` unless some question has two runs.
    pub fn run(&self) -> Option<Jackknifed> {
        (self.folds).jackknife(|sums| ratio(sums[BETWEEN_RUNS], sums[REPEATED]))
    }

    /// `None` with one judge.
    pub fn judge(&self) -> Option<Jackknifed> {
        let judge = |sums: &[f64]| ratio(sums[BETWEEN_JUDGES], sums[WEIGHT]);
        self.folds.jackknife(judge).filter(|_| self.judges > 1)
    }

    /// The part of the variance of the overall mean that endless runs would remove.
    pub fn removable_by_runs(&self) -> Option<f64> {
        let sums = self.folds.total();
        let run = ratio(sums[BETWEEN_RUNS], sums[REPEATED])?.max(0.0);
        ratio(run * sums[SQUARED_WEIGHT_BY_RUNS], sums[WEIGHT].powi(2))
    }
}
