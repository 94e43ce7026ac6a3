//! The difference between two systems or judges on the same questions.

use crate::quantile::t_p;
use crate::{ClusteredMean, Interval, Observation, allow_for_unseen};

/// With fewer questions that differ, their spread says too little.
const FEW_DIFFERENCES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub estimate: ClusteredMean,
    /// The two-sided p-value of the paired t test. `None` with fewer than two clusters.
    pub p: Option<f64>,
    differing: usize,
}

/// Summarises per-question differences. `None` where [`ClusteredMean::of`] is.
pub fn paired_difference(differences: impl IntoIterator<Item = Observation>) -> Option<Difference> {
    let mut differing = 0;
    let estimate = ClusteredMean::of(differences.into_iter().inspect(|difference| {
        differing += usize::from(difference.value != 0.0 && difference.weight > 0.0);
    }))?;
    let p = estimate.se.map(|se| {
        if estimate.has_spread() {
            t_p(estimate.mean / se, estimate.freedom())
        } else if estimate.mean.abs() < 1e-12 {
            1.0
        } else {
            // Equal differences leave t undefined; the sign test still applies.
            0.5_f64.powf(estimate.freedom())
        }
    });
    Some(Difference {
        estimate,
        p,
        differing,
    })
}

impl Difference {
    /// The interval for a difference of fractions: the paired t interval, kept within -1..1, and
    /// widened when hardly any questions differ or all differ alike. It always has some width.
    pub fn fraction_interval(&self) -> Option<Interval> {
        let ClusteredMean { mean, size, .. } = self.estimate;
        let mut interval = self.estimate.t_interval()?;
        if self.differing < FEW_DIFFERENCES || !self.estimate.has_spread() {
            interval = allow_for_unseen(interval, mean, size, (-1.0, 1.0));
        }
        Some((interval.0.max(-1.0), interval.1.min(1.0)))
    }
}
