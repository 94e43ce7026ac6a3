//! Answers a question from its passages.

mod attach;
mod extractive;
mod prompted;

use ragtrial_core::manifest::GeneratorFacts;
use ragtrial_core::spec::GeneratorSpec;
use ragtrial_core::{Hit, Result};
use ragtrial_models::{CallError, Caller, Model, Prompts, TokenLogprob};

use prompted::Prompted;

pub struct Generator {
    name: String,
    /// `None` for the extractive generator.
    prompted: Option<Prompted>,
}

/// How one answer or sample is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Asking {
    pub seed: u64,
    /// In place of the generator's own.
    pub temperature: Option<f64>,
    /// Asks for log-probabilities, with this many alternatives.
    pub logprobs: Option<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Written {
    pub text: String,
    /// The model's own, so without any attached citations.
    pub tokens: Vec<TokenLogprob>,
    pub ignored_temperature: bool,
}

impl Generator {
    pub fn extractive() -> Self {
        Self {
            name: GeneratorSpec::EXTRACTIVE.to_owned(),
            prompted: None,
        }
    }

    pub fn with_model(spec: &GeneratorSpec, model: Model, prompts: &Prompts) -> Result<Self> {
        Ok(Self {
            name: spec.model.clone(),
            prompted: Some(Prompted::new(spec, model, prompts)?),
        })
    }

    pub fn facts(&self) -> GeneratorFacts {
        let facts = self
            .prompted
            .as_ref()
            .map(Prompted::facts)
            .unwrap_or_default();
        GeneratorFacts {
            name: self.name.clone(),
            ..facts
        }
    }

    /// `None` for the extractive generator.
    pub fn model(&self) -> Option<&Model> {
        self.prompted.as_ref().map(|prompted| &prompted.model)
    }

    /// An answer, in which `[n]` cites the nth hit. Without `hits`, a model gets the bare question.
    pub async fn write(
        &self,
        question: &str,
        hits: Option<&[Hit]>,
        asking: Asking,
        caller: &Caller,
    ) -> Result<Written, CallError> {
        match &self.prompted {
            Some(prompted) => prompted.write(question, hits, None, asking, caller).await,
            None => Ok(Written {
                text: extractive::answer(question, hits.unwrap_or_default()),
                ..Written::default()
            }),
        }
    }

    /// As [`Self::write`], with a note after the prompt. The extractive generator reads none.
    pub async fn write_noting(
        &self,
        question: &str,
        hits: &[Hit],
        note: Option<&str>,
        asking: Asking,
        caller: &Caller,
    ) -> Result<Written, CallError> {
        let hits = Some(hits);
        match &self.prompted {
            Some(prompted) => prompted.write(question, hits, note, asking, caller).await,
            None => self.write(question, hits, asking, caller).await,
        }
    }
}

/// The share of `wanted` that `found` holds; 0 when nothing is wanted.
fn share_found(wanted: &[String], found: &[String]) -> f64 {
    wanted.iter().filter(|term| found.contains(term)).count() as f64 / wanted.len().max(1) as f64
}

#[cfg(test)]
pub fn hits(texts: &[&str]) -> Vec<Hit> {
    let passage = |(id, text): (usize, &&str)| ragtrial_core::Passage::new(format!("p{id}"), *text);
    let passages = texts.iter().enumerate().map(passage);
    passages
        .map(|passage| Hit {
            passage: passage.into(),
            score: None,
        })
        .collect()
}
