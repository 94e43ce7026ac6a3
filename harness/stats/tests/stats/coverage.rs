//! How often the summary's interval holds the true mean, in seeded simulations.
//!
//! As in the summary, a question's value is the mean of its scored trials, and the interval is
//! [`ClusteredMean::fraction_interval`].

use ragtrial_stats::{ClusteredMean, Observation};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RATES: [f64; 15] = [
    0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99,
];

#[derive(Debug)]
struct Design {
    /// After the first, each run is scored with probability 0.8.
    runs: u32,
    /// A trial's score is the share of up to this many yes-or-no outcomes.
    claims: u32,
    /// The correlation of any two outcomes of one question.
    correlation: f64,
}

const fn design(runs: u32, claims: u32, correlation: f64) -> Design {
    Design {
        runs,
        claims,
        correlation,
    }
}

const DESIGNS: [Design; 7] = [
    design(1, 1, 0.0),
    design(5, 1, 0.1),
    design(3, 1, 0.5),
    design(3, 1, 0.9),
    design(3, 5, 0.1),
    design(3, 5, 0.5),
    design(3, 5, 0.9),
];

impl Design {
    fn question(&self, rate: f64, rng: &mut ChaCha8Rng) -> f64 {
        // Each outcome leans towards the question's own. Its mean stays `rate`.
        let (own, lean) = (u8::from(rng.random_bool(rate)), self.correlation.sqrt());
        let chance = lean * f64::from(own) + (1.0 - lean) * rate;
        let scored = 1 + (1..self.runs).filter(|_| rng.random_bool(0.8)).count();
        let trial = |_| {
            let claims = rng.random_range(1..=self.claims);
            let supported = (0..claims).filter(|_| rng.random_bool(chance));
            supported.count() as f64 / f64::from(claims)
        };
        (0..scored).map(trial).sum::<f64>() / scored as f64
    }

    fn coverage(&self, questions: usize, rate: f64, simulations: u32) -> f64 {
        let mut rng = ChaCha8Rng::seed_from_u64(rate.to_bits());
        let covered = (0..simulations).filter(|_| {
            let values = (0..questions).map(|_| self.question(rate, &mut rng));
            let estimate = ClusteredMean::of(Observation::independent(values)).unwrap();
            let (low, high) = estimate.fraction_interval().unwrap();
            assert!(0.0 <= low && low < high && high <= 1.0);
            (low..=high).contains(&rate)
        });
        covered.count() as f64 / f64::from(simulations)
    }

    /// Whether coverage is 93–97% over the rates from 0.2 to 0.8, and at least 93% at each rate.
    fn keeps_its_promise(&self, questions: usize, simulations: u32) -> bool {
        let all = RATES.map(|rate| self.coverage(questions, rate, simulations));
        let middle = all[4..11].iter().sum::<f64>() / 7.0;
        let lowest = all.into_iter().fold(1.0, f64::min);
        println!("{self:?}, {questions} questions: {middle:.4}, lowest {lowest:.4} of {all:.3?}");
        (0.93..=0.97).contains(&middle) && lowest >= 0.93
    }
}

#[test]
fn intervals_cover_the_truth_for_rates_and_for_fractional_scores() {
    assert!(DESIGNS[2].keeps_its_promise(50, 1500));
    assert!(DESIGNS[5].keeps_its_promise(50, 1500));
}

#[test]
#[ignore = "slow: 10,000 simulations of each design, size and rate"]
fn intervals_cover_the_truth_in_every_design() {
    let cases = DESIGNS.iter().flat_map(|d| [(d, 50), (d, 500)]);
    let broken = cases.filter(|(design, size)| !design.keeps_its_promise(*size, 10_000));
    let broken: Vec<_> = broken.collect();
    assert!(broken.is_empty(), "{broken:?}");
}
