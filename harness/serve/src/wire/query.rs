//! The parameters of addresses.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct QueueQuery {
    /// How many records, from 1 to 100.
    pub limit: u32,
}

impl Default for QueueQuery {
    fn default() -> Self {
        Self { limit: 20 }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StatsQuery {
    /// How far back. Up to 7, a period is an hour, and otherwise a day.
    pub days: u32,
}

impl Default for StatsQuery {
    fn default() -> Self {
        Self { days: 7 }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportQuery {
    /// Only answers with a label: `any`, or a `reviewer`'s.
    pub labels: Option<Labels>,
    /// Only requests from this day or time, in UTC: 2026-01-31 or 2026-01-31T08:00:00Z.
    pub since: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Labels {
    Any,
    Reviewer,
}
