//! Draws other answers to a trial's question, from whatever wrote its own.

use futures::future::BoxFuture;
use ragtrial_core::hash::{Hasher, trial_seed};
use ragtrial_core::spec::{DetectorKind, GeneratorSpec};
use ragtrial_core::{Hit, Trial, text};
use ragtrial_detect::detectors::{Author, Draw, Entry, Sample, Sampler};
use ragtrial_models::{CallError, Caller, Model, Query, assumed_answer};
use ragtrial_pipeline::{Asking, Generator, System};

use crate::stages::Stages;

pub struct TrialSampler<'a> {
    pub stages: &'a Stages,
    pub trial: &'a Trial,
}

impl TrialSampler<'_> {
    fn system(&self) -> Option<&System> {
        let stages = self.stages;
        let system = stages
            .system
            .as_deref()
            .or(stages.rehearsed_system.as_deref());
        system.filter(|system| system.facts().role.generates())
    }

    fn hits(&self) -> Option<&[Hit]> {
        self.trial.hits.done().map(Vec::as_slice)
    }

    /// Fits 31 bits, as the trial's own does.
    fn seed(&self, draw: Draw) -> u64 {
        let Trial { run, example, .. } = self.trial;
        let mut hasher = Hasher::default();
        hasher.field(trial_seed(self.stages.plan.spec.seed, *run, &example.id).to_le_bytes());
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
        let logprobs = draw.logprobs || weighs_samples(&self.stages.plan.detectors);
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
            Err(CallError::Failed(_)) if self.stages.rehearsed_system.is_some() => {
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
        match (self.system(), &self.stages.generator) {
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
            match (model, self.system(), &self.stages.generator) {
                (Some(model), ..) => {
                    let plan = &self.stages.plan;
                    let spec = (plan.spec.generator.clone())
                        .unwrap_or_else(|| GeneratorSpec::new(&model.info().facts.name));
                    let generator = Generator::with_model(&spec, model.clone(), &plan.prompts)?;
                    self.write(&generator, draw, caller).await
                }
                (None, Some(system), _) => self.ask(system, draw, caller).await,
                (None, None, Some(generator)) => self.write(generator, draw, caller).await,
                (None, None, None) => Err(CallError::Failed("no model writes samples".to_owned())),
            }
        })
    }
}
