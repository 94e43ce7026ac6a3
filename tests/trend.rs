//! `ragtrial trend`.

use serde_json::{Value, json};

use crate::fixture::bridges::{self, experiment};
use crate::fixture::{Endpoint, Reply, Sandbox};

fn trend(sandbox: &Sandbox, folders: &[&str]) -> Value {
    let printed = sandbox
        .ragtrial(&[&["trend", "--json"], folders].concat())
        .succeeds();
    serde_json::from_str(&printed).unwrap()
}

/// One field of each point of a metric's first line.
fn along(trend: &Value, metric: &str, field: &str) -> Value {
    let mut lines = trend["lines"].as_array().unwrap().iter();
    let line = lines.find(|line| line["metric"] == metric).unwrap();
    line["points"]
        .as_array()
        .unwrap()
        .iter()
        .map(|point| point[field].clone())
        .collect()
}

#[test]
fn new_answers_continue_a_line_and_new_questions_break_it() {
    let sandbox = experiment(8, "");
    sandbox.run("spec.yaml", "z", &[]).succeeds();
    sandbox.write(
        "data.jsonl",
        sandbox.read("data.jsonl").replace("1999", "1987"),
    );
    sandbox.run("spec.yaml", "y", &[]).succeeds();
    sandbox.write_rows("data.jsonl", (8..12).map(bridges::row));
    sandbox.run("spec.yaml", "x&amp", &[]).succeeds();

    let found = trend(&sandbox, &["z", "y", "x&amp"]);
    assert_eq!(
        along(&found, "faithfulness", "mean"),
        json!([0.75, 1.0, 0.75])
    );
    let change = "the questions or their gold data changed";
    assert_eq!(
        along(&found, "faithfulness", "breaks"),
        json!([[], [], [change]])
    );
    let page = sandbox.read("reports/trend.html");
    assert!(page.contains("<svg") && page.contains(&format!("In x&amp;amp: {change}")));
    assert!(
        sandbox
            .ragtrial(&["trend", "z", "x&amp"])
            .succeeds()
            .contains(change)
    );
}

#[test]
fn another_judge_or_prompt_breaks_only_the_judged_lines() {
    let endpoint = Endpoint::start(|call| Reply::text(&bridges::reply(call)));
    let model = json!({"provider": "openai", "model": "old", "base_url": endpoint.url});
    let sandbox = experiment(4, &format!("models: {{mock: {model}}}\njudges: [mock]"));
    let prompt = sandbox.ragtrial(&["prompts", "judge"]).succeeds();
    sandbox.write("judge.j2", format!("Be strict.\n{prompt}"));
    sandbox.run("spec.yaml", "a", &[]).succeeds();
    sandbox
        .run("spec.yaml", "b", &["models.mock.model=new"])
        .succeeds();
    sandbox
        .run(
            "spec.yaml",
            "c",
            &["models.mock.model=new", "prompts.judge=judge.j2"],
        )
        .succeeds();
    sandbox
        .run("spec.yaml", "d", &["judges=[lexical]"])
        .succeeds();

    let found = trend(&sandbox, &["a", "b", "c"]);
    let breaks = along(&found, "faithfulness", "breaks");
    assert!(
        breaks[1][0].as_str().unwrap().contains("from openai/old"),
        "{breaks}"
    );
    assert_eq!(breaks[2], json!(["the prompt of the judge mock changed"]));
    assert_eq!(along(&found, "answer_rate", "breaks"), json!([[], [], []]));
    let renamed = trend(&sandbox, &["a", "d"]);
    assert_eq!(
        renamed["changes"][0]["change"],
        "the judges changed from mock to lexical"
    );
    assert_eq!(along(&renamed, "faithfulness", "mean"), json!([null, 0.75]));
}

#[test]
fn an_unreadable_folder_is_named() {
    let sandbox = experiment(4, "");
    sandbox.run("spec.yaml", "a", &[]).succeeds();
    sandbox
        .ragtrial(&["trend", "a", "b"])
        .fails(2, "b is not a run folder");
    sandbox.write("a/summary.parquet", "damaged");
    sandbox
        .ragtrial(&["trend", "a"])
        .fails(2, "summary.parquet");
}
