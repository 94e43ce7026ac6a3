//! ALCE's data and result files (Gao et al. 2023): ASQA, QAMPARI and ELI5.

use std::sync::Arc;

use indexmap::IndexSet;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Passage, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

/// ALCE's own script removes it too.
const END_OF_TURN: &str = "<|im_end|>";

pub(super) const FORMAT: Format = Format {
    name: "alce",
    // Only with its gold columns, since many other files have `question` and `docs`.
    recognises: |file| {
        let has_gold = file.cell("qa_pairs").is_array()
            || file.cell("claims")[0].is_string()
            || file.cell("answers")[0].is_array();
        file.has_columns(&["question", "docs"]) && has_gold
    },
    open,
};

#[derive(Deserialize)]
struct Item {
    sample_id: Option<Text>,
    id: Option<Text>,
    question: String,
    docs: Vec<Document>,
    output: Option<Output>,
    /// The gold answer.
    answer: Option<Text>,
    annotations: Option<Vec<Annotation>>,
}

#[derive(Deserialize)]
struct Document {
    title: Option<String>,
    text: String,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected an answer, or a list of sampled answers"
)]
enum Output {
    One(String),
    Sampled(Vec<String>),
}

#[derive(Deserialize)]
struct Annotation {
    long_answer: String,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "`exact_match` and `f1` compare with ALCE's whole gold answers; they are not ALCE's own \
         correctness scores",
    ))
}

fn examples(item: Item, number: u64) -> Result<Vec<Example>> {
    // The documents' own ids are numbers too, and would be mistaken for citation marks.
    let passages = (1..).zip(item.docs).map(|(number, document): (u32, _)| {
        Arc::new(Passage {
            title: document.title,
            ..Passage::new(number.to_string(), document.text)
        })
    });
    let outputs = match item.output {
        None => Vec::new(),
        Some(Output::One(output)) => vec![output],
        Some(Output::Sampled(outputs)) => outputs,
    };
    let mut outputs = outputs
        .iter()
        .map(|text| text.replace(END_OF_TURN, "").trim().to_owned());
    let long_answers = item
        .annotations
        .into_iter()
        .flatten()
        .map(|gold| gold.long_answer);
    let golds = item
        .answer
        .map(|answer| answer.0)
        .into_iter()
        .chain(long_answers);
    let golds: IndexSet<String> = golds.filter(|gold| !gold.trim().is_empty()).collect();
    Ok(vec![Example {
        id: (item.sample_id.or(item.id)).map_or_else(|| number.to_string(), |id| id.0),
        question: item.question,
        contexts: Some(passages.collect()),
        answer: outputs.next(),
        samples: outputs.collect(),
        references: golds.into_iter().collect(),
        ..Example::default()
    }])
}
