//! What a dry run puts in the place of replies that it does not ask for.

use std::sync::Arc;

use ragtrial_core::Passage;
use ragtrial_core::manifest::ModelFacts;
use serde_json::{Value, json};

use super::tokens::{counted, likely, likely_input};
use crate::{
    Backend, Completion, ModelInfo, PairScores, Reply, Request, Rerank, Response, Task, Usage,
};

/// Describes [`assumed_answer`].
pub const ASSUMED_ANSWER: &str = "3 claims in about 60 tokens, each citing one passage";

/// A request with no more room than this, and without a generator's seed, asks for yes or no.
const ONE_WORD: u32 = 16;

const SENTENCE: &str =
    "The passage states the fact that was asked for, with its place and the year that it happened";

/// Answers differ by `key`, as real ones would, so that the calls that judge them differ too.
pub fn assumed_answer(key: &str) -> String {
    let mark: String = (key.bytes().take(12))
        .map(|byte| char::from(b'a' + byte % 26))
        .collect();
    format!("{SENTENCE} in {mark} [1]. {SENTENCE} first [1]. {SENTENCE} last [1].")
}

/// Five passages of about 200 tokens.
pub fn assumed_passages(key: &str) -> Vec<Arc<Passage>> {
    let text = format!("{key:.8}. ") + &format!("{SENTENCE}. ").repeat(10);
    let passage = |id: u32| Arc::new(Passage::new(id.to_string(), text.clone()));
    (1..=5).map(passage).collect()
}

/// An in-process model that is not downloaded yet. A folder that cannot be opened stays an error.
pub(crate) fn absent_model(name: &str) -> Option<Arc<dyn Backend>> {
    let info = ModelInfo {
        facts: ModelFacts {
            name: format!("local/{name}"),
            ..ModelFacts::default()
        },
        task: Task::Generate,
        local: true,
        parameters: None,
        window: None,
    };
    std::path::Path::new(name)
        .is_relative()
        .then(|| crate::replay::stand_in(info))
}

/// A judge finds every claim supported.
pub(super) fn response(request: &Request, key: &str, vector_width: usize) -> Response {
    let (reply, usage) = match request {
        Request::Chat(chat) => {
            let text = match &chat.json {
                Some(json) => instance(&json.schema, &json.schema).to_string(),
                None if chat.seed.is_none() && chat.max_tokens <= ONE_WORD => "yes".to_owned(),
                None => assumed_answer(key),
            };
            let usage = counted(
                likely_input(chat),
                likely(&text).min(chat.max_tokens.into()),
            );
            let certain = |_| crate::TokenLogprob {
                token: text.clone(),
                logprob: 0.0,
                top: Vec::new(),
            };
            (
                Reply::Completion(Completion {
                    tokens: Vec::from_iter(chat.logprobs.map(certain)),
                    text,
                    ..Completion::default()
                }),
                usage,
            )
        }
        Request::Choice(choice) => {
            let first = (0..choice.options.len()).map(|at| f64::from(at == 0));
            let input = choice
                .messages
                .iter()
                .map(|message| likely(&message.content));
            (
                Reply::Probabilities(first.collect()),
                counted(input.sum(), 0),
            )
        }
        Request::Classify(pairs) => {
            let entailed = PairScores {
                entailment: 1.0,
                contradiction: 0.0,
            };
            let input = pairs
                .iter()
                .map(|pair| likely(&pair.premise) + likely(&pair.hypothesis));
            (
                Reply::Pairs(vec![entailed; pairs.len()]),
                counted(input.sum(), 0),
            )
        }
        Request::Embed(texts) | Request::EmbedPassages(texts) => {
            let input = texts.iter().map(|text| likely(text));
            (
                Reply::Vectors(vec![vec![1.0; vector_width]; texts.len()]),
                counted(input.sum(), 0),
            )
        }
        Request::EmbedQuery(query) => (
            Reply::Vectors(vec![vec![1.0; vector_width]]),
            counted(likely(query), 0),
        ),
        Request::Tag(pair) => (
            Reply::Tokens(vec![crate::TokenSupport {
                span: 0..pair.hypothesis.len(),
                support: 1.0,
            }]),
            counted(likely(&pair.premise) + likely(&pair.hypothesis), 0),
        ),
        Request::Rerank(Rerank { query, texts }) => {
            let input = texts.iter().map(|text| likely(query) + likely(text));
            (
                Reply::Relevance(vec![1.0; texts.len()]),
                counted(input.sum(), 0),
            )
        }
        Request::System(_) => (Reply::System(Value::Null), Usage::default()),
        Request::Function(_) => (Reply::Number(Some(1.0)), Usage::default()),
    };
    Response { reply, usage }
}

/// A value that fits a JSON Schema, with the first of any choices.
fn instance(schema: &Value, root: &Value) -> Value {
    let pointer = schema["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
    if let Some(target) = pointer.and_then(|pointer| root.pointer(pointer)) {
        return instance(target, root);
    }
    if let Some(first) = schema["enum"].get(0) {
        return first.clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            let filled = properties.map(|(key, inner)| (key.clone(), instance(inner, root)));
            Value::Object(filled.collect())
        }
        Some("array") => json!([instance(&schema["items"], root)]),
        Some("string") => json!(SENTENCE),
        Some("boolean") => json!(true),
        _ => json!(1),
    }
}
