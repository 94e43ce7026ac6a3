//! A score is a value or a reason.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Score {
    Ok(f64),
    NotApplicable(Reason),
    Failed(String),
}

impl Score {
    /// `part / whole`, or not applicable for `when_empty` if there is no whole.
    pub fn ratio(part: usize, whole: usize, when_empty: Reason) -> Self {
        match whole {
            0 => Self::NotApplicable(when_empty),
            _ => Self::Ok(part as f64 / whole as f64),
        }
    }

    pub fn flag(yes: bool) -> Self {
        Self::Ok(f64::from(u8::from(yes)))
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Ok(value) => Some(*value),
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Ok(_) => Status::Ok,
            Self::NotApplicable(_) => Status::NotApplicable,
            Self::Failed(_) => Status::Failed,
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Ok(_) => None,
            Self::NotApplicable(reason) => Some(reason.as_str()),
            Self::Failed(cause) => Some(cause),
        }
    }
}

/// Why a metric says nothing about a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Refusal,
    NoAnswer,
    NoClaims,
    NoContexts,
    NoReferences,
    NoRelevantIds,
    NoPassageIds,
    NoCitations,
    NoLabel,
    Answerable,
    Unanswerable,
    AnswerabilityUnknown,
    EmptyCell,
    NoPartApplies,
    NoSamples,
    FewSamples,
    NoSampling,
    NoQuestion,
    NoLogprobs,
    NoKnownFacts,
    NoReferenceClaims,
    NoQuestionText,
    NoTerms,
    NoTenant,
    NoPassageTenants,
    NoPassageAges,
    NoPassageTitles,
    NothingToShow,
    NotProbed,
    NoTrace,
    NoReplay,
    ReturnedNone,
}

impl Reason {
    /// The words stored in the `reason` column.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Refusal => "refusal",
            Self::NoAnswer => "no answer",
            Self::NoClaims => "no claims",
            Self::NoContexts => "no contexts",
            Self::NoReferences => "no references",
            Self::NoRelevantIds => "no relevant ids",
            Self::NoPassageIds => "passages without ids",
            Self::NoCitations => "no answer cites",
            Self::NoLabel => "no label",
            Self::Answerable => "answerable question",
            Self::Unanswerable => "unanswerable question",
            Self::AnswerabilityUnknown => "answerability unknown",
            Self::EmptyCell => "empty cell",
            Self::NoPartApplies => "no part applies",
            Self::NoSamples => "no samples",
            Self::FewSamples => "too few samples",
            Self::NoSampling => "the generator does not sample",
            Self::NoQuestion => "no question to draw samples for",
            Self::NoLogprobs => "no log-probabilities",
            Self::NoKnownFacts => "unknown to the knowledge base",
            Self::NoReferenceClaims => "references without claims",
            Self::NoQuestionText => "no question",
            Self::NoTerms => "no glossary term in the question",
            Self::NoTenant => "example without a tenant",
            Self::NoPassageTenants => "passages without tenants",
            Self::NoPassageAges => "passages without dates or versions",
            Self::NoPassageTitles => "passages without titles to match versions by",
            Self::NotProbed => "the probe does not apply",
            Self::NothingToShow => "no passages or references for the rubric",
            Self::NoTrace => "no trace",
            Self::NoReplay => "no replay",
            Self::ReturnedNone => "the function returned None",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The `status` column of the tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Ok,
    NotApplicable,
    Failed,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Ok, Self::NotApplicable, Self::Failed];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::NotApplicable => "not_applicable",
            Self::Failed => "failed",
        }
    }
}
