//! The functions of the program that embeds us, behind the door: a system, a judge or a metric.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::remote::secrets::Secrets;
use crate::system::{inherited_secrets, reported_error};
use crate::{
    Backend, CallError, DEFAULT_TIMEOUT_SECONDS, ModelInfo, Reply, Request, Response, Task, Usage,
};

/// A function is named as a spec names it: `python/NAME` is a judge, `python:NAME` a metric and
/// `system/NAME` a system.
pub trait Functions: Send + Sync {
    /// A hash of what the function does. `None` when there is no such function.
    fn fingerprint(&self, name: &str) -> Option<String>;

    /// `arguments` is an object. An exception is [`CallError::Failed`].
    fn call(&self, name: &str, arguments: Value) -> BoxFuture<'_, Result<Value, CallError>>;
}

/// Functions, with a bound on how many calls of them are under way.
#[derive(Clone)]
pub struct Host {
    functions: Arc<dyn Functions>,
    turns: Arc<Semaphore>,
}

impl Host {
    pub fn new(functions: Arc<dyn Functions>, concurrency: usize) -> Self {
        Self {
            functions,
            turns: Arc::new(Semaphore::new(concurrency)),
        }
    }
}

/// `describe` makes the function's facts from its fingerprint.
pub(crate) fn open(
    host: Option<&Host>,
    name: &str,
    timeout: Option<f64>,
    describe: impl FnOnce(String) -> ModelFacts,
) -> Result<Arc<dyn Backend>> {
    let found = host.and_then(|host| Some((host, host.functions.fingerprint(name)?)));
    let (host, fingerprint) = found.ok_or_else(|| missing(name))?;
    Ok(Arc::new(Function {
        info: ModelInfo {
            facts: describe(fingerprint),
            task: Task::Function,
            local: false,
            parameters: None,
            window: None,
        },
        host: host.clone(),
        name: name.to_owned(),
        timeout: Duration::from_secs_f64(timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
        secrets: inherited_secrets(),
    }))
}

fn missing(name: &str) -> Error {
    Error::input(format!("`{name}` is a Python function, and none was given")).with_help(
        "pass it to `ragtrial.run` in Python, or replay a folder that has its calls with --replay",
    )
}

struct Function {
    info: ModelInfo,
    host: Host,
    name: String,
    timeout: Duration,
    /// It shares our environment, and may raise or return a key from it.
    secrets: Secrets,
}

impl Function {
    async fn returned(&self, arguments: Value) -> Result<Value, CallError> {
        let call = self.host.functions.call(&self.name, arguments);
        let late = |_| {
            let seconds = self.timeout.as_secs_f64();
            CallError::Failed(format!("the function did not return within {seconds} s"))
        };
        match tokio::time::timeout(self.timeout, call)
            .await
            .map_err(late)?
        {
            Ok(mut value) => {
                self.secrets.scrub_json(&mut value);
                Ok(value)
            }
            Err(CallError::Failed(cause)) => Err(self.failure(&cause)),
            Err(stop) => Err(stop),
        }
    }

    fn failure(&self, cause: &str) -> CallError {
        CallError::Failed(self.secrets.scrub_message(cause))
    }

    async fn reply(&self, request: &Request) -> Result<Reply, CallError> {
        match request {
            Request::System(query) => {
                let reply = self.returned(json!(query)).await?;
                let reported = reported_error(&reply).map(|cause| self.failure(&cause));
                reported.map_or(Ok(Reply::System(reply)), Err)
            }
            Request::Function(arguments) => match self.returned(arguments.clone()).await? {
                Value::Number(number) => Ok(Reply::Number(number.as_f64())),
                _ => Ok(Reply::Number(None)),
            },
            _ => {
                let cause = format!("{} is a function, which can only judge", self.name);
                Err(Error::input(cause).with_help("name a model there").into())
            }
        }
    }
}

impl Backend for Function {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move {
            Ok(Response {
                reply: self.reply(request).await?,
                usage: Usage::default(),
            })
        })
    }

    fn turns(&self) -> Option<&Semaphore> {
        Some(&self.host.turns)
    }
}
