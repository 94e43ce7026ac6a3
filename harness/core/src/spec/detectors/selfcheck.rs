//! The settings of `selfcheck`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// SelfCheckGPT: doubts the sentences that other answers to the same question do not bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SelfcheckSpec {
    /// How a sentence is compared with a sample.
    pub variant: SelfcheckVariant,
    /// The model that writes the samples. Left out, the arm's generator or system, or else the
    /// dataset's `samples`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The model that compares. Left out, a small local one, or for `prompt` the one that writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    /// The most samples. Left out, 5 drawn ones or all given ones, and 8 with `adaptive`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 100))]
    pub samples: Option<usize>,
    /// The temperature of each sample in turn, starting again after the last.
    pub temperatures: Vec<f64>,
    /// Stops from the second sample on, once the result is clear.
    pub adaptive: bool,
    /// For `adaptive`: the result is clear when consistency or risk is above this.
    #[schemars(range(min = 0.5, max = 1))]
    pub clear_above: f64,
    /// For `nli`: reads whole samples instead of the sentences that match, which is slower.
    pub whole_samples: bool,
    /// For `ngram` and `ngram-max`: the words in an n-gram.
    #[schemars(range(min = 1, max = 5))]
    pub n: usize,
    /// For `overlap`: the weight of the length ratio. Shared words have the rest.
    #[schemars(range(min = 0, max = 1))]
    pub length_weight: f64,
}

impl Default for SelfcheckSpec {
    fn default() -> Self {
        Self {
            variant: SelfcheckVariant::Nli,
            model: None,
            checker: None,
            samples: None,
            temperatures: vec![0.3, 0.5, 0.7, 0.9, 1.1],
            adaptive: false,
            clear_above: 0.8,
            whole_samples: false,
            n: 1,
            length_weight: 0.3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SelfcheckVariant {
    Nli,
    Ngram,
    NgramMax,
    Embedding,
    Prompt,
    Overlap,
}
