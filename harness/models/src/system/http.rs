//! A system behind HTTP.

use std::sync::OnceLock;
use std::time::Duration;

use futures::future::BoxFuture;
use ragtrial_core::{Error, Result};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Client, StatusCode};
use serde_json::{Value, json};

use super::request::RequestTemplate;
use super::template::{Part, Variables, percent_encoded};
use super::{Patience, query_in, reported_error, response, with_tries};
use crate::remote::fault::{Fault, FaultKind, LONGEST_WAIT, back_off};
use crate::remote::secrets::Secrets;
use crate::remote::{Address, transport};
use crate::{Backend, CallError, Environment, ModelInfo, Query, Request, Response, excerpt};

pub(super) struct Server {
    info: ModelInfo,
    request: RequestTemplate,
    environment: Environment,
    patience: Patience,
    /// Set up by the first real call, so that a fully logged run needs no key.
    connection: OnceLock<Result<Connection>>,
}

struct Connection {
    client: Client,
    variables: Variables,
    headers: HeaderMap,
    secrets: Secrets,
}

impl Server {
    pub fn new(
        info: ModelInfo,
        request: RequestTemplate,
        environment: Environment,
        patience: Patience,
    ) -> Self {
        Self {
            info,
            request,
            environment,
            patience,
            connection: OnceLock::new(),
        }
    }

    async fn ask(&self, query: &Query) -> Result<Value, CallError> {
        let connection = self
            .connection
            .get_or_init(|| Connection::new(&self.request, &self.environment, query));
        let connection = connection.as_ref().map_err(Error::clone)?;
        let mut retries = 0;
        loop {
            let (fault, asked_wait) = match self.exchange(connection, query).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let may_pass = matches!(fault.kind, FaultKind::Passing | FaultKind::Unreachable);
            let long_wait = may_pass && asked_wait.is_some_and(|wait| wait > LONGEST_WAIT);
            if may_pass && !long_wait && retries < self.patience.retries {
                self.patience
                    .halt
                    .sleep(back_off(retries, asked_wait))
                    .await?;
                retries += 1;
                continue;
            }
            let cause = excerpt(&connection.secrets.scrub_message(&fault.cause));
            let message = with_tries(format!("{}: {cause}", self.request.label()), retries);
            let advice = match fault.kind {
                FaultKind::Unreachable => "start the system or correct `url`",
                FaultKind::BadKey => "check the key in `headers`",
                _ if long_wait => "wait as long as the server's Retry-After asks",
                _ => return Err(CallError::Failed(message)),
            };
            let help = format!("{advice}, then run again; answered calls are kept");
            return Err(Error::unfinished(message).with_help(help).into());
        }
    }

    /// A reply that is not JSON is kept as text. A fault comes with the wait that was asked for.
    async fn exchange(
        &self,
        connection: &Connection,
        query: &Query,
    ) -> Result<Value, (Fault, Option<Duration>)> {
        let Connection {
            client,
            variables,
            headers,
            secrets,
        } = connection;
        let url = self.request.url.url(query, variables);
        let mut request = client
            .request(self.request.method.clone(), url)
            .headers(headers.clone());
        if let Some(body) = &self.request.body {
            request = request.json(&body.fill(query, variables));
        }
        crate::stopwatch::restart();
        let sent = transport::send(request, self.patience.timeout).await;
        let (status, wait, bytes) = sent.map_err(|fault| (fault, None))?;
        if status.is_success() && str::from_utf8(&bytes).is_err() {
            return Err((FaultKind::Rejected.because("the reply is not UTF-8"), None));
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        let mut reply = match serde_json::from_str(text) {
            Ok(json @ (Value::Object(_) | Value::Array(_) | Value::String(_))) => json,
            _ => json!(text),
        };
        secrets.scrub_json(&mut reply);
        if status.is_success() {
            return match reported_error(&reply) {
                Some(cause) => Err((FaultKind::Rejected.because(cause), None)),
                None => Ok(reply),
            };
        }
        // Any other refusal may be about this one question.
        let kind = match FaultKind::of_status(status.as_u16()) {
            FaultKind::Passing => FaultKind::Passing,
            _ if status == StatusCode::UNAUTHORIZED => FaultKind::BadKey,
            _ => FaultKind::Rejected,
        };
        let words = reply
            .as_str()
            .map_or_else(|| reply.to_string(), str::to_owned);
        Err((kind.because(format!("HTTP {status}: {words}")), wait))
    }
}

impl Backend for Server {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move { self.ask(query_in(request)?).await.map(response) })
    }
}

impl Connection {
    /// Neither the host nor the headers depend on the query, so any one serves.
    fn new(request: &RequestTemplate, environment: &Environment, query: &Query) -> Result<Self> {
        let mut variables = Variables::new();
        for part in request.parts() {
            if let Part::Variable(name) = part {
                variables.insert(name.clone(), variable(name, environment)?);
            }
        }
        let url = request.url.url(query, &variables);
        let client = transport::client_for(&Address::parse(&url, "`system.http.url`")?)
            .map_err(|cause| Error::unfinished(format!("cannot set up a connection: {cause}")))?;
        let mut headers = HeaderMap::new();
        for (name, template) in &request.headers {
            let mut value = HeaderValue::try_from(template.text(query, &variables))
                .map_err(|_| Error::input(format!("the header `{name}` holds a line break")))?;
            value.set_sensitive(true);
            headers.append(name, value);
        }
        let forms = |value: &String| [value.clone(), percent_encoded(value)];
        let mut secrets: Vec<String> = variables.values().flat_map(forms).collect();
        // A login in the address is sent encoded, and may be echoed that way.
        if let Ok(sent) = client.get(url).build()
            && let Some(Ok(login)) = sent.headers().get(AUTHORIZATION).map(HeaderValue::to_str)
        {
            secrets.push(login.trim_start_matches("Basic ").to_owned());
        }
        Ok(Self {
            client,
            variables,
            headers,
            secrets: Secrets::new(secrets),
        })
    }
}

fn variable(name: &str, environment: &Environment) -> Result<String> {
    environment.get(name)?.ok_or_else(|| {
        Error::input(format!(
            "`system.http` needs the environment variable {name}, which is not set"
        ))
        .with_help(format!(
            "export {name} or put it in .env, then run the same command again"
        ))
    })
}
