//! How often the interval for a fraction holds the true mean, in seeded simulations.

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
    /// The chance that an outcome repeats its question's own, which correlates the runs.
    stickiness: f64,
}

const fn design(runs: u32, claims: u32, stickiness: f64) -> Design {
    Design {
        runs,
        claims,
        stickiness,
    }
}

const DESIGNS: [Design; 5] = [
    design(3, 1, 0.7),
    design(3, 5, 0.6),
    design(1, 1, 0.0),
    design(5, 1, 0.3),
    design(3, 1, 0.95),
];

impl Design {
    fn question(&self, rate: f64, rng: &mut ChaCha8Rng) -> f64 {
        let own = rng.random_bool(rate);
        let scored = 1 + (1..self.runs).filter(|_| rng.random_bool(0.8)).count();
        let trial = |_| {
            let claims = rng.random_range(1..=self.claims);
            let supported = (0..claims).filter(|_| match rng.random_bool(self.stickiness) {
                true => own,
                false => rng.random_bool(rate),
            });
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

    /// The coverage averaged over the rates from 0.2 to 0.8, and the lowest at any rate.
    fn summary(&self, questions: usize, simulations: u32) -> (f64, f64) {
        let all = RATES.map(|rate| self.coverage(questions, rate, simulations));
        let middle = all[4..11].iter().sum::<f64>() / 7.0;
        let lowest = all.into_iter().fold(1.0, f64::min);
        println!("{self:?}, {questions} questions: {middle:.4}, lowest {lowest:.4} of {all:.3?}");
        (middle, lowest)
    }
}

fn check(designs: &[Design], sizes: &[usize], simulations: u32) {
    let summaries = |design: &Design| -> Vec<_> {
        let at = |&questions| design.summary(questions, simulations);
        sizes.iter().map(at).collect()
    };
    for (middle, lowest) in designs.iter().flat_map(summaries).collect::<Vec<_>>() {
        assert!((0.93..=0.97).contains(&middle) && lowest >= 0.93);
    }
}

#[test]
fn intervals_cover_the_truth_for_rates_and_for_fractional_scores() {
    check(&DESIGNS[..2], &[50], 1500);
}

#[test]
#[ignore = "slow: 10,000 simulations of each design, size and rate"]
fn intervals_cover_the_truth_in_every_design() {
    check(&DESIGNS, &[50, 500], 10_000);
}
