//! `kind: column`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    /// The dataset's column that holds a score for each of its answers.
    pub column: String,
    /// Whether a higher score means a `worse` answer or a `better` one.
    #[serde(default)]
    pub higher: Higher,
    /// The lowest and the highest possible score. Left out, it is 0 to 1 if all scores lie there,
    /// and else unbounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Higher {
    #[default]
    Worse,
    Better,
}
