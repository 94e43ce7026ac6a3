//! A running service, and a blocking client for it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use reqwest::Method;
use reqwest::header::HeaderMap;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::fixture::Sandbox;

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

pub const KEYS: &str = "north=north-0123456789abcdef\nsouth=south-0123456789abcdef\n";

pub struct Service {
    pub process: Child,
    client: Client,
    log: PathBuf,
}

impl Service {
    /// On a free port, with the audit log in the sandbox unless the flags name another.
    pub fn start(sandbox: &Sandbox, flags: &[&[&str]]) -> Self {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let log = sandbox.path(&format!("serve-{}.log", STARTED.fetch_add(1, Relaxed)));
        let mut command = sandbox.command(&["serve", "--json", "--listen", "0"]);
        for name in ["RAGTRIAL_KEYS", "RAGTRIAL_DATABASE", "RAGTRIAL_REDIS"] {
            command.env_remove(name);
        }
        command
            .args(flags.concat())
            .stderr(File::create(&log).unwrap());
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next();
        let http = ragtrial_models::http::client_builder()
            .no_proxy()
            .build()
            .unwrap();
        let (url, headers) = (String::new(), Vec::new());
        let client = Client { url, headers, http };
        let mut service = Self {
            process,
            client,
            log,
        };
        let line = line.unwrap_or_else(|| panic!("{}", service.log())).unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        service.client.url = started["url"].as_str().unwrap().to_owned();
        service
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

impl std::ops::Deref for Service {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    headers: Vec<(&'static str, String)>,
    http: reqwest::Client,
}

impl Client {
    pub fn with(&self, header: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header, value.to_owned()));
        client
    }

    /// With the key that [`KEYS`] has for this tenant.
    pub fn of(&self, tenant: &str) -> Self {
        self.with(
            "authorization",
            &format!("Bearer {tenant}-0123456789abcdef"),
        )
    }

    pub fn try_send(&self, method: Method, route: &str, body: String) -> reqwest::Result<Response> {
        let mut request = self.http.request(method, format!("{}{route}", self.url));
        if self.headers.iter().all(|(name, _)| *name != "content-type") {
            request = request.header("content-type", "application/json");
        }
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        RUNTIME.block_on(async {
            let reply = request.body(body).send().await?;
            Ok(Response {
                status: reply.status().as_u16(),
                headers: reply.headers().clone(),
                text: reply.text().await?,
            })
        })
    }

    pub fn get(&self, route: &str) -> Response {
        self.try_send(Method::GET, route, String::new()).unwrap()
    }

    pub fn post(&self, route: &str, body: impl ToString) -> Response {
        self.try_send(Method::POST, route, body.to_string())
            .unwrap()
    }

    #[track_caller]
    pub fn detect(&self, request: Value) -> Value {
        self.post("/detect", request).ok()
    }

    pub fn record(&self, of: &Value) -> Response {
        self.get(&format!("/requests/{}", of["request_id"].as_str().unwrap()))
    }

    #[track_caller]
    pub fn export(&self, query: &str) -> Vec<Value> {
        let reply = self.get(&format!("/export{query}"));
        assert_eq!(reply.status, 200, "{}", reply.text);
        reply
            .text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Response {
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, saying: &str) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        let problem: Value = serde_json::from_str(&self.text).unwrap();
        let message = problem["error"]["message"].as_str().unwrap();
        assert!(message.contains(saying), "{problem}");
        assert_eq!(problem.get("is_acceptable"), None);
        problem
    }
}
