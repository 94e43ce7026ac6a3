//! OpenAI's chat completions, which most other servers speak too.

mod complaint;
mod reply;

use serde_json::{Value, json};

use super::wording::{JsonMode, THINKING_SWITCH, Wording};
use crate::Chat;
pub(crate) use complaint::Complaint;
pub(crate) use reply::read;

pub(crate) const PATH: &str = "chat/completions";

pub(crate) fn body(model: &str, chat: &Chat, wording: &Wording) -> Value {
    let mut body = json!({"model": model, "messages": wording.messages(chat)});
    if wording.sends("temperature") {
        body["temperature"] = chat.temperature.into();
    }
    body[wording.limit_name] = chat.max_tokens.into();
    if let Some(seed) = chat.seed.filter(|_| wording.sends("seed")) {
        body["seed"] = seed.into();
    }
    if let Some(alternatives) = chat.logprobs.filter(|_| wording.sends("logprobs")) {
        body["logprobs"] = true.into();
        // llama-server reports nothing at all when asked for no alternatives.
        body["top_logprobs"] = alternatives.max(1).into();
    }
    match (&chat.json, wording.json) {
        (Some(format), JsonMode::Schema) => {
            // `json!` would copy the schema at each level.
            let named = json!({"name": format.name, "schema": null, "strict": true});
            body["response_format"] = json!({"type": "json_schema"});
            body["response_format"]["json_schema"] = named;
            body["response_format"]["json_schema"]["schema"] = Value::clone(&format.schema);
        }
        (Some(_), JsonMode::Object) => body["response_format"] = json!({"type": "json_object"}),
        _ => {}
    }
    if !wording.sends("thinking") {
        body[THINKING_SWITCH] = false.into();
    }
    if wording.is_routed() {
        body["provider"] = json!({"require_parameters": true});
    }
    body
}
