//! Requests to embed and to rerank. Results are joined to their texts by index, and counted.

use serde_json::{Value, json};

use super::fault::{Fault, FaultKind};
use super::presets::{EmbedShape, RerankShape};
use crate::{Reply, Rerank, Response, Usage};

/// The path and the body. Servers that cut texts by default are told not to.
pub(super) fn embed(shape: EmbedShape, model: &str, texts: &[String]) -> (&'static str, Value) {
    match shape {
        EmbedShape::OpenAi => (
            "embeddings",
            json!({"model": model, "input": texts, "encoding_format": "float"}),
        ),
        // Only its own API has the switch.
        EmbedShape::Ollama => (
            "../api/embed",
            json!({"model": model, "input": texts, "truncate": false}),
        ),
        EmbedShape::Tei => ("embed", json!({"inputs": texts, "truncate": false})),
    }
}

pub(super) fn rerank(shape: RerankShape, model: &str, asked: &Rerank) -> (&'static str, Value) {
    let Rerank { query, texts } = asked;
    let body = match shape {
        RerankShape::Cohere => {
            json!({"model": model, "query": query, "documents": texts, "top_n": texts.len()})
        }
        RerankShape::Tei => json!({"query": query, "texts": texts, "truncate": false}),
    };
    ("rerank", body)
}

pub(super) fn read_vectors(body: &Value, count: usize) -> Result<Response, Fault> {
    let vector = |entry: &Value| {
        let numbers = entry.get("embedding").unwrap_or(entry).as_array()?.iter();
        let numbers = numbers.map(|n| n.as_f64().map(|n| n as f32).filter(|n| n.is_finite()));
        numbers
            .collect::<Option<Vec<f32>>>()
            .filter(|vector| !vector.is_empty())
    };
    // Gemini leaves the index out, and the bare lists have none.
    let vectors = in_order(
        &[&body["data"], &body["embeddings"], body],
        count,
        true,
        vector,
    )?;
    if vectors
        .iter()
        .any(|vector| vector.len() != vectors[0].len())
    {
        return Err(FaultKind::Passing.because("the reply's vectors differ in length"));
    }
    Ok(response(Reply::Vectors(vectors), body))
}

pub(super) fn read_relevance(body: &Value, count: usize) -> Result<Response, Fault> {
    let score = |entry: &Value| {
        entry["relevance_score"]
            .as_f64()
            .or(entry["score"].as_f64())
    };
    let scores = in_order(
        &[&body["results"], &body["data"], body],
        count,
        false,
        score,
    )?;
    Ok(response(Reply::Relevance(scores), body))
}

/// One value for each text, from the first of `places` that is a list.
fn in_order<T>(
    places: &[&Value],
    count: usize,
    sorted_as_sent: bool,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Vec<T>, Fault> {
    let fault = |what: String| FaultKind::Passing.because(format!("the reply {what}"));
    let entries = places.iter().find_map(|place| place.as_array());
    let entries = entries.map_or(&[][..], Vec::as_slice);
    if entries.len() != count {
        return Err(fault(format!(
            "has {} results for {count} texts",
            entries.len()
        )));
    }
    let mut values: Vec<Option<T>> = entries.iter().map(|_| None).collect();
    for (position, entry) in entries.iter().enumerate() {
        let index = entry["index"].as_u64().map(|index| index as usize);
        let index = index.or(sorted_as_sent.then_some(position));
        if let Some(slot) = index.and_then(|index| values.get_mut(index)) {
            *slot = read(entry);
        }
    }
    let values = values.into_iter().enumerate();
    values
        .map(|(at, value)| value.ok_or_else(|| fault(format!("has no result for text {}", at + 1))))
        .collect()
}

fn response(reply: Reply, body: &Value) -> Response {
    let usage = &body["usage"];
    let counts = [
        &usage["prompt_tokens"],
        &usage["total_tokens"],
        &body["prompt_eval_count"],
    ];
    let input_tokens = counts
        .into_iter()
        .find_map(Value::as_u64)
        .filter(|&tokens| tokens > 0);
    let usage = Usage {
        input_tokens,
        output_tokens: input_tokens.map(|_| 0),
        cost_usd: usage["cost"].as_f64().filter(|cost| *cost >= 0.0),
        ..Usage::default()
    };
    Response { reply, usage }
}
