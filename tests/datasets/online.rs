//! The command, with a server on this machine in place of every host.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use ragtrial_core::hash::sha256;
use serde_json::{Value, json};

use crate::fixture::{Finished, Sandbox};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[derive(Default)]
pub struct Served {
    /// By the end of their address.
    pub files: BTreeMap<String, Vec<u8>>,
    pub breaks_off: bool,
    pub content_type: &'static str,
    /// The request line and headers of each request.
    requests: Vec<String>,
}

/// A working directory, and one server that is both the hub and the mirror.
pub struct Online {
    pub sandbox: Sandbox,
    address: String,
    pub served: Arc<Mutex<Served>>,
}

impl Online {
    pub fn with<const N: usize>(files: [(&str, Vec<u8>); N]) -> Self {
        let files = files.map(|(name, bytes)| (name.to_owned(), bytes)).into();
        let served = Arc::new(Mutex::new(Served {
            files,
            ..Served::default()
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, shared) = (
            format!("http://{}", listener.local_addr().unwrap()),
            served.clone(),
        );
        std::thread::spawn(move || {
            listener
                .incoming()
                .for_each(|peer| answer(peer.unwrap(), &mut shared.lock().unwrap()))
        });
        Self {
            sandbox: Sandbox::new(),
            address,
            served,
        }
    }

    fn run(&self, words: &str, offline: &str) -> Finished {
        let mut command = self.sandbox.command(&Vec::from_iter(words.split(' ')));
        command
            .env("HF_ENDPOINT", &self.address)
            .env("RAGTRIAL_MIRROR", &self.address);
        command
            .env("HF_HOME", self.sandbox.path("home"))
            .env("HF_HUB_CACHE", self.sandbox.path("home/hub"));
        command
            .env("HF_TOKEN", "test-token")
            .env("HF_HUB_OFFLINE", offline);
        Finished::of(
            command
                .env("NO_PROXY", "127.0.0.1")
                .env("no_proxy", "127.0.0.1"),
        )
    }

    pub fn ragtrial(&self, words: &str) -> Finished {
        self.run(words, "0")
    }

    pub fn offline(&self, words: &str) -> Finished {
        self.run(words, "1")
    }

    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ragtrial(&format!("{words} --json")).succeeds()).unwrap()
    }

    pub fn facts(&self) -> Value {
        let manifest: Value =
            serde_json::from_str(&self.sandbox.read("out/manifest.json")).unwrap();
        manifest["arms"][0]["dataset"].clone()
    }

    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.served.lock().unwrap().requests)
    }
}

fn answer(mut peer: TcpStream, served: &mut Served) {
    let lines = BufReader::new(&peer).lines().map(Result::unwrap);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
    let path = percent_encoding::percent_decode_str(request.split(' ').nth(1).unwrap());
    let path = path.decode_utf8().unwrap();
    let names = Vec::from_iter(served.files.keys().map(|name| json!({"rfilename": name})));
    let listing = json!({"sha": COMMIT, "siblings": names})
        .to_string()
        .into_bytes();
    let file = served.files.iter().find(|(name, _)| path.ends_with(*name));
    let (status, body) = match file {
        Some((_, bytes)) => (200, &bytes[..]),
        None if path.starts_with("/api/datasets/acme/qa/revision/") => (200, &listing[..]),
        None => (404, &[][..]),
    };
    let head = format!(
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\ncontent-type: {}\r\n\
         x-repo-commit: {COMMIT}\r\netag: \"{}\"\r\n\r\n",
        body.len(),
        served.content_type,
        sha256(body),
    );
    let sent = match request.starts_with("HEAD") {
        true => 0,
        false if served.breaks_off => body.len() / 2,
        false => body.len(),
    };
    // A client that refuses the reply may hang up before its end.
    let _ = peer.write_all(&[head.as_bytes(), &body[..sent]].concat());
    served.requests.push(request);
}
