//! Measures of detectors, worked by hand.

use ragtrial_stats::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::near;

fn ranking(pairs: &[(f64, u8)]) -> Ranking {
    let pairs = pairs.iter().map(|&(score, label)| (score, label == 1));
    Ranking::new(Prediction::independent(pairs)).unwrap()
}

#[test]
fn the_calibration_error_weighs_each_bins_gap_by_its_size() {
    // (0, 0.1] holds 0 and 0.1, half positive; (0.2, 0.3] none; (0.8, 0.9] all.
    let ranking = ranking(&[(0.0, 0), (0.1, 1), (1.0 - 0.7, 0), (0.3, 0), (0.9, 1)]);
    let bins = Reliability::of(ranking.predictions(), |_| 1);
    near(bins.ece().unwrap(), (0.9 + 0.6 + 0.1) / 5.0, 1e-12);
    assert_eq!(bins.points().len(), 3);
    assert_eq!(bins.points()[0], (0.05, 0.5));
}

#[test]
fn tied_answers_get_their_groups_mean_risk() {
    let tied = ranking(&[(0.1, 0), (0.5, 1), (0.5, 0), (0.9, 1)]);
    let risks = [0.0, 0.5 / 2.0, 1.0 / 3.0, 2.0 / 4.0];
    near(
        tied.aurc(|_| 1).unwrap(),
        risks.iter().sum::<f64>() / 4.0,
        1e-12,
    );
    let points: Vec<_> = [0.25, 0.5, 0.75, 1.0].into_iter().zip(risks).collect();
    assert_eq!(tied.risk_coverage_points(100), points);
    let constant = ranking(&[(0.5, 1), (0.5, 0), (0.5, 0), (0.5, 0)]);
    near(constant.aurc(|_| 1).unwrap(), 0.25, 1e-12);
}

#[test]
fn the_area_under_the_precision_recall_steps_is_the_average_precision() {
    let scores = [0.9, 0.8, 0.8, 0.6, 0.4, 0.4, 0.4, 0.1];
    let pairs: Vec<_> = scores.into_iter().zip([1, 0, 1, 1, 0, 0, 1, 0]).collect();
    let points = ranking(&pairs).precision_recall_points(200);
    let area = points.windows(2).map(|p| (p[1].0 - p[0].0) * p[1].1);
    near(area.sum(), 0.747024, 1e-6);
}

#[test]
fn a_threshold_lies_halfway_between_the_classes() {
    let apart = ranking(&[(0.1, 0), (0.25, 0), (0.75, 1), (0.9, 1)]);
    assert_eq!(best_threshold(&apart, |_| true), Some(0.5));
    assert_eq!(best_threshold(&apart, |cluster| cluster < 2), None);
    let one_positive = ranking(&[(0.1, 0), (0.2, 0), (0.3, 0), (0.9, 1)]);
    assert_eq!(CrossFit::new(&one_positive, 4, 1), None);
}

#[test]
fn a_threshold_fitted_elsewhere_does_not_flatter_noise() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut crossed, mut own) = (0.0, 0.0);
    for seed in 0..300 {
        // Each source has three like answers, which would leak between folds of single answers.
        let sources = Prediction::independent((0..30).map(|i| (rng.random(), i % 2 == 0)));
        let noise = Ranking::new(sources.repeat(3)).unwrap();
        let fit = CrossFit::new(&noise, 30, seed).unwrap();
        crossed += fit.confusion(&noise, |_| 1).balanced_accuracy().unwrap() / 300.0;
        let threshold = best_threshold(&noise, |_| true).unwrap();
        let counts = Confusion::at(threshold, noise.predictions());
        own += counts.balanced_accuracy().unwrap() / 300.0;
    }
    assert!(crossed < 0.52 && own > 0.57, "{crossed} {own}");
}

#[test]
fn equal_detectors_on_clustered_answers_differ_about_one_time_in_twenty() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut differ = 0;
    for _ in 0..1000 {
        let mut run = Vec::new();
        for cluster in 0..60 {
            let (positive, shared) = (rng.random_bool(0.4), rng.random::<[f64; 2]>());
            for _ in 0..4 {
                let [score, second] =
                    shared.map(|s| s + 0.3 * (f64::from(positive) + rng.random::<f64>()));
                run.push((
                    Prediction {
                        score,
                        positive,
                        weight: 1.0,
                        cluster,
                    },
                    second,
                ));
            }
        }
        differ += u32::from(clustered_delong(&[run]).unwrap().test.unwrap().1 < 0.05);
    }
    assert!((30..=70).contains(&differ), "{differ}");
}
