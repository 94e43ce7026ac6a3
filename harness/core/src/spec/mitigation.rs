//! `mitigation:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A method that repairs a trial on its way to the answer. A kind alone is short for
/// `{kind: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MitigationSpec {
    pub kind: MitigationKind,
    /// What passes: a passage's grade, a claim's support or a token's probability.
    #[serde(default = "default_threshold")]
    #[schemars(range(min = 0, max = 1))]
    pub threshold: f64,
    /// The most times that one trial searches again.
    #[serde(default = "default_two")]
    #[schemars(range(min = 1, max = 10))]
    pub rounds: usize,
    /// How many new passages each further search brings.
    #[serde(default = "default_two")]
    #[schemars(range(min = 1, max = 100))]
    pub new_passages: usize,
    /// For `corrective`: the language model that grades passages. Left out, `self`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grader: Option<String>,
    /// For `corrective`: a reranker that grades passages, in place of `grader`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reranker: Option<String>,
    /// For `corrective`: it searches again while fewer passages than this pass. Left out, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub enough: Option<usize>,
    /// For `corrective`: a language model that writes the next query. Left out, the question is
    /// searched further down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewriter: Option<String>,
    /// For `self-reflective`: the judge that checks each draft. Left out, `self`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub critic: Option<String>,
    /// For `self-reflective`: a language model that decides whether a question needs passages at
    /// all. Left out, every question does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub router: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MitigationKind {
    /// The baseline. It ignores the other keys.
    None,
    /// Grades the passages, drops the bad ones and searches again.
    Corrective,
    /// Checks the draft's claims, searches for the doubtful ones and revises.
    SelfReflective,
    /// Searches again where the generator is unsure of a token, and writes on from there.
    ForwardLooking,
}

impl MitigationKind {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Corrective => "corrective",
            Self::SelfReflective => "self-reflective",
            Self::ForwardLooking => "forward-looking",
        }
    }
}

impl MitigationSpec {
    /// The language model that grades passages, if one does.
    pub fn grader(&self) -> Option<&str> {
        let is_used = self.kind == MitigationKind::Corrective && self.reranker.is_none();
        is_used.then(|| self.grader.as_deref().unwrap_or("self"))
    }

    /// The judge of drafts, if there are any.
    pub fn critic(&self) -> Option<&str> {
        let is_used = self.kind == MitigationKind::SelfReflective;
        is_used.then(|| self.critic.as_deref().unwrap_or("self"))
    }

    /// The names of its models, by key. The critic is a judge, and not among them.
    pub fn models(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("grader", self.grader()),
            ("reranker", self.reranker.as_deref()),
            ("rewriter", self.rewriter.as_deref()),
            ("router", self.router.as_deref()),
        ];
        all.into_iter().filter_map(|(key, name)| Some((key, name?)))
    }

    /// The most passages that it may put after the retriever's own.
    pub fn most_added(&self) -> usize {
        match self.kind {
            MitigationKind::None | MitigationKind::Corrective => 0,
            _ => self.rounds * self.new_passages,
        }
    }
}

impl super::Spec {
    /// `None` also for the kind `none`.
    pub fn mitigation(&self) -> Option<&MitigationSpec> {
        (self.mitigation.as_ref()).filter(|spec| spec.kind != MitigationKind::None)
    }
}

fn default_threshold() -> f64 {
    0.5
}

fn default_two() -> usize {
    2
}
