//! What makes two calls the same call.

use ragtrial_core::hash::Hasher;
use ragtrial_core::manifest::ModelFacts;

use crate::money::Tariff;
use crate::{CallError, ModelInfo, Reply, Request};

/// A request to one model, with its key.
pub(crate) struct Call<'a> {
    pub key: String,
    pub model: &'a ModelFacts,
    /// `None` when every run must get the same reply.
    pub run: Option<u32>,
    /// Counts from 1.
    pub attempt: u32,
    pub request: Request,
    pub request_json: String,
    /// No part of the key.
    pub tariff: Tariff,
}

impl<'a> Call<'a> {
    pub fn new(
        model: &'a ModelInfo,
        mut request: Request,
        run: u32,
        attempt: u32,
    ) -> Result<Self, CallError> {
        // A corpus is embedded once, not once for each run.
        let shared =
            model.local && request.is_deterministic() || matches!(request, Request::Embed(_));
        if shared && let Request::Chat(chat) = &mut request {
            chat.seed = None;
        }
        let run = (!shared).then_some(run);
        let request_json = serde_json::to_string(&request)
            .map_err(|error| CallError::Failed(format!("cannot encode the request: {error}")))?;
        // Any change here makes every existing log miss, and its calls are paid for again.
        let ModelFacts {
            name,
            endpoint,
            sha256,
            precision,
        } = &model.facts;
        let mut key = Hasher::default();
        key.field(name);
        key.field(endpoint.as_deref().unwrap_or_default());
        key.field(sha256.as_deref().unwrap_or_default());
        key.field(run.map(|run| run.to_string()).unwrap_or_default());
        key.field(attempt.to_string());
        key.field(&request_json);
        if let Some(precision) = precision {
            key.field(precision);
        }
        Ok(Self {
            key: key.hex(),
            model: &model.facts,
            run,
            attempt,
            request,
            request_json,
            tariff: Tariff::default(),
        })
    }

    /// Keeps a reply that does not answer the request out of the log, where it would stay.
    pub fn check(&self, reply: &Reply) -> Result<(), CallError> {
        let (fits, finite) = match (&self.request, reply) {
            (_, Reply::TooLong(_)) | (Request::System(_), Reply::System(_)) => (true, true),
            (Request::Function(_), Reply::Number(number)) => {
                (number.is_none_or(|n| (0.0..=1.0).contains(&n)), true)
            }
            (Request::Chat(_), Reply::Completion(completion)) => {
                let finite = completion.tokens.iter().all(|token| {
                    token.logprob.is_finite() && token.top.iter().all(|(_, p)| p.is_finite())
                });
                (true, finite)
            }
            (Request::Choice(choice), Reply::Probabilities(all)) => (
                all.len() == choice.options.len(),
                all.iter().all(|p| p.is_finite()),
            ),
            (Request::Classify(pairs), Reply::Pairs(all)) => (
                all.len() == pairs.len(),
                all.iter()
                    .all(|s| s.entailment.is_finite() && s.contradiction.is_finite()),
            ),
            (Request::Embed(texts) | Request::EmbedPassages(texts), Reply::Vectors(all)) => {
                (all.len() == texts.len(), true)
            }
            (Request::EmbedQuery(_), Reply::Vectors(all)) => (all.len() == 1, true),
            (Request::Tag(_), Reply::Tokens(all)) => {
                (true, all.iter().all(|token| token.support.is_finite()))
            }
            (Request::Rerank(asked), Reply::Relevance(all)) => {
                (all.len() == asked.texts.len(), true)
            }
            _ => (false, true),
        };
        match (fits, finite) {
            (true, true) => Ok(()),
            (true, false) => Err(CallError::Failed(format!(
                "{} gave a probability that is not a number",
                self.model.name
            ))),
            (false, _) => Err(mismatch(self.model)),
        }
    }
}

pub(crate) fn mismatch(model: &ModelFacts) -> CallError {
    CallError::Failed(format!(
        "{} gave a reply that does not match the request",
        model.name
    ))
}
