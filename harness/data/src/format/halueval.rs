//! HaluEval (Li et al. 2023): a right and a hallucinated answer in each row, for questions,
//! dialogues or summaries.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

const PAIRS: [[&str; 2]; 3] = [
    ["right_answer", "hallucinated_answer"],
    ["right_response", "hallucinated_response"],
    ["right_summary", "hallucinated_summary"],
];

pub(super) const FORMAT: Format = Format {
    name: "halueval",
    recognises: |file| PAIRS.iter().any(|pair| file.has_columns(pair)),
    open,
};

#[derive(Deserialize)]
struct Pair {
    #[serde(alias = "document")]
    knowledge: String,
    #[serde(default, alias = "dialogue_history")]
    question: String,
    #[serde(alias = "right_response", alias = "right_summary")]
    right_answer: Text,
    #[serde(alias = "hallucinated_response", alias = "hallucinated_summary")]
    hallucinated_answer: Text,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "HaluEval's labels are not people's: each row gives its gold answer and one that ChatGPT \
         was asked to get wrong, and their length alone may tell them apart",
    ))
}

/// The right answer is not also a reference, which would give the label away.
fn examples(pair: Pair, number: u64) -> Result<Vec<Example>> {
    let contexts = super::numbered([pair.knowledge]);
    let answers = [
        ("right", pair.right_answer, false),
        ("hallucinated", pair.hallucinated_answer, true),
    ];
    let examples = answers.map(|(name, answer, hallucinated)| Example {
        id: format!("{number}/{name}"),
        question: pair.question.clone(),
        contexts: Some(contexts.clone()),
        answer: Some(answer.0.trim().to_owned()),
        hallucinated: Some(hallucinated),
        group: Some(number.to_string()),
        ..Example::default()
    });
    Ok(examples.into())
}
