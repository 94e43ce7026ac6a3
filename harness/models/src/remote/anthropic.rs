//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::fault::{Fault, FaultKind};
use super::wording::{JsonMode, Wording};
use crate::reading::without_reasoning;
use crate::{Chat, Completion, Finish, Reply, Response, Role, Usage, excerpt};

pub(crate) const PATH: &str = "messages";
pub(crate) const VERSION: &str = "2023-06-01";

/// Structured output answers 400 to these. Whoever reads the reply checks it anyway.
const REFUSED_KEYWORDS: &[&str] = &[
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "maxItems",
    "uniqueItems",
];

pub(crate) fn body(model: &str, chat: &Chat, wording: &Wording) -> Value {
    let messages = wording.messages(chat).into_iter();
    let (system, turns): (Vec<_>, Vec<_>) = messages.partition(|m| m.role == Role::System);
    let mut body = json!({"model": model, "max_tokens": chat.max_tokens, "messages": turns});
    if !system.is_empty() {
        let parts: Vec<_> = system.into_iter().map(|message| message.content).collect();
        body["system"] = parts.join("\n\n").into();
    }
    if wording.sends("temperature") {
        body["temperature"] = chat.temperature.into();
    }
    if let Some(format) = chat
        .json
        .as_ref()
        .filter(|_| wording.json == JsonMode::Schema)
    {
        let mut schema = Value::clone(&format.schema);
        strip_bounds(&mut schema);
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    body
}

/// Visits only schemas, so a property that is called `maximum` stays.
fn strip_bounds(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    keywords.retain(|keyword, value| {
        let several_items = keyword == "minItems" && value.as_u64() > Some(1);
        !several_items && !REFUSED_KEYWORDS.contains(&keyword.as_str())
    });
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().for_each(strip_bounds);
            }
            ("anyOf" | "allOf", Value::Array(options)) => options.iter_mut().for_each(strip_bounds),
            ("items", item) => strip_bounds(item),
            _ => {}
        }
    }
}

/// Reads a message that holds no error. `body` is `raw` parsed, or null.
pub(crate) fn read(body: &Value, raw: &str) -> Result<Response, Fault> {
    let Some(blocks) = body["content"].as_array() else {
        return Err(FaultKind::Passing.because(format!("the reply is no message: {}", raw.trim())));
    };
    let texts = blocks.iter().filter(|block| block["type"] == "text");
    let content: String = texts.filter_map(|block| block["text"].as_str()).collect();
    let text = without_reasoning(&content);
    let finish = match body["stop_reason"].as_str().unwrap_or_default() {
        "max_tokens" | "model_context_window_exceeded" => Finish::Length,
        "" | "end_turn" | "stop_sequence" if text.trim().is_empty() => {
            Finish::Other("empty reply".to_owned())
        }
        "" | "end_turn" | "stop_sequence" => Finish::Stop,
        other => Finish::Other(excerpt(other)),
    };
    let thinks =
        |block: &Value| block["type"] == "thinking" || block["type"] == "redacted_thinking";
    let count = |name: &str| body["usage"][name].as_u64();
    let (read, written) = (
        count("cache_read_input_tokens"),
        count("cache_creation_input_tokens"),
    );
    // Unlike OpenAI's, its count of input leaves out what went through the cache.
    let all_input = |fresh| {
        [read, written]
            .into_iter()
            .flatten()
            .fold(fresh, u64::saturating_add)
    };
    Ok(Response {
        reply: Reply::Completion(Completion {
            text: text.to_owned(),
            finish,
            served_by: body["model"].as_str().map(str::to_owned),
            reasoned: text.len() < content.len() || blocks.iter().any(thinks),
            ..Completion::default()
        }),
        usage: Usage {
            input_tokens: count("input_tokens")
                .map(all_input)
                .filter(|&tokens| tokens > 0),
            output_tokens: count("output_tokens"),
            cached_input_tokens: read,
            cache_write_tokens: written,
            ..Usage::default()
        },
    })
}
