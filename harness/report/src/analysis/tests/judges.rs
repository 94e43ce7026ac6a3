use ragtrial_core::Metric::Faithfulness;

use super::*;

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
    assert_eq!(gaps.len(), 2);
    let gap = &gaps[1];
    assert_eq!((&*gap.first, &*gap.second), ("nli", "other"));
    assert_eq!((gap.first_is_self, gap.kappa), (false, None));
    let lowest_share = 0.025_f64.powf(0.1);
    near(gap.gap.unwrap().interval.map(|i| i.1), 1.0 - lowest_share);
    near(gap.agreement.unwrap().interval.map(|i| i.0), lowest_share);
}
