//! The JSON Schema of a spec as people write it, with lists for arms and short forms.

use ragtrial_core::spec::DetectorKind;
use serde_json::{Value, json};

use super::shape::{self, takes, takes_anything};
use super::source::KeyPath;

pub fn editor_schema() -> Value {
    let mut schema = shape::schema();
    let columns = schema["properties"]["dataset"]["properties"]["columns"].clone();
    schema["properties"]["columns"] = columns;
    // A spec may leave the path to `--set dataset.path=...`.
    schema["properties"]["dataset"]["required"] = json!([]);
    schema["title"] = json!("ragtrial spec");
    loosen_keys(&mut schema, &KeyPath::ROOT);
    schema["properties"][super::named::KEY] = json!({
        "description": "Arms by name, each with the keys that it changes in the rest of the spec.",
        "type": "object",
        "additionalProperties": {"type": "object"},
    });
    let mut forms = shape::detector_schemas();
    for kind in &mut forms {
        let tag = kind["properties"]["kind"].clone();
        loosen_keys(kind, &KeyPath::of("detectors"));
        kind["properties"]["kind"] = tag;
    }
    forms.push(json!({"type": "string", "examples": DetectorKind::names()}));
    schema["definitions"]["detector"] = json!({"anyOf": forms});
    schema
}

fn loosen_keys(schema: &mut Value, at: &KeyPath) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for (key, inner) in properties {
            loosen(inner, &at.key(key));
        }
    }
    if let Some(inner) = schema.get_mut("additionalProperties") {
        loosen(inner, &at.key("*"));
    }
}

fn loosen(schema: &mut Value, at: &KeyPath) {
    if takes_anything(schema) || *at == KeyPath::of("name") || *at == KeyPath::of("language") {
        return;
    }
    loosen_keys(schema, at);
    if takes(&schema["items"], "object") {
        loosen(&mut schema["items"], at);
    }
    let mut forms = vec![schema.clone()];
    if *at == KeyPath::of("refusal") {
        forms.push(json!({"type": "number", "minimum": 0, "maximum": 1}));
    }
    if *at == KeyPath::of("budget") {
        forms.push(json!({"type": "number", "minimum": 0}));
    } else if shape::long_form(at, &json!("local/name")).is_some() {
        forms.push(json!({"type": "string"}));
    } else if takes(schema, "string") && schema["enum"].is_null() {
        // `version: 1` is read as text.
        forms.push(json!({"type": "number"}));
    }
    forms.push(match takes(schema, "array") {
        true => schema["items"].clone(),
        false => json!({"type": "array", "minItems": 1, "items": {"anyOf": forms}}),
    });
    let description = schema.get("description").cloned();
    *schema = json!({"anyOf": forms});
    if let Some(description) = description {
        schema["description"] = description;
    }
}
