//! The faults that users of other harnesses have reported, and those of real endpoints.

mod answers;
mod delivery;
mod prompts;
mod rankings;
mod replies;
mod server;

use serde_json::{Value, json};

use crate::fixture::Sandbox;

/// `count` distinct rows, each with two supported claims of three.
fn rows(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|pier| {
        let known = format!("Pier {pier} opened in 1987. The ferry holds 90 cars.");
        let answer = format!("{known} The tower is painted red.");
        json!({"id": pier, "question": "What is known?", "contexts": [known], "answer": answer})
    })
}

fn experiment(rows: impl IntoIterator<Item = Value>, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = crate::fixture::judged_offline(format!("dataset: data.jsonl\n{keys}"));
    sandbox
        .write_rows("data.jsonl", rows)
        .write("spec.yaml", spec);
    sandbox
}

/// The faithfulness of a judge: its mean, and the trials scored, not applicable and failed.
fn faithfulness(sandbox: &Sandbox, judge: &str) -> (Option<f64>, [u64; 3]) {
    let row = sandbox.summary("out", "faithfulness", Some(judge));
    let mean = row.mean.map(|mean| (mean * 1e3).round() / 1e3);
    (mean, [row.n_ok, row.n_not_applicable, row.n_failed])
}
