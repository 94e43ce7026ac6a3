//! One metric's difference between two sides, over their shared examples.

use ragtrial_core::{Metric, Status};
use ragtrial_stats::{PairedRuns, Prediction, Repeats, RunMetric, mean_change, run_change};

use super::flips::Flips;
use super::likeness::Series;
use super::pairing::{Couple, Pairing};
use super::side::Side;
use super::{Difference, Obstacle, Warning, gain};
use crate::analysis::trials::Trial;

/// Shares of failures or refusals this far apart are worth a warning, significant or not.
const BIAS: f64 = 0.05;
const SIGNIFICANT: f64 = 0.05;

pub fn difference(
    series: &Series,
    sides: [&Side; 2],
    pairing: &Pairing,
    flips: &mut Flips,
) -> Difference {
    let source = match series.metric {
        Metric::Auroc => Metric::Risk,
        metric => metric,
    };
    let columns = [0, 1].map(|at| {
        sides[at]
            .scores
            .column(source, series.judges[at].as_deref())
    });
    let value = |side: usize, trial: usize| columns[side].value(trial);
    let ranked = |side: usize, at: usize| value(side, at).zip(sides[side].trials.all[at].label);
    let refused = |side: usize, at: usize| {
        let trial = &sides[side].trials.all[at];
        Some((f64::from(trial.refused?), !trial.answerable?))
    };
    match series.metric {
        Metric::Auroc => of_runs(series, RunMetric::Auroc, sides, pairing, ranked),
        Metric::RefusalPrecision => of_runs(series, RunMetric::Precision, sides, pairing, refused),
        Metric::RefusalF1 => of_runs(series, RunMetric::F1, sides, pairing, refused),
        _ => of_trials(series, pairing, value, flips),
    }
}

fn paired(couple: &Couple, value: impl Fn(usize, usize) -> Option<f64>) -> Option<PairedRuns> {
    let of = |side: usize| Repeats::of(couple.trials[side].clone().filter_map(|t| value(side, t)));
    Some(PairedRuns {
        base: of(0)?,
        new: of(1)?,
        weight: couple.weight,
        cluster: couple.cluster,
    })
}

fn of_trials(
    series: &Series,
    pairing: &Pairing,
    value: impl Fn(usize, usize) -> Option<f64>,
    flips: &mut Flips,
) -> Difference {
    let mut pairs = Vec::new();
    for (index, couple) in pairing.couples.iter().enumerate() {
        if let Some(pair) = paired(couple, &value) {
            flips.consider(index, series, &pair);
            pairs.push(pair);
        }
    }
    let Some(change) = mean_change(&pairs) else {
        let mut trials = pairing
            .couples
            .iter()
            .flat_map(|couple| couple.trials[0].clone());
        let reason = match trials.any(|trial| value(0, trial).is_some()) {
            true => Obstacle::LostInNew,
            false => Obstacle::NoValue,
        };
        return Difference::without_value(series, reason);
    };
    let gains = || {
        pairs
            .iter()
            .map(|pair| gain(series.metric, pair.difference()))
    };
    Difference {
        gained: Some(gains().filter(|&gain| gain > 0.0).count() as u64),
        lost: Some(gains().filter(|&gain| gain < 0.0).count() as u64),
        ..Difference::of(series, change, pairs.len())
    }
}

/// `case` is a trial's score and its truth.
fn of_runs(
    series: &Series,
    metric: RunMetric,
    sides: [&Side; 2],
    pairing: &Pairing,
    case: impl Fn(usize, usize) -> Option<(f64, bool)>,
) -> Difference {
    let mut runs = sides.map(|side| vec![Vec::new(); side.trials.runs]);
    let mut questions = 0;
    for couple in &pairing.couples {
        if paired(couple, |side, trial| Some(case(side, trial)?.0)).is_none() {
            continue;
        }
        questions += 1;
        let (weight, cluster) = (couple.weight, couple.cluster);
        for (side, trials) in couple.trials.iter().enumerate() {
            for trial in trials.clone() {
                let prediction = |(score, positive)| Prediction {
                    score,
                    positive,
                    weight,
                    cluster,
                };
                let run = sides[side].trials.all[trial].run;
                runs[side][run].extend(case(side, trial).map(prediction));
            }
        }
    }
    match run_change(metric, runs) {
        Some(change) => Difference::of(series, change, questions),
        None => Difference::without_value(series, Obstacle::NoValue),
    }
}

/// A question that one side failed or refused is left out of the pairs, and it is seldom an
/// average one.
pub fn biases(sides: [&Side; 2], pairing: &Pairing) -> Vec<Warning> {
    let shares = |flag: fn(&Trial) -> Option<bool>| {
        let value = |side: usize, at: usize| flag(&sides[side].trials.all[at]).map(f64::from);
        let pairs: Vec<_> = pairing
            .couples
            .iter()
            .filter_map(|c| paired(c, value))
            .collect();
        let change = mean_change(&pairs)?;
        let certain = change.test.is_some_and(|test| test.p < SIGNIFICANT);
        (certain || change.difference.abs() >= BIAS).then_some((change.base, change.new))
    };
    let failures = shares(|trial| Some(trial.status == Status::Failed));
    let judged = sides.iter().all(|side| !side.facts.judges.is_empty());
    let refusals = shares(|trial| trial.refused).filter(|_| judged);
    (failures
        .map(|(base, new)| Warning::Failures { base, new })
        .into_iter())
    .chain(refusals.map(|(base, new)| Warning::Refusals { base, new }))
    .collect()
}
