//! SQuAD 1.1 and 2.0, and sets in their layout such as CMRC 2018.

use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Example, Passage, Result};
use serde::Deserialize;

use super::{Format, Reader, Record, Records, Source};
use crate::cell::Text;
use crate::container::{Row, Table};

const PARAGRAPHS: &str = "paragraphs";
const QUESTIONS_THAT_DECIDE_THE_LANGUAGE: usize = 50;

pub(super) const FORMAT: Format = Format {
    name: "squad",
    recognises: |source| source.has_columns(&[PARAGRAPHS]) && !source.has_columns(&["question"]),
    open,
};

#[derive(Deserialize)]
struct Article {
    title: Option<Text>,
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    id: Option<Text>,
    context: String,
    qas: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    id: Text,
    question: String,
    #[serde(default)]
    answers: Vec<Answer>,
    #[serde(default)]
    is_impossible: bool,
}

#[derive(Deserialize)]
struct Answer {
    text: Text,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?.clone();
    let first = records(&table)?
        .take(QUESTIONS_THAT_DECIDE_THE_LANGUAGE)
        .flatten();
    let (chinese, other): (Vec<_>, Vec<_>) = first
        .map(|(_, example)| example.question)
        .partition(|question| question.contains(|c| ('\u{4e00}'..='\u{9fff}').contains(&c)));
    let answer_scoring = match chinese.len() > other.len() {
        true => AnswerScoring::Cmrc,
        false => AnswerScoring::Squad,
    };
    let reader = Reader::new(vec![table.clone()], move || records(&table));
    Ok(Reader {
        answer_scoring,
        ..reader
    })
}

fn records(table: &Table) -> Result<Records> {
    let rows = (1..).zip(table.rows(&|name| name == PARAGRAPHS)?);
    Ok(Box::new(rows.flat_map(
        |(number, row)| match row.and_then(|row| article(row, number)) {
            Ok(records) => records.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        },
    )))
}

fn article(row: Row, number: u64) -> Result<Vec<Record>> {
    let (place, article): (_, Article) = row.parse(FORMAT.name)?;
    let title = article.title.map(|title| title.0);
    let name = title.clone().unwrap_or_else(|| number.to_string());
    let mut records = Vec::new();
    for (number, paragraph) in (1..).zip(article.paragraphs) {
        let id = paragraph
            .id
            .map_or_else(|| format!("{name}#{number}"), |id| id.0);
        let passage = Arc::new(Passage::new(id, paragraph.context));
        for question in paragraph.qas {
            let answers = question
                .answers
                .into_iter()
                .filter(|_| !question.is_impossible);
            let example = Example {
                id: question.id.0,
                question: question.question,
                contexts: Some(vec![passage.clone()]),
                references: answers.map(|answer| answer.text.0).collect(),
                answerable: Some(!question.is_impossible),
                columns: super::columns([("title", title.clone())]),
                ..Example::default()
            };
            records.push((place.clone(), example));
        }
    }
    Ok(records)
}
