//! What a request must pass: its site, its key, its tenant's rate and its size.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{FromRequest, FromRequestParts, MatchedPath, Query, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use futures::StreamExt;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use serde::de::DeserializeOwned;

use crate::problem::{Code, Problem};
use crate::service::Service;
use crate::{Options, wire};

/// The tenant of a service without keys.
const ONLY_TENANT: &str = "default";
/// How much of a body that is too large is still read. A client that is cut off while it sends
/// sees a broken connection, and not the refusal.
const MOST_DISCARDED: usize = 64 << 20;

const SAFETY_HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Whose request it is. Extracting it checks the request's site, key and rate, so a route that
/// reads or writes records cannot skip the checks.
#[derive(Clone)]
pub struct Tenant(Arc<str>);

impl Tenant {
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// A token bucket for each tenant, which holds one second's requests.
pub struct Rates(HashMap<Arc<str>, DefaultDirectRateLimiter>);

impl Rates {
    pub fn new(options: &Options) -> Self {
        let tenants = match &options.keys {
            Some(keys) => keys.tenants().cloned().collect(),
            None => vec![Arc::from(ONLY_TENANT)],
        };
        let limiter = |tenant| {
            Some((
                tenant,
                RateLimiter::direct(Quota::per_second(options.rate?)),
            ))
        };
        Self(tenants.into_iter().filter_map(limiter).collect())
    }

    /// For the later answers of a batch, which are slowed to the rate and not refused.
    pub async fn pace(&self, tenant: &Tenant) {
        if let Some(limiter) = self.0.get(&tenant.0) {
            limiter.until_ready().await;
        }
    }

    fn check(&self, tenant: &Tenant) -> Result<(), Problem> {
        match self.0.get(&tenant.0).map(|limiter| limiter.check()) {
            Some(Err(_)) => Err(Code::RateLimited.because(
                "this tenant has sent too many requests",
                "wait a second, or start the service with a higher --rate",
            )),
            _ => Ok(()),
        }
    }
}

impl FromRequestParts<Arc<Service>> for Tenant {
    type Rejection = Problem;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &Arc<Service>,
    ) -> Result<Self, Problem> {
        let headers = &parts.headers;
        if is_cross_site(headers) {
            let help = "call the service from your server, and not from a browser";
            return Err(Code::CrossSite.because("another site's page sent this request", help));
        }
        let tenant = Self(match &service.options.keys {
            Some(keys) => key(headers)
                .and_then(|key| keys.tenant(key))
                .cloned()
                .ok_or_else(|| {
                    let help = "send the header `Authorization: Bearer KEY`";
                    Code::Unauthorized.because("the request has no known API key", help)
                })?,
            None if is_addressed_to_loopback(headers) => Arc::from(ONLY_TENANT),
            None => {
                let cause = "without API keys, the service answers only as localhost";
                return Err(
                    Code::CrossSite.because(cause, "use that name, or start it with --keys")
                );
            }
        });
        service.rates.check(&tenant).map(|()| tenant)
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

fn key(headers: &HeaderMap) -> Option<&str> {
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer
        .map(|(_, key)| key.trim())
        .or(text(headers, "x-api-key"))
}

/// Browsers say where a request comes from, and no page can make them lie about it.
fn is_cross_site(headers: &HeaderMap) -> bool {
    let is_foreign = |origin: &str| {
        let host = origin.split_once("://").map(|(_, host)| host);
        !(host.zip(text(headers, "host"))).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let site = text(headers, "sec-fetch-site");
    match site {
        Some(site) => !matches!(site, "same-origin" | "none"),
        None => text(headers, "origin").is_some_and(is_foreign),
    }
}

/// A site may point its own name at this machine, and would then be of the same origin.
fn is_addressed_to_loopback(headers: &HeaderMap) -> bool {
    let is_loopback = |authority: Authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|a: IpAddr| a.is_loopback())
    };
    text(headers, "host").is_none_or(|host| host.parse().is_ok_and(is_loopback))
}

/// A JSON body within the limits.
pub struct Sent<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<Service>> for Sent<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Problem> {
        // A form on another site can send any other type without asking first.
        let kind = text(request.headers(), "content-type").and_then(|t| t.split(';').next());
        if !kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json")) {
            let help = "send the header `Content-Type: application/json`";
            return Err(Code::NotJson.because("the body is not marked as JSON", help));
        }
        let (most, patience) = (service.options.max_body, service.options.timeout);
        let declared = text(request.headers(), "content-length").and_then(|n| n.parse().ok());
        if declared.is_some_and(|bytes: usize| bytes > most.saturating_add(MOST_DISCARDED)) {
            return Err(Problem::too_large(most));
        }
        let body = tokio::time::timeout(patience, read(request, most))
            .await
            .map_err(|_| {
                Code::TooSlow.because(format!("the body took over {patience:?}"), "send it again")
            })?;
        wire::parse(&body?).map(Self)
    }
}

async fn read(request: Request, most: usize) -> Result<Vec<u8>, Problem> {
    let (mut chunks, mut body, mut seen) = (request.into_body().into_data_stream(), Vec::new(), 0);
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|cause| {
            Code::Malformed.because(format!("the body broke off: {cause}"), "send it again")
        })?;
        seen += chunk.len();
        match seen.saturating_sub(most) {
            0 => body.extend_from_slice(&chunk),
            excess if excess > MOST_DISCARDED => break,
            _ => {}
        }
    }
    (seen <= most)
        .then_some(body)
        .ok_or_else(|| Problem::too_large(most))
}

/// The parameters of an address.
pub struct Asked<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = Query::try_from_uri(&parts.uri);
        query
            .map(|Query(asked)| Self(asked))
            .map_err(|cause| Problem::invalid(cause.body_text()))
    }
}

/// Counts each reply, and tells browsers to run, frame and keep none of it.
pub async fn observe(
    State(service): State<Arc<Service>>,
    request: Request,
    next: Next,
) -> Response {
    let (began, route) = (
        Instant::now(),
        request.extensions().get::<MatchedPath>().cloned(),
    );
    let mut response = next.run(request).await;
    let route = route.as_ref().map_or("unknown", MatchedPath::as_str);
    service
        .meters
        .request(route, response.status().as_u16(), began.elapsed());
    for (name, value) in SAFETY_HEADERS {
        let name = header::HeaderName::from_static(name);
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}
