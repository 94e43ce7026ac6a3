//! The HTTP path against a real server: llama.cpp's, with SmolLM2-135M.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use ragtrial_core::Stage;
use ragtrial_core::spec::ModelSpec;
use ragtrial_data::folder::{CallRow, ClaimRow, RetrievedRow};
use ragtrial_models::{CallError, Caller, Chat, Door, DoorOptions, Message};
use serde_json::json;

use crate::configs::config;
use crate::fixture::{Sandbox, tool};

struct Server {
    process: Child,
    port: u16,
}

impl Server {
    fn start(flags: &[&str]) -> Option<Self> {
        let (program, model) = (tool("llama/bin/llama-server")?, tool("smollm2.gguf")?);
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let mut command = Command::new(program);
        command.arg("--model").arg(model).args([
            "--host",
            "127.0.0.1",
            "--port",
            &port.to_string(),
        ]);
        // More threads spin against the other tests and end up slower.
        command
            .args(["--threads", "1"])
            .args(flags)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = Self {
            process: command.spawn().unwrap(),
            port,
        };
        let ready = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(200));
            server.health().is_ok_and(|reply| reply.contains("200 OK"))
        });
        assert!(ready, "llama-server did not start");
        Some(server)
    }

    fn health(&self) -> std::io::Result<String> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream
            .write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply)
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/v1", self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_real_server_answers_and_gives_structured_verdicts() {
    let Some(server) = Server::start(&["--ctx-size", "4096"]) else {
        return;
    };
    let sandbox = Sandbox::new();
    let settings = [
        &format!("models.writer.base_url={}", server.url()),
        "models.writer.provider=llama-server",
        "generator={model: writer, max_tokens: 20, keep_truncated: true}",
        "judges=[self]",
        "metrics=[faithfulness]",
        "dataset.limit=2",
        "runs=1",
    ];
    sandbox.run(&config("openai"), "out", &settings).succeeds();
    let claims = sandbox.rows::<ClaimRow>("out");
    assert!(!claims.is_empty() && claims.iter().all(|claim| claim.verdict.is_some()));
    assert!(
        sandbox
            .rows::<CallRow>("out")
            .iter()
            .all(|call| call.input_tokens > Some(100))
    );
}

#[test]
fn a_real_server_gives_a_log_probability_for_each_token_of_its_reply() {
    let Some(server) = Server::start(&["--ctx-size", "512"]) else {
        return;
    };
    let sandbox = Sandbox::new();
    let spec = ModelSpec {
        base_url: Some(server.url()),
        ..ModelSpec::new("llama-server", "smollm2")
    };
    let chat = |text: String| Chat {
        messages: vec![Message::user(text)],
        max_tokens: 5,
        logprobs: Some(3),
        ..Chat::default()
    };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let door = Door::open(&sandbox.path(""), DoorOptions::default()).unwrap();
        let (model, caller) = (
            door.model(&spec).await.unwrap(),
            Caller::new(1, Stage::Generate),
        );
        let reply = model
            .chat(chat("What is the capital of France?".into()), &caller)
            .await
            .unwrap();
        let pieces: String = reply.tokens.iter().map(|token| &*token.token).collect();
        assert!(pieces == reply.text && !pieces.is_empty(), "{reply:?}");
        for token in &reply.tokens {
            // At temperature 0 the likeliest token is taken.
            assert_eq!((token.top.len(), &token.top[0].0), (3, &token.token));
            assert!(token.top.iter().map(|(_, p)| p.exp()).sum::<f64>() <= 1.0001);
        }
        let long = model.chat(chat("word ".repeat(600)), &caller).await;
        assert!(matches!(long, Err(CallError::TooLong(_))), "{long:?}");
    });
}

#[test]
fn a_real_server_embeds_and_a_passage_past_its_window_stops_the_run() {
    let Some(server) = Server::start(&["--embeddings", "--pooling", "mean", "--ctx-size", "512"])
    else {
        return;
    };
    let (sandbox, question) = (Sandbox::new(), "The bridge opened in 1932.");
    let passage = |id: &str, text: &str| json!({"id": id, "text": text});
    let spec = format!(
        "dataset: data.jsonl\nretriever: {{kind: dense, model: m, corpus: corpus.jsonl}}\nruns: 1\n\
         models:\n  m: {{provider: llama-server, model: smollm2, base_url: '{}'}}\n",
        server.url()
    );
    sandbox
        .write("spec.yaml", spec)
        .write_rows(
            "data.jsonl",
            [json!({"question": question, "relevant_ids": ["same"]})],
        )
        .write_rows(
            "corpus.jsonl",
            [
                passage("other", "Cats sleep a lot."),
                passage("same", question),
            ],
        );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let rows = sandbox.rows::<RetrievedRow>("out");
    assert_eq!((rows.len(), &*rows[0].passage_id), (2, "same"));
    assert!((rows[0].score.unwrap() - 1.0).abs() < 1e-3 && rows[1].score < Some(0.999));

    sandbox.write_rows(
        "corpus.jsonl",
        [
            passage("same", question),
            passage("long", &"word ".repeat(600)),
        ],
    );
    sandbox.run("spec.yaml", "out", &[]).fails(3, "`long`");
}
