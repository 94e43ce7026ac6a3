//! FaithBench (Bao et al. 2025): the CSV with a label for each summary, or the batches with spans.

use std::path::Path;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Result};
use serde::Deserialize;

use super::{Format, Glimpse, Reader, Source, layout, spans};
use crate::container::Table;

pub(super) const FORMAT: Format = Format {
    name: "faithbench",
    recognises: |data| match data.source() {
        Source::File(_) => is_sheet(data) || is_batch(data),
        Source::Folder(folder) => {
            let first = batches(folder)
                .ok()
                .and_then(|tables| tables.into_iter().next());
            first.is_some_and(|table| is_batch(&Glimpse::of(&Source::File(table))))
        }
    },
    open,
};

fn is_sheet(file: &Glimpse) -> bool {
    file.has_columns(&["source", "summary", "llm", "worst-label"])
}

fn is_batch(file: &Glimpse) -> bool {
    file.has_columns(&["source", "summary", "annotations"])
        && file.cell("metadata")["summarizer"].is_string()
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
enum Label {
    Consistent,
    Benign,
    Questionable,
    Unwanted,
}

impl TryFrom<String> for Label {
    type Error = String;

    /// A subtype, as in `Unwanted.Intrinsic`, counts as its type.
    fn try_from(written: String) -> Result<Self, String> {
        let labels = [
            Self::Consistent,
            Self::Benign,
            Self::Questionable,
            Self::Unwanted,
        ];
        let name = written.split('.').next().unwrap_or_default().trim();
        let label = labels
            .into_iter()
            .find(|label| format!("{label:?}").eq_ignore_ascii_case(name));
        label.ok_or_else(|| format!("expected one of {labels:?}, found {written:?}"))
    }
}

impl Label {
    /// The rule of the authors' own script.
    fn is_hallucination(self) -> bool {
        self >= Self::Questionable
    }
}

#[derive(Deserialize)]
struct Summary {
    source: String,
    summary: String,
    llm: String,
    #[serde(rename = "worst-label")]
    worst: Label,
}

#[derive(Deserialize)]
struct Sample {
    source: String,
    summary: String,
    annotations: Vec<Annotation>,
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Annotation {
    label: Vec<Label>,
    summary_start: Option<usize>,
    summary_end: Option<usize>,
}

#[derive(Deserialize)]
struct Metadata {
    summarizer: String,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = match source {
        Source::File(table) if is_batch(&Glimpse::of(source)) => {
            layout::reader(table, FORMAT.name, annotated)
        }
        Source::File(table) => layout::reader(table, FORMAT.name, |row, _| Ok(vec![example(row)])),
        Source::Folder(folder) => {
            let tables = batches(folder)?;
            if tables.is_empty() {
                return Err(Error::input("the folder has no batch_N.json")
                    .at(folder.display())
                    .with_help("set `dataset.path` to data_for_release or to FaithBench.csv"));
            }
            Reader::new(tables.clone(), move || {
                let each = tables
                    .iter()
                    .map(|table| layout::records(table, FORMAT.name, annotated));
                Ok(Box::new(
                    each.collect::<Result<Vec<_>>>()?.into_iter().flatten(),
                ))
            })
        }
    };
    Ok(reader.noting(
        "a summary is labelled hallucinated when its worst label from any annotator is Unwanted \
         or Questionable; some published figures count Unwanted alone",
    ))
}

/// In the order of their numbers.
fn batches(folder: &Path) -> Result<Vec<Table>> {
    let number = |stem: &str| stem.strip_prefix("batch_")?.parse::<u32>().ok();
    let mut stems = super::stems(folder)?;
    stems.retain(|stem| number(stem).is_some());
    stems.sort_by_key(|stem| number(stem));
    stems
        .iter()
        .map(|stem| super::table_in(folder, stem))
        .collect()
}

fn annotated(sample: Sample, _: u64) -> Result<Vec<Example>> {
    let (mut worst, mut marked) = (Label::Consistent, Vec::new());
    for annotation in sample.annotations {
        let label = annotation
            .label
            .into_iter()
            .max()
            .unwrap_or(Label::Consistent);
        worst = worst.max(label);
        let offsets = annotation.summary_start.zip(annotation.summary_end);
        if let Some((start, end)) = offsets.filter(|_| label.is_hallucination()) {
            marked.push(spans::given(&sample.summary, start, end)?);
        }
    }
    marked.sort();
    marked.dedup();
    let Sample {
        source,
        summary,
        metadata,
        ..
    } = sample;
    let example = example(Summary {
        source,
        summary,
        llm: metadata.summarizer,
        worst,
    });
    Ok(vec![Example {
        spans: Some(marked),
        ..example
    }])
}

/// The id is the same in both layouts; `sample_id` starts again in each batch, and one article
/// is there twice, spaced differently.
fn example(row: Summary) -> Example {
    let group = layout::fingerprint(&row.source);
    Example {
        id: format!(
            "{}/{}",
            row.llm,
            layout::fingerprint(&format!("{group} {}", row.summary))
        ),
        contexts: Some(super::numbered([row.source])),
        answer: Some(row.summary),
        hallucinated: Some(row.worst.is_hallucination()),
        group: Some(group),
        columns: super::columns([
            ("model", Some(row.llm)),
            ("worst_label", Some(format!("{:?}", row.worst))),
        ]),
        ..Example::default()
    }
}
