//! DeLong's variance of an AUROC and his paired test, for independent, unweighted items.

use crate::describe::sample_variance;
use crate::quantile::normal_p;
use crate::{finite, mean};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AurocDifference {
    /// The first detector's AUROC minus the second's.
    pub difference: f64,
    pub se: f64,
    /// Two-sided.
    pub p: f64,
}

/// `None` with fewer than two items of a class, or lists of unequal length.
pub fn delong_variance(labels: &[bool], scores: &[f64]) -> Option<f64> {
    variance(&placements(labels, scores)?)
}

/// Compares two detectors on the same items. `None` where [`delong_variance`] is.
pub fn delong_test(labels: &[bool], first: &[f64], second: &[f64]) -> Option<AurocDifference> {
    let mut gaps = placements(labels, first)?;
    let second = placements(labels, second)?;
    for (gap, other) in gaps.iter_mut().flatten().zip(second.iter().flatten()) {
        *gap -= other;
    }
    let (difference, se) = (mean(&gaps[0])?, variance(&gaps)?.sqrt());
    let p = match finite(difference / se) {
        Some(z) => normal_p(z),
        None => f64::from(difference == 0.0),
    };
    Some(AurocDifference { difference, se, p })
}

fn variance(placements: &[Vec<f64>; 2]) -> Option<f64> {
    let of_mean = |class: &Vec<f64>| Some(sample_variance(class)? / class.len() as f64);
    placements.iter().map(of_mean).sum()
}

/// For each positive, then each negative, the share of the other class that it is ranked
/// rightly against.
fn placements(labels: &[bool], scores: &[f64]) -> Option<[Vec<f64>; 2]> {
    if labels.len() != scores.len() || scores.iter().any(|score| score.is_nan()) {
        return None;
    }
    let class = |wanted: bool| -> Vec<f64> {
        let members = scores.iter().zip(labels).filter(|item| *item.1 == wanted);
        members.map(|(score, _)| *score).collect()
    };
    let share_below = |items: &[f64], others: &[f64]| -> Option<Vec<f64>> {
        let mut others = others.to_vec();
        others.sort_by(f64::total_cmp);
        let share = |score: &f64| {
            let below = others.partition_point(|other| other < score);
            let not_above = others.partition_point(|other| other <= score);
            finite((below + not_above) as f64 / (2 * others.len()) as f64)
        };
        items.iter().map(share).collect()
    };
    let (positives, negatives) = (class(true), class(false));
    let wrongly = share_below(&negatives, &positives)?;
    Some([
        share_below(&positives, &negatives)?,
        wrongly.into_iter().map(|share| 1.0 - share).collect(),
    ])
}
