//! Requests about batches, as opposed to the calls inside them.

use std::time::Duration;

use ragtrial_core::Error;
use reqwest::{Method, RequestBuilder, Url};
use serde_json::Value;

use crate::remote::endpoint::Endpoint;
use crate::remote::fault::{Fault, FaultKind, LONGEST_WAIT, back_off};
use crate::{CallError, halt::Halt};

/// A wait of hours meets more faults than one request does, and reading is free.
const PATIENCE_IN_READING: u32 = 4;

pub(super) enum Trouble {
    /// Comes with the wait that the server asks for.
    Fault(Fault, Option<Duration>),
    Stop(Error),
}

impl Trouble {
    pub fn passing(cause: impl Into<String>) -> Self {
        Self::Fault(FaultKind::Passing.because(cause), None)
    }

    pub fn is(&self, kind: FaultKind) -> bool {
        matches!(self, Self::Fault(fault, _) if fault.kind == kind)
    }

    pub fn may_pass(&self) -> bool {
        self.is(FaultKind::Passing) || self.is(FaultKind::Unreachable)
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Stop(error)
    }
}

impl From<CallError> for Trouble {
    fn from(error: CallError) -> Self {
        Self::Stop(match error {
            CallError::Stop(error) => error,
            CallError::Failed(cause) | CallError::TooLong(cause) => Error::unfinished(cause),
        })
    }
}

pub(super) struct Line<'a> {
    pub endpoint: &'a Endpoint,
    pub halt: &'a Halt,
}

impl Line<'_> {
    pub fn url(&self, path: &str) -> Url {
        self.endpoint.address().join(path)
    }

    /// A request with the key. `url` must be of the endpoint's own origin.
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Trouble> {
        Ok(self.endpoint.request(method, url)?)
    }

    /// Sends once, and leaves at once if the run stops.
    pub async fn send(&self, request: RequestBuilder) -> Result<String, Trouble> {
        self.halt.check()?;
        let sent = tokio::select! {
            biased;
            sent = self.endpoint.fetch(request) => sent,
            Err(stop) = self.halt.sleep(Duration::MAX) => return Err(stop.into()),
        };
        let (status, wait, text) = sent.map_err(|fault| Trouble::Fault(fault, None))?;
        if status.is_success() {
            return Ok(text);
        }
        let body: Value = serde_json::from_str(&text).unwrap_or_default();
        let error = &body["error"];
        let labels = format!("{} {}", error["code"], error["type"]);
        let kind = match ["insufficient_quota", "billing"].map(|word| labels.contains(word)) {
            [false, false] => FaultKind::of_status(status.as_u16()),
            _ => FaultKind::NoQuota,
        };
        let message = error["message"].as_str().unwrap_or(&text);
        let cause = format!("HTTP {}: {message}", status.as_u16());
        Err(Trouble::Fault(kind.because(cause), wait))
    }

    /// Waits before another attempt, or hands the trouble back.
    pub async fn pause(&self, trouble: Trouble, retries: u32, most: u32) -> Result<(), Trouble> {
        match &trouble {
            Trouble::Fault(_, Some(asked)) if *asked > LONGEST_WAIT => Err(trouble),
            Trouble::Fault(_, asked) if trouble.may_pass() && retries < most => {
                Ok(self.halt.sleep(back_off(retries, *asked)).await?)
            }
            _ => Err(trouble),
        }
    }

    /// For requests that cost nothing when repeated. A reply that `read` refuses is asked for again.
    pub async fn repeat<T>(
        &self,
        most: u32,
        request: impl Fn() -> Result<RequestBuilder, Trouble>,
        read: impl Fn(&str) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let mut retries = 0;
        loop {
            match self.send(request()?).await.and_then(|text| read(&text)) {
                Ok(value) => return Ok(value),
                Err(trouble) => self.pause(trouble, retries, most).await?,
            }
            retries += 1;
        }
    }

    pub async fn get<T>(
        &self,
        url: &Url,
        read: impl Fn(&str) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let most = self.endpoint.retries().saturating_mul(PATIENCE_IN_READING);
        let request = || self.request(Method::GET, url.clone());
        self.repeat(most, request, read).await
    }

    /// One page of a list of batches, newest first, and whether older ones follow.
    pub async fn page(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<(Vec<Value>, bool), Trouble> {
        let mut url = self.url(path);
        url.query_pairs_mut().extend_pairs(query);
        self.get(&url, |text| {
            let page = json(text)?;
            let batches = page["data"].as_array();
            let batches = batches.ok_or_else(|| Trouble::passing("the list has no `data`"))?;
            Ok((batches.clone(), page["has_more"] == true))
        })
        .await
    }

    /// The error that stops the run when `doing` has failed for good.
    pub fn stop(&self, doing: &str, trouble: Trouble) -> Error {
        let fault = match trouble {
            Trouble::Fault(fault, _) => fault,
            Trouble::Stop(error) => return error,
        };
        let advice = match fault.kind {
            FaultKind::BadKey => "check the key, then run",
            FaultKind::NoQuota => "add credit or raise the account's limit, then run",
            FaultKind::NotFound => "check that the server at `base_url` has a batch API, then run",
            FaultKind::Rejected => "remove the cause or turn `batch` off, then run",
            _ => "run",
        };
        Error::unfinished(format!(
            "cannot {doing}: {}",
            self.endpoint.quote(&fault.cause)
        ))
        .with_help(format!(
            "{advice} the same command again; nothing is sent twice"
        ))
    }
}

pub(super) fn json(text: &str) -> Result<Value, Trouble> {
    serde_json::from_str(text)
        .map_err(|_| Trouble::passing(format!("the reply is not JSON: {}", crate::excerpt(text))))
}

/// An id goes into addresses and messages, so it must be one plain word.
pub(super) fn id(value: &Value) -> Result<String, Trouble> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-:".contains(c);
    let id = value
        .as_str()
        .filter(|id| !id.is_empty() && id.chars().all(plain));
    id.map(str::to_owned)
        .ok_or_else(|| Trouble::passing(format!("the reply has no valid id, but {value}")))
}
