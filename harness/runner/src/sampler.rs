//! Draws other answers to a trial's question, from whatever wrote its own.

use futures::future::BoxFuture;
use ragtrial_core::hash::{Hasher, trial_seed};
use ragtrial_core::spec::{DetectorKind, GeneratorSpec, Spec};
use ragtrial_core::{Hit, Trial, text};
use ragtrial_detect::detectors::{Author, Draw, Entry, Sample, Sampler};
use ragtrial_models::{CallError, Caller, Model, Prompts, Query, assumed_answer};
use ragtrial_pipeline::{Asking, Generator, System};

/// What may write an arm's samples.
#[derive(Clone, Copy)]
pub struct Authors<'a> {
    pub spec: &'a Spec,
    pub prompts: &'a Prompts,
    pub detectors: &'a [Entry],
    /// A system that writes answers.
    pub system: Option<&'a System>,
    /// In a dry run, the system's samples are counted and then assumed.
    pub is_system_rehearsed: bool,
    pub generator: Option<&'a Generator>,
}

pub struct TrialSampler<'a> {
    pub authors: Authors<'a>,
    pub trial: &'a Trial,
}

impl TrialSampler<'_> {
    fn hits(&self) -> Option<&[Hit]> {
        self.trial.hits.done().map(Vec::as_slice)
    }

    /// Fits 31 bits, as the trial's own does.
    fn seed(&self, draw: Draw) -> u64 {
        let Trial { run, example, .. } = self.trial;
        let mut hasher = Hasher::default();
        hasher.field(trial_seed(self.authors.spec.seed, *run, &example.id).to_le_bytes());
        hasher.field("sample");
        hasher.field(draw.number.to_le_bytes());
        hasher.number() >> 33
    }

    async fn write(
        &self,
        generator: &Generator,
        draw: Draw,
        caller: &Caller,
    ) -> Result<Sample, CallError> {
        // If one detector needs log-probabilities all get them, or their requests would differ.
        let logprobs = draw.logprobs || weighs_samples(self.authors.detectors);
        let hottest = generator.model().map_or(f64::MAX, highest_temperature);
        let asking = Asking {
            seed: self.seed(draw),
            temperature: Some(draw.temperature.min(hottest)),
            logprobs: logprobs.then_some(1),
        };
        let question = &self.trial.example.question;
        let written = generator
            .write(question, self.hits(), asking, caller)
            .await?;
        Ok(Sample {
            text: written.text,
            tokens: written.tokens,
            ignored_temperature: written.ignored_temperature,
        })
    }

    /// A system takes no temperature, so only the seed differs from the trial's own query.
    async fn ask(&self, system: &System, draw: Draw, caller: &Caller) -> Result<Sample, CallError> {
        let Trial { run, example, .. } = self.trial;
        let given = self.hits().filter(|_| !system.facts().role.retrieves());
        let query = Query {
            id: example.id.clone(),
            question: example.question.clone(),
            run: *run,
            seed: self.seed(draw),
            contexts: given.map(|hits| hits.iter().map(|hit| (*hit.passage).clone()).collect()),
        };
        let answer = match system.ask(query, caller).await {
            Err(CallError::Failed(_)) if self.authors.is_system_rehearsed => {
                assumed_answer(&self.seed(draw).to_string())
            }
            said => said?.answer.unwrap_or_default(),
        };
        Ok(Sample {
            text: text::after_reasoning(&answer).unwrap_or("").to_owned(),
            tokens: Vec::new(),
            ignored_temperature: true,
        })
    }
}

fn weighs_samples(detectors: &[Entry]) -> bool {
    detectors.iter().any(|entry| match &entry.kind {
        Some(DetectorKind::SemanticEntropy(settings)) => settings.weighted,
        _ => weighs_samples(&entry.members),
    })
}

/// Anthropic refuses a temperature above 1, and the default ladder ends there.
fn highest_temperature(model: &Model) -> f64 {
    match model.info().facts.name.starts_with("anthropic/") {
        true => 1.0,
        false => f64::MAX,
    }
}

impl Sampler for TrialSampler<'_> {
    fn author(&self) -> Author {
        match (self.authors.system, self.authors.generator) {
            (None, None) => Author::Dataset,
            (None, Some(generator)) if generator.model().is_none() => Author::Extractive,
            _ => Author::Sampling,
        }
    }

    fn draw<'a>(
        &'a self,
        draw: Draw,
        model: Option<&'a Model>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Sample, CallError>> {
        Box::pin(async move {
            match (model, self.authors.system, self.authors.generator) {
                (Some(model), ..) => {
                    let Authors { spec, prompts, .. } = self.authors;
                    let spec = (spec.generator.clone())
                        .unwrap_or_else(|| GeneratorSpec::new(&model.info().facts.name));
                    let generator = Generator::with_model(&spec, model.clone(), prompts)?;
                    self.write(&generator, draw, caller).await
                }
                (None, Some(system), _) => self.ask(system, draw, caller).await,
                (None, None, Some(generator)) => self.write(generator, draw, caller).await,
                (None, None, None) => Err(CallError::Failed("no model writes samples".to_owned())),
            }
        })
    }
}
