//! The parts of `retriever:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a hybrid joins its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RankFusion {
    #[default]
    Weights,
    ReciprocalRank,
}

/// How much each part of a hybrid counts. A part with 0 is left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct HybridWeights {
    #[schemars(range(min = 0, max = 100))]
    pub vector: f64,
    #[schemars(range(min = 0, max = 100))]
    pub keyword: f64,
    #[schemars(range(min = 0, max = 100))]
    pub graph: f64,
}

impl Default for HybridWeights {
    fn default() -> Self {
        Self {
            vector: 0.6,
            keyword: 0.3,
            graph: 0.1,
        }
    }
}

/// Groups of passages that share entities, each with a summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct CommunitiesSpec {
    /// What writes the summaries: `extractive`, a name from `models`, or `PROVIDER/MODEL`.
    pub model: String,
    /// The most passages in one community.
    #[schemars(range(min = 2))]
    pub size: usize,
    /// How many of the `top_k` places are kept for summaries.
    #[schemars(range(min = 1))]
    pub summaries: usize,
}

impl Default for CommunitiesSpec {
    fn default() -> Self {
        Self {
            model: super::GeneratorSpec::EXTRACTIVE.to_owned(),
            size: 10,
            summaries: 1,
        }
    }
}

/// Which passages may be retrieved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct FilterSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant: Option<Wanted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Wanted>,
    /// The earliest date, such as 2025-01-31.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Wanted>,
    /// The latest date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Wanted>,
    /// What becomes of a passage that lacks a field which is filtered by.
    pub missing: MissingField,
}

/// A fixed value, or a column of the example. A value alone is short for `{value: ...}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Wanted {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissingField {
    #[default]
    Drop,
    Keep,
}
