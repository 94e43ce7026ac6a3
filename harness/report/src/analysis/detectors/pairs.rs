//! Paired tests between the AUROCs of an arm's detectors.

use ragtrial_core::Metric;
use ragtrial_stats::{clustered_delong, holm};
use serde::Serialize;

use crate::analysis::Estimate;
use crate::analysis::auroc::{Label, prediction};
use crate::analysis::measure::{Measure, Why};
use crate::analysis::scores::Scores;
use crate::analysis::trials::Trials;

const SIGNIFICANT: f64 = 0.05;

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub first: String,
    pub second: String,
    /// The labelled trials that both scored.
    pub n: u64,
    /// The first's AUROC minus the second's, on those trials.
    pub difference: Measure,
    pub p: Option<f64>,
    /// Corrected over all pairs of its list, in all arms.
    pub p_holm: Option<f64>,
}

impl Pair {
    pub(super) fn of(names: [&str; 2], label: Label, trials: &Trials, scores: &Scores) -> Self {
        let [risks, others] = names.map(|name| scores.column(Metric::Risk, Some(name)));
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
        let [first, second] = names.map(str::to_owned);
        Self {
            first,
            second,
            n: runs.iter().map(Vec::len).sum::<usize>() as u64,
            difference: Measure::of(estimate, Why::OneClass),
            p: gap.and_then(|gap| gap.test).map(|(_, p)| p),
            p_holm: None,
        }
    }

    /// Whether the first is the better, if the two are shown to differ.
    pub fn first_wins(&self) -> Option<bool> {
        self.p_holm.filter(|&p| p < SIGNIFICANT)?;
        Some(self.difference.value? > 0.0)
    }
}

pub fn correct_together<'a>(pairs: impl Iterator<Item = &'a mut Pair>) {
    let tested: Vec<_> = pairs.filter(|pair| pair.p.is_some()).collect();
    let p_values: Vec<f64> = tested.iter().filter_map(|pair| pair.p).collect();
    for (pair, p) in tested.into_iter().zip(holm(&p_values).unwrap_or_default()) {
        pair.p_holm = Some(p);
    }
}
