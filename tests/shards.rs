//! `--shard` and `ragtrial merge`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ragtrial_data::folder::{CallRow, ScoreRow, TrialRow};

use crate::configs::config;
use crate::fixture::bridges::{self, experiment};
use crate::fixture::{Endpoint, Finished, Reply, Sandbox};

fn shard(sandbox: &Sandbox, spec: &str, shard: &str, out: &str, more: &[&str]) -> Finished {
    sandbox.ragtrial(&[&["run", spec, "--shard", shard, "--out", out], more].concat())
}

/// Into `parts/1` and so on.
fn run_all(sandbox: &Sandbox, spec: &str, of: u32, more: &[&str]) {
    for number in 1..=of {
        let (part, out) = (format!("{number}/{of}"), format!("parts/{number}"));
        shard(sandbox, spec, &part, &out, more).succeeds();
    }
}

fn merge(sandbox: &Sandbox, arguments: &[&str]) -> Finished {
    sandbox.ragtrial(&[&["merge", "--out", "merged"], arguments].concat())
}

#[track_caller]
fn assert_same_files(ours: BTreeMap<PathBuf, Vec<u8>>, theirs: BTreeMap<PathBuf, Vec<u8>>) {
    assert!(ours.keys().eq(theirs.keys()), "{:?}", ours.keys());
    for (name, bytes) in ours {
        assert!(bytes == theirs[&name], "{} differs", name.display());
    }
}

fn honest() -> Endpoint {
    Endpoint::start(|call| Reply::text(&bridges::reply(call)))
}

#[test]
fn merged_shards_are_the_folder_of_one_process_byte_for_byte() {
    let arms = [
        "--set",
        "retriever.top_k=[1, 3]",
        "--set",
        "diagnosis=attribute",
    ];
    for (name, more) in [("offline", &arms[..]), ("rules", &[]), ("chunkers", &[])] {
        let (sandbox, spec) = (Sandbox::new(), config(name));
        let whole = [&["run", &spec, "--out", "whole"], more].concat();
        sandbox.ragtrial(&whole).succeeds();
        run_all(&sandbox, &spec, 3, more);
        let before = sandbox.files("parts");
        merge(&sandbox, &["parts/3", "parts/1", "parts/2"]).succeeds();
        assert_same_files(sandbox.results("merged"), sandbox.results("whole"));
        assert_same_files(sandbox.files("parts"), before);
    }
}

#[test]
fn each_call_is_made_once_and_the_merged_folder_resumes_and_replays() {
    let endpoint = honest();
    let keys = format!(
        "generator: mock\njudges: [mock]\nruns: 2\n{}",
        endpoint.models()
    );
    let sandbox = experiment(7, &keys);
    run_all(&sandbox, "spec.yaml", 3, &[]);
    assert_eq!(endpoint.take_calls().len(), 7 * 2 * 2);
    merge(&sandbox, &["parts"]).succeeds();
    let merged = sandbox.results("merged");
    let replay = ["run", "spec.yaml", "--replay", "merged", "--out", "again"];
    sandbox.ragtrial(&replay).succeeds();
    assert_eq!(
        sandbox.rows::<CallRow>("again"),
        sandbox.rows::<CallRow>("merged")
    );
    merge(&sandbox, &["parts"]).succeeds();
    assert_same_files(sandbox.results("merged"), merged);
    // The spending came along, once.
    sandbox
        .run("spec.yaml", "merged", &["budget.calls=28"])
        .succeeds();
    let more = sandbox.run("spec.yaml", "merged", &["budget.calls=28", "runs=3"]);
    more.fails(3, "28 of 28 calls");
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn more_shards_than_examples_still_merge() {
    let sandbox = experiment(2, "");
    sandbox.run("spec.yaml", "whole", &[]).succeeds();
    run_all(&sandbox, "spec.yaml", 3, &[]);
    merge(&sandbox, &["parts"]).succeeds();
    assert_same_files(sandbox.results("merged"), sandbox.results("whole"));
}

#[test]
fn a_missing_a_repeated_and_a_foreign_shard_are_named_at_once() {
    let sandbox = experiment(8, "");
    for (part, out) in [("1/4", "a"), ("2/4", "b"), ("2/4", "twin")] {
        shard(&sandbox, "spec.yaml", part, out, &[]).succeeds();
    }
    shard(&sandbox, "spec.yaml", "3/4", "seeded", &["--set", "seed=2"]).succeeds();
    shard(&sandbox, "spec.yaml", "3/5", "fifth", &[]).succeeds();
    sandbox.run("spec.yaml", "whole", &[]).succeeds();
    sandbox.write_rows("data.jsonl", (1..9).map(bridges::row));
    shard(&sandbox, "spec.yaml", "4/4", "edited", &[]).succeeds();

    let all = [
        "seeded", "a", "b", "twin", "fifth", "whole", "edited", "absent",
    ];
    let said = merge(&sandbox, &all).fails(2, "cannot merge");
    for fault in [
        "shard 2/4 is repeated, in b and twin",
        "shard 3/4 is missing",
        "shard 4/4 is missing",
        "seeded is foreign, as shard 3/4 of another experiment: its `seed` is 2",
        "fifth is foreign, as shard 3/5",
        "edited is foreign, as shard 4/4 of another experiment: its `arms.dataset.files",
        "whole is a whole run",
        "absent is not a run folder",
    ] {
        assert!(said.contains(fault), "{fault}\n{said}");
    }
    assert!(!sandbox.path("merged").exists());
}

#[test]
fn shards_split_the_budget_and_an_unfinished_one_is_not_merged() {
    let endpoint = honest();
    let sandbox = experiment(12, &format!("judges: [mock]\n{}", endpoint.models()));
    for (part, out) in [("1/2", "parts/1"), ("2/2", "parts/2")] {
        shard(
            &sandbox,
            "spec.yaml",
            part,
            out,
            &["--set", "budget.calls=7"],
        )
        .fails(3, "budget");
    }
    assert_eq!(endpoint.take_calls().len(), 7);
    merge(&sandbox, &["parts"]).fails(2, "shard 2/2, in parts/2, did not finish");
    shard(
        &sandbox,
        "spec.yaml",
        "1/2",
        "parts/1",
        &["--set", "budget.calls=12"],
    )
    .succeeds();
    shard(&sandbox, "spec.yaml", "2/2", "parts/2", &[]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 5);
    merge(&sandbox, &["parts"]).succeeds();
    assert_eq!(sandbox.mean("merged", "faithfulness", Some("mock")), 0.75);
}

#[test]
fn gates_are_tested_on_the_whole_and_never_on_a_shard() {
    // Shard 1 has only right answers, and shard 2 half.
    let sandbox = experiment(8, "gates: [faithfulness>=0.7]");
    run_all(&sandbox, "spec.yaml", 2, &[]);
    assert!(
        sandbox
            .read("parts/2/report.md")
            .contains("This is shard 2/2")
    );
    let strict = ["--require", "faithfulness>=0.8"];
    shard(&sandbox, "spec.yaml", "1/2", "parts/1", &strict).fails(2, "a shard tests no gate");
    merge(&sandbox, &["parts"]).succeeds();
    merge(&sandbox, &["parts", strict[0], strict[1]]).fails(1, "1 of 2");
}

#[test]
fn no_shard_is_overwritten_by_another_or_by_the_merge() {
    let sandbox = experiment(4, "");
    run_all(&sandbox, "spec.yaml", 2, &[]);
    shard(&sandbox, "spec.yaml", "2/2", "parts/1", &[]).fails(2, "holds shard 1/2");
    let onto_shard = ["merge", "parts", "--out", "parts/2"];
    sandbox.ragtrial(&onto_shard).fails(2, "holds shard 2/2");
    shard(&sandbox, "spec.yaml", "0/2", "parts/0", &[]).fails(2, "count from 1");
}

#[test]
fn a_system_that_cites_in_one_shard_only_is_scored_as_in_one_process() {
    let sandbox = experiment(4, "system: {command: python3 system.py}");
    sandbox.write(
        "system.py",
        r#"
import json, sys
for line in sys.stdin:
    cited = " [1]" if json.loads(line)["id"] == "q1" else ""
    reply = {"answer": "It opened in 1987." + cited, "contexts": ["It opened in 1987."]}
    print(json.dumps(reply), flush=True)
"#,
    );
    sandbox.run("spec.yaml", "whole", &[]).succeeds();
    run_all(&sandbox, "spec.yaml", 2, &[]);
    std::fs::remove_file(sandbox.path("system.py")).unwrap();
    merge(&sandbox, &["parts"]).succeeds();
    assert_eq!(
        sandbox.mean("merged", "citation_recall", Some("lexical")),
        0.25
    );
    assert_eq!(
        sandbox.rows::<ScoreRow>("merged"),
        sandbox.rows::<ScoreRow>("whole")
    );
    assert_eq!(
        sandbox.rows::<TrialRow>("merged"),
        sandbox.rows::<TrialRow>("whole")
    );
}
