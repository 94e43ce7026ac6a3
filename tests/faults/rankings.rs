//! Rankings that other harnesses score wrongly.

use ragtrial_data::folder::RetrievedRow;
use serde_json::json;

use super::experiment;
use crate::fixture::Sandbox;

#[test]
fn a_document_with_the_querys_id_is_dropped_only_on_request() {
    let relevant: Vec<_> = (0..10).map(|id| id.to_string()).collect();
    let row = json!({"id": "0", "question": "ferry", "relevant_ids": relevant});
    let keys = "retriever: {corpus: corpus.jsonl, top_k: 10}\nmetrics: [recall@10]";
    let sandbox = experiment([row], keys);
    let passage = |id: u32| json!({"id": id.to_string(), "text": "ferry"});
    sandbox.write_rows("corpus.jsonl", (0..12).map(passage));
    for (settings, recall) in [(&[][..], 1.0), (&["retriever.drop_self_matches=true"], 0.9)] {
        sandbox.run("spec.yaml", "out", settings).succeeds();
        assert_eq!(sandbox.mean("out", "recall@10", None), recall);
        assert_eq!(sandbox.rows::<RetrievedRow>("out").len(), 10);
    }
}

#[test]
fn equal_scores_keep_a_lists_order_and_follow_trec_eval_in_a_trec_file() {
    let contexts = ["a", "b", "c"].map(|id| json!({"id": id, "text": id, "score": 1}));
    let row = json!({"question": "?", "contexts": contexts, "relevant_ids": ["a"]});
    let sandbox = experiment([row], "");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "mrr", None), 1.0);

    let sandbox = Sandbox::new();
    sandbox.write("run.txt", "q Q0 a 1 1 t\nq Q0 b 2 1 t\nq Q0 c 3 1 t\n");
    sandbox.write("qrels.txt", "q 0 a 1\n");
    let arguments = ["score", "run.txt", "--qrels", "qrels.txt", "--out", "out"];
    sandbox.ragtrial(&arguments).succeeds();
    assert_eq!(sandbox.mean("out", "mrr", None), 1.0 / 3.0);
}

#[test]
fn a_document_that_is_retrieved_twice_counts_once() {
    let contexts = ["a", "a", "c"].map(|id| json!({"id": id, "text": id}));
    let row = json!({"question": "?", "contexts": contexts, "relevant_ids": ["a", "b"]});
    let sandbox = experiment([row], "metrics: [recall@3, precision@3]");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "recall@3", None), 0.5);
    assert_eq!(sandbox.mean("out", "precision@3", None), 1.0 / 3.0);
}
