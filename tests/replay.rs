//! `--replay`: the same tables from the call log alone.

use std::path::Path;

use ragtrial_core::Status;
use ragtrial_data::folder::TrialRow;

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, bridges};

const KEYS: &str = "generator: mock\njudges: [self]\nruns: 2\nmax_failure_rate: 1";

/// The generator fails on example 1, and the judge gives nonsense about example 2.
fn flawed() -> Endpoint {
    Endpoint::start(|call| match (bridges::number(call), call.material()) {
        (1, None) => Reply::error(500, "server_error", "The server had an error"),
        (2, Some(_)) => Reply::text("Sorry?"),
        _ => Reply::text(&bridges::reply(call)),
    })
}

/// A run in `out` whose endpoint has since been stopped.
fn recorded() -> Sandbox {
    let endpoint = flawed();
    let sandbox = bridges::experiment(4, &(endpoint.models().replace("}", ", retries: 0}") + KEYS));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox
}

fn replay(sandbox: &Sandbox, from: &str, out: &str, more: &[&str]) -> Finished {
    let spec = format!("{from}/spec.yaml");
    let mut command = sandbox.command(&["run", &spec, "--replay", from, "--out", out]);
    Finished::of(command.args(more).env_clear())
}

/// Byte for byte.
#[track_caller]
fn assert_same(sandbox: &Sandbox, original: &str, replayed: &str) {
    let (original, replayed) = (sandbox.results(original), sandbox.results(replayed));
    assert!(original.contains_key(Path::new("calls.parquet")));
    assert!(original.keys().eq(replayed.keys()));
    for (name, bytes) in &original {
        assert!(replayed[name] == *bytes, "{name:?} differs");
    }
}

#[test]
fn a_replay_gives_the_same_files_with_failed_trials_and_can_itself_be_replayed() {
    let sandbox = recorded();
    let trials = sandbox.rows::<TrialRow>("out");
    assert_eq!(
        trials
            .iter()
            .filter(|trial| trial.status == Status::Failed)
            .count(),
        4
    );
    let before = sandbox.files("out");
    assert!(
        replay(&sandbox, "out", "again", &[])
            .succeeds()
            .contains(" 0 made")
    );
    assert!(sandbox.files("out") == before);
    replay(&sandbox, "again", "third", &[]).succeeds();
    assert_same(&sandbox, "out", "again");
    assert_same(&sandbox, "out", "third");
}

#[test]
fn a_resumed_run_replays_as_it_last_ended_without_its_variables() {
    let endpoint = flawed();
    let model = "models: {mock: {provider: openai, model: m, retries: 0}}\n";
    let sandbox = bridges::experiment(4, &format!("{model}{KEYS}"));
    for _ in 0..2 {
        let mut command = sandbox.command(&["run", "spec.yaml", "--out", "out"]);
        command
            .env("OPENAI_BASE_URL", &endpoint.url)
            .env("OPENAI_API_KEY", "sk-only-once");
        Finished::of(&mut command).succeeds();
    }
    let mut reasons = sandbox
        .rows::<TrialRow>("out")
        .into_iter()
        .filter_map(|t| t.reason);
    assert!(reasons.any(|reason| reason.contains("attempt 6")));
    endpoint.take_calls();
    replay(&sandbox, "out", "again", &[]).succeeds();
    assert_same(&sandbox, "out", "again");
    assert_eq!(endpoint.take_calls().len(), 0);
}

#[test]
fn a_replay_into_its_own_folder_changes_nothing_even_when_it_fails() {
    let sandbox = recorded();
    let before = sandbox.files("out");
    replay(&sandbox, "out", "./out/", &[]).succeeds();
    assert!(sandbox.files("out") == before);
    replay(&sandbox, "out", "out", &["--set", "runs=3"]).fails(2, "not in the call log");
    assert!(sandbox.files("out") == before);
}

#[test]
fn a_missing_call_shows_what_differs_from_the_nearest_one() {
    let sandbox = recorded();
    for (setting, difference) in [
        (
            "models.mock.model=other",
            "model\n    logged: openai/m\n    now:    openai/other",
        ),
        (
            "models.mock.base_url=http://127.0.0.1:1/v1",
            "now:    http://127.0.0.1:1/v1",
        ),
        ("runs=3", "now:    3\n"),
        ("generator.temperature=0.25", "now:    0.25"),
    ] {
        replay(&sandbox, "out", "again", &["--set", setting]).fails(2, difference);
    }
    sandbox.write(
        "data.jsonl",
        sandbox
            .read("data.jsonl")
            .replace("No3 open?", "No3 close?"),
    );
    let said = replay(&sandbox, "out", "again", &[]).fails(2, "chat.messages[0].content, line ");
    assert!(
        said.contains("No3 open?\n    now: ") && said.contains("No3 close?\n"),
        "{said}"
    );
    assert!(!sandbox.path("again/scores.parquet").exists());
}

#[test]
fn a_replay_does_not_mix_with_another_runs_replies() {
    let count = std::sync::atomic::AtomicUsize::new(0);
    let endpoint = Endpoint::start(move |_| {
        Reply::text(&format!(
            "In {}.",
            count.fetch_add(1, std::sync::atomic::Ordering::SeqCst)
        ))
    });
    let sandbox = bridges::experiment(1, &(endpoint.models() + "generator: mock"));
    for out in ["first", "second"] {
        sandbox.run("spec.yaml", out, &[]).succeeds();
    }
    replay(&sandbox, "first", "second", &[]).fails(2, "second holds other replies");
    let nowhere = ["score", "data.jsonl", "--replay", "nowhere"];
    sandbox.ragtrial(&nowhere).fails(2, "cannot replay nowhere");
}

#[cfg(unix)]
#[test]
fn a_users_program_is_not_started_even_from_another_folder() {
    let sandbox = bridges::experiment(
        3,
        "system: {command: sh system.sh, role: generator}\nmax_failure_rate: 1",
    );
    let script = r#"while read -r line; do case "$line" in
        *No1*) echo '{"error": "no index"}';;
        *No2*) echo '{"answer": [1, 2]}';;
        *) echo '{"answer": "It opened in 1987."}';;
    esac; done"#;
    sandbox.write("system.sh", script);
    for _ in 0..2 {
        sandbox.run("spec.yaml", "out", &[]).succeeds();
    }
    sandbox.write("system.sh", ": > started");
    replay(&sandbox, "out", "again", &[]).succeeds();
    assert_same(&sandbox, "out", "again");
    replay(&sandbox, "out", "moved", &["--set", "system.folder=gone"]).succeeds();
    assert_eq!(sandbox.rows::<TrialRow>("moved"), sandbox.rows("out"));
    assert!(!sandbox.path("started").exists());
}
