//! A judge on loopback that may also wait, stall or hang up. Each request has its own thread.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{sleep, spawn};
use std::time::Duration;

use serde_json::{Value, json};

use crate::fixture::Call;

pub enum Act {
    /// Honest verdicts.
    Judge,
    Say(String),
    /// A status, a message, and the milliseconds to wait before the next try.
    Refuse(u16, String, u32),
    HangUp,
    /// Status 200, then blank lines until the client leaves.
    Stall,
}

pub struct Server {
    url: String,
    requests: Arc<AtomicUsize>,
}

pub fn busy() -> Act {
    Act::Refuse(429, "slow down".to_owned(), 0)
}

pub fn pause(milliseconds: u64) {
    sleep(Duration::from_millis(milliseconds));
}

impl Server {
    /// `act` also gets the request's number, from 0.
    pub fn start(act: impl Fn(&Call, usize) -> Act + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let shared = Arc::new((act, requests.clone()));
        spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                spawn(move || {
                    let call = receive(&stream)?;
                    let act = (shared.0)(&call, shared.1.fetch_add(1, SeqCst));
                    perform(act, &call, &stream).ok()
                });
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> usize {
        self.requests.load(SeqCst)
    }

    /// A model on this server, as a spec writes it.
    pub fn model(&self, name: &str, keys: &str) -> String {
        let url = &self.url;
        format!("{{provider: openai, model: {name}, base_url: '{url}', {keys}}}")
    }

    /// The keys of a spec that has this server as its judge `mock`.
    pub fn judging(&self, keys: &str) -> String {
        format!(
            "models:\n  mock: {}\njudges: [mock]\n",
            self.model("m", keys)
        )
    }
}

fn receive(stream: &TcpStream) -> Option<Call> {
    let (mut reader, mut length) = (BufReader::new(stream), 0);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    for line in lines.take_while(|line| !line.is_empty()) {
        if let Some(value) = line.to_lowercase().strip_prefix("content-length:") {
            length = value.trim().parse().ok()?;
        }
    }
    Some(Call {
        body: serde_json::from_reader(reader.take(length)).ok()?,
        headers: Default::default(),
    })
}

fn perform(act: Act, call: &Call, mut stream: &TcpStream) -> std::io::Result<()> {
    let say = |text: String| -> Value {
        json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
    };
    let (status, wait, body) = match act {
        Act::Judge => (200, 0, say(call.verdicts().unwrap().to_string())),
        Act::Say(text) => (200, 0, say(text)),
        Act::Refuse(status, message, wait) => {
            (status, wait, json!({"error": {"message": message}}))
        }
        Act::HangUp => return Ok(()),
        Act::Stall => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            loop {
                stream.write_all(b"\n")?;
                pause(20);
            }
        }
    };
    let body = body.to_string();
    let reply = format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\nretry-after-ms: {wait}\r\n\
         content-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(reply.as_bytes())
}
