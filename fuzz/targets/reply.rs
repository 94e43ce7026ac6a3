//! A judge's reply: its JSON is found again however a model wraps it.

#![no_main]

use ragtrial_models::json_in;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = json_in::<Value>(text).unwrap_or_else(|cause| cause.into());
    if let Ok(whole) = serde_json::from_str::<Value>(text) {
        assert_eq!(found, whole);
    }
    let value = json!({"quote": text});
    for (before, after) in [
        ("By [1], it is ", ". See [2]."),
        ("So:\n```json\n", "\n```"),
        ("<think>{\"quote\": 0}</think>\n", ""),
    ] {
        let reply = format!("{before}{value}{after}");
        assert_eq!(json_in::<Value>(&reply).as_ref(), Ok(&value));
        let cut = &reply[..reply.len() - after.len() - 1];
        assert!(!json_in::<Value>(cut).is_ok_and(|part| part.is_object()));
    }
});
