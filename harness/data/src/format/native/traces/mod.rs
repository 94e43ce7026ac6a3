//! Exports that record what an agent did. Each trace becomes a row, with its steps in one cell.

mod attributes;
pub(super) mod chat;
mod message;
pub(super) mod otlp;

use ragtrial_core::Trace;
use serde_json::{Map, Value, json};

const CELL: &str = "ragtrial:trace";

fn put(cells: &mut Map<String, Value>, trace: &Trace) {
    cells.insert(CELL.to_owned(), json!(trace));
}

/// Takes the steps out of a row, before its other cells get their roles.
pub(super) fn take(cells: &mut Map<String, Value>) -> Option<Trace> {
    serde_json::from_value(cells.shift_remove(CELL)?).ok()
}

/// A result or an argument as text, whatever its type.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

/// The JSON that a string holds, or else the value itself.
fn parsed(value: &Value) -> Value {
    let inner = value.as_str().map(serde_json::from_str::<Value>);
    let inner = inner.and_then(Result::ok);
    (inner.filter(|inner| inner.is_object() || inner.is_array())).unwrap_or_else(|| value.clone())
}

/// The first of these fields that is there, or null.
fn first<'a>(value: &'a Value, names: &[&str]) -> &'a Value {
    let mut fields = names.iter().map(|name| &value[*name]);
    (fields.find(|field| !field.is_null())).unwrap_or(&Value::Null)
}
