//! Planted self-preference, leniency and variance components are found again.

use ragtrial_stats::{
    Components, CrossJudged, Folds, Jackknifed, Scale, Standing, Unidentified, Votes,
    krippendorff_alpha,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each judge's chance of supporting a false claim and a true one. Judges 0 and 1 run the models
/// of generators 0 and 1.
const PLAIN: [[f64; 2]; 3] = [[0.2, 0.88], [0.25, 0.9], [0.15, 0.85]];
const LENIENT: [f64; 2] = [0.55, 0.97];

#[derive(Clone, Copy, Debug)]
struct World {
    quality: [f64; 2],
    /// Of judge 0. Judge 1 always has 8 points, which must not leak into judge 0's estimate.
    preference: f64,
    lenient: bool,
    /// The share of claims that mislead all judges at once.
    misleading: f64,
}

fn standings(owns: &[Option<usize>]) -> Vec<Standing> {
    let standing = |(judge, &own)| Standing {
        own,
        peers: (0..owns.len()).filter(|&peer| peer != judge).collect(),
    };
    owns.iter().enumerate().map(standing).collect()
}

fn sample(world: World, questions: usize, rng: &mut ChaCha8Rng) -> CrossJudged {
    let mut rates = PLAIN;
    if world.lenient {
        rates[0] = LENIENT;
    }
    let mut judged = CrossJudged::new(2, standings(&[Some(0), Some(1), None]));
    for question in 0..questions {
        let ease = rng.random_range(-1.0..1.0);
        for (generator, quality) in world.quality.into_iter().enumerate() {
            // The owner overturns just enough of its rejections to gain the planted points.
            let seeming = quality + world.misleading * (1.0 - 2.0 * quality);
            let [low, high] = rates[generator];
            let overturned =
                [world.preference, 0.08][generator] / (1.0 - low - seeming * (high - low));
            for _ in 0..rng.random_range(1..=5) {
                let is_true = rng.random_bool(quality + ease * (1.0 - quality));
                let seems = usize::from(is_true != rng.random_bool(world.misleading));
                let verdicts = [0, 1, 2].map(|judge| {
                    let favoured = judge == generator && rng.random_bool(overturned);
                    (judge, favoured || rng.random_bool(rates[judge][seems]))
                });
                judged.add(generator, question, 1.0, &verdicts);
            }
        }
    }
    judged
}

fn worlds() -> impl Iterator<Item = World> {
    let qualities = [[0.75, 0.75], [0.9, 0.6], [0.6, 0.9]];
    let kinds = [
        (0.08, false, 0.0),
        (0.0, true, 0.0),
        (0.08, false, 0.1),
        (0.0, true, 0.1),
    ];
    kinds
        .into_iter()
        .flat_map(move |(preference, lenient, misleading)| {
            qualities.map(|quality| World {
                quality,
                preference,
                lenient,
                misleading,
            })
        })
}

/// The mean estimate, the share of intervals that cover the truth, and their mean half-width.
fn summarise(found: &[Jackknifed], truth: f64) -> [f64; 3] {
    let mean =
        |of: &dyn Fn(&Jackknifed) -> f64| found.iter().map(of).sum::<f64>() / found.len() as f64;
    let half = |found: &Jackknifed| found.interval().unwrap().1 - found.value;
    let covers = |found: &Jackknifed| f64::from((found.value - truth).abs() <= half(found));
    [mean(&|found| found.value), mean(&covers), mean(&half)]
}

fn check_preference(questions: usize, simulations: usize, least_coverage: f64) {
    for world in worlds() {
        let mut rng = ChaCha8Rng::seed_from_u64(5);
        let estimate = |_| sample(world, questions, &mut rng).self_preference(0).ok();
        let found: Vec<_> = (0..simulations).filter_map(estimate).collect();
        let [mean, coverage, half] = summarise(&found, world.preference);
        let nulls = simulations - found.len();
        println!(
            "{questions} questions, {world:?}: mean {mean:.4}, coverage {coverage:.3}, \
             half-width {half:.3}, null {nulls} of {simulations}"
        );
        assert!((mean - world.preference).abs() < 0.02, "{world:?}");
        assert!(coverage >= least_coverage, "{world:?}");
    }
}

#[test]
fn planted_self_preference_is_recovered_and_leniency_is_not_taken_for_it() {
    check_preference(300, 100, 0.88);
}

#[test]
#[ignore = "the full simulation, run by scripts/simulations.sh"]
fn self_preference_in_full() {
    check_preference(100, 1000, 0.92);
    check_preference(500, 1000, 0.92);
}

#[test]
fn leniency_leaves_out_every_verdict_on_a_judges_own_claims() {
    let world = worlds().nth(4).unwrap();
    let judged = sample(world, 20_000, &mut ChaCha8Rng::seed_from_u64(1));
    // On generator 1, of quality 0.6, against judge 2: 0.6 * 0.12 + 0.4 * 0.40.
    assert!((judged.leniency(0).unwrap().value - 0.232).abs() < 0.01);
}

#[test]
fn self_preference_that_cannot_be_identified_says_why() {
    let why = |owns: &[Option<usize>], generators: usize, verdict: fn(usize) -> bool| {
        let mut judged = CrossJudged::new(2, standings(owns));
        for (generator, question) in (0..generators).flat_map(|g| (0..40).map(move |q| (g, q))) {
            let verdicts: Vec<_> = (0..owns.len()).map(|j| (j, verdict(question))).collect();
            judged.add(generator, question, 1.0, &verdicts);
        }
        judged.self_preference(0).map(|found| found.value)
    };
    let (three, mixed) = ([Some(0), Some(1), None], |question| question % 2 == 0);
    assert_eq!(why(&three, 2, mixed), Ok(0.0));
    assert_eq!(
        why(&[None, None], 2, mixed),
        Err(Unidentified::NotAGenerator)
    );
    assert_eq!(why(&three, 1, mixed), Err(Unidentified::OneSided));
    assert_eq!(why(&three[..2], 2, mixed), Err(Unidentified::TooFewJudges));
    assert_eq!(
        why(&[Some(0), None], 2, mixed),
        Err(Unidentified::TooFewJudges)
    );
    assert_eq!(why(&three, 2, |_| true), Err(Unidentified::WeakJudges));
}

fn check_components(simulations: usize, least_coverage: f64) {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let mut found = [const { Vec::new() }; 3];
    for _ in 0..simulations {
        let mut components = Components::new(3);
        for question in 0..200 {
            let runs = rng.random_range(1..=3);
            let mut draw = |variance: f64| rng.random_range(-1.0..1.0) * (3.0 * variance).sqrt();
            let (level, mut scores) = (0.5 + draw(0.02), Vec::new());
            for _ in 0..runs {
                let answer = level + draw(0.01);
                // The leniencies have a variance of 0.0025.
                scores.extend([-0.05, 0.0, 0.05].map(|leniency| answer + leniency + draw(0.0025)));
            }
            components.add(question, 1.0, &scores);
        }
        let parts = [components.question(), components.run(), components.judge()];
        (found.iter_mut().zip(parts)).for_each(|(found, part)| found.push(part.unwrap()));
    }
    for (found, planted) in found.iter().zip([0.02, 0.01, 0.005]) {
        let [mean, coverage, _] = summarise(found, planted);
        println!("variance {planted}: mean {mean:.5}, coverage {coverage:.3}");
        assert!((mean / planted - 1.0).abs() < 0.05 && coverage >= least_coverage);
    }
}

#[test]
fn planted_variance_components_are_recovered() {
    check_components(60, 0.85);
}

#[test]
#[ignore = "the full simulation, run by scripts/simulations.sh"]
fn variance_components_in_full() {
    check_components(2000, 0.93);
}

#[test]
fn one_judges_components_are_those_of_the_analysis_of_variance() {
    let mut components = Components::new(1);
    for (question, scores) in [[0.0, 0.2], [0.4, 0.6], [0.8, 1.0]].iter().enumerate() {
        components.add(question, 1.0, scores);
    }
    // The mean squares are 0.32 between questions and 0.02 within.
    assert!((components.question().unwrap().value - 0.15).abs() < 1e-12);
    assert!((components.run().unwrap().value - 0.02).abs() < 1e-12);
    assert!((components.removable_by_runs().unwrap() - 0.02 / 6.0).abs() < 1e-12);
    assert_eq!(components.judge(), None);
}

#[test]
fn the_jackknife_of_a_mean_is_its_standard_error() {
    let mut folds = Folds::new(2);
    for (cluster, value) in [1.0, 2.0, 6.0].into_iter().enumerate() {
        folds.of(cluster).copy_from_slice(&[value, 1.0]);
    }
    let mean = folds.jackknife(|sums| Some(sums[0] / sums[1])).unwrap();
    assert!((mean.se.unwrap() - (7.0_f64 / 3.0).sqrt()).abs() < 1e-12);
}

#[test]
fn alpha_from_sums_is_krippendorffs() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let unit = |n: usize| {
        (0..n % 5)
            .map(|_| f64::from(rng.random_bool(0.7)))
            .collect()
    };
    let units: Vec<Vec<f64>> = (0..50).map(unit).collect();
    let mut votes = Votes::default();
    (units.iter()).for_each(|unit| votes.add(unit.iter().map(|&rating| rating > 0.0)));
    let expected = krippendorff_alpha(&units, Scale::Nominal).unwrap();
    assert!((votes.alpha(votes.yes + votes.no).unwrap() - expected).abs() < 1e-12);
}
