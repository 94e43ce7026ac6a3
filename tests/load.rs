//! Load, CPU and memory, and the size of the corpus. No test asserts a speed.

use std::collections::BTreeSet;

use ragtrial_data::folder::RetrievedRow;
use serde_json::{Value, json};

use crate::fixture::{Endpoint, Reply, Sandbox};

/// It holds 50 MB, notes each request, and fails on the question `q1`.
const SYSTEM: &str = r#"
import json, sys
ballast = b"x" * 50_000_000
for line in sys.stdin:
    id = json.loads(line)["id"]
    with open("requests", "a") as requests:
        print(id, file=requests)
    print(json.dumps({"error": "too busy"} if id == "q1" else {"answer": "A ferry."}))
"#;

/// Two questions, which match all 20 passages. Their gold passages are `p18` and `p19`.
fn experiment(keys: &str) -> Sandbox {
    let passage = |n| json!({"id": format!("p{n}"), "text": format!("Ferry {n} sails.")});
    let row = |n: usize| {
        let (id, gold) = (format!("q{n}"), format!("p{}", 18 + n));
        json!({"id": id, "question": "Which ferry sails?", "relevant_ids": [gold]})
    };
    let spec = format!("dataset: data.jsonl\njudges: [lexical]\nmax_failure_rate: 1\n{keys}");
    let sandbox = Sandbox::new();
    sandbox.write_rows("corpus.jsonl", (0..20).map(passage));
    sandbox.write_rows("data.jsonl", [0, 1].map(row));
    sandbox.write("system.py", SYSTEM).write("spec.yaml", spec);
    sandbox
}

fn printed(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let printed = sandbox.ragtrial(&[arguments, &["--json"]].concat());
    printed.succeeds().parse().unwrap()
}

#[test]
fn every_request_under_load_reaches_the_system_and_failures_are_counted() {
    let sandbox = experiment("system: {command: python3 system.py, processes: 2}");
    let load = [
        "load",
        "spec.yaml",
        "--concurrency",
        "1,3",
        "--requests",
        "6",
    ];
    let found = printed(&sandbox, &load);
    for level in [0, 1].map(|at| &found["arms"][0]["levels"][at]) {
        let counts = [
            &level["answered"],
            &level["failed"],
            &level["latency"]["count"],
        ];
        assert_eq!(counts, [&json!(3); 3]);
    }
    // Six at each level, and as many as its concurrency to warm up.
    assert_eq!(sandbox.read("requests").lines().count(), 16);
    let chinese = [&load[..], &["--lang", "zh"]].concat();
    let table = sandbox.ragtrial(&chinese).succeeds();
    assert!(
        table.contains("并发数") && table.contains("需要排队"),
        "{table}"
    );
    assert_eq!(sandbox.read("requests").lines().count(), 32);
    let without = experiment("generator: extractive");
    without.ragtrial(&load).fails(2, "no `system`");
}

#[test]
fn a_server_that_fails_under_load_is_not_retried_and_gets_no_latency() {
    let server = Endpoint::start(|_| Reply::error(503, "busy", "too busy"));
    let url = &server.url;
    let sandbox = experiment(&format!("system: {{http: '{url}/chat/completions'}}"));
    let load = [
        "load",
        "spec.yaml",
        "--concurrency",
        "2",
        "--requests",
        "4",
        "--json",
    ];
    let finished = sandbox.ragtrial(&load);
    let found: Value = finished.stdout.parse().unwrap();
    finished.fails(3, "answered no request");
    let level = &found["arms"][0]["levels"][0];
    assert!(
        level["failed"] == 4 && level["latency"].is_null(),
        "{level}"
    );
    assert_eq!(server.take_calls().len(), 6);
}

#[test]
#[cfg(target_os = "linux")]
fn a_commands_memory_is_measured_and_leaves_no_trace_in_the_run_folder() {
    let sandbox = experiment("system: {command: sh -c 'python3 system.py; true'}");
    let found = printed(
        &sandbox,
        &["run", "spec.yaml", "--out", "out", "--resources"],
    );
    let memory = |of: &Value| of["peak_memory_bytes"].as_u64().unwrap();
    assert!(memory(&found["resources"]["arms"][0]["command"]) > 50_000_000);
    assert!(memory(&found["resources"]["ragtrial"]) > 0);
    let replay = ["run", "spec.yaml", "--out", "again", "--replay", "out"];
    assert_eq!(printed(&sandbox, &replay)["resources"], Value::Null);
    assert_eq!(sandbox.results("out"), sandbox.results("again"));
}

#[test]
fn a_smaller_corpus_keeps_the_gold_lies_within_a_larger_and_has_its_searches_timed() {
    let keys = "retriever: {corpus: corpus.jsonl, top_k: 20, corpus_size: [4, 9, null]}";
    let sandbox = experiment(keys);
    let found = printed(&sandbox, &["run", "spec.yaml", "--out", "out"]);
    let mut smaller = BTreeSet::from(["p18", "p19"].map(str::to_owned));
    for (at, size) in [4, 9, 20].into_iter().enumerate() {
        let arm = &found["resources"]["arms"][at];
        assert!(
            arm["passages"] == size && arm["search"]["count"] == 2,
            "{arm}"
        );
        let rows = sandbox.rows::<RetrievedRow>("out").into_iter();
        let rows = rows.filter(|row| arm["arm"] == row.arm);
        let ids: BTreeSet<_> = rows.map(|row| row.passage_id).collect();
        assert!(ids.len() == size && ids.is_superset(&smaller), "{ids:?}");
        smaller = ids;
    }
    for (size, saying) in [(1, "fewer than the 2 gold"), (21, "more than the 20")] {
        let setting = format!("retriever.corpus_size={size}");
        sandbox
            .run("spec.yaml", "bad", &[&setting])
            .fails(2, saying);
    }
}
