use ragtrial_core::Metric::*;
use ragtrial_core::Status;
use ragtrial_core::manifest::LabelSource;

use super::*;

fn add_risk(experiment: &mut Experiment, trial: (usize, u32), label: Option<bool>, risk: Score) {
    experiment.manifest.arms[0].labels = Some(LabelSource::Dataset);
    experiment.trial(trial.0, trial.1).label = label;
    experiment.score(Risk, Some("nli"), risk);
}

#[test]
fn auroc_is_computed_per_run_and_averaged() {
    let mut experiment = Experiment::new(2, &[Auroc], &["nli"]);
    // Run 1 ranks 3 of the 4 pairs rightly; run 2 ranks 3 and ties one.
    let risks = [[0.9, 0.3], [0.4, 0.2], [0.5, 0.2], [0.1, 0.1]];
    for (question, runs) in risks.into_iter().enumerate() {
        for (run, risk) in (1..).zip(runs) {
            let label = Some(question < 2);
            add_risk(&mut experiment, (question, run), label, Score::Ok(risk));
        }
    }
    add_risk(&mut experiment, (4, 1), None, Score::Ok(0.5));
    add_risk(&mut experiment, (4, 2), Some(true), REFUSAL);
    add_risk(&mut experiment, (5, 1), None, Score::Failed("down".into()));
    let arm = experiment.first_arm();
    let series = &arm.series[0];
    assert_eq!(series.run_means, [Some(0.75), Some(0.875)]);
    assert_eq!((series.row.mean, counts(series)), (Some(0.8125), (8, 2, 1)));
    assert!(series.row.ci_low.unwrap() < 0.5);
    let pooled = &arm.detection.ranking.as_ref().unwrap().detectors[0].pooled;
    assert_eq!((pooled.n_hallucinated, pooled.n_sound), (4, 4));
    assert_eq!(
        pooled.curves.as_ref().unwrap().roc[..3],
        [(0., 0.), (0., 0.25), (0.25, 0.25)]
    );
    assert_eq!(series.row, experiment.first_arm().series[0].row);
}

#[test]
fn perfect_separation_is_as_uncertain_as_its_smaller_class() {
    let mut experiment = Experiment::new(1, &[Auroc], &["nli"]);
    for question in 0..40 {
        let label = question < 10;
        add_risk(
            &mut experiment,
            (question, 1),
            Some(label),
            Score::flag(label),
        );
    }
    let row = &experiment.first_arm().series[0].row;
    assert_eq!((row.mean, row.ci_high), (Some(1.0), Some(1.0)));
    near(row.ci_low, 0.025_f64.powf(0.1));
}

#[test]
fn one_class_has_no_auroc() {
    let mut experiment = Experiment::new(1, &[Auroc], &["nli"]);
    for question in 0..3 {
        add_risk(&mut experiment, (question, 1), Some(false), Score::Ok(0.1));
    }
    let arm = experiment.first_arm();
    let series = &arm.series[0];
    assert_eq!((series.row.mean, counts(series)), (None, (0, 3, 0)));
    assert!(series.row.reason.as_ref().unwrap().contains("one class"));
    assert!(arm.detection.ranking.is_none());
}

fn add_answer(experiment: &mut Experiment, trial: (usize, u32), refused: bool, answerable: bool) {
    let trial = experiment.trial(trial.0, trial.1);
    (trial.refused, trial.answerable) = (Some(refused), Some(answerable));
}

#[test]
fn a_run_without_refusals_has_no_precision_and_an_f1_of_zero() {
    let mut experiment = Experiment::new(2, &[RefusalPrecision, RefusalF1], &[]);
    // In run 1, two refusals are right, one is wrong and none is missed.
    for question in 0..4 {
        add_answer(&mut experiment, (question, 1), question < 3, question > 1);
        add_answer(&mut experiment, (question, 2), false, question > 1);
    }
    experiment.trial(4, 1).status = Status::Failed;
    experiment.trial(4, 2).refused = Some(true);
    let arm = experiment.first_arm();
    assert_eq!((arm.trials, arm.refusals, arm.failed_trials), (10, 4, 1));
    let (precision, f1) = (&arm.series[0], &arm.series[1]);
    assert_eq!(precision.run_means, [Some(2.0 / 3.0), None]);
    assert_eq!(counts(precision), (4, 5, 1));
    assert_eq!(precision.not_applicable[0].0, "nothing was refused");
    assert_eq!(f1.run_means, [Some(0.8), Some(0.0)]);
    assert_eq!((f1.row.mean, counts(f1)), (Some(0.4), (8, 1, 1)));
}

#[test]
fn a_large_arm_gets_the_binomial_interval_from_the_jackknife() {
    let mut experiment = Experiment::new(1, &[RefusalPrecision], &[]);
    for question in 0..22_500 {
        add_answer(&mut experiment, (question, 1), true, question % 2 == 0);
    }
    let row = &experiment.first_arm().series[0].row;
    // The standard error is 0.5 / 150.
    let half = row.ci_high.unwrap() - 0.5;
    assert!((half / (1.96 / 300.0) - 1.0).abs() < 0.2, "{half}");
}
