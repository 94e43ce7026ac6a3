//! Delivers requests to one address: deadlines, retries, and when to give up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ragtrial_core::{Error, Result};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use serde_json::Value;

use super::fault::{Fault, FaultKind, LONGEST_WAIT, back_off};
use super::health::Health;
use super::limits::{Limits, Signal};
use super::secrets::Secrets;
use super::settings::Settings;
use super::transport;
use crate::halt::Halt;
use crate::{CallError, Share, excerpt, lock, stopwatch};

/// A server that was never reached is more likely absent than restarting.
const RETRIES_BEFORE_FIRST_CONTACT: u32 = 2;
/// The statuses by which servers say that they have too much to do.
const BUSY: [u16; 3] = [429, 503, 529];

/// One request, as a protocol words it.
pub(super) trait Exchange: Sync {
    type Output;

    fn path(&self) -> &str;

    /// Called before each attempt.
    fn body(&self) -> Value;

    fn read(&self, sent: &Value, status: StatusCode, body: &str) -> Result<Self::Output, Fault>;
}

enum Attempt<T> {
    Answered(T),
    /// With the wait that the server asks for.
    Failed(Fault, Option<Duration>, Signal),
}

pub(super) struct Endpoint {
    /// The model and its address, for messages.
    label: String,
    settings: Settings,
    client: Client,
    secrets: Secrets,
    halt: Halt,
    was_reached: AtomicBool,
    health: Mutex<Health>,
    limits: Arc<Limits>,
    share: Share,
}

impl Endpoint {
    /// `has_answered` tells whether the model did so in an earlier invocation.
    pub fn new(
        model: &str,
        settings: Settings,
        has_answered: bool,
        halt: Halt,
        limits: Arc<Limits>,
        share: Share,
    ) -> Result<Self> {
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
            health: Mutex::new(Health::new(has_answered)),
            limits,
            share,
        })
    }

    pub fn is_official(&self) -> bool {
        self.settings.official
    }

    pub fn address(&self) -> &super::Address {
        &self.settings.address
    }

    pub fn retries(&self) -> u32 {
        self.settings.retries
    }

    /// A request with the key, so `url` must be of this endpoint's origin.
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder> {
        let request = self.client.request(method, url);
        Ok(request.headers(self.settings.headers()?))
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
        let headers = self.settings.headers()?;
        let (mut retries, mut forgiven) = (0, 0);
        let mut answers = self.limits.answers();
        loop {
            let (fault, asked_wait, signal) = match self.attempt(exchange, &headers).await? {
                Attempt::Answered(output) => return Ok(output),
                Attempt::Failed(fault, wait, signal) => (fault, wait, signal),
            };
            let allowed = match fault.kind {
                FaultKind::Reworded => continue,
                FaultKind::Unreachable if !self.was_reached.load(Relaxed) => {
                    self.settings.retries.min(RETRIES_BEFORE_FIRST_CONTACT)
                }
                FaultKind::Unreachable | FaultKind::Passing => self.settings.retries,
                _ => 0,
            };
            // A busy server that answers others meanwhile is a queue, and costs no retry.
            let earlier = std::mem::replace(&mut answers, self.limits.answers());
            if signal == Signal::Busy && answers > earlier && allowed > 0 {
                forgiven += 1;
            } else if retries - forgiven >= allowed {
                return Err(self.give_up(&fault, retries).await);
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

    /// The deadline and the latency both start when the request leaves our queue.
    async fn attempt<E: Exchange>(
        &self,
        exchange: &E,
        headers: &HeaderMap,
    ) -> Result<Attempt<E::Output>, CallError> {
        let body = exchange.body();
        let turn = self.limits.turn(&body, &self.share, &self.halt).await?;
        stopwatch::restart();
        let clock = Instant::now();
        let sent = self.send(exchange.path(), headers, &body).await;
        let (took, timeout) = (clock.elapsed(), self.settings.timeout);
        let (fault, wait, signal) = match sent {
            Ok((status, wait, text)) => match exchange.read(&body, status, &text) {
                Ok(output) => {
                    lock(&self.health).answered();
                    turn.end(match took > timeout / 3 {
                        true => Signal::AnsweredLate,
                        false => Signal::Answered,
                    });
                    return Ok(Attempt::Answered(output));
                }
                Err(fault) if BUSY.contains(&status.as_u16()) => (fault, wait, Signal::Busy),
                Err(fault) => (fault, wait, Signal::Nothing),
            },
            Err(fault) if took >= timeout => (fault, None, Signal::TimedOut),
            Err(fault) => (fault, None, Signal::Nothing),
        };
        turn.end(signal);
        Ok(Attempt::Failed(fault, wait, signal))
    }

    async fn send(
        &self,
        path: &str,
        headers: &HeaderMap,
        body: &Value,
    ) -> Result<(StatusCode, Option<Duration>, String), Fault> {
        let request = self.client.post(self.settings.address.join(path));
        let request = request.headers(headers.clone()).json(body);
        self.fetch(request).await
    }

    /// Sends once. Returns the status, the wait that the server asks for, and the scrubbed body.
    pub async fn fetch(
        &self,
        request: RequestBuilder,
    ) -> Result<(StatusCode, Option<Duration>, String), Fault> {
        let (status, wait, bytes) = transport::send(request, self.settings.timeout).await?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        self.was_reached.store(true, Relaxed);
        Ok((status, wait, self.secrets.scrub_reply(text)))
    }

    async fn give_up(&self, fault: &Fault, retries: u32) -> CallError {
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
            (FaultKind::Rejected | FaultKind::Passing, _) if self.fails_everything(fault).await => {
                "every request fails in this way: remove the cause"
            }
            _ => return CallError::Failed(message),
        };
        Error::unfinished(message)
            .with_help(format!("{advice}, then run again; answered calls are kept"))
            .into()
    }

    async fn fails_everything(&self, fault: &Fault) -> bool {
        // A fault that outlasts its retries is as telling as a rejection.
        match fault.kind == FaultKind::Rejected || self.settings.retries > 0 {
            true => lock(&self.health).rejected(&fault.cause),
            false => lock(&self.health).failed(),
        }
        // Errors return sooner than answers, so those in flight may yet show that it works.
        let is_hopeless = || lock(&self.health).is_hopeless();
        self.limits.settle(|| !is_hopeless()).await;
        is_hopeless()
    }
}
