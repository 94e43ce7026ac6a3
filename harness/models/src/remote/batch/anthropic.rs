//! Anthropic's message batches: one request holds every call, and one file comes back.

use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, StatusCode, Url};
use serde_json::{Value, json};

use super::api::{Api, Asked, Limits, Outcome, State};
use super::line::{Line, Trouble, id, json};
use crate::remote::fault::FaultKind;

const BATCHES: &str = "messages/batches";
const ENDED: [&str; 4] = ["succeeded", "errored", "canceled", "expired"];

pub(super) struct Anthropic;

impl Api for Anthropic {
    fn limits(&self) -> Limits {
        Limits {
            calls: 100_000,
            // The limit is 256 MB, with the brackets around the entries.
            bytes: 255_999_000,
        }
    }

    fn entry(&self, key: &str, body: &Value) -> String {
        json!({"custom_id": key, "params": body}).to_string()
    }

    /// A batch takes no label, so the mark is the id of the newest one before it, if any.
    fn prepare<'a>(&'a self, line: &'a Line, _: &'a [String]) -> Asked<'a, String> {
        Box::pin(async move {
            match line.page(BATCHES, &[("limit", "1")]).await {
                Ok((batches, _)) => batches.first().map_or(Ok(String::new()), |b| id(&b["id"])),
                // A gateway may take batches without listing them.
                Err(trouble) if trouble.is(FaultKind::NotFound) => Ok(String::new()),
                Err(trouble) => Err(trouble),
            }
        })
    }

    fn create<'a>(
        &'a self,
        line: &'a Line,
        _: &'a str,
        entries: &'a [String],
    ) -> Asked<'a, String> {
        Box::pin(async move {
            let body = format!(r#"{{"requests":[{}]}}"#, entries.join(","));
            let request = line.request(Method::POST, line.url(BATCHES))?;
            let request = request.header(CONTENT_TYPE, "application/json").body(body);
            id(&json(&line.send(request).await?)?["id"])
        })
    }

    fn find<'a>(&'a self, line: &'a Line, mark: &'a str, calls: usize) -> Asked<'a, Vec<String>> {
        Box::pin(async move {
            let (mut found, mut after) = (Vec::new(), None::<String>);
            loop {
                let mut query = vec![("limit", "100")];
                query.extend(after.as_deref().map(|after| ("after_id", after)));
                let (batches, has_more) = line.page(BATCHES, &query).await?;
                for batch in &batches {
                    if batch["id"] == mark {
                        return Ok(found);
                    }
                    if count(batch, &ENDED).saturating_add(count(batch, &["processing"]))
                        == calls as u64
                    {
                        found.insert(0, id(&batch["id"])?);
                    }
                }
                let last = batches.last().map(|last| id(&last["id"])).transpose()?;
                if !has_more || last.is_none() || last == after {
                    return Ok(found);
                }
                after = last;
            }
        })
    }

    fn poll<'a>(&'a self, line: &'a Line, batch: &'a str) -> Asked<'a, State> {
        Box::pin(async move {
            let url = line.url(&format!("{BATCHES}/{batch}"));
            line.get(&url, |text| {
                let state = json(text)?;
                match state["processing_status"].as_str() {
                    None => Err(Trouble::passing("the batch has no status")),
                    Some("ended") => Ok(State::Ended {
                        results: vec![results_address(line, batch, &state)],
                        cancelled: !state["cancel_initiated_at"].is_null(),
                    }),
                    Some(_) => Ok(State::Pending {
                        done: count(&state, &ENDED),
                    }),
                }
            })
            .await
        })
    }

    fn result(&self, line: &Value) -> Outcome {
        let result = &line["result"];
        match result["type"].as_str() {
            Some("succeeded") => Outcome::Replied(StatusCode::OK, result["message"].to_string()),
            Some("expired") => Outcome::Expired,
            Some("canceled") => Outcome::Cancelled,
            _ => {
                let outer = &result["error"];
                let error = outer.get("error").unwrap_or(outer);
                let status = status_of(error["type"].as_str().unwrap_or_default());
                Outcome::Replied(status, json!({"type": "error", "error": error}).to_string())
            }
        }
    }
}

fn count(batch: &Value, states: &[&str]) -> u64 {
    let counts = states.iter().map(|state| &batch["request_counts"][state]);
    counts
        .filter_map(Value::as_u64)
        .fold(0, u64::saturating_add)
}

/// The key must not follow `results_url` to another origin, as it would from behind a gateway. The
/// endpoint itself has the results at their documented path.
fn results_address(line: &Line, batch: &str, state: &Value) -> Url {
    let own = line.url(&format!("{BATCHES}/{batch}/results"));
    let given = state["results_url"].as_str();
    given
        .and_then(|given| own.join(given).ok())
        .filter(|given| given.origin() == own.origin() && given.path() != own.path())
        .unwrap_or(own)
}

/// The status that this error has outside a batch.
fn status_of(kind: &str) -> StatusCode {
    match kind {
        "invalid_request_error" => StatusCode::BAD_REQUEST,
        "authentication_error" => StatusCode::UNAUTHORIZED,
        "billing_error" => StatusCode::PAYMENT_REQUIRED,
        "permission_error" => StatusCode::FORBIDDEN,
        "not_found_error" => StatusCode::NOT_FOUND,
        "request_too_large" => StatusCode::PAYLOAD_TOO_LARGE,
        "rate_limit_error" => StatusCode::TOO_MANY_REQUESTS,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
