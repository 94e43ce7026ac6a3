//! An answer to check.

use std::collections::HashSet;
use std::sync::Arc;

use ragtrial_core::spec::AfterAction;
use ragtrial_core::{Example, Passage};
use ragtrial_models::TokenLogprob;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::or_default;
use crate::problem::Problem;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The question. It may be empty when there is a context, as for a summary.
    pub prompt: String,
    /// The answer to check. An empty one is a refusal.
    pub response: String,
    /// The passages that the answer must rest on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<Context>,
    /// Kept in the audit log, and not read by any detector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    /// Also return the answer as this action leaves it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<AfterAction>,
    /// Other answers of the same model to the same prompt, for sampling detectors.
    #[serde(
        default,
        deserialize_with = "or_default",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub samples: Vec<String>,
    /// The answer's tokens, as in OpenAI's `logprobs.content`, for `token-uncertainty`.
    #[serde(
        default,
        deserialize_with = "or_default",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub logprobs: Vec<Token>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a string, or a list of strings or of objects with `text`"
)]
pub enum Context {
    One(String),
    Many(Vec<Given>),
}

/// A passage without an id gets its place in the list, from "1".
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Given {
    Text(String),
    Passage {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        id: Option<PassageId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum PassageId {
    Text(String),
    Number(i64),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    pub token: String,
    pub logprob: f64,
    #[serde(
        default,
        deserialize_with = "or_default",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub top_logprobs: Vec<Token>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    /// At most 256.
    pub requests: Vec<Request>,
}

impl Request {
    pub fn passages(&self) -> Option<Vec<Arc<Passage>>> {
        let passage = |(given, place): (&Given, usize)| {
            Arc::new(match given {
                Given::Text(text) => Passage::new(place.to_string(), text),
                Given::Passage { text, id, title } => {
                    let id = match id {
                        Some(PassageId::Text(id)) => id.clone(),
                        Some(PassageId::Number(id)) => id.to_string(),
                        None => place.to_string(),
                    };
                    Passage {
                        title: title.clone(),
                        ..Passage::new(id, text)
                    }
                }
            })
        };
        Some(match self.context.as_ref()? {
            Context::One(text) if text.trim().is_empty() => return None,
            Context::One(text) => vec![Arc::new(Passage::new("1", text))],
            Context::Many(all) => all.iter().zip(1..).map(passage).collect(),
        })
    }

    /// The request as a row of a dataset would give it.
    pub fn example(&self) -> Result<Example, Problem> {
        let (contexts, mut ids) = (self.passages(), HashSet::new());
        if let Some(twice) = contexts
            .iter()
            .flatten()
            .find(|p| !ids.insert(p.id.clone()))
        {
            let cause = format!("context: two passages have the id {:?}", twice.id);
            return Err(Problem::invalid(cause));
        }
        if self.prompt.trim().is_empty() && contexts.as_ref().is_none_or(Vec::is_empty) {
            return Err(Problem::invalid(
                "prompt: it may be empty only beside a context",
            ));
        }
        let mut tokens = (self.logprobs.iter()).flat_map(|t| t.top_logprobs.iter().chain([t]));
        // Servers round a sure token's to just above 0.
        if let Some(token) = tokens.find(|token| token.logprob > 1e-3) {
            let cause = format!("logprobs: {} is above 0, so no logarithm", token.logprob);
            return Err(Problem::invalid(cause));
        }
        Ok(Example {
            question: self.prompt.clone(),
            answer: Some(self.response.clone()),
            contexts,
            samples: self.samples.clone(),
            ..Example::default()
        })
    }

    pub fn tokens(&self) -> Vec<TokenLogprob> {
        let rival = |rival: &Token| (rival.token.clone(), rival.logprob);
        let token = |token: &Token| TokenLogprob {
            token: token.token.clone(),
            logprob: token.logprob,
            top: token.top_logprobs.iter().map(rival).collect(),
        };
        self.logprobs.iter().map(token).collect()
    }
}
