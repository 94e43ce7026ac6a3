//! A mock of OpenAI's and Anthropic's batch APIs on loopback, written from their documentation.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::fixture::Call;

pub const KEY: &str = "sk-batch-0123456789abcdef";
pub const ANSWER: &str = "The mill stands by the river.";

pub struct Service {
    pub url: String,
    account: Arc<Mutex<Account>>,
    _runtime: Runtime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Answered,
    Malformed,
    Refused,
    Overloaded,
    RefusesOldLimit,
    Expired,
    Missing,
}

#[derive(Default)]
pub struct Account {
    pub batches: Vec<Batch>,
    files: Vec<String>,
    pub direct_calls: usize,
    pub polls: usize,
    /// Batches stay in progress.
    pub held: bool,
    pub failure: Option<&'static str>,
    /// A batch is created, and the reply never comes.
    pub silent_create: bool,
    /// So many batches are created and answered with a 502.
    pub lost_creates: usize,
    /// Each gets one 503: a method, and the end of a path.
    pub faults: Vec<(Method, &'static str)>,
    pub forgotten: bool,
    pub results_origin: Option<String>,
    /// Given the batch's index and the line's.
    pub line: Option<fn(usize, usize) -> Line>,
    pub requests: usize,
}

#[derive(Default)]
pub struct Batch {
    file: String,
    /// Each call's `custom_id` and body.
    pub calls: Vec<(String, Value)>,
}

impl Service {
    pub fn start() -> Self {
        let account = Arc::new(Mutex::new(Account::default()));
        let routes = axum::Router::new().fallback(handle);
        let routes = routes.layer(DefaultBodyLimit::disable());
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"));
        let listener = listener.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, routes.with_state(account.clone())).into_future());
        Self {
            url,
            account,
            _runtime: runtime,
        }
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap()
    }

    pub fn sizes(&self) -> Vec<usize> {
        let account = self.account();
        account.batches.iter().map(|b| b.calls.len()).collect()
    }

    pub fn wait_until(&self, reached: impl Fn(&Account) -> bool) {
        crate::fixture::eventually("the command gets that far", || reached(&self.account()));
    }
}

async fn handle(
    State(account): State<Arc<Mutex<Account>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, String) {
    account.lock().unwrap().requests += 1;
    let has_key = ["authorization", "x-api-key"]
        .iter()
        .filter_map(|name| headers.get(*name))
        .any(|value| value.to_str().unwrap().ends_with(KEY));
    let reply = match has_key {
        true => account.lock().unwrap().serve(&method, &uri, &body),
        false => Some((401, error("authentication_error", "no key").to_string())),
    };
    match reply {
        Some((status, text)) => (StatusCode::from_u16(status).unwrap(), text),
        None => std::future::pending().await,
    }
}

impl Account {
    fn serve(&mut self, method: &Method, uri: &Uri, body: &str) -> Option<(u16, String)> {
        let strikes = |(m, end): &(Method, &str)| m == method && uri.path().ends_with(end);
        if let Some(fault) = self.faults.iter().position(strikes) {
            self.faults.remove(fault);
            return Some((503, "try later".into()));
        }
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let number = |id: &str| id.rsplit('_').next().unwrap().parse::<usize>().unwrap();
        let path: Vec<_> = uri.path().split('/').skip(2).collect();
        let anthropic = path[0] == "messages";
        let reply = match (method.as_str(), &path[usize::from(anthropic)..]) {
            ("POST", [] | ["chat", "completions"]) => {
                self.direct_calls += 1;
                completion(anthropic, &honest(&json))
            }
            ("POST", ["files"]) => {
                assert!(body.contains("name=\"purpose\"\r\n\r\nbatch\r\n"));
                self.files.push(body.to_owned());
                json!({"id": format!("file_{}", self.files.len() - 1)})
            }
            ("POST", ["batches"]) => {
                let file = json["input_file_id"].as_str().unwrap_or_default();
                let calls = match anthropic {
                    true => calls(json["requests"].as_array().unwrap().clone(), "params"),
                    false => {
                        let lines = self.files[number(file)].lines();
                        let lines = lines.filter_map(|line| serde_json::from_str(line).ok());
                        calls(lines.collect(), "body")
                    }
                };
                let file = file.to_owned();
                self.batches.push(Batch { file, calls });
                if self.silent_create {
                    return None;
                }
                if self.lost_creates > 0 {
                    self.lost_creates -= 1;
                    return Some((502, "bad gateway".into()));
                }
                self.state(self.batches.len() - 1, anthropic)
            }
            // One to a page, so that a look-up has to turn pages.
            ("GET", ["batches"]) => {
                let after = uri.query().and_then(|query| query.split_once("after"));
                let end = after.map_or(self.batches.len(), |(_, id)| number(id));
                let page = end.checked_sub(1).map(|index| self.state(index, anthropic));
                json!({"data": Vec::from_iter(page), "has_more": end > 1})
            }
            ("GET", ["batches", id]) if !self.forgotten => {
                self.polls += 1;
                self.state(number(id), anthropic)
            }
            ("GET", ["batches", id, "results"] | ["files", id, "content"]) => {
                return Some((
                    200,
                    self.results(number(id), anthropic, id.starts_with("errors")),
                ));
            }
            _ => return Some((404, error("not_found_error", "no such thing").to_string())),
        };
        Some((200, reply.to_string()))
    }

    fn state(&self, index: usize, anthropic: bool) -> Value {
        let (id, batch) = (format!("batch_{index}"), &self.batches[index]);
        if anthropic {
            let origin = self.results_origin.as_deref().unwrap_or("/v1");
            return json!({
                "id": id, "processing_status": if self.held { "in_progress" } else { "ended" },
                "request_counts": {"processing": batch.calls.len()},
                "results_url": format!("{origin}/messages/batches/{id}/results"),
            });
        }
        let status = match (self.held, self.failure) {
            (true, _) => "in_progress",
            (_, Some(_)) => "failed",
            _ => "completed",
        };
        json!({
            "id": id, "status": status, "input_file_id": batch.file,
            "output_file_id": format!("output_{index}"), "error_file_id": format!("errors_{index}"),
            "errors": {"data": [{"code": "invalid", "message": self.failure}]},
        })
    }

    /// In reverse order. OpenAI keeps the errors in a file of their own.
    fn results(&self, index: usize, anthropic: bool, errors: bool) -> String {
        let mut text = String::new();
        for (position, (id, body)) in self.batches[index].calls.iter().enumerate().rev() {
            let line = self
                .line
                .map_or(Line::Answered, |line| line(index, position));
            let (status, reply) = match line {
                Line::Missing => continue,
                Line::Answered => (200, completion(anthropic, &honest(body))),
                Line::Malformed => (200, completion(anthropic, "I would rather not.")),
                Line::Refused => (
                    400,
                    error("invalid_request_error", "this input is not welcome"),
                ),
                Line::RefusesOldLimit => {
                    let words = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.";
                    (400, error("invalid_request_error", words))
                }
                Line::Overloaded | Line::Expired => (500, error("api_error", "overloaded")),
            };
            let mut result = match (anthropic, line, status) {
                (true, Line::Expired, _) => json!({"result": {"type": "expired"}}),
                (true, _, 200) => json!({"result": {"type": "succeeded", "message": reply}}),
                (true, ..) => json!({"result": {"type": "errored", "error": reply}}),
                (false, ..) if errors == (status == 200) => continue,
                (false, Line::Expired, _) => json!({"error": {"code": "batch_expired"}}),
                (false, ..) => json!({"response": {"status_code": status, "body": reply}}),
            };
            result["custom_id"] = id.as_str().into();
            text += &format!("{result}\n");
        }
        text
    }
}

fn calls(entries: Vec<Value>, body: &str) -> Vec<(String, Value)> {
    let call = |entry: &Value| {
        let id = entry["custom_id"].as_str().unwrap();
        assert!(id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric()));
        (id.to_owned(), entry[body].clone())
    };
    entries.iter().map(call).collect()
}

fn honest(body: &Value) -> String {
    let (body, headers) = (body.clone(), HeaderMap::new());
    let verdicts = Call { body, headers }.verdicts();
    verdicts.map_or(ANSWER.to_owned(), |verdicts| verdicts.to_string())
}

fn completion(anthropic: bool, text: &str) -> Value {
    match anthropic {
        true => json!({
            "type": "message", "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn", "usage": {"input_tokens": 100, "output_tokens": 10},
        }),
        false => json!({
            "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10},
        }),
    }
}

fn error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}})
}
