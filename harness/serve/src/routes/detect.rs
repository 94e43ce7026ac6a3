//! `/detect` and `/detect/batch`.

use std::sync::Arc;

use axum::Json;
use futures::{StreamExt, stream};

use super::State;
use crate::guard::{Sent, Tenant};
use crate::problem::{Code, Problem};
use crate::service::Visit;
use crate::wire::{Batch, BatchResult, BatchResults, Detection, Request};

const MOST_IN_A_BATCH: usize = 256;

pub async fn one(
    service: State,
    tenant: Tenant,
    Sent(request): Sent<Request>,
) -> Result<Json<Detection>, Problem> {
    service
        .detect(&mut Visit::new(tenant), &request)
        .await
        .map(Json)
}

pub async fn batch(
    service: State,
    tenant: Tenant,
    Sent(Batch { requests }): Sent<Batch>,
) -> Result<Json<BatchResults>, Problem> {
    if requests.len() > MOST_IN_A_BATCH {
        let cause = format!("a batch holds at most {MOST_IN_A_BATCH} requests");
        return Err(Code::TooLarge.because(cause, "send several batches"));
    }
    let result = |(place, request): (usize, Request)| {
        let (service, tenant) = (Arc::clone(&service), tenant.clone());
        async move {
            if place > 0 {
                service.rates.pace(&tenant).await;
            }
            match service.detect(&mut Visit::new(tenant), &request).await {
                Ok(detection) => BatchResult::Detection(Box::new(detection)),
                Err(problem) => BatchResult::Problem(problem),
            }
        }
    };
    let results = stream::iter(Vec::from_iter(requests.into_iter().enumerate().map(result)));
    let results = results.buffered(service.live.concurrency()).collect().await;
    Ok(Json(BatchResults { results }))
}
