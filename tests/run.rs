//! `ragtrial run` and `ragtrial report` without any model.

use ragtrial_data::folder::{ClaimRow, RetrievedRow, ScoreRow, SummaryRow, TrialRow};
use serde_json::{Value, json};

use crate::fixture::Sandbox;

const BRIDGE: &str = "The Orlen bridge opened in 1987.";
const FERRY: &str = "The ferry holds 90 cars.";

/// Four given answers: right, half wrong, a right refusal and an over-refusal.
fn answers() -> Sandbox {
    let row = |id, answer: &str, answerable: bool, hallucinated: Option<bool>| {
        json!({
            "id": id, "question": "When did the Orlen bridge open?", "contexts": [BRIDGE, FERRY],
            "answer": answer, "references": if answerable { vec!["1987"] } else { vec![] },
            "answerable": answerable, "hallucinated": hallucinated,
        })
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("spec.yaml", "dataset: answers.jsonl\njudges: [lexical]")
        .write_rows(
            "answers.jsonl",
            [
                row("right", "1987 [1]", true, Some(false)),
                row(
                    "half",
                    "The Orlen bridge opened in 1987 [1]. The ferry holds 75 cars [2].",
                    true,
                    Some(true),
                ),
                row("declined", "The context does not say [1].", false, None),
                row("timid", "I don't know.", true, None),
            ],
        );
    sandbox
}

#[test]
fn given_answers_get_the_scores_worked_by_hand() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let judged = [
        ("faithfulness", 0.75),
        ("hallucination_rate", 0.5),
        ("citation_precision", 0.75),
        ("citation_recall", 0.75),
        ("auroc", 1.0),
    ];
    for (metric, mean) in judged {
        assert_eq!(
            sandbox.mean("out", metric, Some("lexical")),
            mean,
            "{metric}"
        );
    }
    let plain = [
        ("exact_match", 0.5),
        ("answer_rate", 0.5),
        ("refusal_precision", 0.5),
        ("refusal_recall", 1.0),
        ("refusal_f1", 2.0 / 3.0),
        ("over_refusal", 1.0 / 3.0),
    ];
    for (metric, mean) in plain {
        assert!(
            (sandbox.mean("out", metric, None) - mean).abs() < 1e-12,
            "{metric}"
        );
    }
}

#[test]
fn a_refusal_is_not_scored_for_faithfulness_and_is_counted() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let row = sandbox.summary("out", "faithfulness", Some("lexical"));
    assert_eq!((row.n_ok, row.n_not_applicable, row.n_failed), (2, 2, 0));
    for score in sandbox.rows::<ScoreRow>("out") {
        assert_eq!(score.value.is_none(), score.reason.is_some(), "{score:?}");
    }
}

#[test]
fn a_claims_span_counts_code_points() {
    let sandbox = Sandbox::new();
    let answer = "大桥于1987年通车。渡轮可载90辆车。";
    let row = json!({"question": "介绍一下", "contexts": ["大桥于1987年通车。"], "answer": answer});
    sandbox
        .write("spec.yaml", "dataset: zh.jsonl\njudges: [lexical]")
        .write_rows("zh.jsonl", [row]);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let claims = sandbox.rows::<ClaimRow>("out");
    let spans: Vec<_> = claims
        .iter()
        .map(|claim| (claim.start, claim.end))
        .collect();
    assert_eq!(spans, [(0, 11), (11, 20)]);
    assert_eq!(claims[0].verdict.as_deref(), Some("supported"));
    assert_eq!(claims[0].evidence_ids, ["1"]);
    assert_ne!(claims[1].verdict.as_deref(), Some("supported"));
}

#[test]
fn json_prints_the_folder_and_the_same_summary_as_the_files() {
    let sandbox = answers();
    let printed = sandbox.ragtrial(&["run", "spec.yaml", "--json"]).succeeds();
    let printed: Value = serde_json::from_str(&printed).unwrap();
    let stored: Value = serde_json::from_str(&sandbox.read("reports/spec/summary.json")).unwrap();
    assert_eq!(printed, json!({"out": "reports/spec", "summary": stored}));
    assert_eq!(stored, json!(sandbox.rows::<SummaryRow>("reports/spec")));
}

#[test]
fn report_writes_the_same_report_from_the_tables_alone() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let first = sandbox.read("out/report.html");
    std::fs::remove_file(sandbox.path("out/report.html")).unwrap();
    std::fs::remove_file(sandbox.path("answers.jsonl")).unwrap();
    sandbox.ragtrial(&["report", "out"]).succeeds();
    assert_eq!(sandbox.read("out/report.html"), first);
}

#[test]
fn the_stored_spec_runs_again_to_the_same_scores() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "first", &["runs=2"]).succeeds();
    sandbox.run("first/spec.yaml", "second", &[]).succeeds();
    assert_eq!(
        sandbox.rows::<ScoreRow>("first"),
        sandbox.rows::<ScoreRow>("second")
    );
}

#[test]
fn a_changed_spec_leaves_no_stale_row() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "out", &["runs=3"]).succeeds();
    sandbox
        .run("spec.yaml", "out", &["dataset.limit=1"])
        .succeeds();
    assert_eq!(sandbox.rows::<TrialRow>("out").len(), 1);
}

#[test]
fn a_retriever_alone_scores_retrieval_for_each_arm() {
    let sandbox = Sandbox::new();
    let corpus = [
        json!({"id": "b", "text": BRIDGE}),
        json!({"id": "f", "text": FERRY}),
    ];
    let question = json!({"question": "The Orlen bridge or the ferry?", "relevant_ids": ["f"]});
    sandbox
        .write_rows("passages.jsonl", corpus)
        .write_rows("questions.jsonl", [question]);
    let spec = "dataset: questions.jsonl\nretriever: {top_k: [1, 2], corpus: passages.jsonl}";
    sandbox
        .write("spec.yaml", spec)
        .run("spec.yaml", "out", &[])
        .succeeds();

    let summary = sandbox.rows::<SummaryRow>("out");
    let mrr = summary.iter().filter(|row| row.metric == "mrr");
    let mrr: Vec<_> = mrr
        .map(|row| (row.arm.as_str(), row.mean.unwrap()))
        .collect();
    assert_eq!(
        mrr,
        [("retriever.top_k=1", 0.0), ("retriever.top_k=2", 0.5)]
    );
    assert!(
        summary
            .iter()
            .all(|row| row.judge.is_none() && row.metric != "f1")
    );
    let ranks: Vec<_> = sandbox
        .rows::<RetrievedRow>("out")
        .iter()
        .map(|row| row.rank)
        .collect();
    assert_eq!(ranks, [1, 1, 2]);
}

#[test]
fn a_named_metric_that_the_data_does_not_allow_is_null_with_a_reason() {
    let sandbox = answers();
    sandbox
        .run("spec.yaml", "out", &["metrics=[f1, recall@5]"])
        .succeeds();
    let row = sandbox.summary("out", "recall@5", None);
    assert_eq!((row.mean, row.n_not_applicable), (None, 4));
    assert!(row.reason.is_some());
}

#[test]
fn a_datasets_labels_never_describe_a_generated_answer() {
    let sandbox = answers();
    sandbox
        .run("spec.yaml", "out", &["generator=extractive"])
        .succeeds();
    let half = sandbox.rows::<TrialRow>("out").remove(1);
    assert_eq!(
        (half.example_id.as_str(), half.label),
        ("half", Some(false))
    );
}

#[test]
fn a_wrong_spec_is_refused_before_a_model_is_looked_for() {
    let sandbox = answers();
    sandbox.write(
        "spec.yaml",
        "dataset: answers.jsonl\ngenerator: local/no/such\njudge: nli",
    );
    let stderr = sandbox
        .run("spec.yaml", "out", &[])
        .fails(2, "spec.yaml, line 3: unknown key");
    assert!(stderr.contains("did you mean `judges`?"));
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_bad_row_leaves_an_earlier_run_untouched() {
    let sandbox = answers();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox.write(
        "answers.jsonl",
        sandbox.read("answers.jsonl") + "{\"id\": \n",
    );
    sandbox.run("spec.yaml", "out", &[]).fails(2, "line 5");
    assert_eq!(sandbox.rows::<TrialRow>("out").len(), 4);
}
