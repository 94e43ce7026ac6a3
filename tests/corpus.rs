//! Folders of documents, chunkers as arms, and gold evidence by source span.

use std::collections::HashSet;
use std::path::Path;

use ragtrial_data::folder::{SummaryRow, TrialRow};
use serde_json::json;

use crate::configs::config;
use crate::fixture::Sandbox;

fn means(sandbox: &Sandbox, metric: &str) -> Vec<f64> {
    let rows = sandbox.rows::<SummaryRow>("out").into_iter();
    let rows = rows.filter(|row| row.metric == metric);
    rows.map(|row| row.mean.unwrap()).collect()
}

#[test]
fn the_chunkers_example_scores_every_arm_against_the_same_evidence() {
    let sandbox = Sandbox::new();
    sandbox.run(&config("chunkers"), "out", &[]).succeeds();
    assert_eq!(means(&sandbox, "recall@3").len(), 8);
    let trials = sandbox.rows::<TrialRow>("out").into_iter();
    let gold: HashSet<_> = trials.map(|t| (t.example_hash, t.n_relevant)).collect();
    assert_eq!(gold.len(), 12);
    let report = sandbox.read("out/report.md");
    assert!(report.contains("no single chunk holds") && !report.contains("not in the parsed text"));
    let replay = [
        "run",
        &config("chunkers"),
        "--replay",
        "out",
        "--out",
        "again",
    ];
    sandbox.ragtrial(&replay).succeeds();
    let scores = |out| {
        sandbox
            .files(out)
            .remove(Path::new("scores.parquet"))
            .unwrap()
    };
    assert!(scores("out") == scores("again"));
}

#[test]
fn split_and_lost_evidence_is_scored_and_counted() {
    let sandbox = Sandbox::new();
    let evidence = ["red fox. Big cat", "a blue whale"];
    let row = json!({"id": "q", "question": "fox cat", "gold_evidence": evidence});
    let spec = "dataset: q.jsonl\njudges: [lexical]\nmetrics: [recall@1, recall@2, mrr]\n\
        retriever: {corpus: docs, chunker: {size: [20, 99], overlap: 0}}";
    (sandbox.write_rows("q.jsonl", [row]))
        .write("docs/a.txt", "One two. Red fox. Big cat. Old dog.")
        .write("docs/b.pdf", "%PDF-1.4")
        .write("spec.yaml", spec);
    let run = |settings: &[&str]| sandbox.run("spec.yaml", "out", settings);
    run(&[]).fails(2, "b.pdf: it is damaged");
    run(&["retriever.chunker.overlap=20"]).fails(2, "is not less than");
    run(&["retriever.skip_bad_files=true"]).succeeds();
    assert_eq!(means(&sandbox, "recall@1"), [0.0, 0.5]);
    assert_eq!(means(&sandbox, "recall@2"), [0.5, 0.5]);
    assert_eq!(means(&sandbox, "mrr"), [0.5, 1.0]);
    let report = sandbox.read("out/report.md");
    assert!(report.contains("no single chunk holds: 1 of 2"), "{report}");
    assert!(report.contains("not in the parsed text: 1 of 2"));
    assert!((sandbox.read("out/skipped-files.txt")).starts_with("docs/b.pdf: it is damaged"));
}

#[test]
fn gold_ids_score_alike_when_an_examples_contexts_are_cut() {
    let sandbox = Sandbox::new();
    let contexts = [
        json!({"id": "a", "text": "A fox ran far. A fox sat down. A fox ate well."}),
        json!({"id": "b", "text": "Old dog."}),
    ];
    let row = json!({"question": "fox", "contexts": contexts, "relevant_ids": ["a"]});
    let spec = "dataset: q.jsonl\njudges: [lexical]\nmetrics: [precision@2, ndcg@2]\n\
        retriever: {top_k: 2, chunker: [null, {size: 20}]}";
    (sandbox.write_rows("q.jsonl", [row])).write("spec.yaml", spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(means(&sandbox, "precision@2"), [0.5, 0.5]);
    assert_eq!(means(&sandbox, "ndcg@2"), [1.0, 1.0]);
}

#[test]
fn a_system_is_scored_by_quotes_and_is_never_sent_metadata() {
    let sandbox = Sandbox::new();
    let contexts = [json!({"id": "a", "text": "Red fox.", "tenant": "t"})];
    let row = json!({"question": "Q?", "contexts": contexts, "gold_evidence": "big cat"});
    let script = "import json, sys\nfor line in sys.stdin:\n    \
        said = json.dumps(json.loads(line).get('contexts'))\n    \
        print(json.dumps({'answer': said, 'contexts': ['Old dog.', 'A big cat.']}), flush=True)";
    let spec = "dataset: q.jsonl\njudges: [lexical]\nsystem: {command: python3 system.py}";
    (sandbox.write_rows("q.jsonl", [row]))
        .write("system.py", script)
        .write("spec.yaml", spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(means(&sandbox, "mrr"), [0.5]);
    (sandbox.run("spec.yaml", "out", &["system.role=generator"])).succeeds();
    let answer = sandbox.rows::<TrialRow>("out").remove(0).answer.unwrap();
    assert_eq!(answer, r#"[{"id": "a", "text": "Red fox."}]"#);
}
