//! Prediction-powered inference (PPI++): a judge's mean, corrected by a few labels.

use crate::describe::{sample_variance, squared_deviations};
use crate::proportion::clopper_pearson;
use crate::quantile::Z;
use crate::{ClusteredMean, Interval, Observation, mean, ratio};

/// A judge that agrees with every label may still be wrong on answers that were not drawn. The
/// variance allows for this many such answers, one each way.
const UNSEEN_ERRORS: f64 = 2.0;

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

/// A judge's score of one answer, and its label if it was drawn for labelling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judged {
    pub score: Observation,
    pub label: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CorrectedRate {
    /// In 0..1.
    pub estimate: f64,
    /// In 0..1, with some width. `None` when the labels lie in fewer than three clusters.
    pub interval: Option<Interval>,
    /// The slope of the labels on the judge's scores: 0 gives the labels' own mean.
    pub slope: f64,
    pub labels_alone: ClusteredMean,
}

/// PPI++ for a rate, with weights and clusters. Every answer must have had the same chance of a
/// label. `None` when no labelled answer carries weight.
///
/// The estimate is the labels' mean, moved by `slope` times how far the judge's mean over all
/// answers lies from its mean over the labelled ones. For independent answers of equal weight
/// that is [`ppi_mean`]'s. The variance sums each cluster's influence on both means.
pub fn corrected_rate(answers: &[Judged]) -> Option<CorrectedRate> {
    let scores = || answers.iter().map(|answer| answer.score);
    let labelled = || (answers.iter()).filter_map(|a| Some((f64::from(a.label?), a.score)));
    let labels = ClusteredMean::of(labelled().map(|(value, at)| Observation { value, ..at }))?;
    let sampled = ClusteredMean::of(labelled().map(|(_, score)| score))?.mean;
    let judged = ClusteredMean::of(scores())?.mean;
    let whole: f64 = scores().map(|score| score.weight).sum();
    let part: f64 = labelled().map(|(_, score)| score.weight).sum();

    let products = labelled().map(|(y, f)| f.weight * (y - labels.mean) * (f.value - sampled));
    let squares = scores().map(|f| f.weight * (f.value - judged).powi(2));
    let count = scores().filter(|score| score.weight > 0.0).count() as f64;
    let spread = squares.sum::<f64>() / whole * count / (count - 1.0);
    // PPI++ keeps its lambda, the slope times the unlabelled share, within 0..1.
    let steepest = whole / (whole - part).max(0.0);
    let slope = ratio(products.sum::<f64>() / part, spread).map_or(0.0, |s| s.clamp(0.0, steepest));
    let estimate = (labels.mean + slope * (judged - sampled)).clamp(0.0, 1.0);

    let mut influence = vec![0.0; scores().map(|score| score.cluster).max()? + 1];
    for f in scores() {
        influence[f.cluster] += slope * f.weight * (f.value - judged) / whole;
    }
    for (y, f) in labelled() {
        influence[f.cluster] += f.weight * (y - labels.mean - slope * (f.value - sampled)) / part;
    }
    // The mean and the slope each take a degree of freedom.
    let clusters = labels.clusters as f64;
    let seen = influence.iter().map(|u| u * u).sum::<f64>() * clusters / (clusters - 2.0);
    let unseen = UNSEEN_ERRORS * (slope * (1.0 - part / whole) / labels.size).powi(2);
    let corrected = ClusteredMean {
        mean: estimate,
        se: Some((seen + unseen).sqrt()),
        ..labels
    };
    let interval = match estimate {
        _ if labels.clusters < 3 => None,
        // At an end the variance says nothing about the size of the sample.
        0.0 | 1.0 => labels.fraction_interval().map(|(low, high)| {
            let end = clopper_pearson(estimate, labels.size);
            (low.min(end.0), high.max(end.1))
        }),
        _ => corrected.fraction_interval(),
    };
    Some(CorrectedRate {
        estimate,
        interval,
        slope,
        labels_alone: labels,
    })
}
