use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use ragtrial_core::Status;
use ragtrial_data::folder::{CallRow, SummaryRow, TrialRow};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{PASSAGES, QUESTIONS, assert_not_stored, experiment};
use crate::fixture::{Finished, Sandbox};

/// In place of a status: the server never replies.
const STALL: u16 = 0;

#[derive(Clone)]
struct Request {
    body: Value,
    uri: Uri,
    headers: HeaderMap,
    /// How often the same request came before.
    repeats: usize,
}

impl Request {
    /// Which of the two examples it asks.
    fn example(&self) -> usize {
        usize::from(self.body["question"] == QUESTIONS[1])
    }

    /// Finds the right passage second, and quotes it.
    fn good_reply(&self) -> (u16, String) {
        let n = self.example();
        let contexts = json!([
            {"id": "other", "text": "Ferries are slow."},
            {"id": format!("p{n}"), "text": PASSAGES[n]},
        ]);
        (
            200,
            json!({"answer": format!("{} [2]", PASSAGES[n]), "contexts": contexts}).to_string(),
        )
    }
}

struct Server {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    _runtime: Runtime,
}

impl Server {
    fn start(reply: impl Fn(&Request) -> (u16, String) + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::<Request>::new()));
        let (seen, reply) = (requests.clone(), Arc::new(reply));
        let handle = async move |uri: Uri, headers: HeaderMap, body: String| {
            let body: Value = serde_json::from_str(&body).unwrap_or_default();
            let repeats = seen
                .lock()
                .unwrap()
                .iter()
                .filter(|r| r.body == body)
                .count();
            let request = Request {
                body,
                uri,
                headers,
                repeats,
            };
            let (status, text) = reply(&request);
            seen.lock().unwrap().push(request);
            if status == STALL {
                tokio::time::sleep(Duration::from_secs(600)).await;
            }
            (StatusCode::from_u16(status).unwrap(), text)
        };
        let runtime = Runtime::new().unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}/ask", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        Self {
            url,
            requests,
            _runtime: runtime,
        }
    }

    fn experiment(&self, keys: &str) -> Sandbox {
        experiment(&format!("system: {{http: '{}'}}\n{keys}", self.url))
    }

    fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn has_metric(sandbox: &Sandbox, metric: &str) -> bool {
    sandbox
        .rows::<SummaryRow>("out")
        .iter()
        .any(|row| row.metric == metric)
}

#[test]
fn an_address_alone_scores_retrieval_answers_and_citations() {
    let server = Server::start(Request::good_reply);
    let sandbox = server.experiment("");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    for question in QUESTIONS {
        assert!(
            server
                .requests()
                .iter()
                .any(|r| r.body == json!({"question": question}))
        );
    }
    assert_eq!(sandbox.mean("out", "mrr", None), 0.5);
    assert_eq!(sandbox.mean("out", "recall@2", None), 1.0);
    assert_eq!(sandbox.mean("out", "faithfulness", Some("lexical")), 1.0);
    assert_eq!(sandbox.mean("out", "citation_recall", Some("lexical")), 1.0);
    let calls = sandbox.rows::<CallRow>("out");
    assert!(calls.len() == 2 && calls.iter().all(|call| call.latency_ms > Some(0.0)));
    assert!(sandbox.read("out/report.md").contains("at most 2 passages"));
}

#[test]
fn each_run_is_asked_once_until_the_version_changes() {
    let server = Server::start(Request::good_reply);
    let sandbox = server.experiment("runs: 3");
    for (settings, so_far) in [(&[][..], 6), (&[], 6), (&["system.version=2"], 12)] {
        sandbox.run("spec.yaml", "out", settings).succeeds();
        assert_eq!(server.requests().len(), so_far);
    }
}

#[test]
fn beside_a_generator_it_only_retrieves_and_a_question_survives_a_url() {
    let server = Server::start(|_| (200, json!([{"doc": "p0", "body": PASSAGES[0]}]).to_string()));
    let http = json!({"url": server.url.clone() + "?q={{question}}", "contexts": "[*].body", "ids": "[*].doc"});
    let sandbox = experiment(&format!("system: {{http: {http}}}\ngenerator: extractive"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let chinese = "q=%E5%A4%A7%E6%A1%A5%E5%93%AA%E4%B8%80%E5%B9%B4%E9%80%9A%E8%BD%A6%EF%BC%9F";
    assert!(
        server
            .requests()
            .iter()
            .any(|r| r.uri.query() == Some(chinese))
    );
    assert_eq!(sandbox.mean("out", "recall@1", None), 0.5);
    assert!(
        sandbox
            .rows::<CallRow>("out")
            .iter()
            .all(|call| call.stage == "retrieve")
    );
}

#[test]
fn beside_a_retriever_it_is_sent_the_passages_and_no_gold_answer() {
    let server = Server::start(|r| {
        (
            200,
            json!({"answer": r.body["contexts"][0]["text"]}).to_string(),
        )
    });
    let sandbox = server.experiment("retriever: bm25");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!(
        server
            .requests()
            .iter()
            .all(|r| !r.body.to_string().contains("gold-answer"))
    );
    assert_eq!(
        sandbox.rows::<TrialRow>("out")[1].answer.as_deref(),
        Some(PASSAGES[1])
    );
    assert_eq!(sandbox.mean("out", "faithfulness", Some("lexical")), 1.0);
    assert!(!has_metric(&sandbox, "citation_recall"));
}

#[test]
fn one_answer_that_cites_makes_every_answer_count_for_citations() {
    let server = Server::start(|request| match request.example() {
        0 => (
            200,
            json!({"answer": PASSAGES[0], "contexts": [{"id": "p0", "text": PASSAGES[0]}]})
                .to_string(),
        ),
        _ => request.good_reply(),
    });
    let sandbox = server.experiment("");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "citation_recall", Some("lexical")), 0.5);
}

#[test]
fn passages_without_ids_are_not_scored_as_misses() {
    let server = Server::start(|_| {
        (
            200,
            json!({"answer": PASSAGES[0], "contexts": PASSAGES}).to_string(),
        )
    });
    let sandbox = server.experiment("metrics: [mrr, faithfulness]");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!(has_metric(&sandbox, "faithfulness") && !has_metric(&sandbox, "mrr"));
    assert!(
        sandbox
            .read("out/report.md")
            .contains("passages have no ids")
    );
}

#[test]
fn a_500_and_a_timeout_are_tried_again() {
    let server = Server::start(|request| match (request.repeats, request.example()) {
        (0, 0) => (500, "busy".into()),
        (0, _) => (STALL, String::new()),
        _ => request.good_reply(),
    });
    let sandbox = server.experiment("");
    sandbox
        .run("spec.yaml", "out", &["system.timeout=2"])
        .succeeds();
    assert_eq!(sandbox.summary("out", "mrr", None).n_ok, 2);
}

#[test]
fn an_unreadable_reply_fails_its_trial_and_only_that_is_asked_again() {
    for (reply, reason) in [
        ("<html>", "not a JSON object"),
        ("", "not a JSON object"),
        ("{}", "no answer at `answer`"),
    ] {
        let server = Server::start(move |request| match (request.repeats, request.example()) {
            (0, 1) => (200, reply.into()),
            _ => request.good_reply(),
        });
        let sandbox = server.experiment("");
        sandbox
            .run("spec.yaml", "out", &[])
            .fails(3, "1 of 2 trials failed");
        let failed = sandbox.rows::<TrialRow>("out").remove(1);
        assert_eq!((failed.status, failed.answer), (Status::Failed, None));
        assert!(failed.reason.unwrap().contains(reason));
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        assert_eq!(server.requests().len(), 3);
    }
}

#[test]
fn a_wrong_path_stops_the_run_and_correcting_it_repeats_no_call() {
    let server = Server::start(|_| (200, json!({"data": {"reply": "1987"}}).to_string()));
    let sandbox = server.experiment("");
    let stderr = sandbox
        .run("spec.yaml", "out", &[])
        .fails(3, "no answer at `answer`");
    assert!(
        stderr.contains(r#"{"data": {"reply": "1987"}}"#),
        "{stderr}"
    );
    sandbox
        .run("spec.yaml", "out", &["system.http.answer=data.reply"])
        .succeeds();
    assert_eq!(server.requests().len(), 2);
    assert!(!has_metric(&sandbox, "faithfulness"));
}

#[test]
fn a_key_is_sent_but_never_stored_even_when_it_is_echoed() {
    const KEY: &str = "made-up-key-0123456789";
    let server = Server::start(|request| {
        let status = [200, 400][request.example()];
        (
            status,
            json!({"answer": format!("You sent {KEY}.")}).to_string(),
        )
    });
    let http = json!({"url": server.url, "headers": {"Authorization": "Bearer ${RAG_KEY}"}});
    let sandbox = experiment(&format!("system: {{http: {http}}}\nmax_failure_rate: 1"));
    sandbox.run("spec.yaml", "out", &[]).fails(2, "RAG_KEY");
    let mut command = sandbox.command(&["run", "spec.yaml", "--out", "out"]);
    let finished = Finished::of(command.env("RAG_KEY", KEY));
    assert!(!finished.stderr.contains(KEY) && !finished.succeeds().contains(KEY));
    assert_eq!(
        server.requests()[0].headers["authorization"],
        format!("Bearer {KEY}")
    );
    assert_not_stored(&sandbox, KEY);
}
