//! Delivers requests to one address: deadlines, retries, and when to give up.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ragtrial_core::{Error, Result};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Client, StatusCode};
use serde_json::Value;

use super::fault::{Fault, FaultKind, LONGEST_WAIT, back_off};
use super::secrets::Secrets;
use super::settings::Settings;
use super::transport;
use crate::halt::Halt;
use crate::{CallError, excerpt, lock};

/// A server that was never reached is more likely absent than restarting.
const RETRIES_BEFORE_FIRST_CONTACT: u32 = 2;
/// So many like rejections from a model that has never answered are not about their inputs.
const LIKE_REJECTIONS_TO_STOP: u32 = 3;

/// One request, as a protocol words it.
pub(super) trait Exchange: Sync {
    type Output;

    fn path(&self) -> &str;

    /// Called before each attempt.
    fn body(&self) -> Value;

    fn read(&self, sent: &Value, status: StatusCode, body: &str) -> Result<Self::Output, Fault>;
}

pub(super) struct Endpoint {
    /// The model and its address, for messages.
    label: String,
    settings: Settings,
    client: Client,
    secrets: Secrets,
    halt: Halt,
    was_reached: AtomicBool,
    has_answered: AtomicBool,
    /// The latest rejection, and how many in a row read the same.
    rejections: Mutex<(String, u32)>,
}

impl Endpoint {
    /// `has_answered` tells whether the model did so in an earlier invocation.
    pub fn new(model: &str, settings: Settings, has_answered: bool, halt: Halt) -> Result<Self> {
        let address = &settings.address;
        let client = transport::client_for(address).map_err(|cause| {
            Error::unfinished(format!("cannot set up a connection to {address}: {cause}"))
        })?;

        let mut secrets = address.secrets();
        secrets.extend(settings.key.iter().flatten().map(|key| key.value.clone()));
        // A login in the address is sent encoded, and may be echoed that way.
        if let Ok(request) = client.post(address.join("")).build()
            && let Some(Ok(login)) = request
                .headers()
                .get(AUTHORIZATION)
                .map(HeaderValue::to_str)
        {
            secrets.push(login.trim_start_matches("Basic ").to_owned());
        }
        Ok(Self {
            label: format!("{model} at {address}"),
            settings,
            client,
            secrets: Secrets::new(secrets),
            halt,
            was_reached: AtomicBool::new(false),
            has_answered: AtomicBool::new(has_answered),
            rejections: Mutex::default(),
        })
    }

    pub fn is_official(&self) -> bool {
        self.settings.official
    }

    /// Makes a server's words fit to show and to store.
    pub fn quote(&self, words: &str) -> String {
        format!(
            "{}: {}",
            self.label,
            excerpt(&self.secrets.scrub_message(words))
        )
    }

    pub async fn post<E: Exchange>(&self, exchange: &E) -> Result<E::Output, CallError> {
        let headers = self.authorization()?;
        let mut retries = 0;
        loop {
            let body = exchange.body();
            let (fault, asked_wait) = match self.send(exchange.path(), &headers, &body).await {
                Ok((status, wait, text)) => match exchange.read(&body, status, &text) {
                    Ok(output) => {
                        self.has_answered.store(true, Relaxed);
                        return Ok(output);
                    }
                    Err(fault) => (fault, wait),
                },
                Err(fault) => (fault, None),
            };
            let allowed = match fault.kind {
                FaultKind::Reworded => {
                    self.halt.check()?;
                    continue;
                }
                FaultKind::Unreachable if !self.was_reached.load(Relaxed) => {
                    self.settings.retries.min(RETRIES_BEFORE_FIRST_CONTACT)
                }
                FaultKind::Unreachable | FaultKind::Passing => self.settings.retries,
                _ => 0,
            };
            if retries >= allowed {
                return Err(self.give_up(&fault, retries));
            }
            if let Some(wait) = asked_wait.filter(|wait| *wait > LONGEST_WAIT) {
                let help = format!(
                    "the server asks for a pause of {} s; after it, run the same command again",
                    wait.as_secs()
                );
                return Err(Error::unfinished(self.quote(&fault.cause))
                    .with_help(help)
                    .into());
            }
            self.halt.sleep(back_off(retries, asked_wait)).await?;
            retries += 1;
        }
    }

    fn authorization(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        if let Some(key) = self.settings.key.as_ref().map_err(Error::clone)? {
            let mut value =
                HeaderValue::try_from(format!("Bearer {}", key.value)).map_err(|_| {
                    Error::input(format!(
                        "the key in {} cannot be sent in a header",
                        key.variable
                    ))
                })?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        Ok(headers)
    }

    async fn send(
        &self,
        path: &str,
        headers: &HeaderMap,
        body: &Value,
    ) -> Result<(StatusCode, Option<Duration>, String), Fault> {
        let request = self.client.post(self.settings.address.join(path));
        let request = request.headers(headers.clone()).json(body);
        let (status, wait, bytes) = transport::send(request, self.settings.timeout).await?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        self.was_reached.store(true, Relaxed);
        Ok((status, wait, self.secrets.scrub_reply(text)))
    }

    fn give_up(&self, fault: &Fault, retries: u32) -> CallError {
        let mut message = self.quote(&fault.cause);
        if retries > 0 {
            message += &format!(" (tried {} times)", retries + 1);
        }
        let advice = match (fault.kind, &self.settings.key) {
            (FaultKind::BadKey, Ok(Some(key))) => &format!("check the key in {}", key.variable),
            (FaultKind::BadKey, _) => "name the variable that holds the key in `api_key_env`",
            (FaultKind::NoQuota, _) => "add credit or raise the account's limit",
            (FaultKind::NotFound, _) => "check `model` and `base_url`, which usually ends in /v1",
            (FaultKind::Unreachable, _) => "start the server or correct `base_url`",
            (FaultKind::Unsupported, _) => "change that setting or choose another model",
            (FaultKind::Rejected, _) if self.rejects_everything(&fault.cause) => {
                "every request is refused in this way: remove the cause"
            }
            _ => return CallError::Failed(message),
        };
        Error::unfinished(message)
            .with_help(format!("{advice}, then run again; answered calls are kept"))
            .into()
    }

    fn rejects_everything(&self, cause: &str) -> bool {
        let (latest, count) = &mut *lock(&self.rejections);
        *count = if latest == cause { *count + 1 } else { 1 };
        cause.clone_into(latest);
        *count >= LIKE_REJECTIONS_TO_STOP && !self.has_answered.load(Relaxed)
    }
}
