//! `probe:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spec;

const USUAL_NOISE: usize = 5;

/// Changes the passages before they are answered from. A kind alone is short for `{kind: ...}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProbeSpec {
    pub kind: ProbeKind,
    /// How many unrelated passages are added. Left out, 5 for `noise` and 0 for the other kinds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 1000))]
    pub noise: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProbeKind {
    None,
    Noise,
    Remove,
    Conflict,
    First,
    Middle,
    Last,
}

impl ProbeSpec {
    pub fn noise(&self) -> usize {
        let usual = usize::from(self.kind == ProbeKind::Noise) * USUAL_NOISE;
        self.noise.unwrap_or(usual)
    }
}

impl Spec {
    pub fn probe(&self) -> Option<ProbeSpec> {
        self.probe.filter(|probe| probe.kind != ProbeKind::None)
    }
}
