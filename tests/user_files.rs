//! Files that other evaluation tools saved, scored with no flags.

use std::collections::BTreeSet;

use ragtrial_data::folder::TrialRow;

use crate::fixture::{Sandbox, shared_data};

/// The file, its examples, and a metric that needs the columns that it has.
const FILES: [(&str, u64, &str); 17] = [
    ("autorag/best_0.parquet", 10, "mrr"),
    (
        "azure-rag-evaluator/baseline/eval_results.jsonl",
        200,
        "citation_recall",
    ),
    (
        "azure-rag-evaluator/baseline2/eval_results.jsonl",
        200,
        "citation_recall",
    ),
    ("deepeval-postgres/latest_test_run.json", 2, "f1"),
    ("deepeval/goldens.csv", 15, "faithfulness"),
    ("deepeval/goldens.json", 15, "faithfulness"),
    ("evalvault/edge_cases.xlsx", 7, "faithfulness"),
    ("evalvault/insurance_qa_english.xlsx", 5, "faithfulness"),
    ("flashrag/bm25/intermediate_data.json", 100, "faithfulness"),
    ("flashrag/e5/intermediate_data.json", 100, "faithfulness"),
    ("openinference/rag_earnings_agent.json", 1, "faithfulness"),
    ("promptfoo/simple-cli-output.json", 8, "answer_rate"),
    ("promptfoo/simple-test-output.csv", 10, "answer_rate"),
    (
        "ragas-elasticsearch/ragas_evaluation.csv",
        4,
        "faithfulness",
    ),
    (
        "ragas-redis/generation_basic_rag_test.csv",
        6,
        "faithfulness",
    ),
    ("ragchecker/checking_inputs.json", 2, "faithfulness"),
    ("ragchecker/checking_outputs.json", 2, "faithfulness"),
];

fn scored(file: &str) -> Option<Sandbox> {
    let file = shared_data(&format!("user-files/{file}"))?;
    let sandbox = Sandbox::new();
    sandbox
        .ragtrial(&["score", &file, "--judge", "lexical", "--out", "out"])
        .succeeds();
    Some(sandbox)
}

#[test]
fn every_file_with_answers_is_scored() {
    for (file, examples, metric) in FILES {
        let Some(sandbox) = scored(file) else { return };
        let is_judged = metric == "faithfulness" || metric == "citation_recall";
        let row = sandbox.summary("out", metric, is_judged.then_some("lexical"));
        assert!(row.n_ok > 0, "{file}");
        assert_eq!(
            sandbox.rows::<TrialRow>("out").len() as u64,
            examples,
            "{file}"
        );
    }
}

#[test]
fn a_test_set_without_answers_is_told_what_it_lacks() {
    let Some(file) = shared_data("user-files/ragas-redis/testset_15.csv") else {
        return;
    };
    Sandbox::new()
        .ragtrial(&["score", &file])
        .fails(2, "answer");
}

#[test]
fn two_flashrag_runs_pair_by_their_own_ids() {
    let ids = |run: &str| -> Option<BTreeSet<String>> {
        let trials =
            scored(&format!("flashrag/{run}/intermediate_data.json"))?.rows::<TrialRow>("out");
        Some(trials.into_iter().map(|trial| trial.example_id).collect())
    };
    let Some(bm25) = ids("bm25") else { return };
    assert!(bm25.contains("dev_4264"));
    assert_eq!(Some(bm25), ids("e5"));
}
