//! `kind: cascade`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DetectorSpec;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct CascadeSpec {
    /// From the cheapest to the dearest. An answer that all pass on needs review.
    pub tiers: Vec<TierSpec>,
    /// A file from `ragtrial calibrate`, which gives the band of each tier that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<PathBuf>,
}

impl Default for CascadeSpec {
    fn default() -> Self {
        let tier = |name: &str| TierSpec {
            detector: DetectorSpec::Name(name.to_owned()),
            band: None,
        };
        Self {
            tiers: ["logic", "lexical", "verifier"].map(tier).into(),
            calibration: None,
        }
    }
}

/// A name alone is short for `{detector: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TierSpec {
    /// A detector or a judge.
    pub detector: DetectorSpec,
    /// The tier clears an answer with a risk below the first number, flags one from the second up,
    /// and passes on the rest. With 0 it never clears, and with 1 it never flags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub band: Option<[f64; 2]>,
}

/// The risks between which a tier passes an answer on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band(pub [f64; 2]);

impl Band {
    /// Whether the answer is flagged or cleared; `None` when it is passed on.
    pub fn flags(self, risk: f64) -> Option<bool> {
        let [low, high] = self.0;
        let flagged = risk >= high && high < 1.0;
        (flagged || risk < low).then_some(flagged)
    }
}
