//! What a judge is sent, and the ways in which it replies.

use std::collections::HashSet;
use std::sync::Mutex;

use ragtrial_data::folder::{CallRow, ClaimRow, ScoreRow, TrialRow};
use serde_json::{Map, json};

use super::server::{Act, Server};
use super::{experiment, faithfulness, rows};
use crate::fixture::{Endpoint, Reply};

#[test]
fn verdicts_are_read_in_a_fence_after_reasoning_and_in_prose_with_no_second_request() {
    for (before, after) in [
        ("```json\n", "\n```"),
        (
            r#"<think>Is it {"claim_1": "unsupported"} or {?</think>"#,
            "",
        ),
        ("so {x} holds</think>\n", ""),
        ("As [1] shows: ", " I hope that helps {really}."),
    ] {
        let server = Server::start(move |call, _| {
            Act::Say(format!("{before}{}{after}", call.verdicts().unwrap()))
        });
        let sandbox = experiment(rows(1), &server.judging(""));
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        assert_eq!(faithfulness(&sandbox, "mock").0, Some(0.667), "{before}");
        assert_eq!(server.requests(), 1);
    }
}

#[test]
fn a_think_tag_inside_a_json_string_is_text() {
    let server = Server::start(|call, _| {
        Act::Say(
            call.verdicts()
                .unwrap()
                .to_string()
                .replace("mock", "a </think> b"),
        )
    });
    let sandbox = experiment(rows(1), &server.judging(""));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let claim = sandbox.rows::<ClaimRow>("out").remove(0);
    assert_eq!(claim.reason.as_deref(), Some("a </think> b"));
}

#[test]
fn malformed_replies_are_asked_for_again_and_change_no_score() {
    let seen = Mutex::new(HashSet::new());
    let server = Server::start(move |call, _| {
        let is_new = seen.lock().unwrap().insert(call.prompt().to_owned());
        match is_new && call.prompt().contains("7 opened") {
            true => Act::Say(r#"{"claim_1": {"verdict": supported}}"#.into()),
            false => Act::Judge,
        }
    });
    let sandbox = experiment(rows(20), &server.judging(""));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [20, 0, 0]));
    assert_eq!(server.requests(), 22);
}

#[test]
fn a_reply_cut_at_the_token_limit_is_asked_for_again_with_more_room() {
    let endpoint = Endpoint::start(|call| match call.body["max_tokens"].as_u64().unwrap() {
        ..1000 => Reply::ending(r#"{"claim_1": {"verdict": "supported"}, "cl"#, "length"),
        _ => call.judge_or(""),
    });
    let sandbox = experiment(rows(1), &(endpoint.models() + "judges: [mock]"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [1, 0, 0]));
    assert_eq!(endpoint.take_calls().len(), 2);
}

#[test]
fn too_few_or_too_many_verdicts_are_asked_for_again_and_then_fail() {
    for (claims, verdicts) in [(3, 2), (5, 0), (5, 2), (5, 6)] {
        let server = Server::start(move |_, _| {
            let verdict = |n| (format!("claim_{n}"), json!({"verdict": "supported"}));
            Act::Say(json!((1..=verdicts).map(verdict).collect::<Map<_, _>>()).to_string())
        });
        let answer: String = (0..claims)
            .map(|n| format!("Pier {n} is closed. "))
            .collect();
        let row = json!({"question": "?", "contexts": [answer], "answer": answer});
        let sandbox = experiment([row], &server.judging(""));
        sandbox
            .run("spec.yaml", "out", &[])
            .fails(3, "max_failure_rate");
        assert_eq!(faithfulness(&sandbox, "mock"), (None, [0, 0, 1]));
        assert_eq!(server.requests(), 3);
        let reason = sandbox.rows::<ClaimRow>("out").remove(0).reason.unwrap();
        assert!(reason.contains(&format!("{verdicts} verdicts for {claims} claims")));
    }
}

#[test]
fn a_failed_reply_is_whole_in_the_call_log_and_only_it_is_asked_for_again() {
    let ramble = "Let me see. ".repeat(100) + "No idea.";
    let said = ramble.clone();
    let server =
        Server::start(
            move |call, number| match number < 7 && call.prompt().contains("Pier 3 ") {
                true => Act::Say(said.clone()),
                false => Act::Judge,
            },
        );
    let sandbox = experiment(rows(5), &server.judging(""));
    sandbox
        .run("spec.yaml", "out", &[])
        .fails(3, "1 of 5 trials failed");
    let mut scores = sandbox.rows::<ScoreRow>("out").into_iter();
    let failed = scores.find(|row| row.example_id == "3" && row.metric == "faithfulness");
    let reason = failed.unwrap().reason.unwrap();
    let mut keys = sandbox
        .rows::<CallRow>("out")
        .into_iter()
        .map(|row| row.key);
    let key = keys
        .find(|key| reason.ends_with(&format!("(call {key:.12})")))
        .expect(&reason);
    let log = rusqlite::Connection::open(sandbox.path("out/calls.sqlite")).unwrap();
    let query = "SELECT response ->> '$.reply.completion.text' FROM calls WHERE key = ?";
    assert_eq!(log.query_row(query, [key], |row| row.get(0)), Ok(ramble));
    drop(log);

    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [5, 0, 0]));
    assert_eq!(server.requests(), 8);
}

#[test]
fn a_greeting_is_not_applicable_and_an_empty_reply_has_failed() {
    let server = Server::start(|call, _| match call.prompt().contains("Pier 1 ") {
        true => Act::Say(String::new()),
        false => Act::Judge,
    });
    let greeting = json!({"id": "hi", "question": "Hi", "contexts": ["x"], "answer": "Hello!"});
    let sandbox = experiment(rows(2).chain([greeting]), &server.judging(""));
    sandbox
        .run("spec.yaml", "out", &[])
        .fails(3, "1 of 3 trials failed");
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [1, 1, 1]));
}

#[test]
fn faithfulness_takes_one_request_of_under_5000_characters() {
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    let passage = "The harbour board hired a crew to mend piers. ".repeat(13);
    let answer =
        "The harbour board hired a crew of ninety to mend the piers in the spring. ".repeat(3);
    let question = "Whom did the harbour board hire to mend the piers, and in which season? Why?";
    assert!(5 * passage.len() + answer.len() + question.len() >= 3287);
    let row = json!({"question": question, "contexts": vec![passage; 5], "answer": answer});
    let sandbox = experiment([row], &(endpoint.models() + "judges: [mock]"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let calls = endpoint.take_calls();
    assert_eq!(calls.len(), 1);
    let characters = calls[0].prompt().len() + calls[0].body["response_format"].to_string().len();
    assert!(characters < 5000, "{characters}");
}

#[test]
fn a_context_window_splits_the_evidence_before_the_server_can_cut_it() {
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    let filler: Vec<_> = (0..300).map(|n| format!("Gate {n} is closed.")).collect();
    let context = format!(
        "The ferry holds 90 cars. {} Pier 0 opened in 1987.",
        filler.join(" ")
    );
    let mut row = rows(1).next().unwrap();
    row["contexts"] = json!([context]);
    let sandbox = experiment([row], &(endpoint.models() + "judges: [mock]"));
    sandbox
        .run("spec.yaml", "out", &["models.mock.context_window=1500"])
        .succeeds();
    assert_eq!(faithfulness(&sandbox, "mock"), (Some(0.667), [1, 0, 0]));
    let calls = endpoint.take_calls();
    assert!(calls.iter().all(|call| call.prompt().len() < 4000));
    let times_sent = |text: &String| calls.iter().filter(|c| c.prompt().contains(text)).count();
    let counts: HashSet<usize> = filler.iter().map(times_sent).collect();
    assert_eq!(
        counts,
        HashSet::from([1, 2]),
        "all of it is sent, with overlap"
    );
}

#[test]
fn a_prompt_too_long_for_the_generator_fails_its_trial_and_says_what_to_do() {
    let endpoint = Endpoint::start(|call| match call.prompt().len() {
        ..3000 => Reply::text("It opened."),
        _ => Reply::error(400, "context_length_exceeded", "too long"),
    });
    let long = json!({"id": "long", "question": "?", "contexts": ["Fog is rare. ".repeat(400)]});
    let sandbox = experiment(
        rows(10).chain([long]),
        &(endpoint.models() + "generator: mock"),
    );
    for settings in [&[][..], &["models.mock.context_window=1000"]] {
        sandbox.run("spec.yaml", "out", settings).succeeds();
        let trial = sandbox.rows::<TrialRow>("out").pop().unwrap();
        assert!(trial.reason.unwrap().contains("lower `retriever.top_k`"));
    }
}
