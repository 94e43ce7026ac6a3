use ragtrial_core::Metric::*;
use ragtrial_core::Status;

use super::*;

#[test]
fn a_mean_averages_each_question_first_and_counts_every_trial() {
    let mut experiment = Experiment::new(3, &[HallucinationRate], &["nli"]);
    let (yes, no) = (Score::Ok(1.0), Score::Ok(0.0));
    let questions = [
        [yes.clone(), yes.clone(), no.clone()],
        [no, REFUSAL, Score::Failed("timeout".into())],
        [REFUSAL, REFUSAL, REFUSAL],
    ];
    for (question, runs) in questions.into_iter().enumerate() {
        for (run, score) in (1..).zip(runs) {
            experiment.trial(question, run);
            experiment.score(HallucinationRate, Some("nli"), score);
        }
    }
    let series = &experiment.first_arm().series[0];
    near(series.row.mean, 1.0 / 3.0);
    assert_eq!(series.run_means, [Some(0.5), Some(1.0), Some(0.0)]);
    assert_eq!((series.row.median, series.row.sd), (Some(0.5), Some(0.5)));
    assert_eq!((series.row.best, series.row.worst), (Some(0.0), Some(1.0)));
    assert_eq!((counts(series), series.row.n_questions), ((4, 4, 1), 2));
    assert_eq!(series.not_applicable, [("refusal".into(), 4)]);
    assert_eq!(series.row.reason, None);
}

#[test]
fn weights_move_the_mean_and_a_group_is_one_cluster() {
    let mut experiment = Experiment::new(1, &[F1, ExactMatch], &[]);
    for (question, (group, weight)) in [("a", 1.0), ("b", 2.0), ("a", 1.0)].iter().enumerate() {
        let trial = experiment.trial(question, 1);
        (trial.group, trial.weight) = (Some(group.to_string()), Some(*weight));
        experiment.score(F1, None, Score::flag(question == 0));
        experiment.score(ExactMatch, None, Score::Ok(1.0));
    }
    let rows = experiment.analyse().unwrap().summary();
    // Two equal clusters that are both perfect: p squared is 0.025.
    near(rows[0].ci_low, 0.025_f64.sqrt());
    assert_eq!((rows[1].metric.as_str(), rows[1].sd), ("f1", None));
    assert_eq!((rows[1].mean, rows[1].median), (Some(0.25), Some(0.25)));
}

#[test]
fn what_cannot_be_computed_is_null_with_a_reason() {
    let mut experiment = Experiment::new(1, &[F1, Faithfulness, Mrr], &["nli"]);
    experiment.trial(0, 1);
    experiment.score(F1, None, Score::Ok(0.5));
    experiment.score(Faithfulness, Some("nli"), REFUSAL);
    experiment.arm("empty", 1, &[F1, RefusalF1], &[]);
    let rows = experiment.analyse().unwrap().summary();
    let found: Vec<_> = (rows.iter())
        .map(|row| (row.mean, row.ci_low, row.reason.as_deref().unwrap()))
        .collect();
    let too_few = "too few independent questions for an interval";
    let expected = [
        (Some(0.5), None, too_few),
        (None, None, "refusal"),
        (None, None, "every trial failed"),
        (None, None, "no trials"),
        (None, None, "no trials"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn arms_do_not_share_rows() {
    let mut experiment = Experiment::default();
    for (name, value) in [("top_k=5", 0.25), ("top_k=2", 0.75)] {
        experiment.arm(name, 1, &[F1], &[]);
        experiment.trial(0, 1);
        experiment.score(F1, None, Score::Ok(value));
    }
    let rows = experiment.analyse().unwrap().summary();
    assert_eq!((rows[0].mean, rows[1].mean), (Some(0.25), Some(0.75)));
}

#[test]
fn the_recall_curve_leaves_out_unjudged_questions_and_failed_retrievals() {
    let mut experiment = Experiment::new(1, &[], &[]);
    experiment.trial(0, 1).n_relevant = Some(2);
    experiment.passages([true, false, true].map(Some));
    experiment.trial(1, 1).n_relevant = Some(1);
    experiment.passages((1..=150).map(|rank| Some(rank == 100)));
    experiment.trial(2, 1);
    experiment.passages([None]);
    let failed = experiment.trial(3, 1);
    (failed.n_relevant, failed.status) = (Some(1), Status::Failed);
    let curve = experiment.first_arm().recall_curve;
    assert_eq!(curve.len(), 100);
    for (k, recall) in [(1, 0.25), (2, 0.25), (3, 0.5), (99, 0.5), (100, 1.0)] {
        assert_eq!((curve[k - 1].0, curve[k - 1].1.mean), (k, recall));
    }
}

#[test]
fn the_recall_curve_counts_evidence_where_it_is_complete() {
    let mut experiment = Experiment::new(1, &[], &[]);
    experiment.trial(0, 1).n_relevant = Some(4);
    experiment.passages([Some(true); 3]);
    for (row, found) in experiment.retrieved.iter_mut().zip([0, 2, 1]) {
        row.evidence_found = Some(found);
    }
    let curve = experiment.first_arm().recall_curve;
    let means = Vec::from_iter(curve.iter().map(|point| point.1.mean));
    assert_eq!(means, [0.0, 0.5, 0.75]);
}

#[test]
fn the_commonest_failure_survives_thousands_of_unique_ones() {
    let mut experiment = Experiment::new(1, &[], &[]);
    for question in 0..10_000 {
        let trial = experiment.trial(question, 1);
        trial.status = Status::Failed;
        trial.reason = Some(match question % 100 {
            0 => "timeout".into(),
            _ => format!("request {question} was rejected"),
        });
    }
    let arm = experiment.first_arm();
    assert_eq!((arm.failed_trials, arm.failures.len()), (10_000, 10));
    assert_eq!(arm.failures[0], ("timeout".into(), 100));
}

#[test]
fn a_damaged_table_is_named_with_its_row() {
    let error_after = |damage: fn(&mut Experiment)| {
        let mut experiment = Experiment::new(1, &[F1], &[]);
        for question in 0..2 {
            experiment.trial(question, 1);
            experiment.score(F1, None, Score::Ok(1.0));
        }
        damage(&mut experiment);
        experiment.analyse().unwrap_err().to_string()
    };
    let (scores, trials) = ("scores.parquet, row 2", "trials.parquet, row 2");
    assert!(error_after(|e| e.scores.reverse()).contains(scores));
    assert!(error_after(|e| e.scores[1].value = Some(f64::NAN)).contains(scores));
    assert!(error_after(|e| e.scores[1].arm = "other".into()).contains(scores));
    assert!(error_after(|e| e.trials[1].run = 0).contains(trials));
    assert!(error_after(|e| e.trials[1].weight = Some(-1.0)).contains(trials));
}
