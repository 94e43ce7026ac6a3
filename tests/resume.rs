//! Going on in a run folder, and sharing calls between folders.

#[cfg(unix)]
mod stopped;

use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ragtrial_data::folder::{ScoreRow, TrialRow};

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, bridges};

fn honest() -> Endpoint {
    Endpoint::start(|call| Reply::text(&bridges::reply(call)))
}

fn cached(sandbox: &Sandbox, out: &str) -> Finished {
    sandbox.ragtrial(&["run", "spec.yaml", "--out", out, "--cache", "cache"])
}

#[test]
fn a_changed_spec_pays_only_for_what_is_new() {
    let endpoint = honest();
    let sandbox = bridges::experiment(4, &(endpoint.models() + "generator: mock\njudges: [self]"));
    let model = |name| {
        format!(
            "{{provider: openai, model: {name}, base_url: '{}'}}",
            endpoint.url
        )
    };
    let (twin, other) = (
        format!("models.twin={}", model("m")),
        format!("models.other={}", model("o")),
    );
    for (settings, calls) in [
        (&[][..], 8),
        (&[&*other, "judges=[self, other]"], 4),
        (&["runs=3"], 16),
        (
            &[
                &twin,
                "generator=twin",
                "models.twin.timeout=9",
                "concurrency=1",
                "name=new",
            ],
            0,
        ),
    ] {
        sandbox.run("spec.yaml", "out", settings).succeeds();
        assert_eq!(endpoint.take_calls().len(), calls, "{settings:?}");
    }
}

#[test]
fn a_changed_spec_leaves_what_a_new_folder_would_hold() {
    let endpoint = honest();
    let sandbox = bridges::experiment(4, &endpoint.models());
    let wide = [
        "judges=[mock, lexical]",
        "runs=2",
        "retriever={kind: bm25, top_k: [1, 2]}",
    ];
    sandbox.run("spec.yaml", "old", &wide).succeeds();
    let narrow = ["run", "spec.yaml", "--set", "dataset.limit=2", "--out"];
    for out in ["old", "new"] {
        sandbox.ragtrial(&[&narrow[..], &[out]].concat()).succeeds();
    }
    assert!(sandbox.results("old") == sandbox.results("new"));
}

#[test]
fn with_a_cache_one_changed_answer_of_twenty_costs_one_call() {
    let endpoint = honest();
    let sandbox = bridges::experiment(20, &(endpoint.models() + "judges: [mock]"));
    cached(&sandbox, "first").succeeds();
    assert_eq!(endpoint.take_calls().len(), 20);

    let mut rows: Vec<_> = (0..20).map(bridges::row).collect();
    rows[0]["answer"] = "Bridge No0 opened in 2001. [1]".into();
    sandbox.write_rows("data.jsonl", rows);
    cached(&sandbox, "second").succeeds();
    assert_eq!(endpoint.take_calls().len(), 1);
    assert_eq!(sandbox.mean("second", "faithfulness", Some("mock")), 0.7);

    std::fs::remove_dir_all(sandbox.path("cache")).unwrap();
    sandbox
        .ragtrial(&["run", "spec.yaml", "--replay", "second", "--out", "third"])
        .succeeds();
    assert_eq!(sandbox.rows::<ScoreRow>("third"), sandbox.rows("second"));
}

#[test]
fn processes_that_run_at_once_fill_one_cache() {
    let endpoint = honest();
    let sandbox = bridges::experiment(40, &(endpoint.models() + "judges: [mock]"));
    let start = |out| {
        let mut command = sandbox.command(&["run", "spec.yaml", "--out", out, "--cache", "cache"]);
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut process in ["a", "b", "c", "d"].map(start) {
        assert!(process.wait().unwrap().success());
    }
    endpoint.take_calls();
    assert!(
        cached(&sandbox, "e")
            .succeeds()
            .contains("0 made, 40 reused")
    );
    assert_eq!(endpoint.take_calls().len(), 0);
}

#[test]
fn malformed_replies_in_the_cache_do_not_fail_a_new_folder() {
    let count = AtomicUsize::new(0);
    let endpoint = Endpoint::start(move |call| match count.fetch_add(1, SeqCst) {
        0..3 => Reply::text("Sorry?"),
        _ => Reply::text(&bridges::reply(call)),
    });
    let sandbox = bridges::experiment(1, &(endpoint.models() + "judges: [mock]"));
    cached(&sandbox, "first").fails(3, "1 of 1 trials failed");
    cached(&sandbox, "second").succeeds();
    cached(&sandbox, "third").succeeds();
    assert_eq!(endpoint.take_calls().len(), 4);
}

#[cfg(unix)]
#[test]
fn the_cache_never_hides_a_change_in_the_users_system() {
    let sandbox = bridges::experiment(1, "system: {command: sh system.sh}");
    for (out, answer) in [("first", "In 1987."), ("second", "In 1999.")] {
        let script = format!(r#"while read -r _; do echo '{{"answer": "{answer}"}}'; done"#);
        sandbox.write("system.sh", script);
        sandbox.write_rows(
            "data.jsonl",
            [serde_json::json!({"question": "When?", "references": ["1987"]})],
        );
        cached(&sandbox, out).succeeds();
        assert_eq!(
            sandbox.rows::<TrialRow>(out)[0].answer.as_deref(),
            Some(answer)
        );
    }
}
