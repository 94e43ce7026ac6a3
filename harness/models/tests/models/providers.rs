//! Each provider's documented contract, against a mock on loopback.

use std::sync::{Arc, Mutex};

use axum::Json;
use axum::http::{HeaderMap, StatusCode, Uri};
use ragtrial_core::Stage;
use ragtrial_core::spec::ModelSpec;
use ragtrial_models::*;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::{chat, run};

const KEY: &str = "key-0123456789abcdef";

#[derive(Clone)]
pub struct Seen {
    pub target: String,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct Mock {
    pub spec: ModelSpec,
    seen: Arc<Mutex<Vec<Seen>>>,
    folder: TempDir,
}

impl Mock {
    /// Answers at any path. `tail` follows the port in `base_url`.
    pub async fn start(
        provider: &str,
        tail: &str,
        reply: impl Fn(&Value) -> (u16, Value) + Clone + Send + Sync + 'static,
    ) -> Self {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let list = seen.clone();
        let answer = move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| async move {
            let ((status, reply), target) = (reply(&body), uri.to_string());
            list.lock().unwrap().push(Seen {
                target,
                headers,
                body,
            });
            (StatusCode::from_u16(status).unwrap(), Json(reply))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let spec = ModelSpec {
            base_url: Some(format!("http://{}{tail}", listener.local_addr().unwrap())),
            api_key_env: Some("MY_KEY".into()),
            retries: Some(0),
            ..ModelSpec::new(provider, "m")
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        Self {
            spec,
            seen,
            folder: tempdir().unwrap(),
        }
    }

    pub async fn always(provider: &str, status: u16, reply: Value) -> Self {
        Self::start(provider, "/v1", move |_| (status, reply.clone())).await
    }

    pub async fn model(&self) -> Model {
        let environment = Environment::only(&format!("MY_KEY={KEY}"));
        let options = DoorOptions {
            environment,
            ..DoorOptions::default()
        };
        let door = Door::open(self.folder.path(), options).unwrap();
        door.model(&self.spec).await.unwrap()
    }

    async fn ask(&self, chat: Chat) -> Result<Completion, CallError> {
        self.model().await.chat(chat, &run(1)).await
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

fn answer(text: &str) -> Value {
    json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
}

fn refusal(message: &str) -> (u16, Value) {
    (400, json!({"error": {"message": message}}))
}

fn full_chat() -> Chat {
    let schema = json!({"type": "object", "properties": {
        "maximum": {"type": "array", "maxItems": 3, "items": {"type": "integer", "minimum": 1}},
    }});
    let json = Some(JsonFormat {
        name: "v".into(),
        schema: schema.into(),
    });
    Chat {
        seed: Some(4),
        logprobs: Some(1),
        json,
        ..chat("q")
    }
}

#[tokio::test]
async fn anthropic_is_asked_and_read_as_documented() {
    let reply = json!({
        "content": [
            {"type": "thinking", "thinking": "hm"},
            {"type": "text", "text": "Pa"}, {"type": "text", "text": "ris"},
        ],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 5, "cache_read_input_tokens": 20,
                  "cache_creation_input_tokens": 100, "output_tokens": 7},
    });
    let mock = Mock::start("anthropic", "", move |_| (200, reply.clone())).await;
    let (mut chat, caller) = (full_chat(), run(1));
    chat.messages.insert(
        0,
        Message {
            role: Role::System,
            content: "be brief".into(),
        },
    );
    let reply = mock.model().await.chat(chat, &caller).await.unwrap();
    assert_eq!((&*reply.text, reply.reasoned), ("Paris", true));
    assert_eq!(reply.unapplied, ["seed", "logprobs"]);
    assert_eq!(caller.take_records()[0].input_tokens, Some(125));

    let Seen {
        target,
        headers,
        body,
    } = &mock.seen()[0];
    assert_eq!(target, "/v1/messages");
    assert_eq!(headers["x-api-key"], KEY);
    assert_eq!(headers["anthropic-version"], "2023-06-01");
    assert!(!headers.contains_key("authorization"));
    let schema = json!({"type": "object", "properties": {
        "maximum": {"type": "array", "items": {"type": "integer"}},
    }});
    let sent = json!({
        "model": "m", "max_tokens": 10, "temperature": 0.0, "system": "be brief",
        "messages": [{"role": "user", "content": "q"}],
        "output_config": {"format": {"type": "json_schema", "schema": schema}},
    });
    assert_eq!(*body, sent);
}

#[tokio::test]
async fn a_withheld_or_cut_reply_is_never_a_finished_one() {
    let message = |why| json!({"content": [{"type": "text", "text": "a"}], "stop_reason": why});
    let choice = |choice| json!({"choices": [choice]});
    let unfiltered = json!({"message": {"content": "a"}, "finish_reason": "stop",
                            "content_filter_results": {"error": {"code": "content_filter_error"}}});
    let filtered = json!({"message": {"content": "a"}, "finish_reason": "content_filter"});
    for (provider, reply, finish) in [
        (
            "anthropic",
            message("refusal"),
            Finish::Other("refusal".into()),
        ),
        ("anthropic", message("max_tokens"), Finish::Length),
        (
            "anthropic",
            message("model_context_window_exceeded"),
            Finish::Length,
        ),
        (
            "azure",
            choice(filtered),
            Finish::Other("content_filter".into()),
        ),
        ("azure", choice(unfiltered), Finish::Stop),
    ] {
        let mock = Mock::always(provider, 200, reply).await;
        assert_eq!(mock.ask(chat("q")).await.unwrap().finish, finish);
    }
}

#[tokio::test]
async fn each_providers_errors_stop_the_run_or_fail_one_trial() {
    let error =
        |kind, message| json!({"type": "error", "error": {"type": kind, "message": message}});
    let invalid = |message| error("invalid_request_error", message);
    for (provider, status, reply, outcome) in [
        (
            "anthropic",
            401,
            error("authentication_error", "invalid x-api-key"),
            "stop",
        ),
        (
            "anthropic",
            400,
            invalid("Your credit balance is too low"),
            "stop",
        ),
        (
            "anthropic",
            400,
            invalid("prompt is too long: 9 tokens > 8"),
            "too long",
        ),
        (
            "anthropic",
            529,
            error("overloaded_error", "Overloaded"),
            "failed",
        ),
        (
            "azure",
            400,
            json!({"error": {"code": "content_filter", "type": null}}),
            "failed",
        ),
        (
            "azure",
            404,
            json!({"error": {"code": "DeploymentNotFound"}}),
            "stop",
        ),
        (
            "gemini",
            400,
            json!([{"error": {"code": 400, "message": "API key not valid"}}]),
            "stop",
        ),
        (
            "openrouter",
            200,
            json!({"error": {"code": 402, "message": "no credit"}}),
            "stop",
        ),
        (
            "openrouter",
            200,
            json!({"error": {"code": 502, "message": "down"}}),
            "failed",
        ),
        (
            "qwen",
            400,
            json!({"error": {"code": "data_inspection_failed"}}),
            "failed",
        ),
    ] {
        let seen = match Mock::always(provider, status, reply.clone())
            .await
            .ask(chat("q"))
            .await
        {
            Err(CallError::Stop(_)) => "stop",
            Err(CallError::TooLong(_)) => "too long",
            Err(CallError::Failed(_)) => "failed",
            Ok(_) => "answered",
        };
        assert_eq!(seen, outcome, "{reply}");
    }
}

#[tokio::test]
async fn azure_is_reached_in_both_forms_with_the_key_in_its_own_header() {
    for (tail, target) in [
        ("", "/openai/v1/chat/completions"),
        (
            "/?api-version=2024-10-21",
            "/openai/deployments/m/chat/completions?api-version=2024-10-21",
        ),
    ] {
        let mock = Mock::start("azure", tail, |_| (200, answer("a"))).await;
        mock.ask(chat("q")).await.unwrap();
        let seen = &mock.seen()[0];
        assert_eq!((&*seen.target, &seen.body["model"]), (target, &json!("m")));
        assert!(seen.headers["api-key"] == KEY && !seen.headers.contains_key("authorization"));
    }
}

#[tokio::test]
async fn refused_settings_are_learnt_once_and_remembered_as_unapplied() {
    let mock = Mock::start("openai", "/v1", |body| {
        let mut refused = [
            "max_tokens",
            "temperature",
            "seed",
            "logprobs",
            "response_format",
        ]
        .iter();
        match refused.find(|name| body.get(name).is_some()) {
            Some(name) => refusal(&format!("Unsupported parameter: '{name}'")),
            None => (200, answer("{}")),
        }
    })
    .await;
    let model = mock.model().await;
    for number in [1, 2] {
        model.chat(full_chat(), &run(number)).await.unwrap();
    }
    // Four settings and two ways to ask for JSON are refused, and two calls answered.
    let seen = mock.seen();
    assert_eq!(seen.len(), 8);
    assert_eq!(seen[7].body["max_completion_tokens"], 10);
    assert!(
        seen[7].body["messages"][0]["content"]
            .as_str()
            .unwrap()
            .contains(r#""maxItems":3"#)
    );
    drop(model);

    let resumed = mock.model().await;
    resumed.chat(full_chat(), &run(1)).await.unwrap();
    assert_eq!(
        resumed.unapplied(Stage::Generate),
        ["logprobs", "seed", "temperature"]
    );
    assert_eq!(mock.seen().len(), 8);
}

#[tokio::test]
async fn a_reply_cut_off_while_thinking_gets_room_to_think() {
    let mock = Mock::start("vllm", "", |body| {
        let (text, why) = match body["max_tokens"].as_u64() > Some(5000) {
            true => ("Paris", "stop"),
            false => ("Pa", "length"),
        };
        let message = json!({"content": text, "reasoning": "hm"});
        (
            200,
            json!({"choices": [{"message": message, "finish_reason": why}]}),
        )
    })
    .await;
    let (model, caller) = (mock.model().await, run(1));
    let text = model.chat_until(chat("q"), &caller, |reply| Ok(reply.text.clone()));
    assert_eq!(text.await.unwrap(), "Paris");
    let limits: Vec<_> = mock
        .seen()
        .iter()
        .map(|s| s.body["max_tokens"].clone())
        .collect();
    assert_eq!(limits, [10, 4096, 16384]);
}

#[tokio::test]
async fn deepseek_gets_its_schema_in_the_prompt_and_ignores_temperature_while_thinking() {
    let message = json!({"content": "{}", "reasoning_content": "hm"});
    let mock = Mock::always("deepseek", 200, json!({"choices": [{"message": message}]})).await;
    let reply = mock.ask(full_chat()).await.unwrap();
    assert_eq!(
        (&*reply.text, reply.unapplied),
        ("{}", vec!["seed".into(), "temperature".into()])
    );
    let body = &mock.seen()[0].body;
    assert_eq!(body["response_format"], json!({"type": "json_object"}));
    assert!(
        body["messages"][0]["content"]
            .as_str()
            .unwrap()
            .contains("JSON Schema")
    );
}

#[tokio::test]
async fn qwen_thinks_no_more_when_it_says_that_it_cannot() {
    let mock = Mock::start("qwen", "/v1", |body| {
        match body["enable_thinking"] == false {
            true => (200, answer("a")),
            false => {
                refusal("parameter.enable_thinking must be set to false for non-streaming calls")
            }
        }
    })
    .await;
    assert_eq!(mock.ask(chat("q")).await.unwrap().unapplied, ["thinking"]);
}

#[tokio::test]
async fn openrouter_may_drop_no_setting_unseen() {
    let mock = Mock::start("openrouter", "/v1", |body| match body.get("seed") {
        Some(_) => {
            let message = "No endpoints found that can handle the requested parameters.";
            (404, json!({"error": {"code": 404, "message": message}}))
        }
        None => (200, answer("a")),
    })
    .await;
    assert_eq!(mock.ask(full_chat()).await.unwrap().unapplied, ["seed"]);
    assert_eq!(
        mock.seen()[1].body["provider"],
        json!({"require_parameters": true})
    );
}

#[tokio::test]
async fn a_prompt_that_ollama_cut_is_too_long() {
    for (text, counted, cut) in [
        ("word ".repeat(5000), 2048, true),
        ("word ".repeat(5000), 5010, false),
        ("长城很长。".repeat(2000), 2048, true),
        ("长城很长。".repeat(2000), 6000, false),
    ] {
        let mut reply = answer("a");
        reply["usage"] = json!({"prompt_tokens": counted});
        let result = Mock::always("ollama", 200, reply)
            .await
            .ask(chat(&text))
            .await;
        assert_eq!(matches!(result, Err(CallError::TooLong(_))), cut);
    }
}

#[tokio::test]
async fn extra_fields_are_sent_and_make_another_call() {
    let mut mock = Mock::always("openrouter", 200, answer("a")).await;
    mock.ask(chat("q")).await.unwrap();
    mock.spec.extra_body = Some(json!({"provider": {"order": ["x"]}, "temperature": null}));
    assert_eq!(
        mock.ask(chat("q")).await.unwrap().unapplied,
        ["temperature"]
    );
    mock.spec.extra_body = Some(json!({"temperature": null, "provider": {"order": ["x"]}}));
    mock.ask(chat("q")).await.unwrap();
    let seen = mock.seen();
    assert_eq!((seen.len(), seen[1].body.get("temperature")), (2, None));
    assert_eq!(
        seen[1].body["provider"],
        json!({"require_parameters": true, "order": ["x"]})
    );
}

#[tokio::test]
async fn a_refused_extra_field_stops_the_run() {
    let mut mock = Mock::start("openai", "/v1", |_| refusal("temperature is not supported")).await;
    mock.spec.extra_body = Some(json!({"temperature": 0.5}));
    assert!(matches!(mock.ask(chat("q")).await, Err(CallError::Stop(_))));
}
