//! The audit log as a dataset, a page at a time.

use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use futures::{StreamExt, TryStreamExt, stream};
use ragtrial_core::hash::sha256;
use serde_json::{Value, json};

use super::State;
use crate::audit::{Cursor, Selection};
use crate::guard::{Asked, Tenant};
use crate::problem::Problem;
use crate::stamp;
use crate::wire::{ExportQuery, Labels, Record};

const PAGE: u32 = 50;

/// A failure after the first page breaks the transfer off, so a part cannot pass for the whole.
pub async fn dataset(
    service: State,
    tenant: Tenant,
    Asked(query): Asked<ExportQuery>,
) -> Result<impl IntoResponse, Problem> {
    let start = Cursor {
        at: query.since.as_deref().map_or(Ok(0), since)?,
        ..Cursor::default()
    };
    let (labels, until) = (query.labels, stamp::now());
    let selection = labels.map_or(Selection::All, |_| Selection::Commented);
    let pages = Box::pin(stream::try_unfold(start, move |after| {
        let (service, tenant) = (Arc::clone(&service), tenant.clone());
        async move {
            // A busy service would otherwise never let the export end.
            if after.at > until {
                return Ok::<_, Problem>(None);
            }
            let (records, end) = service.audit.page(&tenant, selection, after, PAGE).await?;
            let rows = records.iter().filter_map(|record| row(record, labels));
            let lines: String = rows.map(|row| format!("{row}\n")).collect();
            Ok((!records.is_empty()).then_some((lines, end)))
        }
    }));
    let mut pages = pages.fuse();
    let first = pages.try_next().await?;
    let rest = pages.map_err(|problem| io::Error::other(problem.error.message));
    let body = Body::from_stream(stream::iter(first.map(Ok)).chain(rest));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body))
}

fn since(text: &str) -> Result<i64, Problem> {
    let help = "since: write a day or a time in UTC, such as 2026-01-31 or 2026-01-31T08:00:00Z";
    stamp::read(text).ok_or_else(|| Problem::invalid(help))
}

/// The newest review's word, or else the newest of an end user.
fn label(record: &Record) -> Option<(bool, &'static str)> {
    let reviewed = record
        .reviews
        .iter()
        .rev()
        .find_map(|review| review.hallucinated);
    let said = record
        .feedback
        .iter()
        .rev()
        .find_map(|feedback| feedback.hallucinated);
    (reviewed.map(|label| (label, "reviewer"))).or(said.map(|label| (label, "user")))
}

fn row(record: &Record, wanted: Option<Labels>) -> Option<Value> {
    let (request, result, label) = (&record.request, &record.result, label(record));
    match wanted {
        Some(Labels::Any) if label.is_none() => return None,
        Some(Labels::Reviewer) if record.reviews.is_empty() => return None,
        _ => {}
    }
    let contexts = request.passages();
    let contexts = contexts
        .as_ref()
        .map(|all| Vec::from_iter(all.iter().map(Arc::as_ref)));
    let marked = record
        .reviews
        .last()
        .into_iter()
        .flat_map(|review| &review.claims);
    let unsupported = marked
        .filter(|claim| !claim.supported)
        .filter_map(|claim| claim.span);
    let feedback = || record.feedback.iter().rev();
    // A reviewer who found the answer sound has overruled its correction.
    let correction = feedback().find_map(|feedback| feedback.correction.as_ref());
    let correction = correction.filter(|_| label != Some((false, "reviewer")));
    Some(json!({
        "id": record.request_id,
        "question": request.prompt,
        "contexts": contexts,
        "answer": request.response,
        "samples": (!request.samples.is_empty()).then_some(&request.samples),
        "references": correction.map(|correction| [correction]),
        "hallucinated": label.map(|(label, _)| label),
        // Answers to the same question and context are not independent.
        "group": sha256(json!([request.prompt, contexts]).to_string())[..16],
        "people": {
            "labelled_by": label.map(|(_, source)| source),
            "rating": feedback().find_map(|feedback| feedback.rating),
            "unsupported_spans": Vec::from_iter(unsupported),
        },
        "served": {
            "received_at": record.received_at,
            "user_id": request.user_id,
            "outcome": record.outcome,
            "risk": result["hallucination_probability"],
            "detector": result["detector"],
            "fingerprint": result["fingerprint"],
        },
    }))
}
