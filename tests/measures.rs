//! The metrics that are asked for by name, from the spec to the summary.

use ragtrial_data::folder::{CallRow, ScoreRow, SummaryRow};
use serde_json::{Value, json};

use crate::fixture::{Call, Endpoint, Reply, Sandbox};

const OPENED: &str = "The Orlen bridge opened in 1987.";
const ARCHES: &str = "The Orlen bridge has nine granite arches.";
const RUBRIC: &str = "measures:\n  rubrics:\n    \
    tone: {model: mock, criterion: Is it polite?, levels: [Rude, Plain, Warm]}\n";

/// In each language the answer has one right claim and one wrong one, the reference has one more,
/// and the second of two passages supports the right one.
fn sandbox(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = [
        json!({
            "id": "en",
            "question": "What is known of the Orlen bridge?",
            "contexts": ["Lunch is served at noon.", OPENED],
            "answer": format!("{OPENED} Tolls cost 40 euros."),
            "references": [format!("{OPENED} {ARCHES}")],
        }),
        json!({
            "id": "zh",
            "question": "请介绍青屿大桥。",
            "contexts": ["食堂中午供应午餐。", "青屿大桥于2004年通车。"],
            "answer": "青屿大桥于2004年通车。过路费为40元。",
            "references": ["青屿大桥于2004年通车。主塔采用花岗岩建造。"],
        }),
    ];
    let spec = format!("dataset: rows.jsonl\njudges: [lexical]\n{spec}");
    sandbox
        .write_rows("rows.jsonl", rows)
        .write("spec.yaml", spec);
    sandbox
}

fn grade(level: Value) -> Reply {
    Reply::text(&json!({"reason": "Plain words.", "level": level}).to_string())
}

#[test]
fn a_reference_is_held_against_the_answer_and_the_passages_in_both_languages() {
    let sandbox = sandbox("metrics: [claim_correctness, context_precision, context_recall]\n");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let mut scores = sandbox.rows::<ScoreRow>("out");
    scores.retain(|row| row.metric != "answer_rate");
    assert_eq!(
        Vec::from_iter(scores.iter().map(|row| row.value)),
        [Some(0.5); 10]
    );
    assert_eq!(scores[1].reason, Some(format!("not supported: {ARCHES}")));
    (sandbox.run("spec.yaml", "out", &["gates=[claim_f1(lexical)>=0.5]"])).succeeds();
    (sandbox.run("spec.yaml", "out", &["gates=[claim_f1(lexical)>=0.6]"]))
        .fails(1, "1 of 1 gates failed");

    sandbox
        .run("spec.yaml", "usual", &["metrics=null"])
        .succeeds();
    let usual = sandbox.rows::<SummaryRow>("usual");
    assert!(usual.iter().all(|row| !row.metric.starts_with("claim_")));
}

#[test]
fn a_short_reference_is_read_with_its_question_and_needs_no_passages() {
    let sandbox = sandbox("metrics: [claim_f1]\n");
    let row = |answer| json!({"question": "When did the Orlen bridge open?", "answer": answer, "references": ["1987"]});
    let answers = [OPENED, "The Orlen bridge opened in 1921.", "I don't know."];
    sandbox.write_rows("rows.jsonl", answers.map(row));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let values = sandbox
        .rows::<ScoreRow>("out")
        .into_iter()
        .map(|row| row.value);
    assert_eq!(Vec::from_iter(values), [1.0, 0.0, 0.0].map(Some));
}

#[test]
fn coherence_is_the_share_of_answers_in_which_the_logic_detector_finds_nothing() {
    let sandbox = sandbox("metrics: [coherence]\n");
    let answers = [
        "In all, 12 + 30 = 42.",
        "In all, 12 + 30 = 52.",
        "合计 12 + 30 = 52。",
        "",
    ];
    sandbox.write_rows(
        "rows.jsonl",
        answers.map(|a| json!({"question": "Sum?", "answer": a})),
    );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let row = sandbox.summary("out", "coherence", None);
    assert_eq!((row.n_ok, row.n_not_applicable), (3, 1));
    assert!((row.mean.unwrap() - 1.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_rubric_is_graded_once_and_its_calls_are_not_the_cost_of_answering() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains("Is it polite?") {
        true => grade(json!(if call.prompt().contains("Orlen") {
            "3"
        } else {
            "2"
        })),
        false => grade(json!(1)),
    });
    let spec = format!(
        "{}metrics: [rubric:tone, toxicity]\n{RUBRIC}  toxicity: mock\n",
        endpoint.models()
    );
    let sandbox = sandbox(&spec);
    (sandbox.ragtrial(&["run", "spec.yaml", "--dry-run"])).succeeds();
    assert!(endpoint.take_calls().is_empty());
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "rubric:tone", None), 0.75);
    assert_eq!(sandbox.mean("out", "toxicity", None), 0.0);
    let calls = endpoint.take_calls();
    assert_eq!(calls.len(), 4);
    assert!(calls.iter().all(|call| !call.prompt().contains("granite")));
    assert!(
        sandbox
            .rows::<CallRow>("out")
            .iter()
            .all(|row| row.stage == "judge" && row.judge.is_some())
    );
    sandbox
        .run("spec.yaml", "out", &["gates=['rubric:tone>=0.7']"])
        .succeeds();
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn a_level_that_the_rubric_lacks_is_a_failure_and_never_a_score() {
    let endpoint = Endpoint::start(|_| grade(json!(4)));
    let sandbox = sandbox(&format!(
        "{}metrics: [rubric:tone]\n{RUBRIC}",
        endpoint.models()
    ));
    assert_eq!(sandbox.run("spec.yaml", "out", &[]).status, Some(3));
    let row = sandbox.summary("out", "rubric:tone", None);
    assert_eq!((row.mean, row.n_failed), (None, 2));
}

#[test]
fn scores_by_different_rubrics_are_not_compared() {
    let endpoint = Endpoint::start(|_| grade(json!(2)));
    let sandbox = sandbox(&format!(
        "{}metrics: [rubric:tone]\n{RUBRIC}",
        endpoint.models()
    ));
    sandbox.run("spec.yaml", "base", &[]).succeeds();
    sandbox.run("spec.yaml", "same", &[]).succeeds();
    let other = "measures.rubrics.tone.criterion=Is it short?";
    sandbox.run("spec.yaml", "other", &[other]).succeeds();
    assert!(
        sandbox
            .ragtrial(&["compare", "base", "same"])
            .succeeds()
            .contains("rubric:tone")
    );
    (sandbox.ragtrial(&["compare", "base", "other"])).fails(2, "the metric's settings differ");
}

#[test]
fn relevancy_compares_the_question_with_the_answer_or_with_questions_written_from_it() {
    // The cosines with the question's (1, 0) are 0.6 for an answer, then 1, 0.8 and 0.
    let vector = |text: &Value| match text.as_str().unwrap() {
        "B" => vec![4.0, 3.0],
        "C" => vec![0.0, 1.0],
        text if text.contains("40") => vec![3.0, 4.0],
        _ => vec![1.0, 0.0],
    };
    let endpoint = Endpoint::start(move |call: &Call| match call.body["input"].as_array() {
        Some(texts) => Reply::vectors(texts.iter().map(vector)),
        None => Reply::text(r#"{"question_1": "A", "question_2": "B", "question_3": "C"}"#),
    });
    let spec = "metrics: [answer_relevancy]\nmeasures: {answer_relevancy: {embedder: mock}}\n";
    let sandbox = sandbox(&(endpoint.models() + spec));
    sandbox.run("spec.yaml", "direct", &[]).succeeds();
    sandbox
        .run(
            "spec.yaml",
            "asked",
            &["measures.answer_relevancy.model=mock"],
        )
        .succeeds();
    for out in ["direct", "asked"] {
        assert!(
            (sandbox.mean(out, "answer_relevancy", None) - 0.6).abs() < 1e-6,
            "{out}"
        );
    }
    assert_eq!(sandbox.rows::<CallRow>("asked").len(), 4);
}

#[test]
fn the_evidence_metrics_read_the_passages_own_fields_and_need_no_answers() {
    let sandbox = sandbox(
        "metrics: [stale_evidence, duplicate_evidence, other_tenant_evidence, term_accuracy]\n\
         measures: {stale: {before: 2025-01-01}, glossary: terms.csv}\n",
    );
    let passage =
        |id, text, tenant, date| json!({"id": id, "text": text, "tenant": tenant, "date": date});
    let row = json!({"question": "How long is PTO?", "tenant": "north", "contexts": [
        passage("a", "Paid leave is 20 days.", "north", "2025-03-01"),
        passage("b", "Paid leave is 20 days.", "south", "2024-03-01"),
        passage("c", "Lunch is at noon.", "south", "2024-03-01"),
        passage("d", "Parking is free.", "north", "2024-03-01"),
    ]});
    sandbox
        .write_rows("rows.jsonl", [row])
        .write("terms.csv", "term,aliases\npaid leave,PTO\n");
    sandbox.run("spec.yaml", "out", &["language=zh"]).succeeds();
    let names = [
        "duplicate_evidence",
        "other_tenant_evidence",
        "stale_evidence",
        "term_accuracy",
    ];
    assert_eq!(
        names.map(|name| sandbox.mean("out", name, None)),
        [0.25, 0.5, 0.75, 1.0]
    );
    assert!(sandbox.read("out/report.md").contains("跨租户证据"));
}

#[test]
fn a_schema_that_points_to_an_address_is_refused() {
    let endpoint = Endpoint::start(|_| Reply::text("{}"));
    let sandbox = sandbox("metrics: [json_schema]\nmeasures: {json_schema: schema.json}\n");
    sandbox.write(
        "schema.json",
        json!({"$ref": format!("{}/schema", endpoint.url)}).to_string(),
    );
    (sandbox.run("spec.yaml", "out", &[])).fails(2, "only references within the file");
    sandbox.write("schema.json", "\u{feff}{\"type\": \"object\"}\r\n");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "json_schema", None), 0.0);
}

#[test]
fn a_metric_without_its_setting_is_refused_before_anything_runs() {
    let sandbox = sandbox("");
    for (settings, saying) in [
        (&["metrics=[toxicity]"][..], "needs `measures.toxicity`"),
        (&["metrics=[rubric:tone]"], "unknown rubric `tone`"),
        (
            &["measures.stale.before=last year"],
            "does not say what is stale",
        ),
        (
            &["measures.rubrics.a={model: self, criterion: x, levels: [y]}"],
            "2 to 9 levels",
        ),
    ] {
        sandbox.run("spec.yaml", "out", settings).fails(2, saying);
    }
}
