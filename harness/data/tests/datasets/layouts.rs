//! Each benchmark's layout, on small files written for these tests.

use ragtrial_core::{AnswerScoring, Example};
use ragtrial_data::Dataset;
use serde_json::{Value, json};

use crate::{assert_refused, read, saved};

/// A row of each format, and a field that it cannot do without.
fn samples() -> Vec<(&'static str, Value, &'static str)> {
    let rows: Value = serde_json::from_str(include_str!("layouts.json")).unwrap();
    let formats = [
        ("hotpotqa", "question"),
        ("squad", "context"),
        ("nq", "answer"),
        ("triviaqa", "question_id"),
        ("alce", "docs"),
        ("alce_human", "asqa"),
        ("expertqa", "question"),
        ("faithbench", "summary"),
        ("halueval", "knowledge"),
        ("ragchecker_meta", "query"),
        ("rgb", "negative"),
        ("uhgeval", "id"),
        ("wikibio", "annotation"),
    ];
    formats
        .map(|(format, field)| (format, rows[format].clone(), field))
        .into()
}

fn sample(format: &str) -> Value {
    samples()
        .into_iter()
        .find(|sample| sample.0 == format)
        .unwrap()
        .1
}

fn examples(format: &str) -> Vec<Example> {
    read(&saved("a.jsonl", sample(format).to_string()).1)
}

fn texts(example: &Example) -> Vec<&str> {
    let passages = example.contexts.iter().flatten();
    passages.map(|passage| passage.text.as_str()).collect()
}

fn spans(example: &Example) -> Vec<(usize, usize, bool)> {
    let spans = example.spans.iter().flatten();
    spans
        .map(|span| (span.start, span.end, span.hallucinated))
        .collect()
}

#[test]
fn each_format_is_detected_and_names_the_line_and_field_of_a_bad_row() {
    for (format, row, field) in samples() {
        let dataset = Dataset::open(&saved("a.jsonl", row.to_string()).1, 1).unwrap();
        assert_eq!(dataset.facts().format, format);
        let mut bad = row.clone();
        bad[field] = Value::Null;
        let (_folder, spec) = saved("a.jsonl", format!("{row}\n{bad}\n"));
        assert_refused(&spec, &format!("a.jsonl, line 2, column {field:?}"));
    }
}

/// The address of each value within `value`.
fn pointers(value: &Value, own: &str) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().enumerate();
    let items = items.map(|(index, item)| (index.to_string(), item));
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, field)| (key.clone(), field));
    let within = items.chain(fields).flat_map(|(key, inner)| {
        let pointer = format!("{own}/{key}");
        pointers(inner, &pointer).into_iter().chain([pointer])
    });
    within.collect()
}

#[test]
fn any_value_in_any_field_is_read_or_refused_with_the_file_named() {
    for (format, row, _) in samples() {
        for pointer in pointers(&row, "") {
            for value in [
                json!(null),
                json!(""),
                json!(-128),
                json!(u64::MAX),
                json!([]),
                json!({}),
            ] {
                let mut row = row.clone();
                *row.pointer_mut(&pointer).unwrap() = value;
                let (_folder, mut spec) = saved("a.jsonl", row.to_string());
                spec.format = Some(format.into());
                if let Err(error) = Dataset::open(&spec, 1) {
                    assert!(
                        error.to_string().contains("a.jsonl"),
                        "{format}{pointer}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn hugging_face_layouts_read_like_the_published_ones() {
    let hotpotqa = json!([{"_id": "a", "question": "Who?", "answer": "Ann", "type": "bridge",
        "context": [["A", ["One.", " Two."]]], "supporting_facts": [["A", 0], ["Absent", 1]]}]);
    assert_eq!(
        examples("hotpotqa"),
        read(&saved("a.json", hotpotqa.to_string()).1)
    );
    let squad = json!({"data": [{"title": "T", "paragraphs": [{"context": "Ann ran.",
        "qas": [{"id": "a", "question": "Who?", "answers": [], "is_impossible": true}]}]}]});
    assert_eq!(
        examples("squad"),
        read(&saved("a.json", squad.to_string()).1)
    );
}

#[test]
fn open_domain_answers_are_gold_answers_and_repeated_questions_count_once() {
    let nq = &examples("nq")[0];
    assert_eq!(
        (&nq.answer, &nq.references),
        (&None, &vec!["Ann".into(), "1921".into()])
    );
    let row = sample("triviaqa");
    let (_folder, spec) = saved("a.jsonl", format!("{row}\n{row}"));
    let dataset = Dataset::open(&spec, 1).unwrap();
    assert_eq!(dataset.facts().answer_scoring, AnswerScoring::Triviaqa);
    assert!(dataset.notes()[0].ends_with("its id: 1"));
    let published = json!({"Version": 1, "Data": [{"Question": "Who?", "QuestionId": "t1",
        "Answer": {"Value": "Ann", "Aliases": ["Ann", "Annie"]}}]});
    assert_eq!(read(&spec), read(&saved("a.json", published.to_string()).1));
    assert_eq!(read(&spec)[0].references, ["Ann", "Annie"]);
}

#[test]
fn an_alce_result_has_its_output_as_the_answer_and_its_answer_as_gold() {
    let result = json!({"args": {"ndoc": 1}, "data": [sample("alce")]});
    let example = read(&saved("a.json", result.to_string()).1).remove(0);
    assert_eq!(example.answer.as_deref(), Some("Ann [1]."));
    assert_eq!(example.references, ["It was Ann.", "Ann did."]);
    assert_eq!(example.contexts.unwrap()[0].id, "1");
}

#[test]
fn expertqa_keeps_citation_numbers_and_ignores_claims_that_need_no_citation() {
    let example = &examples("expertqa")[0];
    assert_eq!(texts(example), ["", "Ann ran."]);
    assert_eq!(
        (example.hallucinated, spans(example)),
        (Some(false), vec![(6, 19, false)])
    );
}

#[test]
fn faithbench_counts_questionable_spans_and_not_benign_ones() {
    let example = &examples("faithbench")[0];
    assert_eq!(
        (example.hallucinated, spans(example)),
        (Some(true), vec![(4, 8, true)])
    );
    let csv = "Source,Summary,LLM,Worst-Label\nAnn ran.,Ann flew.,m, benign \n";
    let row = read(&saved("a.csv", csv).1).remove(0);
    assert_eq!((&row.id, row.hallucinated), (&example.id, Some(false)));
}

#[test]
fn nothing_but_the_answer_tells_the_two_of_a_pair_apart() {
    for format in ["halueval", "uhgeval"] {
        let [right, wrong] = &examples(format)[..] else {
            panic!("{format}")
        };
        assert_eq!(
            (right.hallucinated, wrong.hallucinated),
            (Some(false), Some(true))
        );
        assert_eq!(
            (&right.contexts, &right.group),
            (&wrong.contexts, &wrong.group)
        );
        assert!(right.references.is_empty() && right.group.is_some());
    }
    let real = &examples("uhgeval")[0];
    assert_eq!(texts(real), ["标题\n2015-01-22\n开头。", "其余。"]);
    assert_eq!(real.answer.as_deref(), Some("真的。"));
}

#[test]
fn annotators_of_one_ragchecker_pair_are_averaged_for_each_answer() {
    let (first, mut second) = (sample("ragchecker_meta"), sample("ragchecker_meta"));
    second["overall_label"] = 1.into();
    let examples = read(&saved("a.json", json!([first, second]).to_string()).1);
    let overall: Vec<_> = examples
        .iter()
        .map(|example| &example.columns["overall"])
        .collect();
    assert_eq!(overall, ["-1.5", "1.5"]);
}

#[test]
fn each_rgb_test_has_its_own_passages() {
    let (_folder, mut spec) = saved("a.json", sample("rgb").to_string());
    let noise = read(&spec).remove(0);
    assert_eq!(noise.references, ["安、4次", "安、四次"]);
    for passage in noise.contexts.iter().flatten() {
        let grade = noise.relevance.as_ref().unwrap().grade(&passage.id);
        assert_eq!(grade == 1, passage.text != "噪声", "{}", passage.text);
    }
    spec.split = Some("rejection".into());
    let rejection = read(&spec).remove(0);
    assert_eq!(
        (texts(&rejection), rejection.answerable),
        (vec!["噪声"], Some(false))
    );
    spec.split = Some("counterfactual".into());
    let counterfactual = read(&spec).remove(0);
    assert!(texts(&counterfactual).contains(&"假的") && texts(&counterfactual).len() == 2);
    spec.split = Some("a".into());
    assert_eq!(read(&spec), [noise]);
    spec.split = Some("dev".into());
    assert_refused(&spec, r#"["noise", "rejection", "counterfactual"]"#);
}

#[test]
fn wikibio_keeps_its_samples_and_its_sentences_in_code_points() {
    let example = &examples("wikibio")[0];
    assert_eq!(example.samples, ["Zoë walked."]);
    assert_eq!(spans(example), [(0, 8, false), (10, 19, true)]);
}
