//! What a detector says about an answer.

use std::ops::Range;

use indexmap::IndexMap;

use crate::{Reason, Score};

/// One detector's finding on one answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    /// The name as written in the spec.
    pub detector: String,
    pub finding: Finding,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// From 0 to 1; higher is worse.
    pub risk: Score,
    /// Why the risk is what it is, in a sentence or two.
    pub explanation: Option<String>,
    pub flags: Vec<Flag>,
    /// The figures that the risk was made from, by name. All are finite.
    pub signals: IndexMap<String, f64>,
}

impl Finding {
    pub fn new(risk: f64, explanation: impl Into<String>) -> Self {
        Self {
            explanation: Some(explanation.into()),
            ..Self::bare(Score::Ok(risk))
        }
    }

    pub fn not_applicable(reason: Reason) -> Self {
        Self::bare(Score::NotApplicable(reason))
    }

    pub fn bare(risk: Score) -> Self {
        Self {
            risk,
            explanation: None,
            flags: Vec::new(),
            signals: IndexMap::new(),
        }
    }

    pub fn with_flags(self, flags: Vec<Flag>) -> Self {
        Self { flags, ..self }
    }

    pub fn with_signal(mut self, name: &str, value: f64) -> Self {
        self.signals.insert(name.to_owned(), value);
        self
    }
}

/// A part of an answer that a judge or a detector doubts.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    /// Where it lies in the answer, in code points.
    pub span: Range<usize>,
    /// From 0 to 1; higher is worse.
    pub risk: f64,
    pub reason: String,
}
