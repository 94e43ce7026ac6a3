//! What a dataset provides.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// One dataset row: a question, and what is known about it.
///
/// `None` always means "the dataset does not say", which differs from an empty list or answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Example {
    pub id: String,
    pub question: String,
    /// The example's own passages, in the dataset's order.
    pub contexts: Option<Vec<Arc<Passage>>>,
    /// The dataset's own answer. An empty one is a refusal.
    pub answer: Option<String>,
    /// Gold answers.
    pub references: Vec<String>,
    /// Gold passages.
    pub relevance: Option<Relevance>,
    /// Gold quotes, spans and documents. They outrank `relevance`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<crate::Evidence>,
    /// Where the evidence lies in an arm's passages. `None` where `relevance` says it all.
    #[serde(skip)]
    pub gold: Option<Box<crate::Gold>>,
    /// With no relevant passage, retrieval scores 0, as in trec_eval, instead of not applying.
    pub scored_without_relevant: bool,
    pub answerable: Option<bool>,
    /// The label of the dataset's own answer, never of a generated one.
    pub hallucinated: Option<bool>,
    /// The labelled parts of the dataset's own answer. They may overlap.
    pub spans: Option<Vec<LabelledSpan>>,
    /// Other answers that were sampled from the model that wrote the dataset's own.
    pub samples: Vec<String>,
    /// Examples of one group share a question or a source, so intervals count them as one cluster.
    pub group: Option<String>,
    /// How much the example counts in a mean; 1 when left out.
    pub weight: Option<f64>,
    /// What an agent did to reach the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Arc<crate::Trace>>,
    /// Every other column, kept for slicing.
    pub columns: IndexMap<String, String>,
}

/// A part of an answer that people labelled, in code points, without its `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LabelledSpan {
    pub start: usize,
    pub end: usize,
    pub hallucinated: bool,
}

/// A piece of text that can be retrieved and cited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Box<Meta>>,
}

/// What a corpus says about a passage, beside its words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meta {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tenant: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// As `YYYY-MM-DD`, so that dates order as text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// What stood for a date but is not clearly one day, kept so that it can be counted.
    #[serde(skip)]
    pub unread_date: Option<String>,
}

/// The part of a document that a chunk was cut from, in code points of the document's text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub document: String,
    pub start: usize,
    pub end: usize,
}

impl Example {
    /// How many gold passages, or pieces of gold evidence, there are to find.
    pub fn gold_count(&self) -> Option<usize> {
        let pieces = self.gold.as_ref().map(|gold| gold.pieces.len());
        pieces.or_else(|| Some(self.relevance.as_ref()?.relevant_count()))
    }

    /// Whether the passage is gold or holds some gold evidence; `None` if the data does not say.
    pub fn is_relevant(&self, passage: &Passage) -> Option<bool> {
        match &self.gold {
            Some(gold) => Some(gold.pieces.iter().any(|piece| piece.touches(passage))),
            None => Some(self.relevance.as_ref()?.grade(&passage.id) > 0),
        }
    }
}

impl Passage {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            title: None,
            text: text.into(),
            meta: None,
        }
    }

    /// The title and the text, as a retriever indexes them and a model reads them.
    pub fn titled_text(&self) -> String {
        match &self.title {
            Some(title) => format!("{title}: {}", self.text),
            None => self.text.clone(),
        }
    }
}

/// The grade of each judged passage, by id. Grades from 1 up are relevant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Relevance(pub IndexMap<String, i32>);

impl Relevance {
    pub fn from_ids(ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(ids.into_iter().map(|id| (id.into(), 1)).collect())
    }

    /// Unjudged passages and negative grades count as 0.
    pub fn grade(&self, id: &str) -> i32 {
        self.0.get(id).map_or(0, |&grade| grade.max(0))
    }

    pub fn relevant_count(&self) -> usize {
        self.0.values().filter(|&&grade| grade > 0).count()
    }
}

/// Whose script defines exact match and F1 on a dataset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerScoring {
    /// SQuAD 2.0's, or CMRC 2018's when a gold answer is Chinese.
    #[default]
    ByLanguage,
    Squad,
    Hotpotqa,
    Cmrc,
    Triviaqa,
}
