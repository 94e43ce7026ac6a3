//! The reply that an LLM judge is asked for.

use ragtrial_core::VerdictKind;
use ragtrial_models::JsonFormat;
use serde_json::{Map, json};

const LONGEST_REASON: usize = 200;

pub fn key(index: usize) -> String {
    format!("claim_{}", index + 1)
}

/// One required key for each claim, so that a server that enforces schemas cannot skip any.
/// The reason comes first, because a model writes keys in the schema's order.
pub fn format(claims: usize, shown: &[usize]) -> JsonFormat {
    let numbers: Vec<usize> = shown.iter().map(|at| at + 1).collect();
    let verdict = json!({
        "type": "object",
        "properties": {
            "reason": {"type": "string", "maxLength": LONGEST_REASON},
            "evidence": {
                "type": "array",
                "items": {"type": "integer", "enum": numbers},
                "maxItems": numbers.len(),
            },
            "verdict": {"type": "string", "enum": VerdictKind::ALL.map(VerdictKind::as_str)},
            "confidence": {"type": "number"},
        },
        "required": ["reason", "evidence", "verdict", "confidence"],
        "additionalProperties": false,
    });
    let keys: Vec<String> = (0..claims).map(key).collect();
    let reference = |key: &String| (key.clone(), json!({"$ref": "#/$defs/verdict"}));
    let schema = json!({
        "type": "object",
        "properties": keys.iter().map(reference).collect::<Map<_, _>>(),
        "required": keys,
        "additionalProperties": false,
        "$defs": {"verdict": verdict},
    });
    JsonFormat {
        name: "verdicts".to_owned(),
        schema,
    }
}
