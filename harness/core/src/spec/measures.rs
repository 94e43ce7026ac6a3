//! `measures:` in a spec.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LogicSpec;

/// The settings of the metrics that are asked for by name in `metrics`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct MeasuresSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_relevancy: Option<RelevancySpec>,
    /// The settings of the `logic` detector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coherence: Option<LogicSpec>,
    /// `words` for the built-in list, or a language model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toxicity: Option<String>,
    /// The file of the schema that answers must follow, in JSON or YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_schema: Option<PathBuf>,
    /// The file of the terms that `term_accuracy` looks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glossary: Option<PathBuf>,
    /// What makes a passage stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale: Option<StaleSpec>,
    /// The dataset's column that says whose question it is. Left out, `tenant`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_column: Option<String>,
    /// Your own metrics. Ask for one as `rubric:NAME`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub rubrics: IndexMap<String, RubricSpec>,
}

impl MeasuresSpec {
    /// The value of `toxicity` that needs no model.
    pub const WORDS: &str = "words";

    pub fn tenant_column(&self) -> &str {
        self.tenant_column.as_deref().unwrap_or("tenant")
    }

    /// The language model that finds toxicity.
    pub fn toxicity_model(&self) -> Option<&String> {
        self.toxicity.as_ref().filter(|name| *name != Self::WORDS)
    }

    /// The names of its models, which are not those of judges.
    pub fn models(&self) -> impl Iterator<Item = &String> {
        let relevancy = self.answer_relevancy.iter();
        (relevancy.flat_map(|spec| spec.model.iter().chain([&spec.embedder])))
            .chain(self.toxicity_model())
            .chain(self.rubrics.values().map(|rubric| &rubric.model))
    }

    /// The files that are given, by their dotted keys.
    pub fn files(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        let rules = (self.coherence.as_mut()).and_then(|logic| logic.rules_file.as_mut());
        let all = [
            ("measures.json_schema", self.json_schema.as_mut()),
            ("measures.glossary", self.glossary.as_mut()),
            ("measures.coherence.rules_file", rules),
        ];
        all.into_iter().filter_map(|(key, file)| Some((key, file?)))
    }
}

/// How near an answer is to its question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RelevancySpec {
    /// An embedding model: a name from `models`, or `PROVIDER/MODEL`.
    pub embedder: String,
    /// A language model that writes the questions which the answer would suit. Left out, the
    /// answer itself is compared with the question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// A passage is stale if it fails either test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct StaleSpec {
    /// A passage with an earlier date is stale, such as 2025-01-31.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// A passage of a lower version is stale. `latest` is the highest of its own document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl StaleSpec {
    pub const LATEST: &str = "latest";
}

/// A scale on which a language model places each answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RubricSpec {
    /// A name from `models`, `PROVIDER/MODEL`, or `self`.
    pub model: String,
    /// What is to be graded.
    pub criterion: String,
    /// What an answer at each level is like, from the worst to the best: 2 to 9 of them.
    pub levels: Vec<String>,
    /// What the model reads beside the question and the answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<Shown>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    Passages,
    References,
}
