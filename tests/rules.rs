//! The detectors that need no model: `knowledge-base` and `logic`.

use ragtrial_core::Status;
use ragtrial_data::folder::{DetectionRow, SpanRow};
use serde_json::json;

use crate::configs::config;
use crate::fixture::{Endpoint, Finished, Reply, Sandbox};

fn run(sandbox: &Sandbox, answer: &str, keys: &str) -> Finished {
    let row = json!({"question": "Tell me more.", "answer": answer});
    let spec = format!("dataset: data.jsonl\njudges: [lexical]\n{keys}");
    (sandbox.write_rows("data.jsonl", [row])).write("spec.yaml", spec);
    sandbox.run("spec.yaml", "out", &[])
}

fn spans(sandbox: &Sandbox) -> Vec<(u32, u32)> {
    let rows = sandbox.rows::<SpanRow>("out").into_iter();
    rows.map(|row| (row.start, row.end)).collect()
}

#[test]
fn the_example_marks_each_wrong_answer_and_leaves_an_absent_fact_unknown() {
    let sandbox = Sandbox::new();
    sandbox.run(&config("rules"), "out", &[]).succeeds();
    let rows = sandbox.rows::<SpanRow>("out");
    let mut marked = Vec::from_iter(rows.iter().map(|row| (&*row.example_id, &*row.judge)));
    marked.sort_unstable();
    let expected = [
        ("dose", "logic"),
        ("duration", "logic"),
        ("year", "knowledge-base"),
        ("zh-pair", "logic"),
        ("zh-sum", "logic"),
        ("zh-town", "knowledge-base"),
    ];
    assert_eq!(marked, expected);
    let rows = sandbox.rows::<DetectionRow>("out");
    let of_base = |id: &str| {
        let is_it = |row: &&DetectionRow| row.example_id == id && row.detector == "knowledge-base";
        rows.iter().find(is_it).map(|row| (row.status, row.risk))
    };
    assert_eq!(of_base("absent"), Some((Status::NotApplicable, None)));
    assert_eq!(of_base("town"), Some((Status::Ok, Some(0.0))));
    assert_eq!(of_base("zh-year"), Some((Status::Ok, Some(0.0))));
}

#[test]
fn triples_read_the_same_from_each_layout() {
    for (name, content) in [
        (
            "a.csv",
            "\u{feff}实体;属性;值;别名\r\nAda Quill;born;1921;Addy\r\n",
        ),
        (
            "b.tsv",
            "head\trelation\ttail\nAda Quill\tborn\t1921\nAda Quill\talias\tAddy\n",
        ),
        (
            "c.yaml",
            "triples: [[Ada Quill, born, 1921]]\naliases: {Ada Quill: [Addy]}",
        ),
        (
            "d.jsonl",
            r#"{"subject": "Ada Quill", "predicate": "born", "object": 1921, "aliases": ["Addy"]}"#,
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, content);
        let keys = format!("detectors: [{{kind: knowledge-base, path: {name}}}]");
        run(&sandbox, "Addy was born in 1925.", &keys).succeeds();
        assert_eq!(spans(&sandbox), [(17, 21)], "{name}");
    }
}

#[test]
fn a_triple_without_an_object_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "facts.csv",
        "subject,relation,object\nAda,born,1921\nAda,died,\n",
    );
    let keys = "detectors: [{kind: knowledge-base, path: facts.csv}]";
    let stderr = run(&sandbox, "Ada died.", keys).fails(2, "`object` is empty");
    assert!(stderr.contains("facts.csv, line 3"), "{stderr}");
}

#[test]
fn a_file_of_rules_is_applied_and_a_misspelt_heading_is_refused() {
    let keys = "detectors: [{kind: logic, rules_file: rules.csv}]";
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "about,max\ndiscount|rebate,20%\n");
    run(&sandbox, "The rebate is 35%.", keys).succeeds();
    assert_eq!(spans(&sandbox), [(14, 17)]);

    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "about,max,not_wiht\ndiscount,20%,coupon\n");
    run(&sandbox, "The rebate is 35%.", keys).fails(2, "not_with");
}

#[test]
fn a_judge_is_asked_about_claims_that_share_their_words() {
    let endpoint = Endpoint::start(|call| {
        let mut verdicts = call.verdicts().unwrap();
        for verdict in verdicts.as_object_mut().unwrap().values_mut() {
            verdict["verdict"] = json!("contradicted");
            verdict["evidence"] = json!([1]);
        }
        Reply::text(&verdicts.to_string())
    });
    let sandbox = Sandbox::new();
    let keys = format!(
        "{}detectors: [{{kind: logic, judge: mock}}]",
        endpoint.models()
    );
    let answer = "The ferry sails daily. Cats purr loudly. The ferry sails weekly.";
    run(&sandbox, answer, &keys).succeeds();
    assert_eq!(endpoint.take_calls().len(), 1);
    assert_eq!(spans(&sandbox), [(41, 64)]);
}

#[test]
fn an_empty_file_of_triples_or_rules_is_not_taken_for_a_dataset() {
    for detector in ["knowledge-base, path", "logic, rules_file"] {
        let sandbox = Sandbox::new();
        sandbox.write("empty.csv", "");
        let keys = format!("detectors: [{{kind: {detector}: empty.csv}}]");
        let stderr = run(&sandbox, "Ada died.", &keys).fails(2, "empty.csv: the file is empty");
        let (_, error) = stderr.split_once("error:").unwrap();
        assert!(!error.contains("question"), "{stderr}");
    }
}
