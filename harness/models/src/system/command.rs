//! A system that is a program. Each process has one request at a time, so a loop that reads a line
//! and prints a line is enough.

use std::pin::pin;
use std::sync::{Mutex, Once};
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::process::{Process, Program};
use super::request::names_a_secret;
use super::{Patience, query_in, reported_error, response, with_tries};
use crate::remote::secrets::Secrets;
use crate::{Backend, CallError, ModelInfo, Query, Request, Response, excerpt, lock, progress};

/// A program that has not replied to its first request by then may never do so.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(30);
/// Shorter values of names such as `USE_AUTH` are settings, and masking `1` would garble a message.
const SHORTEST_SECRET: usize = 6;

pub(super) struct Pool {
    info: ModelInfo,
    program: Program,
    patience: Patience,
    /// The program inherits the environment, and may print a key from it.
    secrets: Secrets,
    /// One permit for each process.
    turns: Semaphore,
    idle: Mutex<Vec<Process>>,
    /// Done at the first reply, or at the warning that there is none.
    heard: Once,
}

impl Pool {
    pub fn new(info: ModelInfo, program: Program, most: usize, patience: Patience) -> Self {
        Self {
            info,
            program,
            patience,
            secrets: inherited_secrets(),
            turns: Semaphore::new(most),
            idle: Mutex::default(),
            heard: Once::new(),
        }
    }

    async fn ask(&self, query: &Query) -> Result<Value, CallError> {
        let request = format!("{}\n", json!(query));
        let mut retries = 0;
        loop {
            let mut process = self.process().await?;
            let (cause, may_pass) = match self.exchange(&mut process, &request).await {
                Ok(line) => match read(&line, query, &self.secrets) {
                    Ok(reply) => {
                        lock(&self.idle).push(process);
                        return match reported_error(&reply) {
                            Some(cause) => {
                                let cause = excerpt(&self.secrets.scrub_message(&cause));
                                Err(self.failure(&cause, retries))
                            }
                            None => Ok(reply),
                        };
                    }
                    Err(cause) => (cause, false),
                },
                Err(cause) => (cause, true),
            };
            // Its next line could belong to this request, so it cannot be asked another.
            let cause = match process.kill().await {
                Some(stderr) => format!(
                    "{cause}; its stderr ends: {}",
                    self.secrets.scrub_message(&stderr)
                ),
                None => cause,
            };
            if !may_pass || retries >= self.patience.retries {
                return Err(self.failure(&cause, retries));
            }
            self.patience.halt.check()?;
            retries += 1;
        }
    }

    async fn exchange(&self, process: &mut Process, request: &str) -> Result<Vec<u8>, String> {
        let mut reply = pin!(process.exchange(request, self.patience.timeout));
        if let Ok(early) = tokio::time::timeout(SUSPICIOUS_SILENCE, &mut reply).await {
            return early.inspect(|_| self.heard.call_once(|| ()));
        }
        self.heard.call_once(|| {
            progress::say(format!(
                "warning: no reply yet from {}; it must print and flush a line for each line \
                 that it reads, without waiting for the end of its input",
                self.program.label()
            ));
        });
        reply.await
    }

    async fn process(&self) -> Result<Process, CallError> {
        let idle = lock(&self.idle).pop();
        if let Some(mut process) = idle {
            if process.is_quiet() {
                return Ok(process);
            }
            process.kill().await;
        }
        Ok(self.program.start()?)
    }

    fn failure(&self, cause: &str, retries: u32) -> CallError {
        CallError::Failed(with_tries(
            format!("{}: {cause}", self.program.label()),
            retries,
        ))
    }
}

pub(crate) fn inherited_secrets() -> Secrets {
    let secrets = std::env::vars_os().filter_map(|(name, value)| {
        let name = name.to_str()?;
        (name.ends_with("_KEY") || names_a_secret(name)).then_some(value.into_string().ok()?)
    });
    Secrets::new(
        secrets
            .filter(|secret| secret.len() >= SHORTEST_SECRET)
            .collect(),
    )
}

fn read(line: &[u8], query: &Query, secrets: &Secrets) -> Result<Value, String> {
    let line = str::from_utf8(line).map_err(|_| "it printed a line that is not UTF-8")?;
    let mut reply: Value = serde_json::from_str(line).unwrap_or_default();
    secrets.scrub_json(&mut reply);
    if ["answer", "contexts", "error"]
        .iter()
        .all(|key| reply.get(key).is_none())
    {
        return Err(format!(
            "it printed a line that is not a JSON object with `answer`, `contexts` or `error` \
             (print logs to stderr): {}",
            excerpt(&secrets.scrub_message(line))
        ));
    }
    match reply["id"].as_str() {
        Some(id) if id != query.id => Err(format!(
            "it replied with the id of another request: {}",
            excerpt(id)
        )),
        _ => Ok(reply),
    }
}

impl Backend for Pool {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move { self.ask(query_in(request)?).await.map(response) })
    }

    fn turns(&self) -> Option<&Semaphore> {
        Some(&self.turns)
    }

    fn footprint(&self) -> Option<crate::Footprint> {
        let groups: Vec<u32> = lock(&self.idle).iter().filter_map(Process::group).collect();
        crate::Footprint::of_groups(&groups)
    }

    fn rest(&self) -> BoxFuture<'_, ()> {
        let idle = std::mem::take(&mut *lock(&self.idle));
        Box::pin(async move {
            join_all(idle.into_iter().map(Process::finish)).await;
        })
    }
}
