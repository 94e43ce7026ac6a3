//! Answers a question from its passages.

mod attach;
mod extractive;
mod prompted;

use ragtrial_core::manifest::GeneratorFacts;
use ragtrial_core::spec::GeneratorSpec;
use ragtrial_core::{Hit, Result, text};
use ragtrial_models::{CallError, Caller, Model, Prompts};

use prompted::Prompted;

pub struct Generator {
    name: String,
    /// `None` for the extractive generator.
    prompted: Option<Prompted>,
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

    /// The answer, in which `[n]` cites the nth hit.
    pub async fn answer(
        &self,
        question: &str,
        hits: &[Hit],
        seed: u64,
        caller: &Caller,
    ) -> Result<String, CallError> {
        match &self.prompted {
            Some(prompted) => prompted.answer(question, hits, seed, caller).await,
            None => Ok(extractive::answer(question, hits)),
        }
    }
}

/// The refusal in the question's language.
fn refusal(question: &str) -> &'static str {
    if text::has_chinese(question) {
        text::REFUSAL_ZH
    } else {
        text::REFUSAL_EN
    }
}

/// The share of `wanted` that `found` holds; 0 when nothing is wanted.
fn share_found(wanted: &[String], found: &[String]) -> f64 {
    wanted.iter().filter(|term| found.contains(term)).count() as f64 / wanted.len().max(1) as f64
}

#[cfg(test)]
fn hits(texts: &[&str]) -> Vec<Hit> {
    let passage = |(id, text): (usize, &&str)| ragtrial_core::Passage::new(format!("p{id}"), *text);
    let passages = texts.iter().enumerate().map(passage);
    passages
        .map(|passage| Hit {
            passage: passage.into(),
            score: None,
        })
        .collect()
}
