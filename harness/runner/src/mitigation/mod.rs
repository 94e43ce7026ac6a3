//! Methods that repair a trial on its way to the answer.
//!
//! None of their calls is made in a judge's name, so all count as the cost of answering. A dry run
//! cannot know what a reply would set off, and takes the longest way.

mod adviser;
mod attempt;
mod corrective;
mod forward;
mod prompts;
mod reflective;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{MitigationKind, MitigationSpec, Spec};
use ragtrial_core::{Hit, Result};
use ragtrial_detect::detectors::Workshop;
use ragtrial_models::CallError;
use ragtrial_pipeline::{Asking, Generator, Written};
use serde_json::json;

pub use attempt::Attempt;
use corrective::Corrective;
use forward::Forward;
pub use prompts::PROMPTS;
use reflective::Reflective;

pub struct Mitigation {
    pub spec: MitigationSpec,
    method: Method,
}

enum Method {
    Corrective(Corrective),
    Reflective(Reflective),
    Forward(Forward),
}

impl Mitigation {
    pub async fn open(arm: &Spec, workshop: &dyn Workshop) -> Result<Option<Self>> {
        let Some((spec, retriever)) = arm.mitigation().zip(arm.retriever.as_ref()) else {
            return Ok(None);
        };
        let method = match spec.kind {
            MitigationKind::None => return Ok(None),
            MitigationKind::Corrective => {
                Method::Corrective(Corrective::open(spec, retriever.top_k, workshop).await?)
            }
            MitigationKind::SelfReflective => {
                Method::Reflective(Reflective::open(spec, workshop).await?)
            }
            MitigationKind::ForwardLooking => Method::Forward(Forward::open(workshop)?),
        };
        let spec = spec.clone();
        Ok(Some(Self { spec, method }))
    }

    /// The method, with what helps it as its members.
    pub fn facts(&self) -> JudgeFacts {
        let spec = &self.spec;
        let mut facts = match &self.method {
            Method::Corrective(method) => method.facts(),
            Method::Reflective(method) => method.facts(),
            Method::Forward(method) => method.facts(),
        };
        let shared = [
            ("threshold", json!(spec.threshold)),
            ("rounds", json!(spec.rounds)),
            ("new_passages", json!(spec.new_passages)),
        ];
        (facts.settings).extend(shared.map(|(key, value)| (key.to_owned(), value)));
        JudgeFacts {
            name: spec.kind.as_str().to_owned(),
            version: 1,
            ..facts
        }
    }

    /// What a reader of the arm's numbers must know. `judges` score the arm.
    pub fn notes(&self, judges: &[JudgeFacts]) -> Vec<String> {
        match &self.method {
            Method::Corrective(method) => Vec::from_iter(method.note()),
            Method::Reflective(method) => method.notes(judges),
            Method::Forward(_) => Vec::new(),
        }
    }

    /// Before the first search: whether there is to be one.
    pub async fn wants_passages(&self, attempt: &mut Attempt<'_>) -> Result<bool, CallError> {
        match &self.method {
            Method::Reflective(method) => method.wants_passages(attempt).await,
            _ => Ok(true),
        }
    }

    /// After the first search: changes its passages.
    pub async fn correct(
        &self,
        hits: &mut Vec<Hit>,
        attempt: &mut Attempt<'_>,
    ) -> Result<(), CallError> {
        if let Method::Corrective(method) = &self.method {
            *hits = method.correct(hits, attempt).await?;
        }
        Ok(())
    }

    /// Whether it has a hand in writing the answer.
    pub fn writes(&self) -> bool {
        !matches!(self.method, Method::Corrective(_))
    }

    /// An answer in which `[n]` cites the nth of `hits`. Passages are only ever added at their end.
    pub async fn write(
        &self,
        generator: &Generator,
        asking: Asking,
        hits: &mut Vec<Hit>,
        attempt: &mut Attempt<'_>,
    ) -> Result<Written, CallError> {
        match &self.method {
            Method::Corrective(_) => {
                let (question, caller) = (attempt.question(), attempt.caller);
                generator.write(question, Some(hits), asking, caller).await
            }
            Method::Reflective(method) => method.write(generator, asking, hits, attempt).await,
            Method::Forward(method) => method.write(generator, asking, hits, attempt).await,
        }
    }
}
