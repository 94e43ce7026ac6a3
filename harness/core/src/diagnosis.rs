//! What went wrong in a trial, and at which stage.

use crate::{Observed, Score};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Why it is not known whether the trial went wrong.
    pub unchecked: Option<Score>,
    /// `None` for a sound trial, as is the cause.
    pub symptom: Option<Symptom>,
    pub cause: Option<Cause>,
    /// Whether the replays came out as the cause predicts. `None` where none could test it.
    pub confirmed: Option<bool>,
    /// In plain sentences.
    pub evidence: Vec<String>,
    /// The stage that kept some gold evidence from the trial, even if it did no harm.
    pub lost_in: Option<Cause>,
    pub with_gold: Observed<Counterfactual>,
    pub with_other_retriever: Observed<Counterfactual>,
    pub without_context: Observed<String>,
}

/// A trial's answer from other passages.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterfactual {
    pub answer: String,
    pub symptom: Option<Symptom>,
}

/// How an answer is bad. One that is bad in several ways has the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    NeedlessRefusal,
    WrongAnswer,
    Unfaithful,
    BadCitation,
}

impl Symptom {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NeedlessRefusal => "needless_refusal",
            Self::WrongAnswer => "wrong_answer",
            Self::Unfaithful => "unfaithful",
            Self::BadCitation => "bad_citation",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    ParsingOrChunking,
    Retrieval,
    OwnKnowledge,
    Reasoning,
    Citation,
    Unknown,
}

impl Cause {
    pub const ALL: [Self; 6] = [
        Self::ParsingOrChunking,
        Self::Retrieval,
        Self::OwnKnowledge,
        Self::Reasoning,
        Self::Citation,
        Self::Unknown,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::ParsingOrChunking => "parsing_or_chunking",
            Self::Retrieval => "retrieval",
            Self::OwnKnowledge => "own_knowledge",
            Self::Reasoning => "reasoning",
            Self::Citation => "citation",
            Self::Unknown => "unknown",
        }
    }
}
