//! Paired tests of a change: by hand, and their false alarms and power in seeded simulations.

use ragtrial_stats::{Change, PairedRuns, Prediction, Repeats, RunMetric};
use ragtrial_stats::{conclude, mean_change, run_change};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::near;

fn change<R: IntoIterator<Item = f64>>(
    questions: impl IntoIterator<Item = [R; 2]>,
) -> Option<Change> {
    let pairs = questions
        .into_iter()
        .enumerate()
        .filter_map(|(cluster, sides)| {
            let [base, new] = sides.map(Repeats::of);
            Some(PairedRuns {
                base: base?,
                new: new?,
                weight: 1.0,
                cluster,
            })
        });
    mean_change(&pairs.collect::<Vec<_>>())
}

/// `n` questions of one run, each with these scores.
fn alike(groups: &[(usize, f64, f64)]) -> Change {
    let questions = groups
        .iter()
        .flat_map(|&(n, base, new)| vec![[[base], [new]]; n]);
    change(questions).unwrap()
}

fn is_changed(changes: &[Change]) -> bool {
    conclude(changes)
        .1
        .iter()
        .flatten()
        .any(|found| found.changed)
}

#[test]
fn seventeen_gained_and_seven_lost_of_100_give_the_paired_t_test() {
    let found = alike(&[(17, 0.0, 1.0), (7, 1.0, 0.0), (76, 0.0, 0.0)]);
    // The standard error is sqrt((24 - 1) / 99 / 100) = 0.0482, and t(99) is 1.984.
    let test = found.test.unwrap();
    near(test.interval.0, 0.00436, 1e-5);
    near(test.interval.1, 0.19564, 1e-5);
    near(test.p, 0.0406, 1e-4);
    // (1.984 + 0.845) standard errors.
    near(
        conclude(&[found]).1[0].unwrap().detectable.unwrap(),
        0.1364,
        1e-4,
    );
}

#[test]
fn identical_sides_have_not_changed_but_might_have() {
    let found = alike(&[(100, 0.5, 0.5)]);
    let (test, conclusion) = (found.test.unwrap(), conclude(&[found]).1[0].unwrap());
    assert_eq!(
        (test.p, conclusion.changed, conclusion.growth),
        (1.0, false, None)
    );
    assert!(test.interval.0 < -0.03 && test.interval.1 > 0.03);
    // Six questions must flip, and a Poisson mean of 7.906 draws six with probability 0.8.
    near(conclusion.detectable.unwrap(), 0.07906, 1e-4);
}

#[test]
fn one_drop_everywhere_is_certain_on_100_questions_and_nothing_on_two() {
    assert!(is_changed(&[alike(&[(100, 0.9, 0.8)])]));
    for two in [
        alike(&[(2, 1.0, 0.0)]),
        alike(&[(1, 0.9, 0.4), (1, 0.9, 0.4001)]),
    ] {
        assert_eq!(two.test.unwrap().p, 0.5);
        assert!(two.test.unwrap().interval.1 > 0.0);
        assert_eq!(conclude(&[two]).1[0].unwrap().detectable, None);
    }
    assert_eq!(alike(&[(1, 1.0, 0.0)]).test, None);
}

#[test]
fn mirrored_and_unmoved_metrics_do_not_enlarge_the_family() {
    let metric = alike(&[(17, 0.0, 1.0), (7, 1.0, 0.0), (76, 0.0, 0.0)]);
    let mirror = alike(&[(17, 1.0, 0.0), (7, 0.0, 1.0), (76, 1.0, 1.0)]);
    let other = alike(&[(7, 1.0, 0.0), (8, 0.0, 1.0), (85, 0.0, 0.0)]);
    let (tests, found) = conclude(&[metric, mirror, alike(&[(100, 1.0, 1.0)]), other]);
    assert_eq!(tests, 2);
    near(found[1].unwrap().p_holm, 2.0 * 0.0406, 2e-4);
}

#[test]
fn a_single_run_that_drew_no_rare_event_is_not_better_than_five_that_did() {
    let rare = |question| {
        [
            vec![0.0],
            vec![f64::from(question < 11), 0.0, 0.0, 0.0, 0.0],
        ]
    };
    assert!(!is_changed(&[change((0..50).map(rare)).unwrap()]));
}

#[test]
fn a_detector_that_turns_blind_has_a_lower_auroc() {
    let run = |score: fn(bool) -> f64| {
        let labels = (0..60).map(|question| question % 2 == 0);
        vec![Prediction::independent(
            labels.map(|label| (score(label), label)),
        )]
    };
    let found = run_change(RunMetric::Auroc, [run(f64::from), run(|_| 0.5)]).unwrap();
    assert_eq!((found.base, found.new), (1.0, 0.5));
    assert!(is_changed(&[found]));
    let same = run_change(RunMetric::Auroc, [run(f64::from), run(f64::from)]).unwrap();
    assert_eq!(same.test.unwrap().p, 1.0);
}

/// One trial of a simulated system. Every score leans on the same luck.
struct Trial {
    refused: bool,
    correct: bool,
    overlap: f64,
    /// Of one to five claims. Absent for a refusal, and when the judge fails.
    faithfulness: Option<f64>,
    risk: f64,
}

/// `trouble` is about how often each bad thing happens.
fn trial(rng: &mut ChaCha8Rng, hardness: f64, answerable: bool, trouble: f64) -> Trial {
    let rate = trouble * 2.0 * hardness.midpoint(rng.random());
    let refused = rng.random_bool(if answerable { rate / 2.0 } else { 1.0 - rate });
    let correct = !refused && !rng.random_bool(rate);
    let claims = rng.random_range(1..=5);
    let supported = (0..claims).filter(|_| !rng.random_bool(rate)).count() as f64;
    let judged = !refused && rng.random_bool(0.97);
    Trial {
        refused,
        correct,
        overlap: if correct {
            1.0
        } else {
            rng.random::<f64>().powi(2)
        },
        faithfulness: judged.then_some(supported / f64::from(claims)),
        risk: rate.midpoint(rng.random()),
    }
}

/// Eleven metrics of two samples of one system.
fn two_samples(
    rng: &mut ChaCha8Rng,
    questions: usize,
    runs: [usize; 2],
    trouble: f64,
) -> Vec<Change> {
    let mut question = |_| {
        let (hardness, answerable) = (rng.random(), rng.random_bool(0.8));
        let side = |runs| {
            (0..runs)
                .map(|_| trial(rng, hardness, answerable, trouble))
                .collect()
        };
        (answerable, runs.map(side))
    };
    let data: Vec<(bool, [Vec<Trial>; 2])> = (0..questions).map(&mut question).collect();
    let per_trial: [fn(&Trial, bool) -> Option<f64>; 8] = [
        |t, _| Some(f64::from(t.correct)),
        |t, _| Some(t.overlap),
        |t, _| Some(f64::from(!t.refused)),
        |t, _| t.faithfulness,
        |t, _| t.faithfulness.map(|share| f64::from(share < 1.0)),
        |t, _| t.faithfulness.map(|_| t.risk),
        |t, answerable| answerable.then_some(f64::from(t.refused)),
        |t, answerable| (!answerable).then_some(f64::from(t.refused)),
    ];
    let means = per_trial.map(|metric| {
        change(data.iter().map(|(answerable, sides)| {
            sides
                .each_ref()
                .map(|side| side.iter().filter_map(move |t| metric(t, *answerable)))
        }))
    });
    let of_runs = [RunMetric::Auroc, RunMetric::Precision, RunMetric::F1].map(|metric| {
        let run = |side: usize, run: usize| {
            let cases = data
                .iter()
                .enumerate()
                .filter_map(|(cluster, (answerable, sides))| {
                    let trial = &sides[side][run];
                    let (score, positive) = match metric {
                        RunMetric::Auroc => {
                            (trial.faithfulness.map(|_| trial.risk)?, !trial.correct)
                        }
                        _ => (f64::from(trial.refused), !answerable),
                    };
                    Some(Prediction {
                        score,
                        positive,
                        weight: 1.0,
                        cluster,
                    })
                });
            cases.collect()
        };
        run_change(
            metric,
            [0, 1].map(|side| (0..runs[side]).map(|at| run(side, at)).collect()),
        )
    });
    means.into_iter().chain(of_runs).flatten().collect()
}

fn share(simulations: u32, mut happens: impl FnMut(&mut ChaCha8Rng) -> bool) -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..simulations).filter(|_| happens(&mut rng)).count() as f64 / f64::from(simulations)
}

fn false_alarms(simulations: u32, questions: usize, runs: [usize; 2], trouble: f64) -> f64 {
    share(simulations, |rng| {
        is_changed(&two_samples(rng, questions, runs, trouble))
    })
}

/// How often a change of the size that samples call detectable is found, among five metrics.
/// In each, a share `discordant` of the questions flips one way or the other.
fn power(simulations: u32, questions: usize, discordant: f64) -> (f64, f64) {
    let sample = |rng: &mut ChaCha8Rng, planted: f64| {
        let changes = [planted, 0.0, 0.0, 0.0, 0.0].map(|by| {
            let flip = |_| match rng.random::<f64>() {
                draw if draw < discordant.midpoint(by) => [[0.0], [1.0]],
                draw if draw < discordant => [[1.0], [0.0]],
                _ => [[0.0], [0.0]],
            };
            change((0..questions).map(flip)).unwrap()
        });
        conclude(&changes).1[0].unwrap()
    };
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let stated = (0..100)
        .map(|_| sample(&mut rng, 0.0).detectable.unwrap())
        .sum::<f64>()
        / 100.0;
    (
        stated,
        share(simulations, |rng| sample(rng, stated).changed),
    )
}

#[test]
fn two_samples_of_one_system_are_seldom_called_changed() {
    for (runs, trouble) in [([1, 1], 0.3), ([1, 3], 0.03)] {
        assert!(false_alarms(200, 50, runs, trouble) <= 0.055);
    }
}

#[test]
fn the_detectable_change_is_found_four_times_in_five() {
    // Three standard errors of 300 simulations below 0.8.
    assert!(power(300, 200, 0.3).1 >= 0.73);
}

#[test]
#[ignore = "takes minutes; scripts/simulations.sh runs it"]
fn false_alarms_and_power_at_full_size() {
    let mut worst = 0.0_f64;
    for questions in [50, 500] {
        for runs in [[1, 1], [3, 3], [1, 3]] {
            for trouble in [0.3, 0.02] {
                let rate = false_alarms(10_000, questions, runs, trouble);
                println!("{questions} questions, runs {runs:?}, rate {trouble}: changed {rate:.4}");
                worst = worst.max(rate);
            }
        }
    }
    for (questions, discordant) in [(50, 0.4), (500, 0.4), (500, 0.1)] {
        let (stated, found) = power(10_000, questions, discordant);
        println!("{questions} questions, {discordant} flip: {stated:.3} is found {found:.4}");
        assert!(found >= 0.78);
    }
    assert!(worst <= 0.055);
}
