//! `refusal:` and `after_answer:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declines before generating when the evidence looks weak. A number alone is the threshold, and
/// `sweep` is a threshold of 0, which declines nothing and lets the report propose one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RefusalSpec {
    /// It declines below this confidence.
    #[schemars(range(min = 0, max = 1))]
    pub threshold: f64,
    /// Each signal's part in the confidence. Left out, all count alike; given, only those named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<SignalWeights>,
    /// The search's top score that counts as 0.5. Left out, 10 for BM25 and 0.5 for a dense search;
    /// other searches then give no `top_score`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub half_score: Option<f64>,
    /// For the proposed threshold: one wrong answer is as bad as this many over-refusals.
    #[schemars(range(min = 0))]
    pub wrong_cost: f64,
}

impl Default for RefusalSpec {
    fn default() -> Self {
        Self {
            threshold: 0.0,
            weights: None,
            half_score: None,
            wrong_cost: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SignalWeights {
    /// The search's best score.
    #[schemars(range(min = 0))]
    pub top_score: f64,
    /// How far the best passage is ahead of the second.
    #[schemars(range(min = 0))]
    pub margin: f64,
    /// How far a hybrid's parts find the same passages.
    #[schemars(range(min = 0))]
    pub agreement: f64,
    /// The reranker's best score.
    #[schemars(range(min = 0))]
    pub reranker: f64,
    /// How much of what the question asks for the passages hold.
    #[schemars(range(min = 0))]
    pub coverage: f64,
    /// No two passages contradict each other on the question.
    #[schemars(range(min = 0))]
    pub no_conflict: f64,
}

impl RefusalSpec {
    /// The method of its steps.
    pub const METHOD: &str = "refusal";
    pub const SIGNALS: [&str; 6] = [
        "top_score",
        "margin",
        "agreement",
        "reranker",
        "coverage",
        "no_conflict",
    ];

    /// In the order of [`Self::SIGNALS`].
    pub fn weights(&self) -> [f64; 6] {
        self.weights.map_or([1.0; 6], |of| {
            [
                of.top_score,
                of.margin,
                of.agreement,
                of.reranker,
                of.coverage,
                of.no_conflict,
            ]
        })
    }
}

/// Checks each answer against its passages, and acts on it before it is scored. An action alone is
/// short for `{action: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AfterAnswerSpec {
    pub action: AfterAction,
    /// Checks each claim. Left out, the first of `judges`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// For `by-risk`: the detector that gives the risk. Left out, the judge does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detector: Option<String>,
    /// The language model that corrects. Left out, unsupported sentences are removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corrector: Option<String>,
    /// For `by-risk`: from this risk up an answer is annotated. Left out, none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub annotate_from: Option<f64>,
    /// For `by-risk`: from this risk up an answer is corrected.
    #[schemars(range(min = 0))]
    pub correct_from: f64,
    /// For `by-risk`: from this risk up an answer is rejected. Above 1, none is.
    #[schemars(range(min = 0))]
    pub reject_from: f64,
}

impl Default for AfterAnswerSpec {
    fn default() -> Self {
        Self {
            action: AfterAction::ByRisk,
            judge: None,
            detector: None,
            corrector: None,
            annotate_from: None,
            correct_from: 0.40,
            reject_from: 0.65,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AfterAction {
    /// The baseline. It ignores the other keys.
    None,
    /// One of the others, by the answer's risk.
    ByRisk,
    /// Cites the evidence of each supported claim.
    Cite,
    /// Also marks each claim as verified, partly verified or unverified.
    Annotate,
    /// Rewrites or removes what is not supported.
    Correct,
    /// Declines in place of an answer with a claim that is not supported.
    Reject,
}

impl AfterAnswerSpec {
    /// The method of its steps.
    pub const METHOD: &str = "after_answer";

    /// The detector, if the action reads a risk.
    pub fn detector(&self) -> Option<&str> {
        (self.detector.as_deref()).filter(|_| self.action == AfterAction::ByRisk)
    }

    /// The corrector, if the action may correct.
    pub fn corrector(&self) -> Option<&str> {
        let corrects = matches!(self.action, AfterAction::ByRisk | AfterAction::Correct);
        self.corrector.as_deref().filter(|_| corrects)
    }
}

impl super::Spec {
    /// `None` also for the action `none`.
    pub fn after_answer(&self) -> Option<&AfterAnswerSpec> {
        (self.after_answer.as_ref()).filter(|spec| spec.action != AfterAction::None)
    }
}
