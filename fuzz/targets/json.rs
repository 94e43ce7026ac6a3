//! JSON and JSONL: what is streamed reads as it does after `serde_json` has parsed it whole.

#![no_main]

use ragtrial_fuzz::dataset::{plain_text, read};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let examples = read("rows.json", content).ok();
    let whole = plain_text(content).and_then(|text| serde_json::from_str::<Value>(text).ok());
    if let Some(whole) = whole.filter(Value::is_array) {
        assert_eq!(read("rows.json", format!("{whole:#}")).ok(), examples);
    }
});
