//! One HTTP request and its whole reply.

use std::time::{Duration, SystemTime};

use reqwest::{Client, RequestBuilder, StatusCode, redirect};

use super::Address;
use super::fault::{Fault, FaultKind, retry_after};
use crate::http;

pub(crate) const LARGEST_REPLY_BYTES: usize = 256 << 20;

/// The error is the cause alone, without the address.
pub(crate) fn client_for(address: &Address) -> Result<Client, String> {
    // A redirect could carry the key, and the user's documents, to another host.
    let mut client = http::client_builder().redirect(redirect::Policy::none());
    if address.is_this_machine() {
        client = client.no_proxy();
        if !address.is_encrypted() {
            // A bare container has no certificates, and this needs none.
            client = client.tls_certs_only([]);
        }
    }
    client.build().map_err(root_cause)
}

/// Returns the status, the wait that the server asks for, and the body, not yet scrubbed.
pub(crate) async fn send(
    request: RequestBuilder,
    timeout: Duration,
) -> Result<(StatusCode, Option<Duration>, Vec<u8>), Fault> {
    let broken = |error: reqwest::Error| match (error.is_connect(), error.is_timeout()) {
        (true, _) => {
            FaultKind::Unreachable.because(format!("cannot connect: {}", root_cause(error)))
        }
        (_, true) => FaultKind::Passing.because(format!(
            "no reply within the `timeout` of {} s",
            timeout.as_secs_f64()
        )),
        _ => FaultKind::Passing.because(format!("the connection broke: {}", root_cause(error))),
    };
    // The deadline covers the body too: some servers send blank lines for as long as they stall.
    let mut response = request.timeout(timeout).send().await.map_err(broken)?;
    let status = response.status();
    if status.is_redirection() {
        let cause = format!("HTTP {status}: redirects are not followed");
        return Err(FaultKind::NotFound.because(cause));
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > LARGEST_REPLY_BYTES {
            return Err(FaultKind::Rejected.because("the reply does not end"));
        }
    }
    let wait = retry_after(response.headers(), SystemTime::now());
    Ok((status, wait, bytes))
}

/// The outer errors only say that a request failed, and quote its URL.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause.to_string()
}
