//! SQuAD 1.1 and 2.0 and sets in their layout, such as CMRC 2018: the published JSON, with an
//! article in each row, or Hugging Face's layout, with a question in each.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::text::has_chinese;
use ragtrial_core::{AnswerScoring, Example, Passage, Result};
use serde::Deserialize;

use super::{Format, Glimpse, Reader, Source, layout};
use crate::cell::Text;

const QUESTIONS_THAT_DECIDE_THE_LANGUAGE: usize = 50;

pub(super) const FORMAT: Format = Format {
    name: "squad",
    recognises: |file| {
        (file.has_columns(&["paragraphs"]) && !file.has_columns(&["question"]))
            || (is_flat(file) && !file.has_columns(&["answer"]))
    },
    open,
};

fn is_flat(file: &Glimpse) -> bool {
    file.has_columns(&["id", "question", "context"]) && file.cell("answers")["text"].is_array()
}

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

#[derive(Deserialize)]
struct FlatQuestion {
    id: Text,
    title: Option<Text>,
    context: String,
    question: String,
    answers: FlatAnswers,
}

#[derive(Deserialize)]
struct FlatAnswers {
    text: Vec<Text>,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?;
    let reader = if is_flat(&Glimpse::of(source)) {
        let mut seen = Paragraphs::default();
        layout::reader(table, FORMAT.name, move |row, _| {
            Ok(vec![flat(row, &mut seen)])
        })
    } else {
        layout::reader(table, FORMAT.name, |row, number| Ok(article(row, number)))
    };
    let first = (reader.records)()?
        .take(QUESTIONS_THAT_DECIDE_THE_LANGUAGE)
        .flatten();
    let (chinese, other): (Vec<_>, Vec<_>) =
        first.partition(|(_, example)| has_chinese(&example.question));
    let answer_scoring = match chinese.len() > other.len() {
        true => AnswerScoring::Cmrc,
        false => AnswerScoring::Squad,
    };
    Ok(Reader {
        answer_scoring,
        ..reader
    })
}

fn article(article: Article, number: u64) -> Vec<Example> {
    let title = article.title.map(|title| title.0);
    let name = title.clone().unwrap_or_else(|| number.to_string());
    let mut examples = Vec::new();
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
            examples.push(Example {
                id: question.id.0,
                question: question.question,
                contexts: Some(vec![passage.clone()]),
                references: answers.map(|answer| answer.text.0).collect(),
                answerable: Some(!question.is_impossible),
                columns: super::columns([("title", title.clone())]),
                ..Example::default()
            });
        }
    }
    examples
}

/// The fingerprints of each title's paragraphs so far, which give them their published numbers.
type Paragraphs = HashMap<String, IndexSet<String>>;

fn flat(question: FlatQuestion, seen: &mut Paragraphs) -> Example {
    let title = question.title.map(|title| title.0);
    let name = title.as_deref().unwrap_or("paragraph");
    let paragraphs = seen.entry(name.to_owned()).or_default();
    let (index, _) = paragraphs.insert_full(layout::fingerprint(&question.context));
    let passage = Passage::new(format!("{name}#{}", index + 1), question.context);
    Example {
        id: question.id.0,
        question: question.question,
        contexts: Some(vec![Arc::new(passage)]),
        answerable: Some(!question.answers.text.is_empty()),
        references: question
            .answers
            .text
            .into_iter()
            .map(|text| text.0)
            .collect(),
        columns: super::columns([("title", title)]),
        ..Example::default()
    }
}
