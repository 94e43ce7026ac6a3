//! A real PostgreSQL or Redis of a test's own.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use tempfile::TempDir;

use super::client::eventually;
use crate::fixture::{repository, signal, tool};

pub struct Store {
    pub url: String,
    kind: &'static str,
    port: String,
    folder: TempDir,
    process: Option<Child>,
}

impl Store {
    pub fn postgres() -> Option<Self> {
        let url = |port| format!("postgres://ragtrial:test-password@127.0.0.1:{port}/postgres");
        Self::new("postgres", url)
    }

    pub fn redis() -> Option<Self> {
        Self::new("redis", |port| format!("redis://127.0.0.1:{port}"))
    }

    fn new(kind: &'static str, url: fn(u16) -> String) -> Option<Self> {
        tool("stores/bin")?;
        // Below the ports that the system hands out, so that none takes it during a restart.
        static TAKEN: AtomicU16 = AtomicU16::new(0);
        let first = 20_000 + (std::process::id() % 200) as u16 * 50;
        let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Relaxed));
        let port = ports
            .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
            .unwrap();
        let mut store = Self {
            url: url(port),
            kind,
            port: port.to_string(),
            folder: tempfile::tempdir().unwrap(),
            process: None,
        };
        store.start();
        Some(store)
    }

    pub fn start(&mut self) {
        let mut command = Command::new(repository("scripts/start-store.sh"));
        command
            .arg(self.kind)
            .arg(self.folder.path())
            .arg(&self.port);
        let log = self.folder.path().join("log");
        command
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(&log).unwrap());
        self.process = Some(command.spawn().unwrap());
        eventually("the store answers", || {
            let ended = self.process.as_mut().unwrap().try_wait().unwrap();
            assert_eq!(ended, None, "{}", std::fs::read_to_string(&log).unwrap());
            self.ask(if self.kind == "redis" {
                "PING"
            } else {
                "SELECT 1"
            })
            .is_some()
        });
    }

    /// Through the store's own client. `None` if that fails.
    pub fn ask(&self, question: &str) -> Option<String> {
        let bin = repository("target/tools/stores/bin");
        let output = match self.kind {
            "redis" => (Command::new(bin.join("redis-cli")).args(["-p", &self.port]))
                .args(question.split(' '))
                .output(),
            _ => Command::new(bin.join("psql"))
                .args([&self.url, "-XAtc", question])
                .output(),
        };
        let output = Some(output.unwrap()).filter(|output| output.status.success())?;
        Some(String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    pub fn signal(&self, name: &str) {
        signal(self.process.as_ref().unwrap(), name);
    }

    /// As a crash would: PostgreSQL has to recover from its log at the next start.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            if process.try_wait().unwrap().is_none() {
                signal(&process, if self.kind == "redis" { "KILL" } else { "QUIT" });
            }
            process.wait().unwrap();
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.stop();
    }
}
