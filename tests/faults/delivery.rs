//! Endpoints that are busy, slow or broken.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ragtrial_data::folder::CallRow;

use super::server::{Act, Server, busy, pause};
use super::{experiment, faithfulness, rows};
use crate::fixture::Finished;

#[test]
fn rate_limits_server_errors_and_dropped_connections_change_no_score() {
    let server = Server::start(|_, number| match number % 20 {
        0 | 5 | 10 | 15 => busy(),
        3 => Act::Refuse(500, "oops".into(), 0),
        7 => Act::HangUp,
        _ => Act::Judge,
    });
    let sandbox = experiment(rows(60), &server.judging("retries: 12"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [60, 0, 0]));
}

#[test]
fn concurrency_falls_for_a_server_that_takes_one_request_and_our_queue_is_no_timeout() {
    let working = AtomicBool::new(false);
    let server = Server::start(move |_, _| {
        if working.swap(true, SeqCst) {
            return busy();
        }
        pause(100);
        working.store(false, SeqCst);
        Act::Judge
    });
    // The last in line waits for 4 s.
    let sandbox = experiment(rows(40), &server.judging("timeout: 2"));
    sandbox
        .run("spec.yaml", "out", &["concurrency=40"])
        .succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [40, 0, 0]));
    assert!(server.requests() < 160, "{}", server.requests());
    let calls = sandbox.rows::<CallRow>("out");
    assert!(calls.iter().all(|call| call.latency_ms.unwrap() < 2000.0));
}

#[test]
fn concurrency_falls_for_a_server_that_queues_requests_past_their_deadline() {
    let line = Mutex::new(());
    let server = Server::start(move |_, _| {
        let _turn = line.lock();
        pause(100);
        Act::Judge
    });
    let sandbox = experiment(rows(40), &server.judging("timeout: 1, retries: 20"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [40, 0, 0]));
    assert!(server.requests() < 80, "{}", server.requests());
}

#[test]
fn the_servers_wait_is_kept_and_is_not_latency() {
    let first = Mutex::new(None);
    let server = Server::start(move |_, _| {
        let waited = first
            .lock()
            .unwrap()
            .get_or_insert(Instant::now())
            .elapsed();
        match waited < Duration::from_secs(2) {
            true => Act::Refuse(429, "later".into(), 2000),
            false => Act::Judge,
        }
    });
    let sandbox = experiment(rows(1), &server.judging(""));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(server.requests(), 2);
    assert!(sandbox.rows::<CallRow>("out")[0].latency_ms.unwrap() < 2000.0);
}

#[test]
fn a_limit_that_one_model_states_paces_all_models_on_the_endpoint() {
    // Either way a request is due every 0.2 s at most: its reply alone may have 560 tokens.
    for limit in ["requests_per_minute: 300", "tokens_per_minute: 168000"] {
        let latest = Arc::new(Mutex::new(Instant::now()));
        let seen = latest.clone();
        let server = Server::start(move |_, _| {
            *seen.lock().unwrap() = Instant::now();
            Act::Judge
        });
        let (a, b) = (server.model("a", limit), server.model("b", ""));
        let keys = format!("models: {{a: {a}, b: {b}}}\njudges: [a, b]");
        let start = Instant::now();
        experiment(rows(4), &keys)
            .run("spec.yaml", "out", &[])
            .succeeds();
        assert_eq!(server.requests(), 8);
        assert!(*latest.lock().unwrap() - start >= Duration::from_millis(1400));
    }
}

#[test]
fn an_endpoint_that_always_gives_one_permanent_error_stops_the_run_at_once() {
    for (status, cause) in [
        (400, "this region is closed"),
        (401, "bad key"),
        (404, "unknown model"),
        (429, "insufficient_quota"),
        (501, "unsupported method"),
    ] {
        let server =
            Server::start(move |_, id| Act::Refuse(status, format!("{cause} (req{id})"), 0));
        let sandbox = experiment(rows(200), &server.judging(""));
        sandbox
            .run("spec.yaml", "out", &["concurrency=4"])
            .fails(3, cause);
        assert!(server.requests() <= 7, "{status}: {}", server.requests());
    }
}

#[test]
fn a_passing_fault_that_never_passes_stops_the_run_after_three_requests() {
    let server = Server::start(|_, _| Act::Refuse(500, "no model is loaded".into(), 0));
    let sandbox = experiment(rows(200), &server.judging("retries: 1"));
    let finished = sandbox.run("spec.yaml", "out", &["concurrency=1"]);
    finished.fails(3, "no model is loaded");
    assert_eq!(server.requests(), 6);
}

#[test]
fn an_outage_stops_the_run_instead_of_failing_every_trial() {
    let server = Server::start(|_, number| match number {
        ..10 => Act::Judge,
        _ => Act::Refuse(500, "the model is down".into(), 0),
    });
    let sandbox = experiment(rows(500), &server.judging("retries: 1"));
    sandbox
        .run("spec.yaml", "out", &[])
        .fails(3, "the model is down");
    assert!(server.requests() < 200, "{}", server.requests());
}

#[test]
fn examples_that_are_refused_before_the_first_answer_fail_alone() {
    for cause in ["content_filter", "this text is not allowed"] {
        let good_one_arrived = AtomicBool::new(false);
        let server = Server::start(move |call, _| {
            if (0..4).any(|pier| call.prompt().contains(&format!("Pier {pier} "))) {
                // Refusals with nothing else in flight would rightly stop the run.
                while !good_one_arrived.load(SeqCst) {
                    pause(1);
                }
                return Act::Refuse(400, cause.into(), 0);
            }
            good_one_arrived.store(true, SeqCst);
            pause(200);
            Act::Judge
        });
        let sandbox = experiment(rows(40), &server.judging(""));
        for _ in 0..2 {
            sandbox.run("spec.yaml", "out", &[]).succeeds();
            assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [36, 0, 4]));
        }
        assert_eq!(server.requests(), 44);
    }
}

#[test]
fn a_last_request_that_never_ends_meets_its_deadline_and_the_same_command_resumes() {
    let server = Server::start(|_, number| if number == 2 { Act::Stall } else { Act::Judge });
    let sandbox = experiment(rows(3), &server.judging("timeout: 5, retries: 0"));
    sandbox
        .run("spec.yaml", "out", &[])
        .fails(3, "1 of 3 trials failed");
    assert!(sandbox.read("out/report.md").contains("no reply within"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [3, 0, 0]));
    assert_eq!(server.requests(), 4);
}

#[test]
fn one_prompt_is_a_call_of_its_own_for_each_endpoint_model_and_temperature() {
    let servers = [(); 2].map(|()| Server::start(|_, _| Act::Say("It opened.".into())));
    let [one, two] = &servers;
    let (a, b, c) = (one.model("a", ""), one.model("b", ""), two.model("a", ""));
    let generator = "generator: {model: [a, b, c], temperature: [0, 1]}";
    let sandbox = experiment(
        rows(1),
        &format!("models: {{a: {a}, b: {b}, c: {c}}}\n{generator}"),
    );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!((one.requests(), two.requests()), (4, 2));
    let calls = sandbox.rows::<CallRow>("out").into_iter();
    assert_eq!(calls.map(|call| call.key).collect::<HashSet<_>>().len(), 6);
}

#[test]
fn a_local_endpoint_serves_every_role_in_an_empty_environment() {
    let server = Server::start(|call, _| match call.material() {
        Some(_) => Act::Judge,
        None => Act::Say("The ferry holds 90 cars. [1]".into()),
    });
    let model = server.model("m", "");
    let keys = format!("models: {{m: {model}}}\nretriever: bm25\ngenerator: m\njudges: [self]");
    let sandbox = experiment(rows(1), &keys);
    Finished::of(
        sandbox
            .command(&["run", "spec.yaml", "--out", "out"])
            .env_clear(),
    )
    .succeeds();
    assert_eq!(faithfulness(&sandbox, "self"), (Some(1.0), [1, 0, 0]));
    assert_eq!(
        (server.requests(), sandbox.rows::<CallRow>("out").len()),
        (2, 2)
    );
}
