//! Steps as a language model is shown them, and the shape of its reply.

use ragtrial_core::{Act, Event};
use ragtrial_models::{Completion, Finish, JsonFormat, json_in};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub fn steps(events: &[Event]) -> Value {
    let step = |event: &Event| {
        let mut shown =
            json!({"step": event.step, "agent": event.agent, "action": event.act.name()});
        match &event.act {
            Act::Call(call) => {
                (shown["tool"], shown["arguments"]) = (json!(call.tool), call.arguments.clone());
                match &call.result {
                    Some(result) if call.failed => shown["error"] = json!(result),
                    Some(result) => shown["result"] = json!(result),
                    None => shown["note"] = json!("no result is on record for this call"),
                }
            }
            Act::Delegate { to, task } => (shown["to"], shown["text"]) = (json!(to), json!(task)),
            act => shown["text"] = json!(act.text()),
        }
        shown
    };
    events.iter().map(step).collect()
}

/// An object that has exactly these properties.
pub fn object(properties: Value) -> Value {
    let names = Vec::from_iter(
        properties
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys()),
    );
    json!({"type": "object", "properties": properties, "required": names, "additionalProperties": false})
}

pub fn format(name: &str, properties: Value) -> Option<JsonFormat> {
    Some(JsonFormat {
        name: name.to_owned(),
        schema: object(properties).into(),
    })
}

pub fn reply<T: DeserializeOwned>(completion: &Completion) -> Result<T, String> {
    match completion.finish {
        Finish::Stop => json_in(&completion.text),
        _ => Err("the reply is incomplete".to_owned()),
    }
}
