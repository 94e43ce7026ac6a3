//! The settings of `semantic-entropy`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Semantic entropy: how many different things the answers to one question mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SemanticEntropySpec {
    /// How two samples are found to mean the same.
    pub variant: SemanticEntropyVariant,
    /// The model that writes the samples. Left out, the arm's generator or system, or else the
    /// dataset's `samples`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The model that compares. Left out, a small local one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    /// The most samples. Left out, all given ones, or 10 drawn ones (20 for `embedding`).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 2, max = 100))]
    pub samples: Option<usize>,
    /// The samples' temperature. Left out, 1 (0.8 for `embedding`).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 2))]
    pub temperature: Option<f64>,
    /// Weighs each sample by its probability, which needs log-probabilities.
    pub weighted: bool,
    /// For `embedding`: the cosine from which two samples mean the same.
    #[schemars(range(min = 0, max = 1))]
    pub similarity: f64,
    /// The risk above which the answer is flagged.
    #[schemars(range(min = 0, max = 1))]
    pub flag_above: f64,
}

impl Default for SemanticEntropySpec {
    fn default() -> Self {
        Self {
            variant: SemanticEntropyVariant::Entailment,
            model: None,
            checker: None,
            samples: None,
            temperature: None,
            weighted: false,
            similarity: 0.85,
            flag_above: 0.6,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SemanticEntropyVariant {
    Entailment,
    Embedding,
}
