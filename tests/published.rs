//! Other tools' files and published figures, through the command.

use ragtrial_data::folder::ScoreRow;

use crate::fixture::{Sandbox, shared_data};

#[test]
fn squad_predictions_get_the_figures_of_the_official_script() {
    let Some(folder) = shared_data("squad2") else {
        return;
    };
    let metrics = [
        "exact_match",
        "f1",
        "refusal_precision",
        "refusal_recall",
        "over_refusal",
    ];
    let systems = [
        ("bert-single", [0.7897, 0.8183, 0.8701, 0.8226, 0.1337]),
        ("nlnet-single", [0.7639, 0.7926, 0.8522, 0.8005, 0.1512]),
        (
            "bidaf-selfattn-elmo",
            [0.6543, 0.6759, 0.7405, 0.6701, 0.2557],
        ),
    ];
    for (system, figures) in systems {
        let sandbox = Sandbox::new();
        let data = format!("{folder}/dev-v2.0-16-articles.json");
        let answers = format!("{folder}/predictions/{system}.json");
        sandbox
            .ragtrial(&[
                "score",
                &data,
                "--judge",
                "lexical",
                "--answers",
                &answers,
                "--out",
                "out",
            ])
            .succeeds();
        for (metric, figure) in metrics.into_iter().zip(figures) {
            let mean = sandbox.mean("out", metric, None);
            assert!(
                (mean - figure).abs() <= 5e-5,
                "{system}: {metric} is {mean}"
            );
        }
    }
}

#[test]
fn flashrag_runs_get_the_exact_match_that_flashrag_recorded() {
    for (run, recorded) in [("bm25", 0.32), ("e5", 0.42)] {
        let path = format!("user-files/flashrag/{run}/intermediate_data.json");
        let Some(file) = shared_data(&path) else {
            return;
        };
        let sandbox = Sandbox::new();
        sandbox
            .ragtrial(&["score", &file, "--judge", "lexical", "--out", "out"])
            .succeeds();
        assert!(
            (sandbox.mean("out", "exact_match", None) - recorded).abs() < 1e-9,
            "{run}"
        );
    }
}

/// Our metrics under trec_eval's names.
const TREC_MEASURES: [(&str, &str); 14] = [
    ("map", "map"),
    ("recip_rank", "mrr"),
    ("P_5", "precision@5"),
    ("P_10", "precision@10"),
    ("P_100", "precision@100"),
    ("P_1000", "precision@1000"),
    ("recall_5", "recall@5"),
    ("recall_10", "recall@10"),
    ("recall_100", "recall@100"),
    ("recall_1000", "recall@1000"),
    ("ndcg_cut_5", "ndcg@5"),
    ("ndcg_cut_10", "ndcg@10"),
    ("ndcg_cut_100", "ndcg@100"),
    ("ndcg_cut_1000", "ndcg@1000"),
];

#[test]
fn a_trec_run_gets_the_figures_of_trec_eval_with_no_settings() {
    let Some(folder) = shared_data("trec_eval/test") else {
        return;
    };
    let (run, qrels) = (
        format!("{folder}/results.test"),
        format!("{folder}/qrels.test"),
    );
    let sandbox = Sandbox::new();
    sandbox
        .ragtrial(&["score", &run, "--qrels", &qrels, "--out", "out"])
        .succeeds();
    for (metric, figure) in [
        ("map", 0.1785),
        ("mrr", 0.4064),
        ("precision@10", 0.3),
        ("recall@10", 0.0317),
        ("ndcg@10", 0.3016),
    ] {
        let mean = sandbox.mean("out", metric, None);
        assert!((mean - figure).abs() <= 5e-5, "{metric} is {mean}");
    }
    sandbox
        .ragtrial(&["score", &qrels, "--qrels", &run])
        .fails(2, "swapped");
    sandbox
        .ragtrial(&["score", &qrels])
        .fails(2, "--qrels QRELS");
}

#[test]
fn trec_evals_own_tests_get_their_expected_outputs_for_each_query_and_overall() {
    let Some(folder) = shared_data("trec_eval/test") else {
        return;
    };
    let metrics = format!(
        "metrics=[{}]",
        TREC_MEASURES.map(|names| names.1).join(", ")
    );
    // The graded output was made with `-l2`, which changes every measure but nDCG.
    for (run, qrels, expected, prefix, figures) in [
        ("results.test", "qrels.test", "out.test.aq", "", 56),
        (
            "results.test",
            "qrels.test.with-comments",
            "out.test.a",
            "",
            14,
        ),
        ("results.trunc", "qrels.test", "out.test.aqc", "", 56),
        (
            "results.test",
            "qrels.rel_level",
            "out.test.aql",
            "ndcg",
            16,
        ),
        (
            "results.comment.test",
            "qrels.comment.test",
            "out.comment.test",
            "",
            6,
        ),
    ] {
        let sandbox = Sandbox::new();
        let [run, qrels, expected] = [run, qrels, expected].map(|name| format!("{folder}/{name}"));
        let arguments = [
            "score", &run, "--qrels", &qrels, "--set", &metrics, "--out", "out",
        ];
        sandbox.ragtrial(&arguments).succeeds();
        let scores = sandbox.rows::<ScoreRow>("out");
        let mut compared = 0;
        for line in std::fs::read_to_string(&expected).unwrap().lines() {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let wanted = |names: &&(&str, _)| names.0 == fields[0] && names.0.starts_with(prefix);
            let Some(&(_, metric)) = TREC_MEASURES.iter().find(wanted) else {
                continue;
            };
            let own = scores
                .iter()
                .find(|row| row.metric == metric && row.example_id == fields[1]);
            let ours = match fields[1] {
                "all" => sandbox.mean("out", metric, None),
                _ => own.unwrap().value.unwrap(),
            };
            assert_eq!(format!("{ours:.4}"), fields[2], "{expected}: {line}");
            compared += 1;
        }
        assert_eq!(compared, figures, "{expected}");
    }
}

#[test]
fn a_trec_query_with_nothing_relevant_or_nothing_retrieved_scores_0_and_counts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "run",
        "found Q0 a 1 1 t\nbarren Q0 a 1 1 t\nunjudged Q0 a 1 1 t\n",
    );
    sandbox.write("qrels", "found 0 a 2\nbarren 0 a 0\nlost 0 a 1\n");
    sandbox
        .ragtrial(&["score", "run", "--qrels", "qrels", "--out", "out"])
        .succeeds();
    for metric in ["map", "mrr", "ndcg@1", "recall@1", "precision@1"] {
        assert!(
            (sandbox.mean("out", metric, None) - 1.0 / 3.0).abs() < 1e-9,
            "{metric}"
        );
    }
}

#[test]
fn each_benchmark_with_answers_scores_with_no_format_named() {
    for (name, metric, judge) in [
        (
            "alce/human_eval_utility_completed.json",
            "answer_rate",
            None,
        ),
        (
            "alce/prompts/asqa_default.json",
            "citation_recall",
            Some("lexical"),
        ),
        ("expertqa", "auroc", Some("lexical")),
        ("faithbench/FaithBench.csv", "auroc", Some("lexical")),
        ("faithbench/data_for_release", "auroc", Some("lexical")),
        ("halueval/qa_one-turn_data.json", "auroc", Some("lexical")),
        ("ragchecker-meta", "f1", None),
        ("ragtruth", "auroc", Some("lexical")),
        ("uhgeval", "auroc", Some("lexical")),
        ("wikibio-selfcheck", "faithfulness", Some("lexical")),
    ] {
        let Some(path) = shared_data(name) else {
            return;
        };
        let sandbox = Sandbox::new();
        let sample = "dataset.sample=30";
        sandbox
            .ragtrial(&[
                "score", &path, "--judge", "lexical", "--set", sample, "--out", "out",
            ])
            .succeeds();
        let row = sandbox.summary("out", metric, judge);
        assert!(row.mean.is_some() && row.n_failed == 0, "{name}: {metric}");
    }
}

#[test]
fn a_trec_run_is_not_handed_to_a_stage_that_needs_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("run", "q Q0 a 1 1 t\n")
        .write("qrels", "q 0 a 1\n");
    sandbox.write(
        "spec.yaml",
        "dataset: {path: run, qrels: qrels}\nretriever: {kind: bm25}\n",
    );
    sandbox
        .run("spec.yaml", "out", &[])
        .fails(2, "holds ids and no text");
}
