//! `ragtrial serve`, as its clients see it.

mod client;
mod detect;
mod durability;
mod guards;
mod offline;
mod review;
mod stream;

use serde_json::{Value, json};

const CONTEXT: &str = "The Harwick bridge opened in 1962. It is made of grey stone.";
const SOUND: &str = "The Harwick bridge opened in 1962.";
const WRONG: &str = "Penguins rule Neptune with seventeen golden trumpets.";
const LEXICAL: [&str; 2] = ["--detector", "lexical"];

fn asking(response: &str) -> Value {
    json!({"prompt": "When did the bridge open?", "response": response, "context": CONTEXT})
}

fn with(mut request: Value, key: &str, value: impl Into<Value>) -> Value {
    request[key] = value.into();
    request
}

/// A request that the cache has not seen.
fn numbered(number: usize) -> Value {
    with(asking(SOUND), "prompt", format!("Question {number}?"))
}
