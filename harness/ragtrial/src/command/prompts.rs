//! `ragtrial prompts`.

use ragtrial_models::BuiltIn;
use ragtrial_runner::{built_in_prompt, built_in_prompts};
use serde_json::{Value, json};

use super::output;
use crate::Error;

pub fn execute(name: Option<&str>, as_json: bool) -> Result<(), Error> {
    match (name.map(built_in_prompt).transpose()?, as_json) {
        // Printing ends the line again, so a file made of this has the built-in prompt's hash.
        (Some(prompt), false) => output::print(prompt.text.trim_end()),
        (Some(prompt), true) => output::print(format_args!("{:#}", describe(prompt))),
        (None, true) => {
            let all: Value = built_in_prompts().into_iter().map(describe).collect();
            output::print(format_args!("{all:#}"))
        }
        (None, false) => built_in_prompts().into_iter().try_for_each(|prompt| {
            let (name, purpose) = (prompt.name, prompt.purpose);
            let variables = prompt.variable_names().join(", ");
            output::print(format_args!("{name:17} for {purpose} ({variables})"))
        }),
    }
}

fn describe(prompt: &BuiltIn) -> Value {
    json!({
        "name": prompt.name,
        "purpose": prompt.purpose,
        "variables": prompt.variable_names(),
        "text": prompt.text,
    })
}
