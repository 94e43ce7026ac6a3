use ragtrial_core::Metric::Faithfulness;
use ragtrial_core::manifest::ModelFacts;

use super::*;
use crate::analysis::trust::{Figure, Why};

#[test]
fn the_gap_rests_on_the_trials_that_both_judges_scored() {
    let mut experiment = Experiment::new(1, &[Faithfulness], &["nli", "self"]);
    let failed = || Score::Failed("timeout".into());
    let trials = [
        ("ss", Score::Ok(1.0), "sc", Score::Ok(0.5)),
        ("ucs", Score::Ok(1.0 / 3.0), "cus", Score::Ok(1.0 / 3.0)),
        ("u", Score::Ok(0.0), "-", failed()),
    ];
    for (question, (own, own_score, cross, cross_score)) in trials.into_iter().enumerate() {
        experiment.trial(question, 1);
        experiment.verdicts("nli", cross);
        experiment.verdicts("self", own);
        experiment.score(Faithfulness, Some("nli"), cross_score);
        experiment.score(Faithfulness, Some("self"), own_score);
    }
    // The claims give the same values when faithfulness is not among the metrics.
    for metrics in [vec![Faithfulness], vec![]] {
        experiment.manifest.arms[0].metrics = metrics;
        let gap = &experiment.first_arm().judge_gaps[0];
        assert_eq!((&*gap.first, &*gap.second), ("self", "nli"));
        assert_eq!((gap.first_is_self, gap.questions, gap.claims), (true, 2, 5));
        near(gap.first_faithfulness.map(|e| e.mean), 2.0 / 3.0);
        near(gap.second_faithfulness.map(|e| e.mean), 5.0 / 12.0);
        near(gap.gap.map(|e| e.mean), 0.25);
        near(gap.agreement.map(|e| e.mean), 0.8);
        // Chance agreement is 0.48, so kappa is 0.32 / 0.52.
        near(gap.kappa.map(|e| e.mean), 0.615385);
    }
}

#[test]
fn judges_that_support_everything_have_an_uncertain_gap_and_no_kappa() {
    let judges = ["nli", "lexical", "other"];
    let mut experiment = Experiment::new(1, &[], &judges);
    for question in 0..10 {
        experiment.trial(question, 1);
        for judge in judges {
            experiment.verdicts(judge, "ss");
        }
    }
    let gaps = experiment.first_arm().judge_gaps;
    assert_eq!(gaps.len(), 3);
    let gap = &gaps[1];
    assert_eq!((&*gap.first, &*gap.second), ("nli", "other"));
    assert_eq!((gap.first_is_self, gap.kappa), (false, None));
    let lowest_share = 0.025_f64.powf(0.1);
    near(gap.gap.unwrap().interval.map(|i| i.1), 1.0 - lowest_share);
    near(gap.agreement.unwrap().interval.map(|i| i.0), lowest_share);
}

#[test]
fn a_judge_is_held_against_itself_only_on_the_same_answer_and_passages() {
    let mut experiment = Experiment::new(4, &[], &["remote", "lexical"]);
    experiment.manifest.arms[0].judges[0].models = vec![ModelFacts {
        endpoint: Some("http://127.0.0.1/v1".into()),
        ..ModelFacts::default()
    }];
    let runs = [
        ("a", 1, "ssuu"),
        ("b", 1, "uuss"),
        ("a", 2, "uuss"),
        ("a", 1, "suuu"),
    ];
    for (run, (answer, passages, verdicts)) in (1..).zip(runs) {
        experiment.trial(0, run).answer = Some(answer.into());
        experiment.passages(vec![None; passages]);
        experiment.verdicts("remote", verdicts);
        experiment.verdicts("lexical", "ssuu");
    }
    let repeats = experiment
        .analyse()
        .unwrap()
        .trust
        .arms
        .remove(0)
        .across_runs;
    assert_eq!(repeats[0].claims, 4);
    near(repeats[0].agreement.value, 0.75);
    // Eight verdicts, three of them support, and one pair differs: 1 - 7 * 2 / (2 * 3 * 5).
    near(repeats[0].alpha.value, 8.0 / 15.0);
    assert_eq!(repeats[1].alpha, Figure::null(Why::Deterministic));
}

#[test]
fn more_runs_are_advised_only_where_runs_differ_more_than_questions() {
    let variance = |scores: &[[f64; 2]], runs: u32| {
        let mut experiment = Experiment::new(runs, &[Faithfulness], &["nli"]);
        for (question, scores) in scores.iter().enumerate() {
            for (run, &score) in (1..=runs).zip(scores) {
                experiment.trial(question, run);
                experiment.score(Faithfulness, Some("nli"), Score::Ok(score));
            }
        }
        experiment
            .analyse()
            .unwrap()
            .trust
            .arms
            .remove(0)
            .variance
            .unwrap()
    };
    let steady = [[0.0, 0.2], [0.4, 0.6], [0.8, 1.0]];
    let advice = variance(&steady, 2).advice.unwrap();
    assert_eq!(advice.more_runs_help, Some(false));
    // Runs bring 0.02 / 2 of the 0.16 by which the questions' means vary.
    near(
        advice.width_with_endless_runs,
        advice.width * (15.0_f64 / 16.0).sqrt(),
    );
    let noisy = variance(&[[0.0, 1.0], [0.9, 0.0], [0.2, 1.0]], 2);
    assert_eq!(noisy.advice.unwrap().more_runs_help, Some(true));
    let once = variance(&steady, 1);
    assert_eq!(
        [once.run, once.judge],
        [Why::OneRun, Why::OneJudge].map(Figure::null)
    );
}
