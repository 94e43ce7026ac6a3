//! What people say about an answer, and the records that hold it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Request, Span, or_default};

/// An end user's word on an answer. It needs at least one field beside `request_id`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Feedback {
    pub request_id: String,
    /// From 1, the worst, to 5. A rating alone is no label.
    pub rating: Option<u8>,
    /// Left out, it is true when there is a correction.
    pub hallucinated: Option<bool>,
    /// What the answer should have said.
    pub correction: Option<String>,
    pub comment: Option<String>,
}

/// A reviewer's word on an answer. It takes the answer off the queue, and outranks earlier labels.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    pub request_id: String,
    /// May be left out when a claim is marked as not supported, or all claims are marked.
    pub hallucinated: Option<bool>,
    #[serde(default, deserialize_with = "or_default")]
    pub claims: Vec<MarkedClaim>,
    pub reviewer: Option<String>,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkedClaim {
    /// Its place in `detected_claims`, from 0.
    pub index: usize,
    pub supported: bool,
    /// The service fills it in.
    pub span: Option<Span>,
}

/// A label is saved. `hallucinated` is what it counts as.
#[derive(Serialize, JsonSchema)]
pub struct Receipt {
    pub request_id: String,
    pub hallucinated: Option<bool>,
}

/// One request of the audit log.
#[derive(Serialize, JsonSchema)]
pub struct Record {
    pub request_id: String,
    /// As RFC 3339, in UTC.
    pub received_at: String,
    pub outcome: String,
    pub request: Request,
    /// The detection or the error as it was sent, or an unfinished stream's warnings.
    pub result: Value,
    /// Oldest first.
    pub feedback: Vec<Feedback>,
    /// Oldest first.
    pub reviews: Vec<Review>,
}

#[derive(Serialize, JsonSchema)]
pub struct Queue {
    /// How many answers wait for a reviewer.
    pub waiting: u64,
    /// The oldest of them.
    pub records: Vec<Record>,
}
