//! What a reader sees first, in the terminal and in the report.

use serde_json::json;

use crate::fixture::bridges::{self, experiment};

#[test]
fn a_small_sample_of_groups_is_told_to_add_groups() {
    let sandbox = experiment(0, "");
    let row = |number: usize| {
        let mut row = bridges::row(number);
        row["group"] = json!(["even", "odd"][number % 2]);
        row
    };
    sandbox.write_rows("data.jsonl", (0..8).map(row));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let report = sandbox.read("out/report.md");
    assert!(
        report.contains("rests on 8 questions in 2 groups"),
        "{report}"
    );
    assert!(report.contains("such groups would narrow it"), "{report}");
}

#[test]
fn many_arms_get_one_row_each_and_findings_call_them_by_letter() {
    let sandbox = experiment(
        8,
        "seed: [1, 2, 3, 4, 5, 6, 7, 8, 9]\ngates: [faithfulness>=0]",
    );
    let summary = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let rows = summary.lines().filter(|line| line.contains("8 scored"));
    assert_eq!(rows.count(), 9, "{summary}");
    assert!(summary.contains("I: seed=9") && summary.contains("The report has the rest"));
    let gated = ["report", "out", "--require", "faithfulness>=0.9"];
    sandbox.ragtrial(&gated).fails(1, "9 of 9");
    assert!(
        sandbox
            .read("out/report.md")
            .contains("(lexical) in arm A.")
    );
}

#[test]
fn a_reason_that_holds_for_every_metric_is_given_once() {
    let summary = experiment(1, "").run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(
        summary.matches("too few independent").count(),
        1,
        "{summary}"
    );
}
