//! One chat message, in the layout of OpenAI, Anthropic or OpenTelemetry's GenAI conventions.

use ragtrial_core::{Tool, ToolCall};
use serde_json::{Value, json};

use super::{first, parsed, text_of};

#[derive(Default)]
pub(super) struct Message {
    pub role: String,
    pub name: Option<String>,
    pub text: String,
    /// Each with its id.
    pub calls: Vec<(Option<String>, ToolCall)>,
    pub results: Vec<Outcome>,
}

pub(super) struct Outcome {
    /// The id of the call that it answers.
    pub id: Option<String>,
    pub text: String,
    pub failed: bool,
}

impl Message {
    pub fn of(value: &Value) -> Self {
        let mut message = Self {
            role: value["role"]
                .as_str()
                .unwrap_or_default()
                .trim()
                .to_lowercase(),
            name: text_of(&value["name"]),
            ..Self::default()
        };
        let content = first(value, &["content", "parts", "contents"]);
        let is_reply = |part: &Value| part["type"] == "tool_call_response";
        if matches!(&*message.role, "tool" | "function") && !items(content).iter().any(is_reply) {
            message.results.push(Outcome {
                id: text_of(&value["tool_call_id"]),
                text: result_text(content),
                failed: value["is_error"] == true || value["status"] == "error",
            });
            return message;
        }
        let mut texts = Vec::new();
        for part in items(content) {
            match part["type"].as_str() {
                Some("tool_use" | "tool_call") => message.calls.push(call(part)),
                Some("tool_result" | "tool_call_response") => message.results.push(Outcome {
                    id: text_of(first(part, &["tool_use_id", "id"])),
                    text: result_text(first(part, &["content", "response", "result"])),
                    failed: part["is_error"] == true,
                }),
                _ => texts.extend(words(part)),
            }
        }
        message.text = texts.join("\n");
        let calls = [&value["tool_calls"], &value["function_call"]].map(items);
        message.calls.extend(calls.into_iter().flatten().map(call));
        message
    }

    pub fn is_system(&self) -> bool {
        matches!(&*self.role, "system" | "developer")
    }

    pub fn is_user(&self) -> bool {
        matches!(&*self.role, "user" | "human")
    }
}

/// A list's items. Anything else but null is a list of one.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// `None` for an image, a model's thinking and the like.
fn words(part: &Value) -> Option<&str> {
    match part["type"].as_str() {
        None | Some("text" | "input_text" | "output_text") => {
            (part.as_str()).or_else(|| first(part, &["text", "content"]).as_str())
        }
        _ => None,
    }
}

pub(super) fn all_words(content: &Value) -> String {
    Vec::from_iter(items(content).iter().filter_map(words)).join("\n")
}

fn result_text(content: &Value) -> String {
    match content[0]["type"].as_str() {
        Some("text" | "image") => all_words(content),
        _ => text_of(content).unwrap_or_default(),
    }
}

fn call(value: &Value) -> (Option<String>, ToolCall) {
    let function = value.get("function").unwrap_or(value);
    let call = ToolCall {
        tool: text_of(&function["name"]).unwrap_or_default(),
        arguments: match first(function, &["arguments", "input"]) {
            none if none.is_null() || none == "" => json!({}),
            arguments => parsed(arguments),
        },
        result: None,
        failed: false,
        retrieves: false,
    };
    (text_of(&value["id"]), call)
}

/// The tools that a request offers. A provider's own tool may have only a type.
pub(super) fn tools(list: &Value) -> Vec<Tool> {
    let tool = |value: &Value| {
        let value = parsed(value.get("json_schema").unwrap_or(value));
        let function = value.get("function").unwrap_or(&value);
        Some(Tool {
            name: text_of(first(function, &["name", "type"]))?,
            description: text_of(&function["description"]),
            parameters: parsed(first(function, &["parameters", "input_schema"])),
        })
    };
    items(&parsed(list)).iter().filter_map(tool).collect()
}
