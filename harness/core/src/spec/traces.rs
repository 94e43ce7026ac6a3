//! `traces:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the steps of agents' traces are judged, and who replays them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct TracesSpec {
    /// Checks the agents' claims, beside the rules. Left out, the first of `judges`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// A language model that reads the steps, in place of the rules and the judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// A language model that takes the agent's place while tools answer from the record, or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl TracesSpec {
    /// What the manifest calls the step judge, among an arm's measures.
    pub const MEASURE: &str = "traces";

    pub fn replayer(&self) -> Option<&str> {
        self.replay.as_deref().filter(|&name| name != "none")
    }

    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.model.as_deref().into_iter().chain(self.replayer())
    }
}
