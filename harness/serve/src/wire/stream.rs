//! The messages of `/detect/stream`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Detection, Evidence, Span};
use crate::problem::Problem;

/// A client's message after its first, which is a request with the response so far.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// More of the response.
    #[serde(default)]
    pub text: String,
    /// The response is whole.
    #[serde(default)]
    pub done: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A sentence that the context does not support, or that breaks a rule.
    Warning(Warning),
    /// Every warning up to this code point of the response has been sent.
    Checked { request_id: String, to: usize },
    /// The whole answer's detection, as `/detect` gives it. The stream ends.
    Result(Box<Detection>),
    /// The stream ends.
    Error(Problem),
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Warning {
    pub request_id: String,
    pub text: String,
    pub span: Span,
    pub risk: f64,
    pub reason: String,
    pub evidence: Vec<Evidence>,
}
