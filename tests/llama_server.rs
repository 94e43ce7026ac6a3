//! The HTTP path against a real server: llama.cpp's, with SmolLM2-135M.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use ragtrial_data::folder::{CallRow, ClaimRow};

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
