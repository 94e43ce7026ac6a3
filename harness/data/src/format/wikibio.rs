//! SelfCheckGPT's WikiBio set (Manakul et al. 2023): biographies labelled by sentence, each with
//! other samples. The fields have the authors' names or those of a replication.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout, spans};
use crate::cell::Text;

pub(super) const FORMAT: Format = Format {
    name: "wikibio",
    recognises: |file| file.has_columns(&["wiki_bio_text", "annotation"]),
    open,
};

#[derive(Deserialize)]
struct Biography {
    wiki_bio_test_idx: Text,
    wiki_bio_text: String,
    #[serde(alias = "gpt3_text")]
    main_passage: String,
    #[serde(alias = "gpt3_sentences")]
    main_sentences: Vec<String>,
    annotation: Vec<Label>,
    #[serde(default, alias = "gpt3_text_samples")]
    sample_passages: Vec<String>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Label {
    Accurate,
    MinorInaccurate,
    MajorInaccurate,
}

impl Label {
    fn name(self) -> &'static str {
        match self {
            Self::Accurate => "accurate",
            Self::MinorInaccurate => "minor_inaccurate",
            Self::MajorInaccurate => "major_inaccurate",
        }
    }
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "the label is derived: a biography is hallucinated when people found any sentence \
         inaccurate, as nearly all are; the published figures are per sentence",
    ))
}

fn examples(row: Biography, _: u64) -> Result<Vec<Example>> {
    let worst = row.annotation.iter().copied().max();
    let sentences = layout::paired(
        ("sentences", row.main_sentences),
        ("labels", row.annotation),
    )?;
    let sentences = sentences
        .iter()
        .map(|(text, label)| (text.as_str(), *label != Label::Accurate));
    Ok(vec![Example {
        id: row.wiki_bio_test_idx.0,
        contexts: Some(super::numbered([row.wiki_bio_text])),
        hallucinated: worst.map(|label| label != Label::Accurate),
        spans: spans::located(&row.main_passage, sentences),
        answer: Some(row.main_passage),
        samples: row.sample_passages,
        columns: super::columns([("worst_label", worst.map(|label| label.name().to_owned()))]),
        ..Example::default()
    }])
}
