//! HotpotQA (Yang et al. 2018), in its published JSON.

use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Example, Passage, Relevance, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Format, Reader, Source};
use crate::cell::Text;

/// The test set has no supporting facts and no answers.
const COLUMNS: [&str; 3] = ["_id", "question", "context"];

pub(super) const FORMAT: Format = Format {
    name: "hotpotqa",
    recognises: |source| source.has_columns(&COLUMNS),
    open,
};

#[derive(Deserialize)]
struct Question {
    #[serde(rename = "_id")]
    id: Text,
    question: String,
    answer: Option<Text>,
    /// Each paragraph's title and sentences.
    context: Vec<(String, Vec<String>)>,
    /// A title and a sentence's index.
    supporting_facts: Option<Vec<(String, IgnoredAny)>>,
    #[serde(rename = "type")]
    kind: Option<String>,
    level: Option<String>,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?.clone();
    let reader = Reader::new(vec![table.clone()], move || {
        let rows = table.rows(&|name| COLUMNS.contains(&name))?;
        Ok(Box::new(rows.map(|row| {
            let (place, question) = row?.parse(FORMAT.name)?;
            Ok((place, example(question)))
        })))
    });
    Ok(Reader {
        answer_scoring: AnswerScoring::Hotpotqa,
        ..reader
    })
}

fn example(question: Question) -> Example {
    let paragraphs = question.context.into_iter().map(|(title, sentences)| {
        Arc::new(Passage {
            id: title.clone(),
            title: Some(title),
            // Each sentence comes with the space before it.
            text: sentences.concat(),
        })
    });
    let titles =
        |facts: Vec<(String, _)>| Relevance::from_ids(facts.into_iter().map(|fact| fact.0));
    Example {
        id: question.id.0,
        question: question.question,
        contexts: Some(paragraphs.collect()),
        references: question.answer.into_iter().map(|answer| answer.0).collect(),
        relevance: question.supporting_facts.map(titles),
        answerable: Some(true),
        columns: super::columns([("type", question.kind), ("level", question.level)]),
        ..Example::default()
    }
}
