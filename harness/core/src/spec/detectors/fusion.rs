//! `kind: fusion`.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Give at most one of `preset`, `weights` and `calibration`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct FusionSpec {
    /// `standard` (the default) is factual 0.40, selfcheck 0.35 and token-uncertainty 0.25.
    /// `entropy` is factual and semantic-entropy in equal parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<FusionPreset>,
    /// The weight of each part, by the name of a detector or a judge.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub weights: IndexMap<String, f64>,
    /// A file from `ragtrial calibrate`, which gives the parts, their weights and the levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<PathBuf>,
    /// The risks from which the level is medium, high and critical. Left out, the calibration's,
    /// or else 0.20, 0.40 and 0.65.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FusionPreset {
    #[default]
    Standard,
    Entropy,
}

impl FusionPreset {
    pub fn weights(self) -> &'static [(&'static str, f64)] {
        match self {
            Self::Standard => &[
                ("factual", 0.40),
                ("selfcheck", 0.35),
                ("token-uncertainty", 0.25),
            ],
            Self::Entropy => &[("factual", 0.5), ("semantic-entropy", 0.5)],
        }
    }
}
