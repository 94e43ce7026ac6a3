//! What a detector says about an answer.

use std::ops::Range;

use indexmap::IndexMap;

use crate::{Reason, Score, Verdict};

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
    /// Given by a fusion and a cascade.
    pub level: Option<Level>,
    /// The tier of a cascade that decided, or [`Self::NEEDS_REVIEW`].
    pub tier: Option<String>,
    /// One for each claim, where the risk rests on a judge's verdicts.
    pub verdicts: Vec<Verdict>,
}

impl Finding {
    pub const NEEDS_REVIEW: &str = "needs review";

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
            level: None,
            tier: None,
            verdicts: Vec::new(),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Low,
    Medium,
    High,
    Critical,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Critical];

    /// The risks from which the level is medium, high and critical, unless others are set.
    pub const FROM: [f64; 3] = [0.20, 0.40, 0.65];

    pub fn of(risk: f64, from: [f64; 3]) -> Self {
        // A weighted mean of risks of 0.4 may fall a rounding error short of it.
        Self::ALL[from.iter().filter(|&&from| risk + 1e-12 >= from).count()]
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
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
