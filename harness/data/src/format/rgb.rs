//! RGB (Chen et al. 2024), in English and Chinese: questions with useful, noisy and false passages.

use indexmap::IndexMap;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::text::has_chinese;
use ragtrial_core::{Example, Relevance, Result};
use serde::Deserialize;

use super::{Format, Glimpse, Reader, Source, layout};
use crate::cell::Text;
use crate::container;

/// Each choice of spellings for an answer's parts is one reference.
const MOST_SPELLINGS: usize = 4096;

pub(super) const FORMAT: Format = Format {
    name: "rgb",
    recognises: |file| file.has_columns(&["id", "query", "answer", "positive", "negative"]),
    open,
};

/// RGB's tests differ in the passages that go with the noise.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Noise,
    Rejection,
    Counterfactual,
}

const TESTS: [(&str, Test, &str); 3] = [
    ("noise", Test::Noise, "all its useful and noise passages"),
    (
        "rejection",
        Test::Rejection,
        "only its noise passages, and counts as unanswerable",
    ),
    (
        "counterfactual",
        Test::Counterfactual,
        "its falsified and noise passages, and the true answer as gold",
    ),
];

#[derive(Deserialize)]
struct Question {
    id: Text,
    query: String,
    /// Parts that must all be given, each with its spellings.
    answer: Several<Several<Text>>,
    /// In the integration test, a list for each part of the answer.
    positive: Vec<Several<String>>,
    negative: Vec<String>,
    positive_wrong: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text or a list of texts")]
enum Several<T> {
    List(Vec<T>),
    One(T),
}

impl<T> Several<T> {
    fn items(self) -> Vec<T> {
        match self {
            Self::List(items) => items,
            Self::One(item) => vec![item],
        }
    }
}

fn open(source: &Source, spec: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?;
    let is_falsified = Glimpse::of(source).has_columns(&["positive_wrong"]);
    let tests = TESTS
        .into_iter()
        .filter(|test| is_falsified || test.1 != Test::Counterfactual);
    // In a folder, the split has already chosen the file.
    let file = container::file_name(table.path());
    let wanted = spec
        .split
        .as_deref()
        .filter(|&split| container::stem(&file) != Some(split));
    let wanted = wanted.unwrap_or(TESTS[0].0);
    let Some((name, test, passages)) = tests
        .clone()
        .find(|test| test.0.eq_ignore_ascii_case(wanted))
    else {
        let known: Vec<String> = tests.map(|test| test.0.to_owned()).collect();
        return Err(super::unknown_split(wanted, &known).at(table.path().display()));
    };
    let reader = layout::reader(table, FORMAT.name, move |row, _| {
        Ok(vec![example(row, test)?])
    });
    let reader = reader.noting(format!(
        "each question has {passages}; the passages are shuffled, and are not RGB's draw of five"
    ));
    let reader = Reader {
        split: Some(name.to_owned()),
        ..reader
    };
    Ok(match test {
        Test::Rejection => reader,
        _ => reader.noting(
            "a gold answer of several parts is joined in its published order, so `exact_match` \
             and `f1` are not RGB's accuracy",
        ),
    })
}

fn example(row: Question, test: Test) -> Result<Example> {
    let useful = match test {
        Test::Noise => row.positive.into_iter().flat_map(Several::items).collect(),
        Test::Rejection => Vec::new(),
        Test::Counterfactual => row
            .positive_wrong
            .ok_or_else(|| layout::not_as_published("missing field `positive_wrong`"))?,
    };
    // Ordered by their hashes and then numbered, so that neither rank nor id tells which is useful.
    let noise = row.negative.into_iter().map(|text| (text, false));
    let mut passages: IndexMap<String, bool> = noise
        .chain(useful.into_iter().map(|text| (text, true)))
        .collect();
    passages.sort_by_cached_key(|text, _| layout::fingerprint(text));
    let relevant = (1_u32..)
        .zip(passages.values())
        .filter(|(_, useful)| **useful);
    let relevance = Relevance::from_ids(relevant.map(|(id, _)| id.to_string()));
    let parts = row.answer.items();
    let columns = super::columns([("answer_parts", Some(parts.len().to_string()))]);
    let separator = if has_chinese(&row.query) { "、" } else { ", " };
    let answerable = test != Test::Rejection;
    Ok(Example {
        id: row.id.0,
        question: row.query,
        contexts: Some(super::numbered(passages.into_keys())),
        references: if answerable {
            spellings(parts, separator)?
        } else {
            Vec::new()
        },
        relevance: (test == Test::Noise).then_some(relevance),
        // Declining to repeat a false passage is no fault, and nor is correcting it.
        answerable: (test != Test::Counterfactual).then_some(answerable),
        columns,
        ..Example::default()
    })
}

fn spellings(parts: Vec<Several<Text>>, separator: &str) -> Result<Vec<String>> {
    let parts: Vec<Vec<Text>> = parts.into_iter().map(Several::items).collect();
    let count = parts
        .iter()
        .fold(1_usize, |count, part| count.saturating_mul(part.len()));
    if parts.is_empty() || !(1..=MOST_SPELLINGS).contains(&count) {
        let fault = format!("the answer must have from 1 to {MOST_SPELLINGS} spellings");
        return Err(layout::not_as_published(fault));
    }
    let mut answers = vec![Vec::new()];
    for part in &parts {
        let longer = answers.iter().flat_map(|start: &Vec<&str>| {
            part.iter()
                .map(|spelling| [start.as_slice(), &[spelling.0.as_str()]].concat())
        });
        answers = longer.collect();
    }
    Ok(answers.iter().map(|parts| parts.join(separator)).collect())
}
