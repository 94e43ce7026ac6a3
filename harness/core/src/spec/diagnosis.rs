//! `diagnosis:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RetrieverSpec;

/// Finds the stage at which each bad answer went wrong. A mode alone is short for `{mode: ...}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct DiagnosisSpec {
    /// `attribute` reads what the trial left behind. `confirm` also answers it again from the gold
    /// passages, and from none.
    pub mode: DiagnosisMode,
    /// For `confirm`, another retriever to try where the arm's own lost the evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retriever: Option<RetrieverSpec>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DiagnosisMode {
    Attribute,
    #[default]
    Confirm,
}
