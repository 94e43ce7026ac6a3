//! OpenTelemetry traces in OTLP JSON with OpenInference attributes: one row for each trace.

use std::collections::HashMap;

use indexmap::IndexMap;
use ragtrial_core::Result;
use serde_json::{Map, Value, json};

use crate::cell;
use crate::container::{Place, Row, Rows};

pub(super) fn recognises(row: &Row) -> bool {
    ["resourceSpans", "scopeSpans"]
        .iter()
        .any(|name| row.cells.contains_key(*name))
}

/// What one span says of its trace.
#[derive(Default)]
struct Step {
    end: u64,
    query: Option<String>,
    user_message: Option<String>,
    retrieved: Option<Vec<Value>>,
    reranked: Option<Vec<Value>>,
    reply: Option<String>,
}

/// A trace's spans can be anywhere in the file, so all are read first.
pub(super) fn rows(batches: Rows) -> Rows {
    let (mut traces, mut rows) = (
        IndexMap::<String, (Place, Vec<Step>)>::new(),
        Vec::<Result<Row>>::new(),
    );
    for batch in batches {
        match batch {
            Ok(Row { place, cells }) => each_span(&Value::Object(cells), &mut |span| {
                if let (Some(trace), Some(step)) = (span["traceId"].as_str(), step(span)) {
                    let entry = traces.entry(trace.to_owned());
                    entry
                        .or_insert_with(|| (place.clone(), Vec::new()))
                        .1
                        .push(step);
                }
            }),
            Err(fault) => rows.push(Err(fault)),
        }
    }
    let traces = traces.into_iter().map(|(id, (place, steps))| {
        Ok(Row {
            place,
            cells: cells(id, steps),
        })
    });
    Box::new(rows.into_iter().chain(traces))
}

fn each_span(value: &Value, visit: &mut impl FnMut(&Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| each_span(item, visit)),
        Value::Object(fields) if fields.contains_key("traceId") => visit(value),
        Value::Object(fields) => fields.values().for_each(|field| each_span(field, visit)),
        _ => {}
    }
}

fn step(span: &Value) -> Option<Step> {
    let attributes = span["attributes"]
        .as_array()?
        .iter()
        .filter_map(|attribute| {
            Some((
                attribute["key"].as_str()?,
                attribute["value"].as_object()?.values().next()?,
            ))
        });
    let attributes: HashMap<&str, &Value> = attributes.collect();
    let text = |key: &str| cell::text((*attributes.get(key)?).clone()).ok()?;
    let documents = |list: &str| {
        let field = |index: usize, name: &str| text(&format!("{list}.{index}.document.{name}"));
        let documents = (0..).map(|index| (field(index, "id"), field(index, "content")));
        let documents = documents.take_while(|(id, content)| id.is_some() || content.is_some());
        Some(
            documents
                .map(|(id, content)| json!({"id": id, "text": content}))
                .collect(),
        )
    };
    let message =
        |list: &str, index: usize, name: &str| text(&format!("llm.{list}.{index}.message.{name}"));
    let end = cell::label(span["endTimeUnixNano"].clone()).and_then(|end| end.parse().ok());
    let mut step = Step {
        end: end.unwrap_or(0),
        ..Step::default()
    };
    match text("openinference.span.kind")?.as_str() {
        "RETRIEVER" => {
            (step.query, step.retrieved) = (text("input.value"), documents("retrieval.documents"))
        }
        "RERANKER" => step.reranked = documents("reranker.output_documents"),
        "LLM" => {
            let roles =
                (0..).map_while(|index| Some((index, message("input_messages", index, "role")?)));
            let asked = roles.filter(|(_, role)| role == "user").last();
            step.user_message =
                asked.and_then(|(index, _)| message("input_messages", index, "content"));
            step.reply = message("output_messages", 0, "content")
                .or_else(|| message("output_messages", 0, "contents.0.message_content.text"));
        }
        _ => return None,
    }
    Some(step)
}

fn cells(id: String, mut steps: Vec<Step>) -> Map<String, Value> {
    steps.sort_by_key(|step| step.end);
    let query = steps.iter().find_map(|step| step.query.clone());
    let question = query.or_else(|| steps.iter().find_map(|step| step.user_message.clone()));
    let retrieved = steps
        .iter()
        .filter_map(|step| step.retrieved.clone())
        .reduce(|a, b| [a, b].concat());
    let reranked = steps.iter().rev().find_map(|step| step.reranked.clone());
    // A model call before the last search wrote a query, not the answer.
    let after_retrieval = steps
        .iter()
        .rev()
        .take_while(|step| step.retrieved.is_none());
    let answer = after_retrieval.filter_map(|step| step.reply.clone()).next();
    let cells = [
        ("id", json!(id)),
        ("question", json!(question)),
        ("contexts", json!(reranked.or(retrieved))),
        ("answer", json!(answer)),
    ];
    cells
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}
