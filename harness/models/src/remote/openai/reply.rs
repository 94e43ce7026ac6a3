//! Reads a reply that holds no error, which does not yet make it an answer.

use serde_json::Value;

use crate::reading::{THINK_CLOSE, without_reasoning};
use crate::remote::fault::{Fault, FaultKind};
use crate::remote::secrets::MASK;
use crate::{Completion, Finish, Reply, Response, TokenLogprob, Usage};

/// `body` is `raw` parsed, or null. A withheld or empty reply was paid for, so it is returned for
/// the log, marked by its [`Finish`].
pub(crate) fn read(body: &Value, raw: &str, alternatives: Option<u8>) -> Result<Response, Fault> {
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
    // A key that was echoed is masked in the text, but not in its pieces.
    if text.contains(MASK) {
        tokens.clear();
    }
    let usage = usage(&body["usage"]);
    let has_thoughts = |field: &str| {
        choice["message"][field]
            .as_str()
            .is_some_and(|t| !t.is_empty())
    };
    let reasoned = usage.reasoning_tokens > Some(0)
        || has_thoughts("reasoning_content")
        || has_thoughts("reasoning")
        || text.len() < content.len()
        || finish == Finish::Length && text.trim().is_empty();
    let served_by = body["model"].as_str().map(str::to_owned);
    Ok(Response {
        reply: Reply::Completion(Completion {
            text: text.to_owned(),
            finish,
            tokens,
            served_by,
            reasoned,
            unapplied: Vec::new(),
        }),
        usage,
    })
}

fn usage(usage: &Value) -> Usage {
    let count = |name: &str| usage[name].as_u64();
    // No prompt is empty: zeros come from a server that does not count, and would void a budget.
    let input = count("prompt_tokens").filter(|&tokens| tokens > 0);
    let listed = count("completion_tokens").filter(|&tokens| tokens > 0 || input.is_some());
    // Gemini bills its thinking as output, but counts it only in the total.
    let unlisted = || {
        count("total_tokens")?
            .checked_sub(input?)?
            .checked_sub(listed?)
    };
    let unlisted = unlisted().filter(|&tokens| tokens > 0);
    let details = &usage["prompt_tokens_details"];
    Usage {
        cut_texts: None,
        input_tokens: input,
        output_tokens: listed.map(|listed| listed + unlisted.unwrap_or(0)),
        cached_input_tokens: details["cached_tokens"]
            .as_u64()
            .or(count("prompt_cache_hit_tokens")),
        cache_write_tokens: details["cache_write_tokens"].as_u64(),
        reasoning_tokens: usage["completion_tokens_details"]["reasoning_tokens"]
            .as_u64()
            .or(unlisted),
        batched: false,
        cost_usd: usage["cost"].as_f64().filter(|cost| *cost >= 0.0),
    }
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
    let entries = list.as_array()?;
    let mut tokens: Vec<_> = entries.iter().map(token).collect::<Option<_>>()?;
    for (token, piece) in tokens.iter_mut().zip(pieces(entries).unwrap_or_default()) {
        token.token = piece;
    }
    Some(tokens)
}

/// The tokens' text by their `bytes`. A character that takes several tokens belongs to the last.
fn pieces(entries: &[Value]) -> Option<Vec<String>> {
    let mut waiting = Vec::new();
    let piece = |entry: &Value| {
        for byte in entry["bytes"].as_array()? {
            waiting.push(u8::try_from(byte.as_u64()?).ok()?);
        }
        let whole = match std::str::from_utf8(&waiting) {
            Ok(_) => waiting.len(),
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return None,
        };
        String::from_utf8(waiting.drain(..whole).collect()).ok()
    };
    entries.iter().map(piece).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_character_split_over_tokens_is_read_from_their_bytes() {
        let entry = |bytes: &[u8]| json!({"token": "?", "logprob": -1, "bytes": bytes});
        let bytes = "a鄞县".as_bytes();
        let list = json!([entry(&bytes[..2]), entry(&bytes[2..3]), entry(&bytes[3..])]);
        let read = tokens(&list, 1).unwrap().into_iter().map(|t| t.token);
        assert_eq!(Vec::from_iter(read), ["a", "", "鄞县"]);
    }

    #[test]
    fn details_are_parts_of_the_totals_and_unlisted_thinking_is_output() {
        let counts = |given| {
            let read = usage(&given);
            (
                read.output_tokens,
                read.cached_input_tokens,
                read.reasoning_tokens,
                read.cost_usd,
            )
        };
        let openrouter = json!({
            "prompt_tokens": 10, "completion_tokens": 7, "total_tokens": 17, "cost": 0.5,
            "prompt_tokens_details": {"cached_tokens": 4},
            "completion_tokens_details": {"reasoning_tokens": 5},
        });
        assert_eq!(counts(openrouter), (Some(7), Some(4), Some(5), Some(0.5)));
        let zeros = usage(&json!({"prompt_tokens": 0, "completion_tokens": 0}));
        assert_eq!((zeros.input_tokens, zeros.output_tokens), (None, None));
        let gemini = json!({"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 42});
        assert_eq!(counts(gemini), (Some(32), None, Some(30), None));
        assert_eq!(
            counts(json!({"prompt_cache_hit_tokens": 3})),
            (None, Some(3), None, None)
        );
    }
}
