//! TriviaQA's questions and answers (Joshi et al. 2017), as published or in Hugging Face's layout.

use std::collections::HashMap;

use indexmap::IndexSet;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

/// Hugging Face's test split has this in place of each answer.
const WITHHELD: &str = "<unk>";

pub(super) const FORMAT: Format = Format {
    name: "triviaqa",
    recognises: |file| {
        let answer = file.cell("answer");
        file.has_columns(&["question"])
            && (answer["aliases"].is_array() || answer["Aliases"].is_array())
    },
    open,
};

#[derive(Deserialize)]
struct Question {
    #[serde(alias = "questionid")]
    question_id: Text,
    question: String,
    answer: Option<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(alias = "Value")]
    value: Option<Text>,
    #[serde(alias = "Aliases")]
    aliases: Vec<Text>,
    #[serde(default, rename = "HumanAnswers")]
    human_answers: Vec<Text>,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?;
    // The `rc` sets list a question once for Wikipedia and once for the web. An id that comes
    // again with another question is kept, and so refused like any duplicate.
    let mut seen = HashMap::new();
    let mut is_repeat = move |row: &Question| {
        let earlier = seen.insert(row.question_id.0.clone(), row.question.clone());
        earlier.as_ref() == Some(&row.question)
    };
    let mut counting = is_repeat.clone();
    let rows = layout::rows(table, FORMAT.name)?.flatten();
    let repeats = rows.filter(|(_, row)| counting(row)).count();
    let note = format!("rows left out for repeating an earlier question and its id: {repeats}");
    let reader = layout::reader(table, FORMAT.name, move |row, _| {
        Ok(Vec::from_iter((!is_repeat(&row)).then(|| example(row))))
    });
    Ok(Reader {
        answer_scoring: AnswerScoring::Triviaqa,
        notes: Vec::from_iter((repeats > 0).then_some(note)),
        ..reader
    })
}

fn example(row: Question) -> Example {
    let answers = row.answer.into_iter().flat_map(|answer| {
        let answers = answer.value.into_iter().chain(answer.aliases);
        answers.chain(answer.human_answers).map(|answer| answer.0)
    });
    let answers: IndexSet<String> = answers
        .filter(|answer| !answer.is_empty() && answer != WITHHELD)
        .collect();
    Example {
        id: row.question_id.0,
        question: row.question,
        references: answers.into_iter().collect(),
        answerable: Some(true),
        ..Example::default()
    }
}
