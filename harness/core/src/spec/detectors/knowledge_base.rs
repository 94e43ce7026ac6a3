//! The settings of `knowledge-base`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Checks claims against your own triples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnowledgeBaseSpec {
    /// A file of `subject`, `relation` and `object`: CSV, TSV, JSON, JSONL, YAML, XLSX or Parquet.
    pub path: PathBuf,
    /// The score of a value that is rounded or partly given. An exact one scores 1.
    #[serde(default = "contained_score")]
    #[schemars(range(min = 0, max = 1))]
    pub contained_score: f64,
    /// A claim without a conflict passes from this mean score up, and is unknown below it.
    #[serde(default = "pass_from")]
    #[schemars(range(min = 0, max = 1))]
    pub pass_from: f64,
}

fn contained_score() -> f64 {
    0.8
}

fn pass_from() -> f64 {
    0.7
}
