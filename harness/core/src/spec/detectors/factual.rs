//! `kind: factual` and `kind: claims`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct FactualSpec {
    /// Any name that `judges` may hold. Left out, the first of `judges`, or else the default judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
}
