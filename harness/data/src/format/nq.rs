//! Natural Questions, open-domain (Lee et al. 2019): a question and its gold answers.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

pub(super) const FORMAT: Format = Format {
    name: "nq",
    recognises: |file| {
        file.has_only_columns(&["question", "answer"]) && file.cell("answer").is_array()
    },
    open,
};

#[derive(Deserialize)]
struct Question {
    question: String,
    answer: Vec<Text>,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    Ok(Reader {
        answer_scoring: AnswerScoring::Squad,
        ..layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples)
    })
}

fn examples(row: Question, number: u64) -> Result<Vec<Example>> {
    Ok(vec![Example {
        id: number.to_string(),
        question: row.question,
        references: row.answer.into_iter().map(|answer| answer.0).collect(),
        answerable: Some(true),
        ..Example::default()
    }])
}
