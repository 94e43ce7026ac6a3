//! Internal to ragtrial, with no stable API: records, the spec's types and text handling.
//!
//! Nothing here reads a file or calls a model.

pub mod calibration;
mod claim_class;
mod diagnosis;
mod dollars;
mod error;
mod example;
mod finding;
pub mod gate;
mod glossary;
mod gold;
pub mod hash;
mod knowledge;
mod language;
pub mod manifest;
mod measured;
mod meta;
mod metric;
mod own_name;
mod score;
mod shard;
pub mod spec;
pub mod suggest;
pub mod text;
mod trace;
mod trial;

pub use claim_class::{ClaimType, Stance};
pub use diagnosis::{Cause, Counterfactual, Diagnosis, Symptom};
pub use dollars::Dollars;
pub use error::{Error, ErrorKind, Result};
pub use example::{AnswerScoring, Example, LabelledSpan, Meta, Origin, Passage, Relevance};
pub use finding::{Detection, Finding, Flag, Level};
pub use glossary::{Glossary, Term};
pub use gold::{Evidence, Fate, Gold, GoldPiece, GoldPlace};
pub use knowledge::{Knowledge, Triple};
pub use language::Language;
pub use measured::{Checked, ClaimMatch, Grade, Measured, ReferenceChecks};
pub use metric::{Direction, Metric};
pub use own_name::OwnName;
pub use score::{Reason, Score, Status};
pub use shard::Shard;
pub use trace::{Act, Event, FaultFamily, StepKind, Tool, ToolCall, Trace, TraceFault, Trajectory};
pub use trial::{
    Answer, CallRecord, Citation, CitationCheck, Claim, Hit, Judgement, Observed, Stage, Step,
    Trial, Verdict, VerdictKind,
};
