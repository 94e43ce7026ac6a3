//! Paired tests between the AUROCs of an arm's detectors.

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_stats::{clustered_delong, holm};
use serde::Serialize;

use super::Detectors;
use crate::analysis::Estimate;
use crate::analysis::auroc::{Label, prediction};
use crate::analysis::measure::{Measure, Why};
use crate::analysis::scores::Scores;
use crate::analysis::trials::Trials;

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub first: String,
    pub second: String,
    /// The labelled trials that both scored.
    pub n: u64,
    /// The first's AUROC minus the second's, on those trials.
    pub difference: Measure,
    pub p: Option<f64>,
    /// Corrected over all pairs of all arms.
    pub p_holm: Option<f64>,
}

pub fn all(arm: &ArmFacts, label: Label, trials: &Trials, scores: &Scores) -> Vec<Pair> {
    let pair = |first: &str, second: &str| {
        let [risks, others] = [first, second].map(|name| scores.column(Metric::Risk, Some(name)));
        let mut runs = vec![Vec::new(); trials.runs];
        for (index, trial) in trials.all.iter().enumerate() {
            runs[trial.run]
                .extend(prediction(label, trials, risks, index).zip(others.value(index)));
        }
        let gap = clustered_delong(&runs);
        let estimate = gap.map(|gap| Estimate {
            mean: gap.difference,
            interval: gap.test.map(|(interval, _)| interval),
        });
        Pair {
            first: first.to_owned(),
            second: second.to_owned(),
            n: runs.iter().map(Vec::len).sum::<usize>() as u64,
            difference: Measure::of(estimate, Why::OneClass),
            p: gap.and_then(|gap| gap.test).map(|(_, p)| p),
            p_holm: None,
        }
    };
    let mut pairs = Vec::new();
    for (at, first) in arm.judges.iter().enumerate() {
        let later = arm.judges[at + 1..].iter();
        pairs.extend(later.map(|second| pair(&first.name, &second.name)));
    }
    pairs
}

pub fn correct_together(arms: &mut [&mut Detectors]) {
    let pairs = arms.iter_mut().flat_map(|arm| &mut arm.pairs);
    let tested: Vec<_> = pairs.filter(|pair| pair.p.is_some()).collect();
    let p_values: Vec<f64> = tested.iter().filter_map(|pair| pair.p).collect();
    for (pair, p) in tested.into_iter().zip(holm(&p_values).unwrap_or_default()) {
        pair.p_holm = Some(p);
    }
}
