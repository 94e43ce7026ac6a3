//! The reply that an LLM judge is asked for.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use ragtrial_core::VerdictKind;
use ragtrial_models::JsonFormat;
use serde_json::{Map, json};

const LONGEST_REASON: usize = 200;
const MOST_FORMATS_KEPT: usize = 256;

/// The formats that were built so far. Most requests of a run have one of a few.
#[derive(Default)]
pub struct Formats(Mutex<HashMap<(usize, Vec<usize>), JsonFormat>>);

impl Formats {
    pub fn get(&self, claims: usize, shown: &[usize]) -> JsonFormat {
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if built.len() >= MOST_FORMATS_KEPT {
            built.clear();
        }
        let entry = built.entry((claims, shown.to_vec()));
        entry.or_insert_with(|| format(claims, shown)).clone()
    }
}

pub fn key(index: usize) -> String {
    format!("claim_{}", index + 1)
}

/// One required key for each claim, so that a server that enforces schemas cannot skip any.
/// The reason comes first, because a model writes keys in the schema's order.
fn format(claims: usize, shown: &[usize]) -> JsonFormat {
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
        schema: schema.into(),
    }
}
