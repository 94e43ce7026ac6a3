//! Other tools' files and published figures, through the command.

use crate::fixture::{Sandbox, shared_data};

#[test]
fn squad_predictions_get_the_figures_of_the_official_script() {
    let Some(folder) = shared_data("squad2") else { return };
    let metrics = ["exact_match", "f1", "refusal_precision", "refusal_recall", "over_refusal"];
    let systems = [
        ("bert-single", [0.7897, 0.8183, 0.8701, 0.8226, 0.1337]),
        ("nlnet-single", [0.7639, 0.7926, 0.8522, 0.8005, 0.1512]),
        ("bidaf-selfattn-elmo", [0.6543, 0.6759, 0.7405, 0.6701, 0.2557]),
    ];
    for (system, figures) in systems {
        let sandbox = Sandbox::new();
        let data = format!("{folder}/dev-v2.0-16-articles.json");
        let answers = format!("{folder}/predictions/{system}.json");
        sandbox.ragtrial(&["score", &data, "--answers", &answers, "--out", "out"]).succeeds();
        for (metric, figure) in metrics.into_iter().zip(figures) {
            let mean = sandbox.mean("out", metric, None);
            assert!((mean - figure).abs() <= 5e-5, "{system}: {metric} is {mean}");
        }
    }
}

#[test]
fn flashrag_runs_get_the_exact_match_that_flashrag_recorded() {
    for (run, recorded) in [("bm25", 0.32), ("e5", 0.42)] {
        let path = format!("user-files/flashrag/{run}/intermediate_data.json");
        let Some(file) = shared_data(&path) else { return };
        let sandbox = Sandbox::new();
        sandbox.ragtrial(&["score", &file, "--out", "out"]).succeeds();
        assert!((sandbox.mean("out", "exact_match", None) - recorded).abs() < 1e-9, "{run}");
    }
}
