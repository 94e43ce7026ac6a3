use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, ErrorKind};
use ragtrial_models::*;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::server::{HANG, Server};
use crate::{chat, door, run};

/// Cargo sets this variable for tests, which cannot safely set one themselves.
const KEY_VARIABLE: &str = "CARGO_PKG_NAME";
const KEY: &str = env!("CARGO_PKG_NAME");

fn choice(choice: Value) -> (u16, Value) {
    (200, json!({"model": "m-1", "choices": [choice]}))
}

fn answer(text: &str) -> (u16, Value) {
    choice(json!({"message": {"content": text}, "finish_reason": "stop"}))
}

fn error(status: u16, code: &str, message: &str) -> (u16, Value) {
    (status, json!({"error": {"code": code, "message": message}}))
}

async fn ask(spec: &ModelSpec, chat: Chat) -> Result<Completion, CallError> {
    let folder = tempdir().unwrap();
    door(&folder).model(spec).await?.chat(chat, &run(1)).await
}

fn stop(result: Result<Completion, CallError>) -> Error {
    match result {
        Err(CallError::Stop(error)) => error,
        other => panic!("the run should stop, but got {other:?}"),
    }
}

#[tokio::test]
async fn a_chat_is_sent_as_documented_and_reasoning_stays_out_of_the_reply() {
    let tokens = ["hm", "</think>", "Yes"].map(
        |t| json!({"token": t, "logprob": -0.5, "top_logprobs": [{"token": "No", "logprob": -1}]}),
    );
    let message = json!({"content": "hm</think>Yes", "reasoning_content": "hm"});
    let server = Server::start(&[choice(
        json!({"message": message, "logprobs": {"content": tokens}}),
    )])
    .await;
    let json = Some(JsonFormat {
        name: "v".into(),
        schema: json!({"type": "object"}).into(),
    });
    let reply = ask(
        &server.spec,
        Chat {
            seed: Some(4),
            logprobs: Some(1),
            json,
            ..chat("q")
        },
    )
    .await
    .unwrap();
    let sent = json!({
        "model": "m", "messages": [{"role": "user", "content": "q"}], "temperature": 0.0,
        "max_tokens": 10, "seed": 4, "logprobs": true, "top_logprobs": 1,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "v", "schema": {"type": "object"}, "strict": true},
        },
    });
    assert_eq!(
        (server.bodies(), server.first_authorization()),
        (vec![sent], None)
    );
    assert_eq!(
        (&*reply.text, reply.served_by.as_deref()),
        ("Yes", Some("m-1"))
    );
    assert_eq!(
        reply.tokens,
        [TokenLogprob {
            token: "Yes".into(),
            logprob: -0.5,
            top: vec![("No".into(), -1.0)]
        }]
    );
}

#[tokio::test]
async fn the_token_limit_takes_the_name_that_the_server_wants() {
    let refusal = error(
        400,
        "unsupported_parameter",
        "'max_tokens' is not supported",
    );
    let server = Server::start(&[refusal, answer("a")]).await;
    assert_eq!(ask(&server.spec, chat("q")).await.unwrap().text, "a");
    let second = &server.bodies()[1];
    assert_eq!(
        (second.get("max_tokens"), &second["max_completion_tokens"]),
        (None, &json!(10))
    );
}

#[tokio::test]
async fn passing_faults_are_retried_a_bounded_number_of_times() {
    let faults = [
        error(429, "", "slow"),
        error(200, "", "oops"),
        (200, json!({"choices": []})),
        error(503, "", "busy"),
        answer("a"),
    ];
    assert_eq!(
        ask(&Server::start(&faults).await.spec, chat("q"))
            .await
            .unwrap()
            .text,
        "a"
    );
    let mut server = Server::start(&faults).await;
    server.spec.retries = Some(3);
    let result = ask(&server.spec, chat("q")).await;
    assert!(matches!(result, Err(CallError::Failed(c)) if c.ends_with("busy (tried 4 times)")));
}

#[tokio::test]
async fn a_request_that_never_returns_meets_its_deadline() {
    let mut server = Server::start(&[(HANG, Value::Null)]).await;
    (server.spec.timeout, server.spec.retries) = (Some(0.2), Some(0));
    let result = ask(&server.spec, chat("q")).await;
    assert!(
        matches!(result, Err(CallError::Failed(cause)) if cause.contains("`timeout` of 0.2 s"))
    );
}

#[tokio::test]
async fn an_empty_withheld_or_cut_reply_is_marked_as_such() {
    let other = |why: &str| Finish::Other(why.into());
    for (reply, finish) in [
        (answer(" "), other("empty reply")),
        (
            choice(json!({"finish_reason": "content_filter"})),
            other("content_filter"),
        ),
        (
            choice(json!({"message": {"content": null, "refusal": "no"}})),
            other("refusal: no"),
        ),
        (
            choice(json!({"message": {"content": "<think>a"}, "finish_reason": "length"})),
            Finish::Length,
        ),
    ] {
        let reply = ask(&Server::start(&[reply]).await.spec, chat("q"))
            .await
            .unwrap();
        assert_eq!((reply.text.trim(), reply.finish), ("", finish));
    }
}

#[tokio::test]
async fn a_prompt_past_the_window_is_too_long() {
    let server = Server::start(&[error(400, "context_length_exceeded", "9 > 8")]).await;
    assert!(matches!(
        ask(&server.spec, chat("q")).await,
        Err(CallError::TooLong(_))
    ));
}

#[tokio::test]
async fn a_permanent_error_stops_the_run_at_once_with_its_cause() {
    for (reply, cause) in [
        (error(401, "", "bad key"), "bad key"),
        (error(404, "model_not_found", "no m"), "no m"),
        (error(429, "insufficient_quota", "pay"), "pay"),
        ((307, Value::Null), "redirects are not followed"),
    ] {
        let server = Server::start(&[reply]).await;
        let error = stop(ask(&server.spec, chat("q")).await);
        assert!(error.to_string().ends_with(cause), "{error}");
        assert_eq!(
            (error.kind(), server.bodies().len()),
            (ErrorKind::Unfinished, 1)
        );
    }
}

#[tokio::test]
async fn like_rejections_stop_the_run_only_if_the_model_has_never_answered() {
    let no = error(400, "", "no");
    for (replies, stops) in [([no.clone(), no.clone()], true), ([answer("a"), no], false)] {
        let (folder, server) = (tempdir().unwrap(), Server::start(&replies).await);
        door(&folder)
            .model(&server.spec)
            .await
            .unwrap()
            .chat(chat("0"), &run(1))
            .await
            .ok();
        let model = door(&folder).model(&server.spec).await.unwrap();
        for number in 1..=3 {
            let result = model.chat(chat("q"), &run(number)).await;
            assert_eq!(
                matches!(result, Err(CallError::Stop(_))),
                stops && number == 3
            );
        }
    }
}

#[tokio::test]
async fn an_absent_server_stops_the_run_and_is_named() {
    // Bound but not listening: the port stays ours, and refuses.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}/v1", socket.local_addr().unwrap());
    let spec = ModelSpec {
        base_url: Some(url.clone()),
        ..ModelSpec::new("openai", "m")
    };
    let message = stop(ask(&spec, chat("q")).await).to_string();
    assert!(
        message.contains(&url) && message.ends_with("(tried 3 times)"),
        "{message}"
    );
}

#[tokio::test]
async fn an_echoed_key_reaches_no_message_and_no_file() {
    let folder = tempdir().unwrap();
    let mut server = Server::start(&[answer(KEY), error(401, "", KEY)]).await;
    server.spec.api_key_env = Some(KEY_VARIABLE.into());
    let model = door(&folder).model(&server.spec).await.unwrap();
    model.chat(chat("q"), &run(1)).await.unwrap();
    assert!(
        stop(model.chat(chat("q"), &run(2)).await)
            .to_string()
            .ends_with("[redacted]")
    );
    assert_eq!(server.first_authorization(), Some(format!("Bearer {KEY}")));
    for file in std::fs::read_dir(&folder).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY));
    }
}

#[tokio::test]
async fn a_missing_key_matters_only_when_a_call_must_be_made() {
    let (folder, mut server) = (tempdir().unwrap(), Server::start(&[answer("a")]).await);
    door(&folder)
        .model(&server.spec)
        .await
        .unwrap()
        .chat(chat("q"), &run(1))
        .await
        .unwrap();
    server.spec.api_key_env = Some("RAGTRIAL_UNSET_KEY".into());
    let model = door(&folder).model(&server.spec).await.unwrap();
    assert_eq!(model.chat(chat("q"), &run(1)).await.unwrap().text, "a");
    assert!(
        stop(model.chat(chat("q"), &run(2)).await)
            .to_string()
            .contains("RAGTRIAL_UNSET_KEY")
    );
    assert_eq!(server.bodies().len(), 1);
}
