//! A file that is one JSON or YAML value, such as a schema.

use std::path::Path;

use ragtrial_core::{Error, Result};
use serde_json::Value;

use crate::container::Table;

pub fn read_document(path: &Path) -> Result<Value> {
    let text = Table::open(path).and_then(|table| table.text());
    let text = text.map_err(|error| error.with_help("name a file that holds JSON or YAML"))?;
    let is_named = |name: &str| {
        path.extension()
            .is_some_and(|e| e.eq_ignore_ascii_case(name))
    };
    let (format, value) = match is_named("yaml") || is_named("yml") {
        true => (
            "YAML",
            serde_yaml::from_str(&text).map_err(|e| e.to_string()),
        ),
        false => (
            "JSON",
            serde_json::from_str(&text).map_err(|e| e.to_string()),
        ),
    };
    value.map_err(|cause| {
        Error::cannot_read(path, cause).with_help(format!("mend the {format} there"))
    })
}
