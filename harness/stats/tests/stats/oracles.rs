//! Values computed by statsmodels, SciPy, scikit-learn, krippendorff and ppi_py.

use ragtrial_stats::*;
use serde_json::{Value, from_value};

use crate::near;

fn cases(name: &str) -> Vec<Value> {
    let root = env!("CARGO_MANIFEST_DIR");
    let text = std::fs::read(format!("{root}/../../tests/oracles/{name}.json")).unwrap();
    let oracle: Value = serde_json::from_slice(&text).unwrap();
    let cases = oracle["cases"].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn numbers(list: &Value) -> Vec<f64> {
    from_value(list.clone()).unwrap()
}

#[track_caller]
fn same(actual: Option<f64>, expected: &Value) {
    assert_eq!(actual.is_none(), expected.is_null());
    if let Some(actual) = actual {
        near(actual, expected.as_f64().unwrap(), 1e-9);
    }
}

#[track_caller]
fn same_interval(actual: Option<Interval>, expected: &Value) {
    same(actual.map(|ends| ends.0), &expected[0]);
    same(actual.map(|ends| ends.1), &expected[1]);
}

#[test]
fn repeated_runs_match_statsmodels_and_scipy() {
    for case in cases("repeated_runs") {
        let expect = &case["expect"];
        let table = |key: &str| -> Vec<Vec<f64>> { from_value(case[key].clone()).unwrap() };
        let a = table("a_by_question_then_run");
        let b = table("b_by_question_then_run");
        let run_mean = |run| mean(&a.iter().map(|q| q[run]).collect::<Vec<f64>>()).unwrap();
        let run_means: Vec<f64> = (0..a[0].len()).map(run_mean).collect();
        same(median(&run_means), &expect["median_of_run_means_a"]);
        same(sd(&run_means), &expect["sd_of_run_means_a"]);

        let per_question = a.iter().map(|runs| mean(runs).unwrap());
        let estimate = ClusteredMean::of(Observation::independent(per_question)).unwrap();
        same(Some(estimate.mean), &expect["mean_a"]);
        same(estimate.se, &expect["clustered_se_a"]);
        assert_eq!(estimate.fraction_interval(), estimate.t_interval());

        let gap = |(a, b): (&Vec<f64>, &Vec<f64>)| mean(b).unwrap() - mean(a).unwrap();
        let gap = paired_difference(Observation::independent(a.iter().zip(&b).map(gap))).unwrap();
        same(Some(gap.estimate.mean), &expect["b_minus_a"]);
        same_interval(gap.fraction_interval(), &expect["paired_t_interval"]);
        same(gap.p, &expect["paired_t_p"]);
    }
}

#[test]
fn detection_matches_scikit_learn_and_delong() {
    for case in cases("detection") {
        let expect = &case["expect"];
        let labels: Vec<bool> = numbers(&case["labels"]).iter().map(|&y| y > 0.0).collect();
        let (a, b) = (numbers(&case["a"]), numbers(&case["b"]));
        let predict = |s: &[f64]| Prediction::independent(s.iter().copied().zip(labels.clone()));
        let ranking = Ranking::new(predict(&a)).unwrap();
        same(ranking.auroc(), &expect["auroc_a"]);
        same(
            Ranking::new(predict(&b)).unwrap().auroc(),
            &expect["auroc_b"],
        );
        same(ranking.average_precision(), &expect["average_precision_a"]);
        same(brier(&predict(&a)), &expect["brier_a"]);
        let counts = Confusion::at(0.5, &predict(&a));
        same(counts.f1(), &expect["f1_a_at_or_above_half"]);
        let balanced = &expect["balanced_accuracy_a_at_or_above_half"];
        same(counts.balanced_accuracy(), balanced);
        same(delong_variance(&labels, &a), &expect["delong_variance_a"]);
        let test = delong_test(&labels, &a, &b).unwrap();
        same(Some(test.p), &expect["delong_p_a_vs_b"]);
    }
}

#[test]
fn agreement_matches_scikit_learn_and_krippendorff() {
    for case in cases("agreement") {
        let expect = &case["expect"];
        let judges: Vec<Vec<Option<u8>>> = from_value(case["ratings_by_judge"].clone()).unwrap();
        let pairs = judges[0].iter().zip(&judges[1]);
        let kappa = cohen_kappa(pairs.filter_map(|(a, b)| a.zip(*b)));
        same(kappa, &expect["kappa_first_two"]);
        let unit = |i: usize| judges.iter().filter_map(|j| j[i].map(f64::from)).collect();
        let units: Vec<Vec<f64>> = (0..judges[0].len()).map(unit).collect();
        let alpha = |scale| krippendorff_alpha(&units, scale);
        same(alpha(Scale::Nominal), &expect["alpha_nominal"]);
        same(alpha(Scale::Interval), &expect["alpha_interval"]);
    }
}

#[test]
fn wilson_and_holm_match_statsmodels() {
    for case in cases("wilson") {
        let count = |key: &str| case[key].as_u64().unwrap();
        same_interval(wilson(count("successes"), count("n")), &case["expect"]);
    }
    for case in cases("holm") {
        let adjusted = holm(&numbers(&case["p"])).unwrap();
        for (index, expected) in case["expect"].as_array().unwrap().iter().enumerate() {
            same(Some(adjusted[index]), expected);
        }
    }
}

#[test]
fn prediction_powered_means_match_ppi_py() {
    for case in cases("ppi") {
        let labels = numbers(&case["labels"]).into_iter();
        let labelled: Vec<_> = labels.zip(numbers(&case["judge_on_labelled"])).collect();
        let result = ppi_mean(&labelled, &numbers(&case["judge_on_others"])).unwrap();
        same(Some(result.estimate), &case["expect"]["estimate"]);
        same_interval(Some(result.interval), &case["expect"]["interval"]);
    }
}

#[test]
fn small_examples_match_their_references_to_six_places() {
    let close = |actual: f64, expected| near(actual, expected, 1e-6);
    let labels = [1, 0, 1, 1, 0, 0, 1, 0].map(|label| label == 1);
    let scores = [0.9, 0.8, 0.8, 0.6, 0.4, 0.4, 0.4, 0.1];
    let ranking = Ranking::new(Prediction::independent(scores.into_iter().zip(labels))).unwrap();
    close(ranking.auroc().unwrap(), 0.78125);
    close(ranking.average_precision().unwrap(), 0.747024);
    close(delong_variance(&labels, &scores).unwrap(), 0.030599);

    close(wilson(8, 10).unwrap().0, 0.490162);
    close(wilson(8, 10).unwrap().1, 0.943318);
    close(wilson(0, 10).unwrap().1, 0.277533);
    let adjusted = holm(&[0.01, 0.04, 0.03, 0.005]).unwrap();
    (0..4).for_each(|i| close(adjusted[i], [0.03, 0.06, 0.06, 0.02][i]));

    let pairs = [(1, 1), (1, 0), (0, 0), (0, 0), (1, 1)];
    close(cohen_kappa(pairs).unwrap(), 0.615385);
    close(kappa_of_table(&[[2., 0.], [1., 2.]]).unwrap(), 0.615385);
    let units = pairs.map(|(a, b)| vec![f64::from(a), f64::from(b)]);
    close(krippendorff_alpha(&units, Scale::Nominal).unwrap(), 0.64);

    let labelled = [(1., 1.), (1., 1.), (0., 0.), (0., 1.), (1., 1.), (0., 0.)];
    let result = ppi_mean(&labelled, &[1., 0., 1., 1., 1., 0., 1., 1., 0., 1.]).unwrap();
    close(result.lambda, 0.454545);
    close(result.estimate, 0.515152);
    close(result.interval.0, 0.184822);
    close(result.interval.1, 0.845481);
}

#[test]
fn the_clustered_test_is_delongs_for_independent_answers_and_gains_nothing_from_copies() {
    for case in cases("detection") {
        let expect = &case["expect"];
        let labels = numbers(&case["labels"]).into_iter().map(|y| y > 0.0);
        let first = Prediction::independent(numbers(&case["a"]).into_iter().zip(labels));
        let run: Vec<_> = first.into_iter().zip(numbers(&case["b"])).collect();
        let once = clustered_delong(std::slice::from_ref(&run)).unwrap();
        let second = expect["auroc_b"].as_f64().unwrap();
        same(Some(second + once.difference), &expect["auroc_a"]);
        let (_, p) = once.test.unwrap();
        same(Some(p), &expect["delong_p_a_vs_b"]);
        for copies in [vec![run.repeat(3)], vec![run.clone(); 3]] {
            let (_, again) = clustered_delong(&copies).unwrap().test.unwrap();
            assert!((p..p + 0.03).contains(&again), "{p} {again}");
        }
    }
}

#[test]
fn the_corrected_rate_of_independent_answers_is_ppi_pys() {
    for case in cases("ppi") {
        let labels = numbers(&case["labels"]).into_iter().map(|y| Some(y > 0.0));
        let labelled = numbers(&case["judge_on_labelled"]).into_iter().zip(labels);
        let others = numbers(&case["judge_on_others"]).into_iter();
        let answers = crate::corrected::independent(labelled.chain(others.map(|f| (f, None))));
        let rate = corrected_rate(&answers).unwrap();
        same(Some(rate.estimate), &case["expect"]["estimate"]);
        let ((low, high), theirs) = (rate.interval.unwrap(), numbers(&case["expect"]["interval"]));
        let wider = (high - low) / (theirs[1] - theirs[0]);
        // The allowances for a small sample fade as the labels grow.
        let many = answers.iter().filter_map(|answer| answer.label).count() >= 100;
        assert!(wider >= 1.0 && (wider < 1.25 || !many), "{wider}");
    }
}
