//! Detectors give an answer a risk of hallucination, and say why.

mod calibration;
mod cascade;
mod claims;
mod column;
mod floors;
mod fusion;
mod judged;
mod knowledge_base;
mod logic;
mod reading;
mod roster;
mod sampling;
mod selfcheck;
mod semantic_entropy;
mod subject;
mod suite;
mod token_uncertainty;

use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{DetectorKind, Rule};
use ragtrial_core::{Error, Finding, Knowledge, Result};
use ragtrial_models::{CallError, Caller, Model, Prompts};

use crate::Judge;
pub use calibration::read as read_calibration;
pub use column::read_score;
pub use floors::Floor;
pub use judged::{doubted, judges_finding};
pub use roster::{Entry, Roster};
pub use sampling::says_yes;
pub(crate) use sampling::{cosine, embed};
pub use subject::{Author, Draw, Sample, Sampler, Subject};
pub use suite::{Findings, Suite};
pub use token_uncertainty::places::{places, whole_words};

async fn build(kind: &DetectorKind, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    match kind {
        DetectorKind::Length(_) => Ok(Box::new(Floor::Length)),
        DetectorKind::NovelWords(settings) => Ok(Box::new(Floor::NovelWords(settings.variant))),
        DetectorKind::FlagAll(_) => Ok(Box::new(Floor::FlagAll)),
        DetectorKind::Claims(settings) => claims::build(settings, workshop).await,
        DetectorKind::Factual(settings) => judged::factual(settings, workshop).await,
        DetectorKind::Selfcheck(settings) => selfcheck::build(settings, workshop).await,
        DetectorKind::SemanticEntropy(spec) => semantic_entropy::build(spec, workshop).await,
        DetectorKind::TokenUncertainty(spec) => token_uncertainty::build(spec, workshop).await,
        DetectorKind::KnowledgeBase(settings) => knowledge_base::build(settings, workshop),
        DetectorKind::Logic(settings) => logic::build(settings, workshop).await,
        DetectorKind::Column(settings) => Ok(Box::new(column::Column(settings.clone()))),
        DetectorKind::Fusion(_) | DetectorKind::Cascade(_) => Err(Error::input(
            "a fusion or a cascade is built with its members",
        )),
    }
}

pub trait Detector: Send + Sync {
    /// The method, models and prompt. The runner adds the name.
    fn facts(&self) -> JudgeFacts;

    /// What a reader of its risks must know.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The subject is never a refusal.
    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>>;
}

/// Opens what a detector's settings name.
pub trait Workshop: Send + Sync {
    /// A model, by any name that a spec may use for one.
    fn model<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<Model>>;

    /// A judge, by any name that `judges` may hold.
    fn judge<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<Arc<dyn Judge>>>;

    fn prompts(&self) -> &Prompts;

    /// The triples and aliases in a file.
    fn knowledge(&self, path: &Path) -> Result<Knowledge> {
        Err(Error::cannot_read(path, "no files can be read here"))
    }

    /// The rules in a file.
    fn rules(&self, path: &Path) -> Result<Vec<Rule>> {
        Err(Error::cannot_read(path, "no files can be read here"))
    }

    /// The model of the arm's generator.
    fn writer(&self) -> Option<Model> {
        None
    }

    /// Has the generator report its tokens' log-probabilities, with so many alternatives.
    fn ask_for_logprobs(&self, _alternatives: u8) {}

    /// Whether the data has text in Latin script, and whether it has text in any other.
    fn scripts(&self) -> (bool, bool);
}

#[cfg(test)]
mod tests;
