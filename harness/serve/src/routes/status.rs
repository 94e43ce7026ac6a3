//! What a load balancer and Prometheus ask.

use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;

use super::State;
use crate::guard::Tenant;
use crate::problem::Problem;
use crate::wire::Status;

fn status(is_cache_up: bool) -> Json<Status> {
    Json(Status {
        status: if is_cache_up { "ok" } else { "degraded" },
        version: env!("CARGO_PKG_VERSION"),
    })
}

pub async fn health(service: State) -> Json<Status> {
    status(service.cache.was_up())
}

pub async fn ready(service: State) -> Result<Json<Status>, Problem> {
    service.audit.check().await?;
    Ok(status(service.cache.is_up().await))
}

pub async fn metrics(service: State, _: Tenant) -> impl IntoResponse {
    let meters = &service.meters;
    meters.waiting.set(service.admission.waiting() as i64);
    meters.cache_up.set(service.cache.was_up().into());
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], meters.text())
}
