//! Scores read as probabilities, or as decisions at a threshold.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{Prediction, Ranking, ratio};

const FOLDS: usize = 5;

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

/// Thresholds that are never scored on the clusters that they were fitted on.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossFit {
    fold_of_cluster: Vec<u8>,
    /// Each fold's threshold, fitted on the other folds.
    pub thresholds: Vec<f64>,
}

impl CrossFit {
    /// Deals the clusters `0..clusters` into five random folds. `None` when a fold holds all of
    /// one class.
    pub fn new(ranking: &Ranking, clusters: usize, seed: u64) -> Option<Self> {
        let mut fold_of_cluster: Vec<u8> = (0..clusters).map(|c| (c % FOLDS) as u8).collect();
        fold_of_cluster.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let fit = |fold| best_threshold(ranking, |cluster| fold_of_cluster[cluster] != fold);
        let thresholds = (0..FOLDS.min(clusters) as u8)
            .map(fit)
            .collect::<Option<_>>()?;
        Some(Self {
            fold_of_cluster,
            thresholds,
        })
    }

    /// Each prediction against its fold's threshold, each cluster taken `times(cluster)` times.
    pub fn confusion(&self, ranking: &Ranking, times: impl Fn(usize) -> u32) -> Confusion {
        let mut counts = Confusion::default();
        for p in ranking.predictions() {
            let threshold = self.thresholds[usize::from(self.fold_of_cluster[p.cluster])];
            let weight = p.weight * f64::from(times(p.cluster));
            counts.add(p.score >= threshold, p.positive, weight);
        }
        counts
    }
}

/// The highest threshold with the best balanced accuracy on the `used` clusters, halfway between
/// two of their scores. `None` with one class only.
pub fn best_threshold(ranking: &Ranking, used: impl Fn(usize) -> bool) -> Option<f64> {
    let all = || (ranking.predictions().iter()).filter(|p| p.weight > 0.0 && used(p.cluster));
    let class = |is| all().filter(move |p| p.positive == is).map(|p| p.weight);
    let (hit, alarm) = (
        ratio(1.0, class(true).sum())?,
        ratio(1.0, class(false).sum())?,
    );
    let (mut predictions, mut youden) = (all().peekable(), 0.0);
    let mut best: Option<(f64, f64)> = None;
    while let Some(p) = predictions.next() {
        youden += p.weight * if p.positive { hit } else { -alarm };
        let below = predictions.peek().map(|next| next.score);
        if below != Some(p.score) && best.is_none_or(|(most, _)| youden > most + 1e-12) {
            let halfway = below.map(|below| below.midpoint(p.score));
            let threshold = halfway.filter(|&halfway| Some(halfway) > below);
            best = Some((youden, threshold.unwrap_or(p.score)));
        }
    }
    best.map(|(_, threshold)| threshold)
}
