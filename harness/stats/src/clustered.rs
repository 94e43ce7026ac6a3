//! A weighted mean of per-question values, with its cluster-robust uncertainty.

use crate::proportion::clopper_pearson;
use crate::quantile::{Z, t_critical};
use crate::{Interval, ratio};

/// A mean at least this far from 0 and from 1 is in the middle of the scale.
const MIDDLE: f64 = 0.2;
/// The effective events of the rarer kind that the t interval needs in the middle.
const FEW_EVENTS: f64 = 10.0;
/// With this many events of the rarer kind, the t interval holds at any rate.
const MANY_EVENTS: f64 = 100.0;
/// A smaller standard error is rounding noise.
const NO_SPREAD: f64 = 1e-12;

/// One question's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    pub value: f64,
    pub weight: f64,
    /// Observations that are not independent share a number. Memory grows with the largest.
    pub cluster: usize,
}

impl Observation {
    /// Each value as a cluster of its own, with equal weights.
    pub fn independent(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Self> {
        values.into_iter().enumerate().map(|(cluster, value)| Self {
            value,
            weight: 1.0,
            cluster,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusteredMean {
    pub mean: f64,
    /// `None` with fewer than two clusters.
    pub se: Option<f64>,
    /// How many clusters carry weight.
    pub clusters: usize,
    /// How many equally weighted clusters would be as informative (Kish's formula).
    pub(crate) size: f64,
}

impl ClusteredMean {
    /// `None` when nothing carries weight, a weight is negative or a number is not finite.
    pub fn of(observations: impl IntoIterator<Item = Observation>) -> Option<Self> {
        let mut totals: Vec<(f64, f64)> = Vec::new();
        for observation in observations {
            if observation.weight < 0.0 {
                return None;
            }
            if totals.len() <= observation.cluster {
                totals.resize(observation.cluster + 1, (0.0, 0.0));
            }
            let (sum, weight) = &mut totals[observation.cluster];
            *sum += observation.value * observation.weight;
            *weight += observation.weight;
        }
        let whole: f64 = totals.iter().map(|(_, weight)| weight).sum();
        let mean = ratio(totals.iter().map(|(sum, _)| sum).sum(), whole)?;
        totals.retain(|&(_, weight)| weight > 0.0);
        let (mut residuals, mut shares) = (0.0, 0.0);
        for (sum, weight) in &totals {
            residuals += ((sum - mean * weight) / whole).powi(2);
            shares += (weight / whole).powi(2);
        }
        let count = totals.len() as f64;
        Some(Self {
            mean,
            se: ratio(residuals * count, count - 1.0).map(f64::sqrt),
            clusters: totals.len(),
            size: ratio(1.0, shares)?,
        })
    }

    /// Student's t interval, which is unbounded and has no width when all values are equal.
    pub fn t_interval(&self) -> Option<Interval> {
        let half = self.se? * t_critical(self.freedom());
        Some((self.mean - half, self.mean + half))
    }

    /// The interval for values in 0..1. It lies in 0..1, holds the mean and has some width.
    ///
    /// It is the t interval where that keeps its promise, and otherwise Clopper-Pearson's on the
    /// effective sample size. `None` with fewer than two clusters.
    pub fn fraction_interval(&self) -> Option<Interval> {
        let variance = self.se?.powi(2);
        let mean = self.mean.clamp(0.0, 1.0);
        if !self.has_spread() {
            return Some(clopper_pearson(mean, self.size));
        }
        let rarer = mean.min(1.0 - mean);
        // How many independent yes-or-no observations would give this variance.
        let size_for = |variance: f64| mean * (1.0 - mean) / variance;
        let t = t_critical(self.freedom());
        let half = t * variance.sqrt();
        let symmetric = rarer * self.size >= MANY_EVENTS
            || (rarer >= MIDDLE && rarer * size_for(variance) >= FEW_EVENTS);
        if symmetric && half < rarer {
            return Some((mean - half, mean + half));
        }
        // Near an end, a small variance often means that the rare far values were not drawn.
        // So a size beyond the number of clusters must survive one more value at the far end,
        // and pay for the variance being an estimate.
        let far_value = ((1.0 - rarer) / self.size).powi(2);
        let earned = size_for(variance + far_value) * (Z / t).powi(2);
        let plain = size_for(variance) * self.clusters as f64 / self.freedom();
        let size = plain.min(self.size).max(earned).max(1.0);
        Some(clopper_pearson(mean, size))
    }

    pub(crate) fn has_spread(&self) -> bool {
        self.se.is_some_and(|se| se > NO_SPREAD)
    }

    pub(crate) fn freedom(&self) -> f64 {
        self.clusters as f64 - 1.0
    }
}
