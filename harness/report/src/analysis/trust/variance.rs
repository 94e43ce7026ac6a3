//! Where the headline metric's variance comes from, and what would narrow its interval.

use std::f64::consts::FRAC_1_SQRT_2;

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_stats::{ClusteredMean, Components};
use serde::Serialize;

use super::roster::independent;
use super::{Figure, Why};
use crate::analysis::scores::{Column, Scores};
use crate::analysis::trials::Trials;

/// The headline is the first of these that is measured.
pub const JUDGED: [Metric; 2] = [Metric::Faithfulness, Metric::HallucinationRate];
/// The most that scores in 0..1 can vary: two of them, one at each end.
const MOST: f64 = 0.5;
/// From this share of the mean's variance, more runs are worth their price.
const RUNS_MATTER: f64 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub struct Variance {
    pub metric: Metric,
    /// The independent judges among which it is split.
    pub judges: Vec<String>,
    /// Those with a trial that all of them scored.
    pub questions: u64,
    pub question: Figure,
    pub run: Figure,
    pub judge: Figure,
    /// `None` where the mean has no interval.
    pub advice: Option<Advice>,
}

/// Widths of the 95% interval of the mean by the arm's first judge.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub judge: Option<String>,
    pub width: f64,
    pub width_with_twice_the_questions: f64,
    pub width_with_twice_the_runs: Option<f64>,
    pub width_with_endless_runs: Option<f64>,
    /// Why those two are null.
    pub reason: Option<Why>,
    pub more_runs_help: Option<bool>,
}

pub fn split(arm: &ArmFacts, trials: &Trials, scores: &Scores) -> Option<Variance> {
    let judged = JUDGED.into_iter().find(|m| arm.metrics.contains(m));
    let plain = |metric: &Metric| metric.is_per_trial() && !metric.needs_judge();
    let (metric, judges, first) = match judged.zip(arm.judges.first()) {
        Some((metric, first)) => (metric, independent(&arm.judges), Some(first.name.as_str())),
        None => (arm.metrics.iter().copied().find(plain)?, Vec::new(), None),
    };
    let judges: Vec<String> = judges.iter().map(|&j| arm.judges[j].name.clone()).collect();
    let headline = scores.column(metric, first);
    let alone = components(trials, &[headline]);
    let columns: Vec<_> = judges
        .iter()
        .map(|j| scores.column(metric, Some(j)))
        .collect();
    let together = (arm.judges.len() > 1 && first.is_some()).then(|| components(trials, &columns));
    let parts = together.as_ref().unwrap_or(&alone);
    let scored = |trial| match together {
        Some(_) => columns.iter().all(|column| column.value(trial).is_some()),
        None => headline.value(trial).is_some(),
    };
    let part = |found, why| Figure::jackknifed(found, (0.0, MOST), why);
    let no_judge = match judges.len() {
        0 => Why::NoJudge,
        1 => Why::OneJudge,
        _ => Why::NothingScored,
    };
    Some(Variance {
        metric,
        questions: trials.questions_with(scored),
        question: part(parts.question(), Why::TooFewQuestions),
        run: part(parts.run(), Why::OneRun),
        judge: part(parts.judge(), no_judge),
        advice: advice(trials, headline, &alone, first),
        judges,
    })
}

fn components(trials: &Trials, columns: &[&Column]) -> Components {
    let mut components = Components::new(columns.len());
    let mut scores = Vec::new();
    for runs in trials.by_question() {
        let question = trials.question(runs.start);
        scores.clear();
        for trial in runs.filter(|&t| columns.iter().all(|column| column.value(t).is_some())) {
            scores.extend(columns.iter().filter_map(|column| column.value(trial)));
        }
        components.add(question.cluster, question.weight, &scores);
    }
    components
}

fn advice(
    trials: &Trials,
    column: &Column,
    parts: &Components,
    judge: Option<&str>,
) -> Option<Advice> {
    let mean = ClusteredMean::of(trials.question_means(|trial| column.value(trial)))?;
    let (low, high) = mean.fraction_interval()?;
    let (width, variance) = (high - low, mean.se?.powi(2));
    let share = match parts.removable_by_runs() {
        None => Err(Why::OneRun),
        Some(_) if variance < 1e-20 => Err(Why::NoSpread),
        Some(removable) => Ok((removable / variance).min(1.0)),
    };
    let without = |part: f64| share.ok().map(|share| width * (1.0 - part * share).sqrt());
    Some(Advice {
        judge: judge.map(str::to_owned),
        width,
        width_with_twice_the_questions: width * FRAC_1_SQRT_2,
        width_with_twice_the_runs: without(0.5),
        width_with_endless_runs: without(1.0),
        reason: share.err(),
        more_runs_help: share.ok().map(|share| share >= RUNS_MATTER),
    })
}
