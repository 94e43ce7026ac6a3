//! A RAGTruth folder (Niu et al. 2024): `response.jsonl` and `source_info.jsonl`.

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Passage, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Format, Reader, Record, SPLIT, Source, spans};
use crate::cell::Text;
use crate::container::{Row, Table};
use crate::ids::Ids;

const SOURCE_ID: &str = "source_id";

pub(super) const FORMAT: Format = Format {
    name: "ragtruth",
    recognises: |source| source.has_table("source_info"),
    open,
};

#[derive(Deserialize)]
struct SourceInfo {
    source_id: Text,
    task_type: String,
    source_info: Value,
}

#[derive(Deserialize)]
struct Response {
    id: Text,
    source_id: Text,
    response: String,
    /// The hallucinated spans.
    labels: Vec<Span>,
    model: Option<String>,
    split: Option<String>,
    quality: Option<String>,
}

#[derive(Deserialize)]
struct Span {
    start: usize,
    end: usize,
}

/// What the responses to one source share.
struct Task {
    kind: String,
    question: String,
    passages: Vec<Arc<Passage>>,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let folder = source.folder(FORMAT.name)?;
    let responses = super::table_in(folder, "response")?;
    let sources = super::table_in(folder, "source_info")?;
    let tasks = Arc::new(tasks(&sources)?);
    Ok(Reader::new(vec![responses.clone(), sources], move || {
        let tasks = tasks.clone();
        let rows = responses.rows(&|name| name == SOURCE_ID)?;
        Ok(Box::new(rows.map(move |row| record(row?, &tasks))))
    }))
}

fn tasks(sources: &Table) -> Result<HashMap<String, Task>> {
    let (mut ids, mut tasks) = (Ids::default(), HashMap::new());
    for row in sources.rows(&|name| name == SOURCE_ID)? {
        let (place, source): (_, SourceInfo) = row?.parse(FORMAT.name)?;
        ids.add(&source.source_id.0, &place)?;
        let info = &source.source_info;
        let (question, texts) = match (info["question"].as_str(), info["passages"].as_str(), info) {
            (Some(question), Some(passages), _) => (question, numbered_passages(passages)),
            (.., Value::String(article)) => ("", vec![article.clone()]),
            (.., Value::Object(_)) if source.task_type != "QA" => ("", vec![info.to_string()]),
            _ => {
                return Err(
                    Error::input("expected text, a record, or a question with passages")
                        .at(place.column("source_info"))
                        .with_help("use the file as it was published"),
                );
            }
        };
        let task = Task {
            kind: source.task_type,
            question: question.to_owned(),
            passages: super::numbered(texts),
        };
        tasks.insert(source.source_id.0, task);
    }
    Ok(tasks)
}

/// Splits `passage 1:...\n\npassage 2:...`. Only the next number, at the start of a line, counts.
fn numbered_passages(text: &str) -> Vec<String> {
    let text = text.trim();
    let mut rest = text.strip_prefix("passage 1:").unwrap_or(text);
    let mut passages = Vec::new();
    while let Some((passage, after)) =
        rest.split_once(&format!("\npassage {}:", passages.len() + 2))
    {
        passages.push(passage.trim().to_owned());
        rest = after;
    }
    passages.push(rest.trim().to_owned());
    passages
}

fn record(row: Row, tasks: &HashMap<String, Task>) -> Result<Record> {
    let (place, response): (_, Response) = row.parse(FORMAT.name)?;
    let source_id = response.source_id.0;
    let task = tasks.get(&source_id).ok_or_else(|| {
        Error::input(format!("source_info has no source {source_id:?}"))
            .at(place.column(SOURCE_ID))
            .with_help("check that both files are whole and from the same release")
    })?;
    let spans = response
        .labels
        .iter()
        .map(|span| spans::given(&response.response, span.start, span.end));
    let spans = spans
        .collect::<Result<_>>()
        .map_err(|error| error.at(place.column("labels")))?;
    let example = Example {
        id: response.id.0,
        question: task.question.clone(),
        contexts: Some(task.passages.clone()),
        answer: Some(response.response),
        hallucinated: Some(!response.labels.is_empty()),
        spans: Some(spans),
        group: Some(source_id),
        columns: super::columns([
            ("model", response.model),
            ("task_type", Some(task.kind.clone())),
            ("quality", response.quality),
            (SPLIT, response.split),
        ]),
        ..Example::default()
    };
    Ok((place, example))
}
