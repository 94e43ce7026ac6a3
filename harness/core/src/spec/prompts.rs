//! `prompts:` in a spec.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Files to use in place of the built-in prompts, which `ragtrial prompts NAME` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PromptsSpec {
    /// For a generator that is asked to cite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<PathBuf>,
    /// For a generator whose citations are attached afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_short: Option<PathBuf>,
    /// For a model that makes atomic claims.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<PathBuf>,
    /// For a judge behind an endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<PathBuf>,
    /// For a local language model as a judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge_yes_no: Option<PathBuf>,
    /// For a local token classifier as a judge: what it reads before the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge_tokens: Option<PathBuf>,
    /// For a language model that compares a sentence with a sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selfcheck: Option<PathBuf>,
}

impl PromptsSpec {
    /// The files that are given, by the name of their prompt.
    pub fn files(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        let all = [
            ("answer", &mut self.answer),
            ("answer_short", &mut self.answer_short),
            ("claims", &mut self.claims),
            ("judge", &mut self.judge),
            ("judge_yes_no", &mut self.judge_yes_no),
            ("judge_tokens", &mut self.judge_tokens),
            ("selfcheck", &mut self.selfcheck),
        ];
        all.into_iter()
            .filter_map(|(name, file)| Some((name, file.as_mut()?)))
    }
}
