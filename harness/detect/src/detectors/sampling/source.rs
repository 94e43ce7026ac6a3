//! Where samples come from, and what became of each.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::future::join_all;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Finding, Reason, Result, Score, text};
use ragtrial_models::{CallError, Caller, Model, Task};

use super::Reading;
use crate::detectors::{Author, Draw, Sample, Sampler, Subject, Workshop};

/// One detector's way of getting samples.
pub struct Source {
    kind: &'static str,
    pub model: Option<Model>,
    temperatures: Vec<f64>,
    /// The most samples, given or drawn.
    pub most: Option<usize>,
    /// How many to draw without `most`.
    pub usual: usize,
    pub logprobs: bool,
    /// The detector may stop early, so no sample is drawn before it is needed.
    pub adaptive: bool,
    seen: Mutex<BTreeSet<Seen>>,
}

/// What some trial showed, for the notes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    Identical,
    Varied,
    NoTemperature,
    LeftOut,
    NoSource,
}

impl Source {
    pub async fn open(
        kind: &'static str,
        model: Option<&str>,
        temperatures: Vec<f64>,
        workshop: &dyn Workshop,
    ) -> Result<Self> {
        let is_usable = |temperature: &f64| *temperature > 0.0 && *temperature <= 2.0;
        if temperatures.is_empty() || !temperatures.iter().all(is_usable) {
            let message = format!("`{kind}` needs temperatures above 0 and up to 2");
            return Err(Error::input(message).with_help("at 0, every sample is the same"));
        }
        let model = match model {
            Some(name) => Some(workshop.model(name).await?),
            None => None,
        };
        if let Some(info) = model.as_ref().map(Model::info)
            && info.task != Task::Generate
        {
            let message = format!("{} cannot write samples for `{kind}`", info.facts.name);
            return Err(Error::input(message).with_help("a model that compares is a `checker`"));
        }
        Ok(Self {
            kind,
            model,
            usual: temperatures.len(),
            temperatures,
            most: None,
            logprobs: false,
            adaptive: false,
            seen: Mutex::default(),
        })
    }

    pub fn facts(&self) -> Option<ModelFacts> {
        self.model.as_ref().map(|model| model.info().facts.clone())
    }

    /// The subject's samples, none of them drawn yet, or why it has none.
    pub fn samples<'a>(&'a self, subject: &'a Subject<'a>) -> Result<Samples<'a>, Reason> {
        let author = subject.sampler.map(|sampler| sampler.author());
        let sampler = match (author, &self.model) {
            (Some(Author::Dataset), Some(_)) if subject.question.trim().is_empty() => {
                return Err(Reason::NoQuestion);
            }
            (Some(_), Some(_)) | (Some(Author::Sampling), None) => subject.sampler,
            (Some(Author::Extractive), None) => return Err(Reason::NoSampling),
            _ if subject.given_samples.is_empty() => {
                self.seen().insert(Seen::NoSource);
                return Err(Reason::NoSamples);
            }
            _ => None,
        };
        let given = subject.given_samples.len();
        Ok(Samples {
            source: self,
            subject,
            sampler,
            most: match sampler {
                Some(_) => self.most.unwrap_or(self.usual),
                None => self.most.map_or(given, |most| most.min(given)),
            },
            drawn: VecDeque::new(),
            read: Vec::new(),
            left_out: Vec::new(),
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let (seen, kind) = (self.seen(), self.kind);
        let note = |what: &Seen| match what {
            Seen::Identical if !seen.contains(&Seen::Varied) => Some(format!(
                "The samples of `{kind}` were identical for every question. If their source ignores \
                 the temperature or caches its replies, a low risk means nothing."
            )),
            Seen::NoTemperature => Some(format!(
                "The source of the samples of `{kind}` took no temperature, so they vary only as \
                 much as it does by itself."
            )),
            Seen::LeftOut => Some(format!(
                "`{kind}` left out samples that were empty, cut off or failed; each explanation \
                 counts them."
            )),
            Seen::NoSource => Some(format!(
                "`{kind}` found answers without samples; add a `samples` column, or name a `model` \
                 in its settings."
            )),
            Seen::Identical | Seen::Varied => None,
        };
        seen.iter().filter_map(note).collect()
    }

    fn seen(&self) -> MutexGuard<'_, BTreeSet<Seen>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The samples of one answer, taken one at a time.
pub struct Samples<'a> {
    source: &'a Source,
    subject: &'a Subject<'a>,
    /// `None` when they are given.
    sampler: Option<&'a dyn Sampler>,
    most: usize,
    /// Drawn together with an earlier one, and not taken yet.
    drawn: VecDeque<Result<Sample, CallError>>,
    pub read: Vec<Reading>,
    /// The cause for each sample that could not be used.
    left_out: Vec<String>,
}

impl Samples<'_> {
    /// The next usable sample, which is also added to `read`.
    pub async fn take(&mut self, caller: &Caller) -> Result<Option<&Reading>, CallError> {
        while let Some(outcome) = self.upcoming(caller).await {
            let number = self.taken() + 1;
            match outcome {
                Ok(sample) if sample.text.trim().is_empty() => {
                    self.left_out.push("it is empty".to_owned());
                }
                Ok(sample) => {
                    if sample.ignored_temperature {
                        self.source.seen().insert(Seen::NoTemperature);
                    }
                    let reading = Reading::of_sample(number, &sample, self.subject);
                    self.read.push(reading);
                    return Ok(self.read.last());
                }
                Err(CallError::Failed(cause) | CallError::TooLong(cause)) => {
                    self.left_out.push(cause);
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(None)
    }

    /// Samples that are sure to be needed are drawn together, so that they wait for one batch.
    async fn upcoming(&mut self, caller: &Caller) -> Option<Result<Sample, CallError>> {
        if self.drawn.is_empty() {
            let first = self.taken() + 1;
            // The first sample shows whether the provider gives log-probabilities at all.
            let is_alone = self.source.adaptive || (self.source.logprobs && first == 1);
            let last = if is_alone {
                self.most.min(first)
            } else {
                self.most
            };
            let drawn = join_all((first..=last).map(|number| self.fetch(number, caller))).await;
            self.drawn = drawn.into();
        }
        self.drawn.pop_front()
    }

    async fn fetch(&self, number: usize, caller: &Caller) -> Result<Sample, CallError> {
        let source = self.source;
        let Some(sampler) = self.sampler else {
            let given = text::after_reasoning(&self.subject.given_samples[number - 1]);
            return Ok(Sample {
                text: given.unwrap_or_default().to_owned(),
                ..Sample::default()
            });
        };
        let draw = Draw {
            number: number as u32,
            temperature: source.temperatures[(number - 1) % source.temperatures.len()],
            logprobs: source.logprobs,
        };
        sampler.draw(draw, source.model.as_ref(), caller).await
    }

    fn taken(&self) -> usize {
        self.read.len() + self.left_out.len()
    }

    /// Whether no more were left out than kept. Otherwise the rest are not typical.
    pub fn are_typical(&self) -> bool {
        self.left_out.len() <= self.read.len()
    }

    /// The finding to give when fewer than `needed` can be used.
    pub fn shortfall(&self, needed: usize) -> Option<Finding> {
        if self.read.len() >= needed && self.are_typical() {
            return None;
        }
        Some(
            match self.left_out.first().filter(|_| self.sampler.is_some()) {
                Some(cause) => Finding::bare(Score::Failed(format!(
                    "{} of {} samples could not be drawn: {cause}",
                    self.left_out.len(),
                    self.taken()
                ))),
                None => Finding::not_applicable(Reason::FewSamples),
            },
        )
    }

    /// Adds to a finding what its reader must know of the samples.
    pub fn account(&self, mut finding: Finding) -> Finding {
        let texts: HashSet<&str> = self.read.iter().map(|read| read.text.as_str()).collect();
        let refusals = self.read.iter().filter(|read| read.refused).count();
        let explanation = finding.explanation.get_or_insert_default();
        if refusals > 0 {
            *explanation += &format!(" Samples that refuse to answer: {refusals}.");
        }
        if let Some(cause) = self.left_out.first() {
            let count = self.left_out.len();
            *explanation += &format!(" Samples left out: {count} (the first: {cause}).");
            self.source.seen().insert(Seen::LeftOut);
        }
        if texts.len() > 1 {
            self.source.seen().insert(Seen::Varied);
        } else if self.read.len() > 1 {
            *explanation += " The samples are identical: their source is sure, or does not sample.";
            self.source.seen().insert(Seen::Identical);
        }
        finding
            .with_signal("samples", self.read.len() as f64)
            .with_signal("distinct_samples", texts.len() as f64)
            .with_signal("refused_samples", refusals as f64)
            .with_signal("left_out_samples", self.left_out.len() as f64)
    }
}
