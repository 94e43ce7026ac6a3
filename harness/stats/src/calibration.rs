//! Whether scores can be read as probabilities.

use crate::{Prediction, ratio};

const BINS: usize = 10;

/// Ten bins of equal width, (0.1, 0.2] and so on, with 0 in the first. The score is binned as the
/// probability of a positive, not as the confidence in the likelier class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reliability([Bin; BINS]);

/// Weighted sums.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bin {
    weight: f64,
    scores: f64,
    positives: f64,
}

impl Reliability {
    /// Each cluster is taken `times(cluster)` times.
    pub fn of(predictions: &[Prediction], times: impl Fn(usize) -> u32) -> Self {
        let mut bins = Self::default();
        for p in predictions {
            // 1 - 0.7 is a little over 0.3, and belongs with it.
            let bin = &mut bins.0[((p.score * BINS as f64 - 1e-9) as usize).min(BINS - 1)];
            let weight = p.weight * f64::from(times(p.cluster));
            bin.weight += weight;
            bin.scores += weight * p.score;
            bin.positives += weight * f64::from(p.positive);
        }
        bins
    }

    /// The expected calibration error: the gap between a bin's mean score and its share of
    /// positives, averaged by the bins' weights.
    pub fn ece(&self) -> Option<f64> {
        let gaps = self.0.iter().map(|bin| (bin.scores - bin.positives).abs());
        ratio(gaps.sum(), self.0.iter().map(|bin| bin.weight).sum())
    }

    /// The mean score and the share of positives of each bin that holds something.
    pub fn points(&self) -> Vec<(f64, f64)> {
        let point = |bin: &Bin| ratio(bin.scores, bin.weight).zip(ratio(bin.positives, bin.weight));
        self.0.iter().filter_map(point).collect()
    }
}
