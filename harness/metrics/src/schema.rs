//! Whether an answer is JSON of a given form.

use ragtrial_core::{Error, Result};
use serde_json::Value;

#[derive(Debug)]
pub struct Schema(jsonschema::Validator);

impl Schema {
    /// A `$ref` to another file or to an address is an error; nothing is fetched.
    pub fn new(schema: &Value) -> Result<Self> {
        let options = jsonschema::options()
            .offline()
            .should_validate_formats(true);
        options.build(schema).map(Self).map_err(|cause| {
            let help = match cause.kind().keyword() {
                "$ref" => {
                    "only references within the file are followed; copy it into `$defs`".to_owned()
                }
                _ => format!("mend the schema at `#{}`", cause.instance_path()),
            };
            Error::input(format!("it is not a JSON Schema that can be used: {cause}"))
                .with_help(help)
        })
    }

    /// The first way in which the answer departs from it.
    pub fn fault(&self, answer: &str) -> Option<String> {
        match serde_json::from_str::<Value>(unfenced(answer.trim())) {
            Err(cause) => Some(format!("not JSON: {cause}")),
            Ok(value) => (self.0.validate(&value).err())
                .map(|fault| format!("#{}: {}", fault.instance_path(), fault.masked())),
        }
    }
}

/// The inside of a code fence that holds the whole answer.
fn unfenced(answer: &str) -> &str {
    let inside = answer
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    match inside.and_then(|inside| inside.split_once('\n')) {
        Some((tag, code)) if ["", "json"].contains(&&*tag.trim().to_lowercase()) => code,
        _ => answer,
    }
}
