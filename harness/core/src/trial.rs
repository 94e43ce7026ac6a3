//! What one trial observed. Metrics are pure functions of these records.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::{ClaimType, Detection, Example, Flag, Passage, Stance, Status};

/// One example, in one run, of one arm.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub example: Arc<Example>,
    /// The example as the dataset has it, once a probe has changed the trial.
    pub unprobed: Option<Arc<Example>>,
    /// Counts from 1.
    pub run: u32,
    /// The passages that the answer rests on, best first. `[n]` cites the nth.
    pub hits: Observed<Vec<Hit>>,
    pub answer: Observed<Answer>,
    /// Empty for a refusal.
    pub claims: Vec<Claim>,
    /// Why a model could not make the claims, which are then empty.
    pub claims_failure: Option<String>,
    /// One for each judge of the arm, in the spec's order.
    pub judgements: Vec<Judgement>,
    /// One for each detector of the arm, in the spec's order.
    pub detections: Vec<Detection>,
    pub measured: crate::Measured,
    /// What the pipeline's methods did on the way to the answer, in order.
    pub steps: Vec<Step>,
    /// `None` unless the arm has a `diagnosis`.
    pub diagnosis: Option<Box<crate::Diagnosis>>,
    /// `None` unless the example has a trace, and the arm judges it.
    pub trajectory: Option<Box<crate::Trajectory>>,
    pub calls: Vec<CallRecord>,
}

/// One thing that a method did, such as searching again or declining to answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The method's name in the spec.
    pub method: &'static str,
    /// A word or two to count by, such as `searched_again`.
    pub action: &'static str,
    /// What it acted on: a query, a passage's id or a draft.
    pub subject: Option<String>,
    /// The figure that decided it.
    pub value: Option<f64>,
}

impl Trial {
    /// The cause of the first stage that failed.
    pub fn failure(&self) -> Option<&str> {
        let judged = self.judgements.iter();
        let mut judged = judged.filter_map(|j| j.verdicts.failure().or(j.citations.failure()));
        let mut risks = self.detections.iter().map(|found| &found.finding.risk);
        self.hits
            .failure()
            .or(self.answer.failure())
            .or(self.claims_failure.as_deref())
            .or_else(|| judged.next())
            .or_else(|| risks.find(|risk| risk.status() == Status::Failed)?.reason())
            .or_else(|| self.measured.failure())
            .or_else(|| self.trajectory.as_ref()?.faults.failure())
    }
}

/// The outcome of one stage.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Observed<T> {
    /// The stage had nothing to do, or the dataset did not provide it.
    #[default]
    Absent,
    Done(T),
    Failed(String),
}

impl<T> Observed<T> {
    pub fn done(&self) -> Option<&T> {
        match self {
            Self::Done(value) => Some(value),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Failed(cause) => Some(cause),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub passage: Arc<Passage>,
    /// `None` when the passage was given without one.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    /// The answer declines and asserts nothing.
    pub refused: bool,
    /// Whether the generator wrote it, so that the dataset's label does not describe it.
    pub generated: bool,
}

/// One checkable statement of an answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The answer's words, without citation marks; for an atomic claim, the model's.
    pub text: String,
    /// What a judge checks: `text`, joined with the question when it cannot stand alone.
    pub statement: String,
    /// Where it, or an atomic claim's sentence, lies in the answer, in code points.
    pub span: Range<usize>,
    /// In the order written, repeats kept.
    pub citations: Vec<Citation>,
    pub claim_type: ClaimType,
    pub stance: Stance,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Citation {
    /// An index into the trial's hits, from 0.
    Passage(usize),
    /// A mark that points to no passage, as written.
    Dangling(String),
}

/// One judge's findings on one answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The name as written in the spec.
    pub judge: String,
    /// One for each claim, against all of the trial's passages.
    pub verdicts: Observed<Vec<Verdict>>,
    /// The whole answer's risk as the judge pools its verdicts. `None` leaves it to the weakest.
    pub risk: Option<f64>,
    /// One for each claim, against the passages that it cites.
    pub citations: Observed<Vec<CitationCheck>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub kind: VerdictKind,
    /// The probability that the evidence supports the claim.
    pub support: f64,
    /// The passages that the verdict rests on.
    pub evidence_ids: Vec<String>,
    pub reason: Option<String>,
    /// The parts of the claim that the evidence does not support, where the judge can tell.
    pub flags: Vec<Flag>,
    /// The figures that the support was made from, by name. All are finite.
    pub signals: IndexMap<String, f64>,
}

impl Verdict {
    pub fn new(kind: VerdictKind, support: f64) -> Self {
        Self {
            kind,
            support,
            evidence_ids: Vec::new(),
            reason: None,
            flags: Vec::new(),
            signals: IndexMap::new(),
        }
    }

    pub fn is_supported(&self) -> bool {
        self.kind == VerdictKind::Supported
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictKind {
    Supported,
    Contradicted,
    Unsupported,
}

impl VerdictKind {
    pub const ALL: [Self; 3] = [Self::Supported, Self::Contradicted, Self::Unsupported];

    /// What it adds to an answer's factual consistency, which is the mean over the claims.
    pub fn credit(self) -> f64 {
        match self {
            Self::Supported => 1.0,
            Self::Unsupported => 0.5,
            Self::Contradicted => 0.0,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Contradicted => "contradicted",
            Self::Unsupported => "unsupported",
        }
    }
}

/// The verdicts that ALCE's citation metrics need for one claim.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CitationCheck {
    /// The cited passages together support the claim. False without citations or with a
    /// dangling one.
    pub supported: bool,
    /// For each counted citation (the first three; none if one dangles), whether it helps.
    pub helpful: Vec<bool>,
}

/// The part of a trial that made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Retrieve,
    Generate,
    /// What a mitigation calls beside searches and drafts: grades, critiques and queries.
    Mitigate,
    Extract,
    Judge,
    /// All that is called to find out why a finished trial went wrong.
    Diagnose,
}

impl Stage {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Retrieve => "retrieve",
            Self::Generate => "generate",
            Self::Mitigate => "mitigate",
            Self::Extract => "extract",
            Self::Judge => "judge",
            Self::Diagnose => "diagnose",
        }
    }
}

/// One model call that a trial rests on, as measured when it was first answered.
#[derive(Clone, Debug, PartialEq)]
pub struct CallRecord {
    /// The call's key in the log. Trials that share a call share its key.
    pub key: String,
    pub stage: Stage,
    /// The judge's name, for calls of [`Stage::Judge`].
    pub judge: Option<String>,
    pub model: String,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cached_input_tokens: Option<u64>,
    pub reasoning_tokens: Option<u64>,
    /// `None` when the price or the token counts are unknown.
    pub cost_usd: Option<f64>,
    /// Where the cost comes from.
    pub priced_by: Option<String>,
    /// `None` for a call in a batch.
    pub latency_ms: Option<f64>,
}
