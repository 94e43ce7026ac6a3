//! Samples that are tiny, constant, huge or invalid.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragtrial_stats::*;

use crate::near;

fn estimate(values: &[f64]) -> Option<ClusteredMean> {
    ClusteredMean::of(Observation::independent(values.iter().copied()))
}

#[test]
fn what_is_undefined_is_none() {
    assert_eq!((mean(&[]), median(&[]), sd(&[0.5])), (None, None, None));
    assert_eq!((mean(&[f64::NAN]), median(&[f64::NAN])), (None, None));
    assert_eq!((estimate(&[]), estimate(&[0.5, f64::NAN])), (None, None));
    assert_eq!(estimate(&[0.5]).unwrap().fraction_interval(), None);
    assert_eq!((wilson(0, 0), holm(&[f64::NAN])), (None, None));
    assert_eq!(cohen_kappa([(1, 1), (1, 1)]), None);
    assert_eq!(krippendorff_alpha(&[vec![0.1; 3]], Scale::Interval), None);
    assert_eq!(delong_variance(&[true, false, false], &[0.5; 3]), None);
    assert_eq!(ppi_mean(&[(1.0, 1.0), (0.0, 0.0)], &[]), None);
    let one_class = Ranking::new(Prediction::independent([(0.1, true), (0.2, true)])).unwrap();
    assert_eq!((one_class.auroc(), one_class.roc_points(9)), (None, None));
}

#[test]
fn rare_events_get_the_exact_binomial_interval() {
    let (low, high) = estimate(&[0.0; 50]).unwrap().fraction_interval().unwrap();
    assert_eq!(low, 0.0);
    near(high, 1.0 - 0.025_f64.powf(1.0 / 50.0), 1e-9);
    // The tabulated Clopper-Pearson interval for 8 of 10.
    let values = [1., 1., 1., 1., 1., 1., 1., 1., 0., 0.];
    let (low, high) = estimate(&values).unwrap().fraction_interval().unwrap();
    near(low, 0.4439, 1e-4);
    near(high, 0.9748, 1e-4);
}

#[test]
fn a_million_questions_get_the_normal_interval() {
    let alternating: Vec<f64> = (0..1_000_000).map(|i| f64::from(i % 2)).collect();
    for values in [alternating, vec![0.5; 1_000_000]] {
        let (low, high) = estimate(&values).unwrap().fraction_interval().unwrap();
        near(low, 0.5 - 0.00098, 1e-5);
        near(high, 0.5 + 0.00098, 1e-5);
    }
}

#[test]
fn a_weighted_cluster_counts_once() {
    let rows = [(1.0, 1.0, 0), (0.0, 1.0, 0), (1.0, 2.0, 7), (1.0, 0.0, 3)];
    let result = ClusteredMean::of(rows.map(|(value, weight, cluster)| Observation {
        value,
        weight,
        cluster,
    }));
    // The residuals are -0.5 and 0.5 of a weight of 4: sqrt(2 * 0.5) / 4.
    let result = result.unwrap();
    assert_eq!((result.mean, result.clusters), (0.75, 2));
    assert_eq!(result.se, Some(0.25));
}

#[test]
fn equal_differences_still_leave_doubt() {
    let same = paired_difference(Observation::independent([0.0; 50])).unwrap();
    assert_eq!(same.p, Some(1.0));
    near(same.fraction_interval().unwrap().0, -0.071122, 1e-6);
    let shifted = paired_difference(Observation::independent([0.1; 3])).unwrap();
    assert_eq!(shifted.p, Some(0.25));
}

#[test]
fn a_constant_judge_leaves_the_labels_mean() {
    let result = ppi_mean(&[(1.0, 0.1), (0.0, 0.1)], &[0.1; 7]).unwrap();
    assert_eq!((result.lambda, result.estimate), (0.0, 0.5));
}

#[test]
fn a_thinned_roc_curve_keeps_its_ends_and_its_area() {
    let items = (0..5000).map(|i| (f64::from(i), i % 7 < i / 700));
    let ranking = Ranking::new(Prediction::independent(items)).unwrap();
    let points = ranking.roc_points(200).unwrap();
    assert_eq!(points.len(), 200);
    assert_eq!((points[0], points[199]), ((0.0, 0.0), (1.0, 1.0)));
    let strip = |p: &[(f64, f64)]| (p[1].0 - p[0].0) * (p[0].1 + p[1].1) / 2.0;
    let area = points.windows(2).map(strip).sum();
    near(area, ranking.auroc().unwrap(), 1e-3);
}

#[test]
fn resampling_is_seeded_and_finds_the_error_of_a_mean() {
    // Half of 2,500 clusters are 1, so the standard error is 0.01.
    let share = |times: &[u32]| {
        let sum = |times: &[u32]| f64::from(times.iter().sum::<u32>());
        Some(sum(&times[..1250]) / sum(times))
    };
    let drawn = cluster_bootstrap(2500, 1, share);
    assert_eq!(drawn, cluster_bootstrap(2500, 1, share));
    for (low, high) in [drawn.unwrap(), grouped_jackknife(2500, 1, share).unwrap()] {
        near(low, 0.4804, 0.004);
        near(high, 0.5196, 0.004);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fractions_interval_is_bounded_holds_the_mean_and_has_width(
        rows in prop::collection::vec(
            (prop_oneof![Just(0.0), Just(1.0), Just(1e-11), 0.0..1.0], -6.0..6.0_f64),
            2..12,
        )
    ) {
        let observations = rows.iter().enumerate().map(|(cluster, &(value, scale))| {
            Observation { value, weight: scale.exp(), cluster }
        });
        let result = ClusteredMean::of(observations).unwrap();
        let (low, high) = result.fraction_interval().unwrap();
        prop_assert!(0.0 <= low && low <= result.mean && result.mean <= high && high <= 1.0);
        prop_assert!(low < high);
    }
}
