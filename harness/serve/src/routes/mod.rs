//! Every address. A route that takes a [`Tenant`](crate::guard::Tenant) is behind the guard.

mod detect;
mod export;
mod labels;
mod page;
mod stats;
mod status;
mod stream;

use std::sync::Arc;

use axum::routing::{get, post};
use axum::{Json, Router, middleware};

use crate::problem::Code;
use crate::service::Service;
use crate::{guard, openapi};

type State = axum::extract::State<Arc<Service>>;

pub fn all(service: Arc<Service>) -> Router {
    let help = "/openapi.json lists the routes";
    Router::new()
        .route("/detect", post(detect::one))
        .route("/detect/batch", post(detect::batch))
        .route("/detect/stream", get(stream::open))
        .route("/feedback", post(labels::feedback))
        .route("/reviews", post(labels::review))
        .route("/requests/{request_id}", get(labels::record))
        .route("/queue", get(labels::queue))
        .route("/export", get(export::dataset))
        .route("/stats", get(stats::stats))
        .route("/health", get(status::health))
        .route("/ready", get(status::ready))
        .route("/metrics", get(status::metrics))
        .route("/openapi.json", get(async || Json(openapi::document())))
        .merge(page::files())
        .fallback(async move || Code::NotFound.because("there is no such route", help))
        .method_not_allowed_fallback(async move || {
            Code::WrongMethod.because("the route does not take this method", help)
        })
        .layer(middleware::from_fn_with_state(
            Arc::clone(&service),
            guard::observe,
        ))
        .with_state(service)
}
