//! Detectors give an answer a risk of hallucination, and say why.

mod subject;

use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Finding, Result};
use ragtrial_models::{CallError, Caller, Model, Prompts};

use crate::Judge;
pub use subject::{Draw, Sample, Sampler, Subject};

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

    /// Whether the data has text in Latin script, and whether it has text in any other.
    fn scripts(&self) -> (bool, bool);
}
