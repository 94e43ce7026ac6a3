//! Real models in this process.

use ragtrial_data::folder::{ClaimRow, ScoreRow, TrialRow};
use serde_json::json;

use crate::configs::config;
use crate::fixture::{Sandbox, hub_is_reachable};

#[test]
fn sampled_answers_and_their_scores_are_equal_at_any_concurrency() {
    if !hub_is_reachable() {
        return;
    }
    let sandbox = Sandbox::new();
    let small =
        "generator={model: local/google/flan-t5-small, temperature: 1, keep_truncated: true}";
    for (out, setting) in [
        ("one", "concurrency=1"),
        ("many", "concurrency=9"),
        ("other", "seed=2"),
    ] {
        let settings = [small, "generator.max_tokens=12", "dataset.limit=3", setting];
        sandbox
            .run(&config("quickstart"), out, &settings)
            .succeeds();
    }
    assert_eq!(
        sandbox.rows::<TrialRow>("one"),
        sandbox.rows::<TrialRow>("many")
    );
    assert_eq!(
        sandbox.rows::<ScoreRow>("one"),
        sandbox.rows::<ScoreRow>("many")
    );
    assert_ne!(
        sandbox.rows::<TrialRow>("one"),
        sandbox.rows::<TrialRow>("other")
    );
}

#[test]
fn nli_finds_evidence_far_past_its_window_and_reads_chinese() {
    if !hub_is_reachable() {
        return;
    }
    let long = "The river floods in spring. ".repeat(400) + "The Orlen bridge opened in 1987.";
    let row =
        |context: &str, answer| json!({"question": "", "contexts": [context], "answer": answer});
    let rows = [
        row(
            &long,
            "The Orlen bridge opened in 1987. The Orlen bridge opened in 1978.",
        ),
        row(
            "青屿大桥于2004年建成通车。",
            "青屿大桥在2004年通车。青屿大桥至今没有通车。",
        ),
    ];
    let sandbox = Sandbox::new();
    sandbox
        .write_rows("data.jsonl", rows)
        .write("spec.yaml", "dataset: data.jsonl\njudges: [nli]");
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let claims = sandbox.rows::<ClaimRow>("out");
    let verdicts: Vec<_> = claims
        .iter()
        .map(|claim| claim.verdict.as_deref().unwrap())
        .collect();
    assert_eq!(
        verdicts,
        ["supported", "contradicted", "supported", "contradicted"]
    );
    assert!(printed.contains("multilingual"), "{printed}");
}

#[test]
fn local_models_retrieve_by_meaning_and_the_report_counts_what_they_cut() {
    if !hub_is_reachable() {
        return;
    }
    let passages = [
        ("fog", "Fog is rare in the harbour. ".repeat(40)),
        ("lunch", "Lunch is served at noon.".to_owned()),
        ("ferry", "The ferry holds ninety cars.".to_owned()),
    ];
    let question =
        json!({"question": "How many vehicles fit on a boat?", "relevant_ids": ["ferry"]});
    let spec = "dataset: data.jsonl
retriever:
  kind: dense
  corpus: corpus.jsonl
  model: local/sentence-transformers/all-MiniLM-L6-v2
  rerank: {model: local/cross-encoder/ms-marco-MiniLM-L6-v2, candidates: 2}
  top_k: 1";
    let sandbox = Sandbox::new();
    sandbox
        .write_rows(
            "corpus.jsonl",
            passages.map(|(id, text)| json!({"id": id, "text": text})),
        )
        .write_rows("data.jsonl", [question])
        .write("spec.yaml", spec);
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "recall@1", None), 1.0);
    let printed = Vec::from_iter(printed.split_whitespace()).join(" ");
    let note = "reads at most 256 tokens. Texts cut to that length: 1.";
    assert!(printed.contains(note), "{printed}");
}
