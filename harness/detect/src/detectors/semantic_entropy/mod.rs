//! Semantic entropy (Kuhn et al. 2023; Farquhar et al. 2024): entropy over meanings, not wordings.

mod meanings;
mod sameness;

use std::collections::HashMap;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{SemanticEntropySpec, SemanticEntropyVariant as Variant};
use ragtrial_core::{Finding, Flag, Reason, Result};
use ragtrial_models::{CallError, Caller, Prompt, Task};

use super::sampling::{ByScript, Checker, Reading, Source, quote, refuse_idle};
use super::{Detector, Subject, Workshop};
use crate::prompts::SELFCHECK;
use meanings::{Meanings, entropy};
use sameness::Sameness;

struct SemanticEntropy {
    settings: SemanticEntropySpec,
    source: Source,
    checker: ByScript,
    /// For a language model that is asked about entailment.
    prompt: Option<Prompt>,
}

pub async fn build(
    settings: &SemanticEntropySpec,
    workshop: &dyn Workshop,
) -> Result<Box<dyn Detector>> {
    let is_changed = settings.similarity != SemanticEntropySpec::default().similarity;
    let is_idle = is_changed && settings.variant != Variant::Embedding;
    refuse_idle(&[("similarity", is_idle, "`variant: embedding`")])?;
    let named = settings.checker.as_deref();
    let (usual, temperature, checker) = match settings.variant {
        Variant::Entailment => (10, 1.0, ByScript::entailment(named, workshop).await?),
        Variant::Embedding => (20, 0.8, ByScript::embedding(named, workshop).await?),
    };
    let ladder = vec![settings.temperature.unwrap_or(temperature)];
    let model = settings.model.as_deref();
    let mut source = Source::open("semantic-entropy", model, ladder, workshop).await?;
    (source.most, source.usual, source.logprobs) = (settings.samples, usual, settings.weighted);
    let is_prompted = settings.variant == Variant::Entailment
        && named.is_some()
        && checker.usual.info().task == Task::Generate;
    if settings.variant == Variant::Entailment && !is_prompted {
        checker.usual.check_task(Task::Classify)?;
    }
    let prompt = is_prompted.then(|| workshop.prompts().get(&SELFCHECK));
    Ok(Box::new(SemanticEntropy {
        settings: settings.clone(),
        source,
        checker,
        prompt: prompt.transpose()?,
    }))
}

impl SemanticEntropy {
    async fn find(&self, subject: &Subject<'_>, caller: &Caller) -> Result<Finding, CallError> {
        let mut samples = match self.source.samples(subject) {
            Ok(samples) => samples,
            Err(reason) => return Ok(Finding::not_applicable(reason)),
        };
        let settings = &self.settings;
        let mut sameness = Sameness {
            question: subject.question,
            checker: Checker::new(self.checker.model_for(subject), self.prompt.as_ref()),
            similarity: (settings.variant == Variant::Embedding).then_some(settings.similarity),
            vectors: HashMap::new(),
        };
        let (mut meanings, mut course) = (Meanings::default(), Vec::new());
        while let Some(sample) = samples.take(caller).await? {
            if settings.weighted && sample.logprob.is_none() {
                return Ok(Finding::not_applicable(Reason::NoLogprobs));
            }
            let (read, newest) = (&samples.read, samples.read.len() - 1);
            let known = openers(&meanings, read);
            meanings.add(newest, sameness.find(&read[newest], &known, caller).await?);
            course.push(entropy(&self.shares(&meanings, read)));
        }
        if let Some(finding) = samples.shortfall(2) {
            return Ok(finding);
        }
        let (answer, known) = (
            Reading::of_answer(subject),
            openers(&meanings, &samples.read),
        );
        let own = sameness.find(&answer, &known, caller).await?;
        let mut finding = self.finding(subject, &meanings, &samples.read, own);
        for (count, entropy) in (1..).zip(course).skip(1) {
            finding = finding.with_signal(&format!("entropy_after_{count}"), entropy);
        }
        Ok(samples.account(finding))
    }

    fn shares(&self, meanings: &Meanings, samples: &[Reading]) -> Vec<f64> {
        if !self.settings.weighted {
            return meanings.shares();
        }
        let logprobs: Vec<f64> = samples.iter().filter_map(|s| s.logprob).collect();
        meanings.weighted_shares(&logprobs)
    }

    /// `own` is the meaning that the answer has, if any sample has it too.
    fn finding(
        &self,
        subject: &Subject,
        meanings: &Meanings,
        samples: &[Reading],
        own: Option<usize>,
    ) -> Finding {
        let (shares, count) = (self.shares(meanings, samples), samples.len());
        let nats = entropy(&shares);
        let risk = (nats / (count as f64).ln()).min(1.0);
        let own_share = own.map_or(0.0, |meaning| shares[meaning]);
        let all = shares.iter().zip(openers(meanings, samples));
        let answering = all.filter(|(_, opener)| !opener.refused);
        let dominant = answering.min_by(|a, b| b.0.total_cmp(a.0));
        let mut explanation = format!(
            "Meanings among {count} samples: {}, with an entropy of {nats:.2}. The answer's own \
             has a share of {own_share:.2}.",
            shares.len()
        );
        if let Some((share, opener)) = dominant {
            let text = quote(&opener.text);
            explanation += &format!(" The dominant answer ({share:.2}) is {text}.");
        }
        let reason = match own {
            None => Some("no sample means the same"),
            Some(_) if risk > self.settings.flag_above => Some("the samples differ in meaning"),
            Some(_) => None,
        };
        let flag = reason.map(|reason| Flag {
            span: 0..subject.answer.chars().count(),
            risk: own.map_or(1.0, |_| risk),
            reason: reason.to_owned(),
        });
        let dominant_share = dominant.map_or(0.0, |(share, _)| *share);
        Finding::new(risk, explanation)
            .with_flags(Vec::from_iter(flag))
            .with_signal("entropy", nats)
            .with_signal("discrete_entropy", entropy(&meanings.shares()))
            .with_signal("meanings", shares.len() as f64)
            .with_signal("disagreement", 1.0 - dominant_share)
            .with_signal("answer_share", own_share)
    }
}

/// The sample that stands for each meaning.
fn openers<'a>(meanings: &Meanings, samples: &'a [Reading]) -> Vec<&'a Reading> {
    let firsts = meanings.0.iter().map(|members| &samples[members[0]]);
    firsts.collect()
}

impl Detector for SemanticEntropy {
    fn facts(&self) -> JudgeFacts {
        let by = match self.settings.variant {
            Variant::Entailment => "entailment",
            Variant::Embedding => "embeddings",
        };
        let weighted = if self.settings.weighted {
            "weighted "
        } else {
            ""
        };
        let mut models = self.checker.facts();
        models.extend(self.source.facts());
        models.dedup();
        JudgeFacts {
            method: format!("{weighted}entropy of meanings, by {by}"),
            version: 1,
            models,
            prompt: self.prompt.as_ref().map(Prompt::facts),
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        self.source.notes()
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(self.find(subject, caller))
    }
}
