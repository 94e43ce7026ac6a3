//! Prediction-powered inference (PPI++): a judge's mean, corrected by a few labels.

use crate::describe::{sample_variance, squared_deviations};
use crate::quantile::Z;
use crate::{Interval, mean, ratio};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PpiMean {
    pub estimate: f64,
    /// A normal interval, not clipped. It has no width if all labels are equal.
    pub interval: Interval,
    /// How far the judge is trusted: 0 gives the labels' own mean.
    pub lambda: f64,
}

/// `labelled` holds (label, judge's score) pairs, and `others` the judge's scores of other items
/// from the same population. `None` with fewer than two labels or no other item.
pub fn ppi_mean(labelled: &[(f64, f64)], others: &[f64]) -> Option<PpiMean> {
    if labelled.len() < 2 {
        return None;
    }
    let (n, n_others) = (labelled.len() as f64, others.len() as f64);
    let (labels, scores): (Vec<f64>, Vec<f64>) = labelled.iter().copied().unzip();
    let (label_mean, score_mean) = (mean(&labels)?, mean(&scores)?);
    let products = labelled
        .iter()
        .map(|(label, score)| (label - label_mean) * (score - score_mean));
    let pooled_variance = sample_variance(&[&scores, others].concat())?;
    let scale = n * (1.0 + n / n_others) * pooled_variance;
    // A judge that always says the same tells nothing.
    let lambda = ratio(products.sum(), scale).map_or(0.0, |lambda| lambda.clamp(0.0, 1.0));

    let errors: Vec<f64> = labelled.iter().map(|(y, f)| y - lambda * f).collect();
    let estimate = lambda * mean(others)? + mean(&errors)?;
    let variance = (lambda / n_others).powi(2) * squared_deviations(others)?
        + squared_deviations(&errors)? / (n * n);
    let half = Z * variance.sqrt();
    Some(PpiMean {
        estimate,
        interval: (estimate - half, estimate + half),
        lambda,
    })
}
