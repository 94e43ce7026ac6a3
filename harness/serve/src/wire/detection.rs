//! What is said about an answer.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::Problem;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Detection {
    pub request_id: String,
    /// The risk is below the service's threshold, or the answer asserts nothing.
    pub is_acceptable: bool,
    pub outcome: Outcome,
    #[serde(flatten)]
    pub assessment: Assessment,
    /// In Chinese for a Chinese answer, and otherwise in English.
    pub recommendations: Vec<String>,
    /// It waits on the review page.
    pub needs_review: bool,
    /// The judge or detector whose risk counts.
    pub detector: String,
    /// Changes with any setting, model, prompt or file that can change a risk.
    pub fingerprint: String,
    pub cached: bool,
    /// From the request's arrival until it goes to the audit log.
    pub processing_time_ms: f64,
    /// Of this request's own model calls.
    pub cost_usd: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Acceptable,
    Flagged,
    /// A refusal, or an answer without claims.
    NothingToCheck,
    /// The detector lacks something, such as a context.
    Unchecked,
    /// Only in the audit log: the detector failed.
    Failed,
    /// Only in the audit log: a stream that has not reached its end.
    Unfinished,
}

impl Outcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Acceptable => "acceptable",
            Self::Flagged => "flagged",
            Self::NothingToCheck => "nothing_to_check",
            Self::Unchecked => "unchecked",
            Self::Failed => "failed",
            Self::Unfinished => "unfinished",
        }
    }
}

/// The part of a detection that depends only on the detector and the text, and is cached.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Assessment {
    /// The detector's `risk`, from 0 to 1. It is a probability only if the detector is calibrated.
    pub hallucination_probability: Option<f64>,
    /// `low`, `medium`, `high` or `critical`.
    pub risk_level: Option<String>,
    pub explanation: Option<String>,
    /// The tier of a cascade that decided, or `needs review`.
    pub tier: Option<String>,
    /// Factual consistency: the mean of 1 for each supported claim, 0.5 for each unsupported one
    /// and 0 for each contradicted one.
    pub fcs_score: Option<f64>,
    /// In nats.
    pub semantic_entropy: Option<f64>,
    /// The share of the claims that are unsupported or contradicted.
    pub false_claim_ratio: Option<f64>,
    /// For each score that is null, why.
    pub reasons: IndexMap<String, String>,
    /// Each judge and detector, by name.
    pub components: IndexMap<String, Component>,
    pub detected_claims: Vec<DetectedClaim>,
    /// The parts of the response that the detector doubts.
    pub flagged_spans: Vec<FlaggedSpan>,
    /// Present when the request has an `action`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Acted>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Component {
    /// Its risk, from 0 to 1.
    pub score: Option<f64>,
    /// Why it has no score.
    pub reason: Option<String>,
    pub explanation: Option<String>,
    /// The figures that the score was made from.
    pub signals: IndexMap<String, f64>,
}

/// A part of the response in Unicode code points, as Python counts them, without its `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DetectedClaim {
    pub text: String,
    pub span: Span,
    /// `definition`, `time_and_place`, `statistic`, `historical` or `general`.
    pub claim_type: String,
    /// `fact`, `inference` or `advice`.
    pub stance: String,
    /// `supported`, `unsupported` or `contradicted`; null if no judge was asked.
    pub verdict: Option<String>,
    /// The probability that the context supports it.
    pub support: Option<f64>,
    pub reason: Option<String>,
    /// The passages that the verdict rests on.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub id: String,
    /// The passage's sentence that shares most words with the claim.
    pub text: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FlaggedSpan {
    pub text: String,
    pub span: Span,
    pub risk: f64,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Acted {
    /// `rejected`, `corrected`, `annotated`, `cited`, `unchecked` or `unchanged`.
    pub result: String,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct BatchResults {
    /// One for each request, in order.
    pub results: Vec<BatchResult>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum BatchResult {
    Detection(Box<Detection>),
    Problem(Problem),
}
