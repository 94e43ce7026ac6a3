//! Whether live risks still look like those that the detector was calibrated on.

use ragtrial_runner::Reference;
use ragtrial_stats::median;

use crate::wire::Drift;

const FEWEST_ANSWERS: usize = 30;
/// The Kolmogorov distribution's 95th percentile.
const CRITICAL: f64 = 1.358;
/// A risk this near a quantile is tied with it.
const TIE: f64 = 1e-6;

pub fn drift(reference: Option<&Reference>, risks: &[f64]) -> Drift {
    let Some(reference) = reference else {
        return Drift {
            reason: Some("no calibration".to_owned()),
            ..Drift::default()
        };
    };
    let known = Drift {
        component: Some(reference.component.clone()),
        answers: risks.len(),
        median: median(risks),
        calibration_dataset: Some(reference.dataset.clone()),
        calibration_answers: Some(reference.answers),
        calibration_median: median(&reference.quantiles),
        ..Drift::default()
    };
    if risks.len() < FEWEST_ANSWERS || reference.quantiles.len() < 2 {
        let reason = Some(format!("fewer than {FEWEST_ANSWERS} answers"));
        return Drift { reason, ..known };
    }
    let distance = distance(&reference.quantiles, risks);
    let limit = CRITICAL * (1.0 / risks.len() as f64 + 1.0 / reference.answers as f64).sqrt();
    Drift {
        has_drifted: Some(distance > limit),
        distance: Some(distance),
        limit: Some(limit),
        ..known
    }
}

/// At least a share p of the reference is at or below its p-quantile, and at most p is below it.
/// So this never exceeds the true distance, however many risks are tied.
fn distance(quantiles: &[f64], risks: &[f64]) -> f64 {
    let below =
        |bound: f64| risks.iter().filter(|&&r| r < bound).count() as f64 / risks.len() as f64;
    let gap = |(step, quantile): (usize, &f64)| {
        let share = step as f64 / (quantiles.len() - 1) as f64;
        (share - below(quantile + TIE)).max(below(quantile - TIE) - share)
    };
    quantiles.iter().enumerate().map(gap).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reference(quantiles: &[f64]) -> Reference {
        Reference {
            component: "lexical".to_owned(),
            dataset: "labels".to_owned(),
            answers: 100,
            quantiles: quantiles.to_vec(),
        }
    }

    #[test]
    fn risks_that_moved_up_by_a_quarter_are_a_quarter_away() {
        let uniform = reference(&[0.0, 0.25, 0.5, 0.75, 1.0]);
        let risks = Vec::from_iter((0..100).map(|i| 0.255 + f64::from(i) / 100.0));
        let found = drift(Some(&uniform), &risks);
        assert!((found.distance.unwrap() - 0.25).abs() < 1e-12);
        assert!((found.limit.unwrap() - 0.19205).abs() < 1e-4);
        assert_eq!(found.has_drifted, Some(true));
    }

    #[test]
    fn tied_risks_are_no_drift() {
        let risks = [vec![0.0; 60], vec![1.0; 40]].concat();
        let found = drift(Some(&reference(&[0.0, 0.0, 0.0, 1.0, 1.0])), &risks);
        assert_eq!(
            (found.distance, found.has_drifted),
            (Some(0.0), Some(false))
        );
    }

    #[test]
    fn too_few_answers_give_a_reason_and_no_verdict() {
        let found = drift(Some(&reference(&[0.0, 0.1])), &[1.0; 29]);
        assert_eq!(found.has_drifted, None);
        assert_eq!(found.reason.as_deref(), Some("fewer than 30 answers"));
    }
}
