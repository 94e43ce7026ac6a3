use ragtrial_data::folder::TrialRow;

use super::{PASSAGES, QUESTIONS, assert_not_stored, experiment};
use crate::configs::config;
use crate::fixture::{Finished, Sandbox};

/// A program that notes each start and request in `events`, runs `first`, and echoes the question.
fn program(first: &str, keys: &str) -> Sandbox {
    let sandbox = experiment(&format!("system: {{command: python3 system.py}}\n{keys}"));
    let script = format!(
        r#"
import json, os, subprocess, sys, time
events = open("events", "a", buffering=1)
print("start", file=events)
for line in sys.stdin:
    request = json.loads(line)
    print(request["id"], file=events)
    answer = request["question"]
    {first}
    print(json.dumps({{"answer": answer}}, ensure_ascii=False))
"#
    );
    sandbox.write("system.py", script);
    sandbox
}

fn count(sandbox: &Sandbox, event: &str) -> usize {
    sandbox
        .read("events")
        .lines()
        .filter(|line| *line == event)
        .count()
}

fn answers(sandbox: &Sandbox) -> Vec<String> {
    let trials = sandbox.rows::<TrialRow>("out").into_iter();
    trials.filter_map(|trial| trial.answer).collect()
}

#[test]
fn the_example_system_runs_from_its_config() {
    let sandbox = Sandbox::new();
    sandbox.run(&config("system"), "out", &[]).succeeds();
    // It quotes its first passage and cites it.
    let row = sandbox.summary("out", "faithfulness", Some("lexical"));
    assert!(row.mean.unwrap() > 0.9 && row.n_failed == 0, "{row:?}");
    assert!(sandbox.mean("out", "citation_recall", Some("lexical")) > 0.9);
    assert_eq!(sandbox.summary("out", "recall@3", None).n_ok, 67);
}

#[test]
fn one_process_answers_everything_and_a_resumed_run_starts_none() {
    let sandbox = program("", "");
    for spec in ["spec.yaml", sandbox.path("spec.yaml").to_str().unwrap()] {
        sandbox.run(spec, "out", &[]).succeeds();
        assert_eq!(answers(&sandbox), QUESTIONS);
        assert_eq!(
            ["start", "q0", "q1"].map(|event| count(&sandbox, event)),
            [1, 1, 1]
        );
    }
    assert!(
        sandbox
            .read("out/report.md")
            .contains("logged by an earlier invocation")
    );
}

#[test]
fn a_generator_is_sent_the_contexts_of_the_dataset() {
    let sandbox = program(r#"answer = request["contexts"][0]["text"]"#, "");
    sandbox
        .run("spec.yaml", "out", &["system.role=generator"])
        .succeeds();
    assert_eq!(answers(&sandbox), PASSAGES);
}

#[test]
fn a_process_that_crashes_or_stalls_is_started_again() {
    for mishap in ["sys.exit(1)", "time.sleep(600)"] {
        let sandbox = program(
            &format!(r#"if not os.path.exists("once"): open("once", "w"); {mishap}"#),
            "",
        );
        sandbox
            .run("spec.yaml", "out", &["system.timeout=3"])
            .succeeds();
        assert_eq!(answers(&sandbox), QUESTIONS);
        assert!(count(&sandbox, "start") >= 2);
    }
}

#[test]
fn a_crash_fails_its_trial_with_the_stderr_but_no_key() {
    const KEY: &str = "short-key";
    let crash =
        r#"if request["id"] == "q1": raise ValueError("索引损坏 " + os.environ["RAG_KEY"])"#;
    let sandbox = program(crash, "max_failure_rate: 0.5");
    let mut command = sandbox.command(&["run", "spec.yaml", "--out", "out"]);
    Finished::of(command.env("RAG_KEY", KEY)).succeeds();
    let reason = sandbox.rows::<TrialRow>("out").remove(1).reason.unwrap();
    assert!(
        reason.contains("ValueError: 索引损坏 [redacted]"),
        "{reason}"
    );
    assert_eq!(count(&sandbox, "q1"), 3);
    assert_not_stored(&sandbox, KEY);
}

#[test]
fn a_program_that_never_works_stops_the_run_and_says_why() {
    for (first, saying) in [
        ("import missing_module", "No module named 'missing_module'"),
        (r#"print("Loading")"#, "print logs to stderr"),
        ("time.sleep(600)", "no reply within the `timeout`"),
    ] {
        let timeout = format!(
            "system.timeout={}",
            if first.contains("sleep") { 0.2 } else { 60.0 }
        );
        let finished = program(first, "").run("spec.yaml", "out", &["system.retries=0", &timeout]);
        finished.fails(3, saying);
    }
    let missing = experiment("system: {command: ./missing}");
    missing
        .run("spec.yaml", "out", &[])
        .fails(2, "cannot start");
}

#[test]
fn a_program_that_never_replies_is_given_up_after_two_examples() {
    let sandbox = program("time.sleep(600)", "");
    sandbox.write("data.csv", format!("question\n{}", "Why?\n".repeat(20)));
    let settings = ["dataset=data.csv", "system.timeout=0.2", "system.retries=0"];
    let finished = sandbox.run("spec.yaml", "out", &settings);
    finished.fails(3, "never replied, to two examples");
}

#[test]
fn after_eight_failures_the_waiting_questions_are_not_asked() {
    let sandbox = program(
        "time.sleep(0.01); print('{\"error\": \"no index\"}'); continue",
        "",
    );
    sandbox.write("data.csv", format!("question\n{}", "Why?\n".repeat(2000)));
    let finished = sandbox.run(
        "spec.yaml",
        "out",
        &["dataset=data.csv", "concurrency=2000"],
    );
    finished.fails(3, "the first 8 examples all failed");
    assert!(sandbox.read("events").lines().count() < 2000);
}

#[cfg(unix)]
#[test]
fn nothing_that_the_program_started_outlives_the_run() {
    // The child inherits a lock, which is free once every holder is gone.
    let linger = "import fcntl; held = open('lock', 'a'); fcntl.flock(held, fcntl.LOCK_SH); \
                  subprocess.Popen(['sleep', '600'], stdout=held)";
    let sandbox = program(linger, "");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let lock = std::fs::File::open(sandbox.path("lock")).unwrap();
    let is_free = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        lock.try_lock().is_ok()
    };
    assert!((0..200).any(is_free));
}
