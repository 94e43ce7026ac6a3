//! How well scores rank positives above negatives: AUROC, average precision and the ROC curve.

use crate::ratio;

/// A detector's score for one item, and the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub score: f64,
    pub positive: bool,
    pub weight: f64,
    /// What [`Ranking::resampled_auroc`] draws it with.
    pub cluster: usize,
}

impl Prediction {
    /// Each (score, truth) pair as a cluster of its own, with equal weights.
    pub fn independent(pairs: impl IntoIterator<Item = (f64, bool)>) -> Vec<Self> {
        let prediction = |(cluster, (score, positive))| Self {
            score,
            positive,
            weight: 1.0,
            cluster,
        };
        pairs.into_iter().enumerate().map(prediction).collect()
    }
}

/// Predictions sorted once, highest score first, so that each measure takes linear time.
#[derive(Clone, Debug)]
pub struct Ranking(pub(crate) Vec<Prediction>);

impl Ranking {
    /// `None` if a score is NaN.
    pub fn new(mut predictions: Vec<Prediction>) -> Option<Self> {
        if predictions.iter().any(|p| p.score.is_nan()) {
            return None;
        }
        predictions.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        Some(Self(predictions))
    }

    /// The chance that a positive outscores a negative, ties counting half. `None` with one class.
    pub fn auroc(&self) -> Option<f64> {
        area(self.steps(|_| 1))
    }

    /// The AUROC with each cluster taken `times[cluster]` times.
    pub fn resampled_auroc(&self, times: &[u32]) -> Option<f64> {
        area(self.steps(|cluster| times[cluster]))
    }

    /// Precision averaged over recall, tied scores entering together. `None` without positives.
    pub fn average_precision(&self) -> Option<f64> {
        self.resampled_average_precision(|_| 1)
    }

    /// The average precision with each cluster taken `times(cluster)` times.
    pub fn resampled_average_precision(&self, times: impl Fn(usize) -> u32) -> Option<f64> {
        let (mut found, mut flagged, mut sum) = (0.0, 0.0, 0.0);
        for (positives, negatives) in self.steps(times) {
            found += positives;
            flagged += positives + negatives;
            if positives > 0.0 {
                sum += positives * found / flagged;
            }
        }
        ratio(sum, found)
    }

    /// At most `limit` (false positive rate, true positive rate) points from (0, 0) to (1, 1),
    /// spread evenly along the curve. `None` with one class.
    pub fn roc_points(&self, limit: usize) -> Option<Vec<(f64, f64)>> {
        let mut points = vec![(0.0, 0.0)];
        let (mut x, mut y) = (0.0, 0.0);
        for (positives, negatives) in self.steps(|_| 1) {
            (x, y) = (x + negatives, y + positives);
            points.push((x, y));
        }
        for point in &mut points {
            *point = (ratio(point.0, x)?, ratio(point.1, y)?);
        }
        if points.len() > limit {
            // x + y grows from 0 to 2 along the curve; keep the first point of each stretch.
            let stretches = (limit.max(2) - 1) as f64;
            points.dedup_by_key(|(x, y)| (x.midpoint(*y) * stretches) as usize);
        }
        Some(points)
    }

    /// The (recall, precision) corners of the steps whose area is the average precision, thinned
    /// to about `limit`. Empty without positives.
    pub fn precision_recall_points(&self, limit: usize) -> Vec<(f64, f64)> {
        let all: f64 = self.steps(|_| 1).map(|(positives, _)| positives).sum();
        let (mut points, mut found, mut flagged) = (Vec::new(), 0.0_f64, 0.0);
        let (stretches, mut drawn) = ((limit / 2) as f64, 0.0_f64);
        for (positives, negatives) in self.steps(|_| 1) {
            (found, flagged) = (found + positives, flagged + positives + negatives);
            let recall = found / all;
            if positives > 0.0 && (recall * stretches).floor() > (drawn * stretches).floor() {
                points.extend([(drawn, found / flagged), (recall, found / flagged)]);
                drawn = recall;
            }
        }
        points
    }

    /// Highest score first.
    pub fn predictions(&self) -> &[Prediction] {
        &self.0
    }

    /// The weight of the positives and of the negatives at each distinct score.
    fn steps(&self, times: impl Fn(usize) -> u32) -> impl Iterator<Item = (f64, f64)> {
        self.0.chunk_by(|a, b| a.score == b.score).map(move |tied| {
            let mut weights = [0.0; 2];
            for p in tied {
                weights[usize::from(p.positive)] += p.weight * f64::from(times(p.cluster));
            }
            (weights[1], weights[0])
        })
    }
}

fn area(steps: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (mut above, mut all_negatives, mut area) = (0.0, 0.0, 0.0);
    for (positives, negatives) in steps {
        area += negatives * (above + positives / 2.0);
        above += positives;
        all_negatives += negatives;
    }
    ratio(area, above * all_negatives).map(|area| area.min(1.0))
}
