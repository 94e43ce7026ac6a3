//! OpenAI's batches: a file is uploaded, a batch is made of it, and two files come back.

use reqwest::multipart::{Form, Part};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use super::api::{Api, Asked, Limits, Outcome, State};
use super::line::{Line, Trouble, id, json};

const CHAT: &str = "/v1/chat/completions";

pub(super) struct OpenAi;

impl Api for OpenAi {
    fn limits(&self) -> Limits {
        Limits {
            calls: 50_000,
            bytes: 200_000_000,
        }
    }

    fn entry(&self, key: &str, body: &Value) -> String {
        json!({"custom_id": key, "method": "POST", "url": CHAT, "body": body}).to_string()
    }

    /// The mark is the uploaded file's id, which no other batch has.
    fn prepare<'a>(&'a self, line: &'a Line, entries: &'a [String]) -> Asked<'a, String> {
        let upload = move || {
            let file = Part::text(entries.join("\n") + "\n").file_name("ragtrial.jsonl");
            let form = Form::new().text("purpose", "batch").part("file", file);
            let request = line.request(Method::POST, line.url("files"))?;
            Ok(request.multipart(form))
        };
        let read = |text: &str| id(&json(text)?["id"]);
        Box::pin(line.repeat(line.endpoint.retries(), upload, read))
    }

    fn create<'a>(&'a self, line: &'a Line, file: &'a str, _: &'a [String]) -> Asked<'a, String> {
        Box::pin(async move {
            let body = json!({"input_file_id": file, "endpoint": CHAT, "completion_window": "24h"});
            let request = line.request(Method::POST, line.url("batches"))?;
            id(&json(&line.send(request.json(&body)).await?)?["id"])
        })
    }

    fn find<'a>(&'a self, line: &'a Line, file: &'a str, _: usize) -> Asked<'a, Vec<String>> {
        Box::pin(async move {
            let mut after: Option<String> = None;
            loop {
                let mut query = vec![("limit", "100")];
                query.extend(after.as_deref().map(|after| ("after", after)));
                let (batches, has_more) = line.page("batches", &query).await?;
                if let Some(batch) = batches.iter().find(|batch| batch["input_file_id"] == file) {
                    return Ok(vec![id(&batch["id"])?]);
                }
                let last = batches.last().map(|last| id(&last["id"])).transpose()?;
                if !has_more || last.is_none() || last == after {
                    return Ok(Vec::new());
                }
                after = last;
            }
        })
    }

    fn poll<'a>(&'a self, line: &'a Line, batch: &'a str) -> Asked<'a, State> {
        Box::pin(async move {
            let url = line.url(&format!("batches/{batch}"));
            line.get(&url, |text| state(line, &json(text)?)).await
        })
    }

    fn result(&self, line: &Value) -> Outcome {
        let (response, error) = (&line["response"], &line["error"]);
        match error["code"].as_str() {
            Some("batch_expired") => return Outcome::Expired,
            Some("batch_cancelled") => return Outcome::Cancelled,
            _ => {}
        }
        let status = response["status_code"].as_u64();
        let status = status.and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        match status {
            Some(status) if error.is_null() => {
                Outcome::Replied(status, response["body"].to_string())
            }
            _ => {
                let status = status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
                Outcome::Replied(status, json!({"error": error}).to_string())
            }
        }
    }
}

fn state(line: &Line, batch: &Value) -> Result<State, Trouble> {
    Ok(match batch["status"].as_str() {
        None => return Err(Trouble::passing("the batch has no status")),
        Some("failed") => State::Failed(cause(batch)),
        Some(status @ ("completed" | "expired" | "cancelled")) => {
            let files = [&batch["output_file_id"], &batch["error_file_id"]].into_iter();
            let files = files.filter(|file| file.as_str().is_some_and(|file| !file.is_empty()));
            let address = |file| Ok(line.url(&format!("files/{}/content", id(file)?)));
            State::Ended {
                results: files.map(address).collect::<Result<_, Trouble>>()?,
                cancelled: status == "cancelled",
            }
        }
        Some(_) => {
            let count = |name| batch["request_counts"][name].as_u64().unwrap_or_default();
            State::Pending {
                done: count("completed").saturating_add(count("failed")),
            }
        }
    })
}

/// The first error stands for all: the lines of a batch differ only in their prompts.
fn cause(batch: &Value) -> String {
    let error = &batch["errors"]["data"][0];
    match (error["code"].as_str(), error["message"].as_str()) {
        (Some(code), Some(message)) => format!("{message} ({code})"),
        (code, message) => message.or(code).unwrap_or("no cause was given").to_owned(),
    }
}
