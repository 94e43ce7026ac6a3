//! Datasets and run folders on a real S3-compatible server.

use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::Value;

use crate::fixture::bridges::{self, experiment};
use crate::fixture::{Endpoint, Finished, Reply, Sandbox, Store, eventually, repository};

/// With a cache of its own, as another machine would have.
struct Machine<'a> {
    sandbox: Sandbox,
    store: &'a Store,
}

impl Machine<'_> {
    fn command(&self, line: &str) -> Command {
        let mut command = self.sandbox.command(&Vec::from_iter(line.split(' ')));
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("AWS_")) {
            command.env_remove(name);
        }
        command
            .env("HF_HOME", self.sandbox.path("cache"))
            .env_remove("HF_ASSETS_CACHE")
            .env("AWS_ENDPOINT_URL", &self.store.url)
            .env("AWS_ACCESS_KEY_ID", "test-key")
            .env("AWS_SECRET_ACCESS_KEY", "test-password");
        command
    }

    fn ragtrial(&self, line: &str) -> Finished {
        Finished::of(&mut self.command(line))
    }
}

fn machine<'a>(store: &'a Store, keys: &str) -> Machine<'a> {
    let sandbox = experiment(8, keys);
    Machine { sandbox, store }
}

fn upload(store: &Store, file: &std::path::Path, key: &str) {
    let sent = store.curl(key, &["--upload-file", file.to_str().unwrap()]);
    assert!(sent.is_some(), "{key}");
}

#[test]
fn shards_from_several_machines_merge_on_s3_and_every_command_reads_the_result() {
    let Some(store) = Store::s3() else { return };
    for name in ["questions.jsonl", "corpus.jsonl"] {
        upload(
            &store,
            &repository("datasets/sample").join(name),
            &format!("data/{name}"),
        );
    }
    let run = "run spec.yaml --set dataset=s3://runs/data/questions.jsonl";
    let keys = "retriever: bm25\ngenerator: extractive";
    let last = machine(&store, keys);
    for number in 1..=2 {
        let shard = format!("{run} --shard {number}/2 --out s3://runs/客服/parts/{number}");
        machine(&store, keys).ragtrial(&shard).succeeds();
        let merged = last.ragtrial("merge s3://runs/客服/parts --out s3://runs/all");
        match number {
            1 => merged.fails(2, "shard 2/2 is missing"),
            _ => merged.succeeds(),
        };
    }
    last.ragtrial(&format!("{run} --out whole")).succeeds();
    for (name, bytes) in last.sandbox.results("whole") {
        let name = name.to_str().unwrap();
        if name.ends_with(".parquet") || name.starts_with("plots") {
            assert!(
                store.curl(&format!("all/{name}"), &[]) == Some(bytes),
                "{name}"
            );
        }
    }

    let reader = machine(&store, keys);
    let said = reader.ragtrial("report s3://runs/all").succeeds();
    assert!(said.contains("s3://runs/all/report.html"), "{said}");
    let mut query = reader.command("query s3://runs/all");
    let count =
        Finished::of(query.arg("SELECT count(*) AS n FROM trials WHERE run = 1")).succeeds();
    let questions = std::fs::read_to_string(repository("datasets/sample/questions.jsonl"));
    assert!(
        count.contains(&questions.unwrap().lines().count().to_string()),
        "{count}"
    );
    last.ragtrial("compare s3://runs/all whole --gate")
        .succeeds();
    reader
        .ragtrial(&format!("{run} --replay s3://runs/all --out again"))
        .succeeds();
}

#[test]
fn another_machine_resumes_a_killed_run_from_the_uploaded_log() {
    let Some(store) = Store::s3() else { return };
    let is_stuck = Arc::new(AtomicBool::new(true));
    let endpoint = Endpoint::start({
        let is_stuck = Arc::clone(&is_stuck);
        move |call| {
            tokio::task::block_in_place(|| {
                eventually("it goes on", || {
                    bridges::number(call) < 5 || !is_stuck.load(SeqCst)
                });
            });
            Reply::text(&bridges::reply(call))
        }
    });
    let keys = format!("judges: [mock]\n{}", endpoint.models());
    let (first, second) = (machine(&store, &keys), machine(&store, &keys));
    let run = "run spec.yaml --out s3://runs/out";
    let mut killed = first.command(run).stderr(Stdio::null()).spawn().unwrap();
    eventually("five replies are uploaded", || {
        let Some(log) = store.curl("out/calls.sqlite", &[]) else {
            return false;
        };
        let copy = tempfile::tempdir().unwrap();
        std::fs::write(copy.path().join("log"), log).unwrap();
        let log = rusqlite::Connection::open(copy.path().join("log")).unwrap();
        log.query_row("SELECT count(*) FROM calls", [], |row| row.get(0)) == Ok(5)
    });
    killed.kill().and_then(|()| killed.wait()).unwrap();
    endpoint.take_calls();
    is_stuck.store(false, SeqCst);

    let said = second.ragtrial(&format!("{run} --json")).succeeds();
    assert_eq!(
        serde_json::from_str::<Value>(&said).unwrap()["out"],
        "s3://runs/out"
    );
    let asked = HashSet::from_iter(endpoint.take_calls().iter().map(bridges::number));
    assert_eq!(asked, HashSet::from([5, 6, 7]));
    // The first machine's own copy is stale by now.
    assert!(first.ragtrial(run).succeeds().contains("0.75"));
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn a_changed_object_is_read_anew_and_faults_name_the_address_but_no_key() {
    let Some(store) = Store::s3() else { return };
    let machine = machine(&store, "");
    let (sandbox, score) = (
        &machine.sandbox,
        "score s3://runs/a.jsonl --judge lexical --out out",
    );
    machine
        .ragtrial(score)
        .fails(2, "s3://runs/a.jsonl: there is no such object");
    // The second is large enough to come in parts.
    for (rows, padding) in [(3, 0), (9, 1 << 20)] {
        let row = |number| format!("{}{}\n", bridges::row(number), " ".repeat(padding));
        sandbox.write("a.jsonl", String::from_iter((0..rows).map(row)));
        upload(&store, &sandbox.path("a.jsonl"), "a.jsonl");
        machine.ragtrial(score).succeeds();
        assert_eq!(
            sandbox.summary("out", "answer_rate", None).n_ok,
            rows as u64
        );
    }
    sandbox.write("a.jsonl", format!("{}\n{{\n", bridges::row(0)));
    upload(&store, &sandbox.path("a.jsonl"), "a.jsonl");
    machine
        .ragtrial(score)
        .fails(2, "s3://runs/a.jsonl, line 2");

    let mut wrong = machine.command("run spec.yaml --out s3://runs/out");
    let said = Finished::of(wrong.env("AWS_SECRET_ACCESS_KEY", "hunter2-hunter2"));
    assert!(!said.fails(2, "the server refused").contains("hunter2"));
    machine
        .ragtrial("run spec.yaml --out s3://absent/out")
        .fails(2, "no such bucket");
    machine
        .ragtrial("run spec.yaml --cache s3://runs/cache")
        .fails(2, "cannot be on S3");
}
