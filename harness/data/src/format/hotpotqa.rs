//! HotpotQA (Yang et al. 2018), in its published JSON or in Hugging Face's layout.

use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, Example, Passage, Relevance, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

pub(super) const FORMAT: Format = Format {
    name: "hotpotqa",
    // The test set has no supporting facts and no answers.
    recognises: |file| {
        let context = file.cell("context");
        let published = file.has_columns(&["_id"]) && context.is_array() && !context[0].is_string();
        file.has_columns(&["question"]) && (published || context["sentences"].is_array())
    },
    open,
};

#[derive(Deserialize)]
struct Question {
    #[serde(alias = "_id")]
    id: Text,
    question: String,
    answer: Option<Text>,
    /// Each paragraph's sentences.
    context: ByTitle<Vec<String>>,
    /// Each fact's sentence index.
    supporting_facts: Option<ByTitle<IgnoredAny>>,
    #[serde(rename = "type")]
    kind: Option<String>,
    level: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected [title, value] pairs, or a list of titles beside a list of values"
)]
enum ByTitle<T> {
    Pairs(Vec<(String, T)>),
    Lists {
        title: Vec<String>,
        #[serde(alias = "sentences", alias = "sent_id")]
        values: Vec<T>,
    },
}

impl<T> ByTitle<T> {
    fn pairs(self, what: &str) -> Result<Vec<(String, T)>> {
        match self {
            Self::Pairs(pairs) => Ok(pairs),
            Self::Lists { title, values } => layout::paired(("titles", title), (what, values)),
        }
    }
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    Ok(Reader {
        answer_scoring: AnswerScoring::Hotpotqa,
        ..layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples)
    })
}

fn examples(question: Question, _: u64) -> Result<Vec<Example>> {
    let paragraphs = question.context.pairs("paragraphs")?.into_iter();
    let paragraphs = paragraphs.map(|(title, sentences)| {
        Arc::new(Passage {
            title: Some(title.clone()),
            // Each sentence comes with the space before it.
            ..Passage::new(title, sentences.concat())
        })
    });
    let facts = question
        .supporting_facts
        .map(|facts| facts.pairs("sentence numbers"));
    let facts = facts.transpose()?.filter(|facts| !facts.is_empty());
    let answer = question.answer.map(|answer| answer.0);
    Ok(vec![Example {
        id: question.id.0,
        question: question.question,
        contexts: Some(paragraphs.collect()),
        references: answer
            .into_iter()
            .filter(|answer| !answer.is_empty())
            .collect(),
        relevance: facts.map(|facts| Relevance::from_ids(facts.into_iter().map(|fact| fact.0))),
        answerable: Some(true),
        columns: super::columns([("type", question.kind), ("level", question.level)]),
        ..Example::default()
    }])
}
