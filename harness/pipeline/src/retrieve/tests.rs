//! Whole retrievers that need no model.

use ragtrial_core::{Meta, Stage};
use serde_json::{Value, json};

use super::*;

/// Their ids count from 0, and `|` ends a title.
pub fn passages(texts: &[&str]) -> Vec<Arc<Passage>> {
    let passage = |(id, text): (usize, &&str)| {
        let (title, text) = (text.split_once('|')).map_or((None, *text), |(a, b)| (Some(a), b));
        Arc::new(Passage {
            title: title.map(str::to_owned),
            ..Passage::new(id.to_string(), text)
        })
    };
    texts.iter().enumerate().map(passage).collect()
}

#[track_caller]
pub fn assert_scores(found: &[(usize, f64)], expected: &[(usize, f64)]) {
    let is_near = |(a, b): (&(usize, f64), &(usize, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 1e-9;
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(is_same, "{found:?} is not {expected:?}");
}

/// The example is of the tenant `a`.
async fn retrieve(spec: Value, corpus: &[Arc<Passage>], question: &str) -> Retrieved {
    let example = Example {
        question: question.to_owned(),
        columns: [("org".to_owned(), "a".to_owned())].into(),
        ..Example::default()
    };
    let (spec, models) = (serde_json::from_value(spec).unwrap(), Default::default());
    let retriever = Retriever::new(&spec, Some(corpus.to_vec()), models, 1);
    let caller = Caller::new(1, Stage::Retrieve);
    retriever.retrieve(&example, &caller).await.unwrap()
}

fn ids(found: &Retrieved) -> Vec<&str> {
    found.hits.iter().map(|hit| &*hit.passage.id).collect()
}

fn marked(texts: &[&str], marks: &[[&str; 3]]) -> Vec<Arc<Passage>> {
    let mut passages = passages(texts);
    for (passage, marks) in passages.iter_mut().zip(marks) {
        let [tenant, version, date] = marks.map(|mark| Some(mark.to_owned()));
        Arc::make_mut(passage).meta = Some(Box::new(Meta {
            tenant,
            version,
            date,
            ..Meta::default()
        }));
    }
    passages
}

#[tokio::test]
async fn every_kind_filters_before_it_takes_the_top_k() {
    let marks = [
        ["b", "1", "2024-01-01"],
        ["a", "1", "2024-06-30"],
        ["a", "2", "2025-01-01"],
    ];
    let corpus = marked(&["to Oslo"; 4], &marks);
    let cases = [
        (json!({"tenant": {"column": "org"}}), vec!["1", "2"]),
        (json!({"version": {"value": "2"}}), vec!["2"]),
        (
            json!({"version": {"value": "2"}, "missing": "keep"}),
            vec!["2", "3"],
        ),
        (
            json!({"from": {"value": "2024-6-30"}, "until": {"value": "2024-6-30"}}),
            vec!["1"],
        ),
    ];
    for kind in ["bm25", "graph", "hybrid"] {
        for (filter, expected) in &cases {
            let spec = json!({"kind": kind, "top_k": 2, "filter": filter});
            let found = retrieve(spec, &corpus, "Oslo").await;
            assert_eq!(&ids(&found), expected, "{kind}, {filter}");
        }
    }
}

#[tokio::test]
async fn the_margin_is_known_even_when_one_passage_is_kept() {
    // Both passages name the entity, ln(1 + 2/2), and the first has it as its title.
    let corpus = passages(&["Oslo|It is cold.", "to Oslo"]);
    let found = retrieve(json!({"kind": "graph", "top_k": 1}), &corpus, "Oslo").await;
    let expected = Signals {
        top_score: Some(2.0 * 2f64.ln()),
        margin: Some(2f64.ln()),
        ..Signals::default()
    };
    assert_eq!((ids(&found), found.signals), (vec!["0"], expected));
}

const VOSS: [&str; 3] = [
    "Red Harbour|It is a long film. It was made by Ana Voss.",
    "Ana Voss|She was born on a farm. She lives alone.",
    "It rains in Lisbon.",
];

#[tokio::test]
async fn a_summary_takes_the_last_place_and_serves_a_question_that_names_nothing() {
    let (spec, corpus) = (json!({"kind": "communities", "top_k": 2}), passages(&VOSS));
    let summary = "Red Harbour: It was made by Ana Voss.\nAna Voss: She was born on a farm.";
    let named = retrieve(spec.clone(), &corpus, "Who made Red Harbour?").await;
    assert_eq!(
        (ids(&named)[0], &*named.hits[1].passage.text),
        ("0", summary)
    );
    let broad = retrieve(spec, &corpus, "Who comes from a farm?").await;
    assert_eq!(broad.hits, named.hits[1..]);
}

#[tokio::test]
async fn a_summary_is_withheld_when_one_of_its_passages_is_filtered_out() {
    let corpus = marked(&VOSS, &[["a", "1", "2024-01-01"], ["a", "1", "2025-01-01"]]);
    let spec = json!({"kind": "communities", "filter": {"until": {"value": "2024-12-31"}}});
    assert_eq!(ids(&retrieve(spec, &corpus, "Red Harbour").await), ["0"]);
}

#[test]
fn the_best_are_those_of_a_full_sort_however_many_tie() {
    for (count, levels) in [(0, 7), (1, 1), (10, 3), (10, 997), (2000, 7)] {
        let scores = Vec::from_iter((0..1000).map(|at| (at, (at * 7919 % levels) as f64)));
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
        sorted.truncate(count);
        assert_eq!(super::best(scores, count), sorted);
    }
}
