//! Scores read as probabilities, or as decisions at a threshold.

use crate::{Prediction, ratio};

/// The mean squared error of probabilities.
pub fn brier(predictions: &[Prediction]) -> Option<f64> {
    let error = |p: &Prediction| p.weight * (p.score - f64::from(p.positive)).powi(2);
    let weight = predictions.iter().map(|p| p.weight).sum();
    ratio(predictions.iter().map(error).sum(), weight)
}

/// Weighted counts of decisions against the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Confusion {
    hits: f64,
    misses: f64,
    false_alarms: f64,
    correct_rejections: f64,
}

impl Confusion {
    /// Flags every score at or above the threshold.
    pub fn at(threshold: f64, predictions: &[Prediction]) -> Self {
        let mut counts = Self::default();
        for p in predictions {
            counts.add(p.score >= threshold, p.positive, p.weight);
        }
        counts
    }

    pub fn add(&mut self, flagged: bool, positive: bool, weight: f64) {
        match (flagged, positive) {
            (true, true) => self.hits += weight,
            (false, true) => self.misses += weight,
            (true, false) => self.false_alarms += weight,
            (false, false) => self.correct_rejections += weight,
        }
    }

    /// `None` when nothing was flagged.
    pub fn precision(&self) -> Option<f64> {
        ratio(self.hits, self.hits + self.false_alarms)
    }

    /// `None` when nothing was flagged and nothing should have been.
    pub fn f1(&self) -> Option<f64> {
        let twice = 2.0 * self.hits;
        ratio(twice, twice + self.false_alarms + self.misses)
    }

    /// The mean of sensitivity and specificity. `None` with one class only.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        let sensitivity = ratio(self.hits, self.hits + self.misses)?;
        let negatives = self.correct_rejections + self.false_alarms;
        Some(sensitivity.midpoint(ratio(self.correct_rejections, negatives)?))
    }
}
