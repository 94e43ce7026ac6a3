use std::sync::Arc;

use ragtrial_core::{Example, Observed, Reason, Relevance, Score, Trial};
use ragtrial_metrics::Setting;
use serde_json::Value;

use crate::{assert_close, hits, scored};

fn ranked(grades: &[(&str, i32)], ranking: &[&str]) -> Trial {
    let grades = grades.iter().map(|&(id, grade)| (id.to_owned(), grade));
    let example = Example {
        relevance: Some(Relevance(grades.collect())),
        ..Example::default()
    };
    Trial {
        example: Arc::new(example),
        hits: hits(ranking.iter().copied()),
        ..Trial::default()
    }
}

#[track_caller]
fn scores(trial: &Trial, expected: &[(&str, f64)]) {
    for &(metric, value) in expected {
        assert_close(scored(metric, trial, Setting::default()), value, metric);
    }
}

#[test]
fn retrieval_metrics_equal_trec_evals() {
    let oracle = include_str!("../../../../tests/oracles/retrieval.json");
    let oracle: Value = serde_json::from_str(oracle).unwrap();
    let cases = oracle["cases"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let grades = case["grades"].as_object().unwrap().iter();
        let grades: Vec<_> = grades
            .map(|(id, g)| (&**id, g.as_i64().unwrap() as i32))
            .collect();
        let ranking = case["ranking"].as_array().unwrap().iter();
        let ranking: Vec<_> = ranking.map(|id| id.as_str().unwrap()).collect();
        let trial = ranked(&grades, &ranking);
        for (metric, value) in case["expect"].as_object().unwrap() {
            let score = scored(metric, &trial, Setting::default());
            assert_close(
                score,
                value.as_f64().unwrap(),
                &format!("{metric} of {case}"),
            );
        }
    }
}

#[test]
fn the_gain_is_the_grade_and_missed_passages_count() {
    let trial = ranked(
        &[("d1", 2), ("d2", 1), ("d3", 0), ("d9", 1)],
        &["d3", "d1", "d4", "d2"],
    );
    let second = 1.0 / 3_f64.log2();
    scores(
        &trial,
        &[
            ("mrr", 0.5),
            ("precision@5", 0.4),
            ("recall@3", 1.0 / 3.0),
            ("map", 1.0 / 3.0),
            ("ndcg@3", 2.0 * second / (2.0 + second + 0.5)),
        ],
    );
}

#[test]
fn a_negative_grade_keeps_its_rank_and_costs_nothing() {
    let trial = ranked(&[("spam", -2), ("a", 1)], &["spam", "a"]);
    scores(&trial, &[("mrr", 0.5), ("ndcg@5", 1.0 / 3_f64.log2())]);
}

#[test]
fn a_passage_retrieved_twice_counts_once() {
    let trial = ranked(&[("a", 1), ("b", 1)], &["a", "a"]);
    scores(&trial, &[("recall@2", 0.5), ("map", 0.5)]);
}

#[test]
fn retrieving_nothing_scores_zero() {
    scores(
        &ranked(&[("a", 1)], &[]),
        &[("recall@5", 0.0), ("ndcg@5", 0.0), ("map", 0.0)],
    );
}

#[test]
fn without_relevant_ids_or_after_a_failure_there_is_a_reason_and_no_value() {
    let unjudged = scored("mrr", &ranked(&[("a", 0)], &["a"]), Setting::default());
    assert_eq!(unjudged, Score::NotApplicable(Reason::NoRelevantIds));
    let failed = Trial {
        hits: Observed::Failed("timeout".into()),
        ..ranked(&[("a", 1)], &[])
    };
    assert_eq!(
        scored("mrr", &failed, Setting::default()),
        Score::Failed("timeout".into())
    );
}
