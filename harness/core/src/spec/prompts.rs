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
    /// For a model that turns a question into a query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<PathBuf>,
    /// For a model that summarises a community of passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub community: Option<PathBuf>,
    /// For a language model that grades passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade_passage: Option<PathBuf>,
    /// For a language model that writes the next query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_query: Option<PathBuf>,
    /// For a language model that decides whether to search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_passages: Option<PathBuf>,
    /// What follows the generator's prompt when it revises its draft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revise_draft: Option<PathBuf>,
    /// What follows the generator's prompt when it continues its draft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continue_draft: Option<PathBuf>,
    /// For a language model that corrects an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correct_answer: Option<PathBuf>,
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
    /// For a model that grades an answer by a rubric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rubric: Option<PathBuf>,
    /// For a model that writes the questions which an answer would suit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_relevancy: Option<PathBuf>,
    /// For a model that drafts test questions in `ragtrial synth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synth: Option<PathBuf>,
    /// For a language model that judges a trace's steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_steps: Option<PathBuf>,
    /// For a language model that replays a trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_replay: Option<PathBuf>,
}

impl PromptsSpec {
    /// The files that are given, by the name of their prompt.
    pub fn files(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        let all = [
            ("answer", &mut self.answer),
            ("answer_short", &mut self.answer_short),
            ("rewrite", &mut self.rewrite),
            ("community", &mut self.community),
            ("grade_passage", &mut self.grade_passage),
            ("next_query", &mut self.next_query),
            ("needs_passages", &mut self.needs_passages),
            ("revise_draft", &mut self.revise_draft),
            ("continue_draft", &mut self.continue_draft),
            ("correct_answer", &mut self.correct_answer),
            ("claims", &mut self.claims),
            ("judge", &mut self.judge),
            ("judge_yes_no", &mut self.judge_yes_no),
            ("judge_tokens", &mut self.judge_tokens),
            ("selfcheck", &mut self.selfcheck),
            ("rubric", &mut self.rubric),
            ("answer_relevancy", &mut self.answer_relevancy),
            ("synth", &mut self.synth),
            ("trace_steps", &mut self.trace_steps),
            ("trace_replay", &mut self.trace_replay),
        ];
        all.into_iter()
            .filter_map(|(name, file)| Some((name, file.as_mut()?)))
    }
}
