//! All that a detector may see of a trial, which leaves out its labels and gold answers.

use futures::future::BoxFuture;
use indexmap::IndexMap;
use ragtrial_core::Claim;
use ragtrial_models::{CallError, Caller, Model, TokenLogprob};

use crate::Case;

pub struct Subject<'a> {
    pub question: &'a str,
    pub answer: &'a str,
    pub claims: &'a [Claim],
    /// `None` when the trial has no contexts.
    pub case: Option<&'a Case<'a>>,
    /// The example's other columns.
    pub columns: &'a IndexMap<String, String>,
    /// Empty unless a model wrote the answer and gave its log-probabilities.
    pub tokens: &'a [TokenLogprob],
    /// Other answers to the question that came with the dataset's own.
    pub given_samples: &'a [String],
    /// `None` when no other answers can be drawn.
    pub sampler: Option<&'a dyn Sampler>,
}

/// Draws other answers to a subject's question.
pub trait Sampler: Send + Sync {
    fn author(&self) -> Author;

    /// A sample from `model`, or else from the answer's author. The same draw always gives the
    /// same sample, so detectors share their samples in the log.
    fn draw<'a>(
        &'a self,
        draw: Draw,
        model: Option<&'a Model>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Sample, CallError>>;
}

/// What wrote a subject's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Dataset,
    /// A generator without a model, which always writes the same.
    Extractive,
    /// A model or a user's system, which can be asked again.
    Sampling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// Counts from 1.
    pub number: u32,
    pub temperature: f64,
    pub logprobs: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub text: String,
    /// Empty where the provider gives no log-probabilities.
    pub tokens: Vec<TokenLogprob>,
    /// Its source is known not to have applied the temperature.
    pub ignored_temperature: bool,
}
