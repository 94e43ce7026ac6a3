//! The user's own system behind the door: a server, a program that speaks JSON lines, or a
//! function.

mod command;
mod http;
mod process;
mod request;
mod template;

use std::sync::Arc;
use std::time::Duration;

use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::{SystemRole, SystemSpec};
use ragtrial_core::{Error, Result};
use serde_json::{Value, json};

pub(crate) use self::command::inherited_secrets;
pub use self::process::NO_REPLY;
use crate::halt::Halt;
use crate::{
    Backend, CallError, DEFAULT_TIMEOUT_SECONDS, Environment, ModelInfo, Query, Reply, Request,
    Response, Task, Usage,
};

const DEFAULT_RETRIES: u32 = 2;

struct Patience {
    timeout: Duration,
    retries: u32,
    halt: Halt,
}

/// Finds the mistakes that need neither the environment nor the system.
pub fn check_system(spec: &SystemSpec, role: SystemRole) -> Result<()> {
    if spec.python.is_none() {
        return open(spec, role, &Environment::default(), Halt::default()).map(drop);
    }
    let keys = [
        ("http", spec.http.is_some()),
        ("command", spec.command.is_some()),
        ("folder", spec.folder.is_some()),
        ("processes", spec.processes.is_some()),
        ("retries", spec.retries.is_some()),
    ];
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::input(format!(
            "`system.{key}` does not apply to a Python function"
        ))
        .with_help("remove it; a function takes `role`, `version` and `timeout`")),
        None => Ok(()),
    }
}

/// The fingerprint is in the address, so that a reader of the manifest sees a changed function.
pub(crate) fn function_facts(spec: &SystemSpec, name: &str, fingerprint: &str) -> ModelFacts {
    let label = format!("Python function {name} ({fingerprint:.12})");
    info(spec, label, json!(fingerprint)).facts
}

/// Neither contacts nor starts the system, so that a fully logged run does not need it.
pub(crate) fn open(
    spec: &SystemSpec,
    role: SystemRole,
    environment: &Environment,
    halt: Halt,
) -> Result<Arc<dyn Backend>> {
    let patience = Patience {
        timeout: Duration::from_secs_f64(spec.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
        retries: spec.retries.unwrap_or(DEFAULT_RETRIES),
        halt,
    };
    match (&spec.http, &spec.command) {
        (Some(_), None) if spec.folder.is_some() || spec.processes.is_some() => Err(Error::input(
            "`folder` and `processes` are for a `command`, and this system is `http`",
        )
        .with_help("remove them; `concurrency` bounds the requests under way")),
        (Some(http), None) => {
            let request = request::RequestTemplate::new(http, role)?;
            let info = info(spec, request.label(), request.identity());
            Ok(Arc::new(http::Server::new(
                info,
                request,
                environment.clone(),
                patience,
            )))
        }
        (None, Some(written)) => {
            let program = process::Program::new(written, spec.folder.clone().unwrap_or_default())?;
            let info = info(spec, program.label(), program.identity());
            let most = spec.processes.unwrap_or(1);
            Ok(Arc::new(command::Pool::new(info, program, most, patience)))
        }
        _ => Err(Error::input("a system needs either `http` or `command`")
            .with_help("write `http: http://127.0.0.1:8000/ask` or `command: python3 system.py`")),
    }
}

/// The hash is part of each call's key. The paths into the reply are not in it, so correcting one
/// repeats no call.
fn info(spec: &SystemSpec, label: String, identity: Value) -> ModelInfo {
    ModelInfo {
        facts: ModelFacts {
            name: "system".to_owned(),
            endpoint: Some(label),
            sha256: Some(sha256(json!([identity, spec.version]).to_string())),
            precision: None,
        },
        task: Task::Generate,
        local: false,
        parameters: None,
        window: None,
    }
}

fn query_in(request: &Request) -> Result<&Query, CallError> {
    match request {
        Request::System(query) => Ok(query),
        _ => Err(Error::input("a system cannot be asked as a model").into()),
    }
}

fn response(reply: Value) -> Response {
    Response {
        reply: Reply::System(reply),
        usage: Usage::default(),
    }
}

/// What a reply's `error` says. Many systems send an empty one with every success.
pub(crate) fn reported_error(reply: &Value) -> Option<String> {
    let error = &reply["error"];
    let empty = [
        json!(null),
        json!(false),
        json!(0),
        json!(""),
        json!([]),
        json!({}),
    ];
    let words = || {
        error
            .as_str()
            .map_or_else(|| error.to_string(), str::to_owned)
    };
    (!empty.contains(error)).then(|| format!("it reports an error: {}", words()))
}

fn with_tries(message: String, retries: u32) -> String {
    match retries {
        0 => message,
        _ => format!("{message} (tried {} times)", retries + 1),
    }
}
