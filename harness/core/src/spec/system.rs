//! `system:` in a spec.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spec;

/// Your own RAG system, reached by `http`, run as a `command` or called in `python`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SystemSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http: Option<HttpSpec>,
    /// A program and its arguments, or one string. It reads one JSON request a line and prints
    /// one JSON reply a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// The name of the function that was passed to `ragtrial.run` as `system`, which sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<String>,
    /// Where the command runs. Left out, the spec's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// The most copies of the command that run at once (default 1).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 64))]
    pub processes: Option<usize>,
    /// What it stands in for. Left out, whatever the spec does not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<SystemRole>,
    /// Change it when the system changes: logged replies of another version are not reused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Seconds that one request may take (default 300).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0.001, max = 86400))]
    pub timeout: Option<f64>,
    /// How often a request is sent again after a passing fault, a crash or a timeout (default 2).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 100))]
    pub retries: Option<u32>,
}

/// A request template and paths into the reply. An address alone is short for `{url: ...}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HttpSpec {
    /// May hold placeholders such as `{{question}}`, and `${VARIABLE}` from the environment.
    pub url: String,
    /// Left out, GET when the url holds the question and there is no body; otherwise POST.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// Write a key as `${VARIABLE}`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// Sent as JSON. Left out, `{question: "{{question}}"}`, and a generator's `contexts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<serde_json::Value>,
    /// The path to the answer, such as `choices[0].message.content` (default `answer`).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The path to the passages, such as `sources[*].text` (default `contexts`).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contexts: Option<String>,
    /// The path to the passages' ids, such as `sources[*].doc_id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ids: Option<String>,
    /// The path to the passages' titles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub titles: Option<String>,
    /// The path to the passages' scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SystemRole {
    Retriever,
    Generator,
    Both,
}

impl SystemRole {
    pub fn retrieves(self) -> bool {
        self != Self::Generator
    }

    pub fn generates(self) -> bool {
        self != Self::Retriever
    }
}

impl Spec {
    /// `None` without a system.
    pub fn system_role(&self) -> Option<SystemRole> {
        let unfilled = match (&self.retriever, &self.generator) {
            (Some(_), _) => SystemRole::Generator,
            (None, Some(_)) => SystemRole::Retriever,
            (None, None) => SystemRole::Both,
        };
        Some(self.system.as_ref()?.role.unwrap_or(unfilled))
    }

    /// Whether passages are retrieved, rather than taken from the dataset.
    pub fn retrieves(&self) -> bool {
        self.retriever.is_some() || self.system_role().is_some_and(SystemRole::retrieves)
    }

    /// Whether answers are written, rather than taken from the dataset.
    pub fn generates(&self) -> bool {
        self.generator.is_some() || self.system_role().is_some_and(SystemRole::generates)
    }
}
