//! Providers, keys and endpoints that retrieve, through the command, against mocks on loopback.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::http::{HeaderMap, StatusCode, Uri};
use ragtrial_data::folder::{CallRow, RetrievedRow};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::fixture::{Call, Finished, Sandbox};

const KEY: &str = "sk-from/dotenv-0123456789";

/// Answers at any path. A redirect leads to `/elsewhere`.
struct Mock {
    url: String,
    calls: Arc<Mutex<Vec<(String, Call)>>>,
    _runtime: Runtime,
}

impl Mock {
    fn start(reply: fn(&Call) -> (u16, Value)) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let seen = calls.clone();
        let handle = async move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| {
            let call = Call { body, headers };
            let (status, body) = reply(&call);
            seen.lock().unwrap().push((uri.path().to_owned(), call));
            // As PHP and .NET write a slash.
            let body = body.to_string().replace('/', "\\/");
            (
                StatusCode::from_u16(status).unwrap(),
                [("location", "/elsewhere")],
                body,
            )
        };
        let runtime = Runtime::new().unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        Self {
            url,
            calls,
            _runtime: runtime,
        }
    }

    fn take_calls(&self) -> Vec<(String, Call)> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    /// A spec in a folder of its own, with this mock as the model `m`.
    fn experiment(&self, provider: &str, model_keys: &str, keys: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let row = json!({"id": "q", "question": "east", "contexts": ["The bridge opened in 1932."], "relevant_ids": ["e"]});
        let model = format!(
            "{{provider: {provider}, model: m, base_url: '{}', {model_keys}}}",
            self.url
        );
        let spec = format!("dataset: data.jsonl\nmodels:\n  m: {model}\n{keys}\n");
        sandbox
            .write_rows("specs/data.jsonl", [row])
            .write(SPEC, crate::fixture::judged_offline(spec));
        sandbox
    }
}

const SPEC: &str = "specs/spec.yaml";
const WRITE_AND_JUDGE: &str =
    "generator: {model: m, temperature: 0.7}\njudges: [self]\nmetrics: [faithfulness]";

fn message(text: &str) -> (u16, Value) {
    let content = json!([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}]);
    (200, json!({"content": content, "stop_reason": "end_turn"}))
}

fn claude(call: &Call) -> (u16, Value) {
    match (call.body.get("temperature"), call.verdicts()) {
        (Some(_), _) => (
            400,
            json!({"error": {"message": "`temperature` is deprecated for this model."}}),
        ),
        (None, Some(verdicts)) => message(&verdicts.to_string()),
        (None, None) => message("The bridge opened in 1932."),
    }
}

fn key_of(call: &Call) -> &str {
    call.headers["x-api-key"].to_str().unwrap()
}

fn assert_no_key_under(path: &Path) {
    if path.is_dir() {
        for entry in std::fs::read_dir(path).unwrap() {
            assert_no_key_under(&entry.unwrap().path());
        }
    } else {
        let bytes = std::fs::read(path).unwrap();
        assert!(
            !String::from_utf8_lossy(&bytes).contains("0123456789"),
            "{path:?}"
        );
    }
}

#[test]
fn a_temperature_that_was_refused_is_not_reported_as_applied() {
    let mock = Mock::start(claude);
    let sandbox = mock.experiment("anthropic", "", WRITE_AND_JUDGE);
    // The second time, every reply comes from the log.
    for requests in [3, 0] {
        let stdout = sandbox.run(SPEC, "out", &["runs=1"]).succeeds();
        assert_eq!(mock.take_calls().len(), requests);
        assert_eq!(sandbox.mean("out", "faithfulness", Some("self")), 1.0);
        let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
        assert_eq!(manifest["arms"][0]["generator"]["temperature"], Value::Null);
        assert!(stdout.contains("did not apply the temperature"), "{stdout}");
    }
}

#[test]
fn a_key_comes_from_the_environment_then_the_working_directory_then_the_specs_folder() {
    let mock = Mock::start(claude);
    let sandbox = mock.experiment("anthropic", "api_key_env: MY_API_KEY", WRITE_AND_JUDGE);
    let last_key = || key_of(&mock.take_calls().pop().unwrap().1).to_owned();
    sandbox
        .run(SPEC, "none", &[])
        .fails(2, "MY_API_KEY is not set");
    sandbox.write("specs/.env", "MY_API_KEY=beside\n");
    sandbox.run(SPEC, "a", &[]).succeeds();
    assert_eq!(last_key(), "beside");
    sandbox.write(".env", "MY_API_KEY=here\n");
    sandbox.run(SPEC, "b", &[]).succeeds();
    assert_eq!(last_key(), "here");
    Finished::of(
        sandbox
            .command(&["run", SPEC, "--out", "c"])
            .env("MY_API_KEY", "real"),
    )
    .succeeds();
    assert_eq!(last_key(), "real");
}

#[test]
fn an_exported_key_does_not_go_to_an_address_from_a_file() {
    let mock = Mock::start(claude);
    let sandbox = mock.experiment(
        "anthropic",
        "",
        "judges: [anthropic/m]\ngenerator: anthropic/m",
    );
    sandbox.write(".env", format!("ANTHROPIC_BASE_URL={}\n", mock.url));
    let mut command = sandbox.command(&["run", SPEC, "--out", "out"]);
    command.env("ANTHROPIC_API_KEY", KEY);
    Finished::of(&mut command).fails(2, "not sent to the ANTHROPIC_BASE_URL that .env sets");
    assert!(mock.take_calls().is_empty());
    Finished::of(command.env("ANTHROPIC_BASE_URL", &mock.url)).succeeds();
    assert_eq!(key_of(&mock.take_calls()[0].1), KEY);
}

#[test]
fn the_usual_key_does_not_go_to_an_address_in_the_spec() {
    let mock = Mock::start(claude);
    let sandbox = mock.experiment("anthropic", "", WRITE_AND_JUDGE);
    sandbox.write(".env", format!("ANTHROPIC_API_KEY={KEY}\n"));
    sandbox.run(SPEC, "out", &[]).succeeds();
    assert!(
        mock.take_calls()
            .iter()
            .all(|(_, call)| !call.headers.contains_key("x-api-key"))
    );
}

#[test]
fn an_echoed_key_is_in_no_file_or_message_and_follows_no_redirect() {
    type Echo = fn(&Call) -> (u16, Value);
    let echoes: [Echo; 4] = [
        |call| message(&format!("The key is {}.", key_of(call))),
        |call| (400, json!({"error": {"message": key_of(call)}})),
        |call| (401, json!({"detail": [key_of(call)]})),
        |call| (307, json!(key_of(call))),
    ];
    for echo in echoes {
        let mock = Mock::start(echo);
        let sandbox = mock.experiment("anthropic", "api_key_env: MY_API_KEY", WRITE_AND_JUDGE);
        sandbox.write(".env", format!("MY_API_KEY={KEY}\n"));
        let Finished { stdout, stderr, .. } = sandbox.run(SPEC, "out", &[]);
        assert!(!(stdout + &stderr).contains("0123456789"));
        assert_no_key_under(&sandbox.path("out"));
        let calls = mock.take_calls();
        assert_eq!(key_of(&calls[0].1), KEY);
        assert!(calls.iter().all(|(path, _)| path == "/v1/messages"));
    }
}

#[test]
fn a_system_takes_its_variables_from_the_file_too() {
    let mock = Mock::start(|call| (200, json!({"answer": key_of(call)})));
    let http = format!(
        "{{url: '{}', answer: answer, headers: {{x-api-key: '${{MY_API_KEY}}'}}}}",
        mock.url
    );
    let keys = format!("system: {{http: {http}}}\njudges: [lexical]");
    let sandbox = mock.experiment("vllm", "", &keys);
    sandbox.write(".env", format!("MY_API_KEY={KEY}\n"));
    sandbox.run(SPEC, "out", &[]).succeeds();
    assert_eq!(key_of(&mock.take_calls()[0].1), KEY);
    assert_no_key_under(&sandbox.path("out"));
}

#[test]
fn the_temperature_ladder_ends_at_one_for_anthropic() {
    let mock = Mock::start(|_| message("The bridge opened in 1932."));
    let keys = "generator: m\ndetectors: [{kind: selfcheck, variant: ngram}]";
    let sandbox = mock.experiment("anthropic", "api_key_env: MY_API_KEY", keys);
    sandbox.write(".env", "MY_API_KEY=key\n");
    sandbox.run(SPEC, "out", &[]).succeeds();
    let calls = mock.take_calls().into_iter();
    let temperatures = calls.filter_map(|(_, call)| call.body["temperature"].as_f64());
    assert_eq!(temperatures.reduce(f64::max), Some(1.0));
}

/// Embeds points of the compass, at several lengths, and finds longer texts more relevant.
fn compass(call: &Call) -> (u16, Value) {
    let texts = call.body.get("input").unwrap_or(&call.body["documents"]);
    let results = texts
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
        .map(|(index, text)| {
            let text = text.as_str().unwrap();
            let vector = match text {
                "east" => [2, 0],
                "north by east" => [30, 40],
                "north" => [0, 1],
                _ => [-1, 0],
            };
            json!({"index": index, "embedding": vector, "relevance_score": text.len()})
        });
    (200, json!({"data": results.collect::<Vec<_>>()}))
}

fn searching(mock: &Mock) -> Sandbox {
    let keys = "retriever: {kind: dense, model: m, top_k: 2, corpus: corpus.jsonl}\nruns: 2";
    let sandbox = mock.experiment("vllm", "", keys);
    let corpus = [
        ("w", "west, the longest text"),
        ("n", "north"),
        ("ne", "north by east"),
        ("e", "east"),
    ];
    sandbox.write_rows(
        "specs/corpus.jsonl",
        corpus.map(|(id, text)| json!({"id": id, "text": text})),
    );
    sandbox
}

fn first_run(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox
        .rows::<RetrievedRow>("out")
        .into_iter()
        .filter(|row| row.run == 1);
    rows.map(|row| format!("{} {:.3}", row.passage_id, row.score.unwrap()))
        .collect()
}

#[test]
fn dense_retrieval_ranks_by_cosine_and_a_reranker_orders_its_candidates() {
    let mock = Mock::start(compass);
    let sandbox = searching(&mock);
    sandbox.run(SPEC, "out", &[]).succeeds();
    assert_eq!(first_run(&sandbox), ["e 1.000", "ne 0.600"]);
    // The corpus and the question, once for both runs.
    assert_eq!(mock.take_calls().len(), 2);
    let keys = sandbox
        .rows::<CallRow>("out")
        .into_iter()
        .map(|call| call.key);
    assert_eq!(keys.collect::<std::collections::HashSet<_>>().len(), 2);
    assert!(sandbox.read("out/manifest.json").contains("vllm/m"));

    sandbox
        .run(SPEC, "out", &["retriever.rerank={model: m, candidates: 3}"])
        .succeeds();
    assert_eq!(first_run(&sandbox), ["ne 13.000", "n 5.000"]);
    assert!(
        mock.take_calls()
            .iter()
            .all(|(path, _)| path == "/v1/rerank")
    );
}

#[test]
fn a_retriever_that_cannot_work_is_refused_before_any_call() {
    let mock = Mock::start(compass);
    let sandbox = searching(&mock);
    for (setting, saying) in [
        ("retriever.model=local/./no/such", "is not a folder"),
        ("retriever.model=null", "needs an embedding model"),
        ("retriever.kind=bm25", "BM25 takes no `model`"),
        (
            "retriever.rerank={model: m, candidates: 1}",
            "less than `top_k`",
        ),
        ("models.m.provider=anthropic", "anthropic/m cannot embed"),
    ] {
        sandbox.run(SPEC, "out", &[setting]).fails(2, saying);
    }
    assert!(mock.take_calls().is_empty());
}
