//! Reads a reply that holds no error, which does not yet make it an answer.

use serde_json::Value;

use crate::reading::{THINK_CLOSE, without_reasoning};
use crate::remote::fault::{Fault, FaultKind};
use crate::{Completion, Finish, Reply, Response, TokenLogprob, Usage};

/// `body` is `raw` parsed, or null. A withheld or empty reply was paid for, so it is returned for
/// the log, marked by its [`Finish`].
pub(super) fn read(body: &Value, raw: &str, alternatives: Option<u8>) -> Result<Response, Fault> {
    let Some(choice) = body["choices"].get(0) else {
        let what = if body.is_null() {
            "is not JSON"
        } else {
            "has no choices"
        };
        return Err(FaultKind::Passing.because(format!("the reply {what}: {}", raw.trim())));
    };
    let content = content(&choice["message"]["content"]);
    let text = without_reasoning(&content);
    let refusal = choice["message"]["refusal"]
        .as_str()
        .filter(|words| !words.trim().is_empty());
    let reason = choice["finish_reason"]
        .as_str()
        .unwrap_or_default()
        .to_lowercase();
    let finish = match reason.as_str() {
        "length" | "max_tokens" | "model_length" => Finish::Length,
        "error" | "abort" | "insufficient_system_resource" => {
            return Err(FaultKind::Passing.because(format!("the reply was interrupted ({reason})")));
        }
        "" | "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" => match refusal {
            Some(words) => Finish::Other(format!("refusal: {}", crate::excerpt(words))),
            None if text.trim().is_empty() => Finish::Other("empty reply".to_owned()),
            None => Finish::Stop,
        },
        _ => Finish::Other(crate::excerpt(&reason)),
    };
    let mut tokens = alternatives
        .and_then(|most| tokens(&choice["logprobs"]["content"], most))
        .unwrap_or_default();
    drop_reasoning(&mut tokens, text);
    let served_by = body["model"].as_str().map(str::to_owned);
    Ok(Response {
        reply: Reply::Completion(Completion {
            text: text.to_owned(),
            finish,
            tokens,
            served_by,
        }),
        usage: Usage {
            input_tokens: body["usage"]["prompt_tokens"].as_u64(),
            output_tokens: body["usage"]["completion_tokens"].as_u64(),
        },
    })
}

/// A string, null, or a list of parts of which some are reasoning.
fn content(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts
            .iter()
            .filter(|part| part["type"] == "text")
            .filter_map(|part| part["text"].as_str())
            .collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// All tokens or none, since a mean over some of them would mislead.
fn tokens(list: &Value, alternatives: u8) -> Option<Vec<TokenLogprob>> {
    let pair = |entry: &Value| {
        Some((
            entry["token"].as_str()?.to_owned(),
            entry["logprob"].as_f64()?,
        ))
    };
    let token = |entry: &Value| {
        let (token, logprob) = pair(entry)?;
        let mut top: Vec<_> = entry["top_logprobs"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(pair)
            .collect();
        top.sort_by(|a, b| b.1.total_cmp(&a.1));
        top.truncate(alternatives.into());
        Some(TokenLogprob {
            token,
            logprob,
            top,
        })
    };
    list.as_array()?.iter().map(token).collect()
}

/// Servers list the reasoning's tokens even when they move its text to a field of its own.
fn drop_reasoning(tokens: &mut Vec<TokenLogprob>, text: &str) {
    let joined: String = tokens.iter().map(|token| token.token.as_str()).collect();
    if text.is_empty() {
        tokens.clear();
    } else if joined.contains(THINK_CLOSE) {
        let start = joined.len() - without_reasoning(&joined).len();
        let mut end = 0;
        tokens.retain(|token| {
            end += token.token.len();
            end > start
        });
    }
}
