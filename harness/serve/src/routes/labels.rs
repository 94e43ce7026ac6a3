//! Records, the review queue, and what people say about an answer.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use serde::Deserialize;

use super::State;
use crate::audit::{Cursor, Selection};
use crate::guard::{Asked, Sent, Tenant};
use crate::problem::Problem;
use crate::wire::{Feedback, Outcome, Queue, QueueQuery, Receipt, Record, Review, Span};

/// A rating up to this queues the answer.
const POOR: u8 = 2;

pub async fn record(
    service: State,
    tenant: Tenant,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Record>, Problem> {
    let id = id.map(|Path(id)| id).unwrap_or_default();
    service.audit.find(&tenant, &id).await.map(Json)
}

pub async fn queue(
    service: State,
    tenant: Tenant,
    Asked(query): Asked<QueueQuery>,
) -> Result<Json<Queue>, Problem> {
    if !(1..=100).contains(&query.limit) {
        return Err(Problem::invalid("limit: it must be from 1 to 100"));
    }
    let audit = &service.audit;
    let (records, _) = audit
        .page(&tenant, Selection::Queued, Cursor::default(), query.limit)
        .await?;
    let waiting = audit.waiting(&tenant).await?;
    Ok(Json(Queue { waiting, records }))
}

pub async fn feedback(
    service: State,
    tenant: Tenant,
    Sent(mut feedback): Sent<Feedback>,
) -> Result<Json<Receipt>, Problem> {
    if feedback
        .rating
        .is_some_and(|rating| !(1..=5).contains(&rating))
    {
        return Err(Problem::invalid("rating: it must be from 1 to 5"));
    }
    // A form sends an empty string for a field that was left alone.
    for text in [&mut feedback.correction, &mut feedback.comment] {
        text.take_if(|text| text.trim().is_empty());
    }
    let is_corrected = feedback.correction.is_some();
    let hallucinated = feedback.hallucinated.or(is_corrected.then_some(true));
    if hallucinated.is_none() && feedback.rating.is_none() && feedback.comment.is_none() {
        return Err(Problem::invalid(
            "give a rating, hallucinated, a correction or a comment",
        ));
    }
    feedback.hallucinated = hallucinated;

    let record = service.audit.find(&tenant, &feedback.request_id).await?;
    let is_flagged = record.outcome == Outcome::Flagged.as_str();
    let is_disputed = hallucinated.is_some_and(|said| said != is_flagged)
        || feedback.rating.is_some_and(|rating| rating <= POOR);
    let queues = is_disputed && record.reviews.is_empty();
    service
        .audit
        .add_feedback(&record, &feedback, queues)
        .await?;
    Ok(receipt(record, hallucinated))
}

pub async fn review(
    service: State,
    tenant: Tenant,
    Sent(mut review): Sent<Review>,
) -> Result<Json<Receipt>, Problem> {
    let record = service.audit.find(&tenant, &review.request_id).await?;
    let claims = record.result["detected_claims"]
        .as_array()
        .into_iter()
        .flatten();
    let spans = claims.map(|claim| Span::deserialize(&claim["span"]).ok());
    complete(&mut review, &Vec::from_iter(spans)).map_err(Problem::invalid)?;
    service.audit.add_review(&record, &review).await?;
    Ok(receipt(record, review.hallucinated))
}

fn receipt(record: Record, hallucinated: Option<bool>) -> Json<Receipt> {
    Json(Receipt {
        request_id: record.request_id,
        hallucinated,
    })
}

/// Fills in each claim's span, and the answer's label where the claims settle it.
fn complete(review: &mut Review, spans: &[Option<Span>]) -> Result<(), String> {
    let mut is_marked = vec![false; spans.len()];
    for claim in &mut review.claims {
        let (index, all) = (claim.index, spans.len());
        let absent =
            || format!("claims: the answer has {all} claims, so none has the index {index}");
        claim.span = *spans.get(index).ok_or_else(absent)?;
        if std::mem::replace(&mut is_marked[index], true) {
            return Err(format!("claims: the index {index} is marked twice"));
        }
    }
    let has_fault = review.claims.iter().any(|claim| !claim.supported);
    let is_whole = !spans.is_empty() && review.claims.len() == spans.len();
    review.hallucinated = Some(match review.hallucinated {
        Some(false) if has_fault => {
            return Err("hallucinated: it is false, but a claim is marked unsupported".to_owned());
        }
        Some(said) => said,
        None if has_fault || is_whole => has_fault,
        None => return Err("give hallucinated, or mark every claim".to_owned()),
    });
    Ok(())
}
