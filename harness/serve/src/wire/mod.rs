//! The JSON that the routes take and give. The comments on these types are the OpenAPI document's.
//!
//! The audit log stores requests and labels in this form, so a field may be added with a default,
//! but none renamed or removed without a migration.

mod detection;
mod labels;
mod query;
mod request;
mod stats;
mod stream;

use serde::de::DeserializeOwned;

pub use detection::*;
pub use labels::*;
pub use query::*;
pub use request::*;
pub use stats::*;
pub use stream::*;

use crate::problem::{Code, Problem};

/// An error names the field at fault.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Problem> {
    let malformed = |cause: &serde_json::Error| {
        Code::Malformed.because(
            format!("this is not JSON: {cause}"),
            "send one object, in UTF-8",
        )
    };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|cause| {
        match cause.inner().is_data() {
            true => Problem::invalid(cause.to_string()),
            false => malformed(cause.inner()),
        }
    })?;
    reader.end().map_err(|cause| malformed(&cause))?;
    Ok(value)
}

/// Null counts as left out.
fn or_default<'de, D, T>(reader: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    <Option<T> as serde::Deserialize>::deserialize(reader).map(Option::unwrap_or_default)
}
