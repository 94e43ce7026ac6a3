//! The rate that labels correct: its edges, and its coverage on simulated answers.

use ragtrial_stats::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::near;

pub fn independent(answers: impl IntoIterator<Item = (f64, Option<bool>)>) -> Vec<Judged> {
    let (scores, labels): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
    let answers = Observation::independent(scores).zip(labels);
    answers
        .map(|(score, label)| Judged { score, label })
        .collect()
}

#[test]
fn equal_labels_give_the_exact_interval_of_their_number() {
    let answers = (0..500).map(|i| (f64::from(i % 3 == 0), (i < 50).then_some(false)));
    let rate = corrected_rate(&independent(answers)).unwrap();
    assert_eq!((rate.estimate, rate.interval.unwrap().0), (0.0, 0.0));
    near(
        rate.interval.unwrap().1,
        1.0 - 0.025_f64.powf(1.0 / 50.0),
        1e-9,
    );
}

#[test]
fn a_judge_that_agrees_with_twenty_labels_is_not_taken_for_perfect() {
    let answers = (0..20_000).map(|i| (f64::from(i % 2), (i < 20).then_some(i % 2 == 1)));
    let (low, high) = corrected_rate(&independent(answers))
        .unwrap()
        .interval
        .unwrap();
    assert!(low < 0.37 && high > 0.63, "{low} {high}");
}

#[test]
fn two_labels_give_a_rate_without_an_interval_and_none_give_nothing() {
    let answers = [(1.0, Some(true)), (1.0, Some(false)), (1.0, None)];
    let rate = corrected_rate(&independent(answers)).unwrap();
    assert_eq!((rate.estimate, rate.interval), (0.5, None));
    assert_eq!(corrected_rate(&independent([(1.0, None)])), None);
}

/// The share of intervals that hold `rate`. 300 questions of unequal weight have one to three runs,
/// which mostly repeat the question's truth and the judge's mistake.
fn coverage(rate: f64, accuracy: f64, labels: f64, simulations: u32) -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut covered = 0;
    for _ in 0..simulations {
        let mut answers = Vec::new();
        for cluster in 0..300 {
            let (runs, weight) = (rng.random_range(1..=3), rng.random_range(0.5..2.0));
            let mut case = (rng.random_bool(rate), rng.random_bool(accuracy));
            for _ in 0..runs {
                if rng.random_bool(0.3) {
                    case = (rng.random_bool(rate), rng.random_bool(accuracy));
                }
                let (value, weight) = (f64::from(case.0 == case.1), weight / f64::from(runs));
                answers.push(Judged {
                    score: Observation {
                        value,
                        weight,
                        cluster,
                    },
                    label: rng.random_bool(labels / 600.0).then_some(case.0),
                });
            }
        }
        let (low, high) = corrected_rate(&answers).unwrap().interval.unwrap();
        assert!(0.0 <= low && low < high && high <= 1.0);
        covered += u32::from((low..=high).contains(&rate));
    }
    f64::from(covered) / f64::from(simulations)
}

#[test]
fn the_corrected_interval_covers_the_truth_with_weights_and_repeated_runs() {
    for (rate, accuracy, labels) in [(0.03, 0.9, 150.0), (0.3, 0.98, 50.0), (0.5, 0.7, 150.0)] {
        let covered = coverage(rate, accuracy, labels, 600);
        assert!(covered >= 0.93, "{rate} {accuracy} {labels}: {covered}");
    }
}

#[test]
#[ignore = "a full simulation"]
fn full_simulation_of_the_corrected_rate() {
    let mut all = Vec::new();
    for rate in [0.02, 0.1, 0.3, 0.5, 0.95] {
        for (accuracy, labels) in [0.5, 0.8, 0.98]
            .into_iter()
            .flat_map(|a| [(a, 50.0), (a, 150.0)])
        {
            let covered = coverage(rate, accuracy, labels, 10_000);
            println!("rate {rate}, judge's accuracy {accuracy}, {labels} labels: {covered:.3}");
            all.push(covered);
        }
    }
    assert!(all.iter().all(|&covered| covered >= 0.93));
}
