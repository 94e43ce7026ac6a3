//! ALCE's human evaluation of usefulness: one object, by dataset, system and question.

use indexmap::IndexMap;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Format, Reader, SPLIT, Source, layout};

/// Stands among a system's answers, and holds its automatic scores.
const TOTALS: &str = "overall_results";

pub(super) const FORMAT: Format = Format {
    name: "alce_human",
    recognises: |file| {
        ["asqa", "eli5"]
            .iter()
            .any(|dataset| file.cell(dataset).is_object())
    },
    open,
};

type Datasets = IndexMap<String, IndexMap<String, IndexMap<String, Value>>>;

#[derive(Deserialize)]
struct Rated {
    question: String,
    output: String,
    utility_score: u8,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "ALCE's ratings are of usefulness (the column `utility`), and come with no passages, \
         gold answers or labels of hallucination",
    ))
}

fn examples(datasets: Datasets, _: u64) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (dataset, systems) in datasets {
        for (system, answers) in systems {
            for (question, rated) in answers.into_iter().filter(|(key, _)| key != TOTALS) {
                let id = format!("{system}/{question}");
                let rated: Rated = serde_path_to_error::deserialize(rated)
                    .map_err(|cause| layout::not_as_published(cause.to_string()).at(&id))?;
                examples.push(Example {
                    id,
                    question: rated.question,
                    answer: Some(rated.output),
                    group: Some(format!("{dataset}/{question}")),
                    columns: super::columns([
                        ("system", Some(system.clone())),
                        ("utility", Some(rated.utility_score.to_string())),
                        (SPLIT, Some(dataset.clone())),
                    ]),
                    ..Example::default()
                });
            }
        }
    }
    Ok(examples)
}
