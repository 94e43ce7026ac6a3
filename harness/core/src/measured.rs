//! What was observed of a trial for the metrics that are asked for by name.

use crate::{Finding, Metric, Observed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measured {
    /// One for each judge, where a metric reads the references' claims.
    pub references: Vec<ReferenceChecks>,
    /// The cosine of the question with the answer, or with each question drawn from the answer.
    pub similarities: Observed<Vec<f64>>,
    /// What the `logic` detector found.
    pub logic: Option<Finding>,
    pub grades: Vec<(Metric, Observed<Grade>)>,
    /// What each of the user's functions returned. It may find that it does not apply.
    pub returned: Vec<(Metric, Observed<f64>)>,
}

impl Measured {
    pub fn failure(&self) -> Option<&str> {
        let mut checks = self.references.iter().flat_map(|checks| {
            let (recalled, useful) = (checks.recalled.failure(), checks.useful.failure());
            [checks.matches.failure(), recalled, useful]
        });
        let logic = self.logic.as_ref().map(|finding| &finding.risk);
        let logic = logic.filter(|risk| risk.status() == crate::Status::Failed);
        (checks.find_map(|cause| cause))
            .or(self.similarities.failure())
            .or(logic.and_then(|risk| risk.reason()))
            .or_else(|| self.grades.iter().find_map(|(_, grade)| grade.failure()))
            .or_else(|| self.returned.iter().find_map(|(_, value)| value.failure()))
    }
}

/// One judge's verdicts on the references that have claims. A part that no metric reads is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReferenceChecks {
    pub judge: String,
    /// One for each reference.
    pub matches: Observed<Vec<ClaimMatch>>,
    /// For each reference, its claims against all of the passages together.
    pub recalled: Observed<Vec<Vec<Checked>>>,
    /// For each passage, whether it alone supports a claim of some reference.
    pub useful: Observed<Vec<bool>>,
}

/// An answer and one reference, each held against the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClaimMatch {
    /// The answer's claims against the reference.
    pub answer: Vec<Checked>,
    /// The reference's claims against the answer.
    pub reference: Vec<Checked>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub claim: String,
    pub supported: bool,
}

/// The level of a rubric that a model chose.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    /// Counts from 1.
    pub level: usize,
    pub levels: usize,
    pub reason: Option<String>,
}
