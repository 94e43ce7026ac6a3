//! The settings of `token-uncertainty`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How unsure the generator was of its own tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct TokenUncertaintySpec {
    /// How many of the likeliest tokens an entropy is taken over.
    #[schemars(range(min = 2, max = 20))]
    pub top_k: u8,
    /// The entropy, in bits, above which a token is flagged.
    #[schemars(range(min = 0))]
    pub flag_above: f64,
    /// The weight of perplexity in the risk. The top token's probability has the rest.
    #[schemars(range(min = 0, max = 1))]
    pub perplexity_weight: f64,
}

impl Default for TokenUncertaintySpec {
    fn default() -> Self {
        Self {
            top_k: 5,
            flag_above: 0.5,
            perplexity_weight: 0.4,
        }
    }
}
