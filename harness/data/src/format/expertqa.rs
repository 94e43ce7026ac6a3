//! ExpertQA (Malaviya et al. 2024): cited answers, each claim judged by an expert.

use std::sync::Arc;

use indexmap::IndexMap;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Passage, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout, spans};

pub(super) const FORMAT: Format = Format {
    name: "expertqa",
    recognises: |file| {
        let mut answers = file.cell("answers").as_object().into_iter().flatten();
        answers.any(|(_, answer)| answer["answer_string"].is_string())
    },
    open,
};

#[derive(Deserialize)]
struct Question {
    question: String,
    /// By system.
    answers: IndexMap<String, Option<Answer>>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    field: Option<String>,
}

#[derive(Deserialize)]
struct Answer {
    answer_string: String,
    /// `[n] URL` for each source.
    attribution: Vec<String>,
    claims: Vec<Claim>,
    usefulness: Option<String>,
}

/// The experts' revised claims and evidence are not read: they would give the labels away.
#[derive(Deserialize)]
struct Claim {
    claim_string: String,
    /// `[n] URL`, and then the source's text where it was kept.
    evidence: Vec<String>,
    support: Option<Support>,
    /// Whether the claim needs a citation.
    worthiness: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
enum Support {
    Complete,
    Partial,
    Incomplete,
    Missing,
    #[serde(rename = "N/A", alias = "")]
    NotJudged,
}

impl Claim {
    fn is_unsupported(&self) -> Option<bool> {
        match self.support? {
            Support::Complete => Some(false),
            Support::Partial | Support::Incomplete | Support::Missing => Some(true),
            Support::NotJudged => None,
        }
    }
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "the label is derived from the experts' labels of claims: an answer is hallucinated when \
         a claim that needs a citation lacks complete support from what it cites, and has no \
         label when that rests on a claim that was not judged",
    ))
}

fn examples(row: Question, _: u64) -> Result<Vec<Example>> {
    let group = layout::fingerprint(&row.question);
    let answers = row
        .answers
        .into_iter()
        .filter_map(|(system, answer)| Some((system, answer?)));
    let examples = answers.map(|(system, answer)| {
        let worthy = answer
            .claims
            .iter()
            .filter(|claim| claim.worthiness.as_deref() != Some("No"));
        let judged = worthy
            .clone()
            .filter_map(|claim| Some((claim.claim_string.as_str(), claim.is_unsupported()?)));
        let labels: Vec<_> = worthy.map(Claim::is_unsupported).collect();
        let hallucinated = match labels.contains(&Some(true)) {
            true => Some(true),
            false => (!labels.is_empty() && !labels.contains(&None)).then_some(false),
        };
        Ok(Example {
            id: format!("{group}/{system}"),
            question: row.question.clone(),
            contexts: sources(&answer)?,
            hallucinated,
            spans: spans::located(&answer.answer_string, judged),
            answer: Some(answer.answer_string),
            group: Some(group.clone()),
            columns: super::columns([
                ("system", Some(system)),
                ("field", row.metadata.field.clone()),
                ("usefulness", answer.usefulness),
            ]),
            ..Example::default()
        })
    });
    examples.collect()
}

/// A source without text stays as an empty passage, so that `[n]` still cites the nth.
/// `None` where only addresses were kept.
fn sources(answer: &Answer) -> Result<Option<Vec<Arc<Passage>>>> {
    let mut texts = vec![Vec::new(); answer.attribution.len()];
    for evidence in answer.claims.iter().flat_map(|claim| &claim.evidence) {
        let (heading, text) = evidence.trim().split_once('\n').unwrap_or_default();
        if text.is_empty() {
            continue;
        }
        let number = heading
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'));
        let index = number.and_then(|(number, _)| number.parse::<usize>().ok()?.checked_sub(1));
        let parts = index
            .and_then(|index| texts.get_mut(index))
            .ok_or_else(|| {
                layout::not_as_published(format!(
                    "the evidence {heading:?} is not in `attribution`"
                ))
            })?;
        if !parts.contains(&text.trim()) {
            parts.push(text.trim());
        }
    }
    let passages = (1_u32..).zip(&texts);
    let passages = passages.map(|(id, parts)| Passage::new(id.to_string(), parts.join("\n\n")));
    let has_text = texts.iter().any(|parts| !parts.is_empty());
    Ok(has_text.then(|| passages.map(Arc::new).collect()))
}
