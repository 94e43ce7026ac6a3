//! One row of a drafted test set.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum QuestionKind {
    SingleHop,
    MultiHop,
    Comparison,
    Unanswerable,
}

impl QuestionKind {
    pub const ALL: [Self; 4] = [
        Self::SingleHop,
        Self::MultiHop,
        Self::Comparison,
        Self::Unanswerable,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SingleHop => "single-hop",
            Self::MultiHop => "multi-hop",
            Self::Comparison => "comparison",
            Self::Unanswerable => "unanswerable",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    pub id: String,
    pub question: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
    pub answerable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gold_evidence: Vec<Quote>,
    /// The passage that it was drafted from, so that intervals count its items as one cluster.
    pub group: String,
    pub kind: QuestionKind,
    pub provenance: &'static str,
    pub written_by: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Quote {
    pub document: String,
    pub quote: String,
}
