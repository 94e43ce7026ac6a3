//! The settings of `logic`, and a user's own rules.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Finds what cannot be true whatever the evidence, and what breaks your own rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LogicSpec {
    /// Your own rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// A file of more rules: YAML, JSON, JSONL, CSV, TSV or XLSX.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_file: Option<PathBuf>,
    /// A judge or an entailment model that also looks for claims that contradict each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// By how many years a duration or an age may be off.
    #[schemars(range(min = 0))]
    pub year_tolerance: f64,
    /// By what share of its value a result may be off, besides rounding.
    #[schemars(range(min = 0, max = 1))]
    pub arithmetic_tolerance: f64,
}

impl Default for LogicSpec {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            rules_file: None,
            judge: None,
            year_tolerance: 1.0,
            arithmetic_tolerance: 0.001,
        }
    }
}

/// A limit (`max`, `min`) or a forbidden pair (`not_with`).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Shown with each breach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The names of the thing that the rule is about.
    pub about: Vec<String>,
    /// The most that an answer may advise, such as `4 g per day`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
    /// The least that an answer may advise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    /// The names of what it must not be combined with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_with: Vec<String>,
    #[serde(default)]
    pub severity: Severity,
}

/// How bad a finding is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Low,
    Medium,
    #[default]
    High,
    Critical,
}
