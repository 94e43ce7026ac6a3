//! Reads what the metrics that are asked for by name hold a trial to, and says so for the manifest.

use std::path::Path;

use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{MeasuresSpec, Spec};
use ragtrial_core::{Metric, Result};
use ragtrial_data::Corpus;
use ragtrial_metrics::{Schema, Staleness, Standards, TOXIC_WORDS};
use serde_json::{Value, json};

/// With the facts of each metric that needs no model. A version rises when its scores change.
pub fn read(
    spec: &Spec,
    metrics: &[Metric],
    corpus: Option<&Corpus>,
) -> Result<(Standards, Vec<JudgeFacts>)> {
    let measures = spec.measures.clone().unwrap_or_default();
    let mut standards = Standards {
        tenant_column: measures.tenant_column().to_owned(),
        toxic_words: measures.toxicity.as_deref() == Some(MeasuresSpec::WORDS),
        ..Standards::default()
    };
    let mut all = Vec::new();
    for &metric in metrics {
        let facts = match metric {
            Metric::JsonSchema => {
                let Some(path) = &measures.json_schema else {
                    continue;
                };
                let schema = ragtrial_data::read_document(path)?;
                standards.schema = Some(Schema::new(&schema).map_err(|e| e.at(path.display()))?);
                let mut sorted = schema;
                sorted.sort_all_objects();
                with_file(
                    "validation by a JSON Schema",
                    path,
                    sha256(sorted.to_string()),
                )
            }
            Metric::TermAccuracy => {
                let Some(path) = &measures.glossary else {
                    continue;
                };
                let glossary = standards
                    .glossary
                    .insert(ragtrial_data::read_glossary(path)?);
                with_file(
                    "a glossary's terms, by any of their names",
                    path,
                    glossary.sha256(),
                )
            }
            Metric::Toxicity if standards.toxic_words => {
                let list = sha256(TOXIC_WORDS.replace('\r', ""));
                with_file(
                    "a list of words and phrases",
                    Path::new("toxic.regex"),
                    list,
                )
            }
            Metric::StaleEvidence => {
                let Some(stale) = &measures.stale else {
                    continue;
                };
                let passages = corpus.into_iter().flat_map(|corpus| corpus.passages.iter());
                let staleness = Staleness::new(stale, passages.map(|passage| &**passage));
                standards.staleness = staleness.unwrap_or_default();
                with("the passages' dates and versions", json!(stale))
            }
            Metric::OtherTenantEvidence => with(
                "the passages' tenants",
                json!({"column": standards.tenant_column}),
            ),
            Metric::DuplicateEvidence => with("shared ids, terms and source spans", Value::Null),
            Metric::PersonalData => with("patterns and check digits", Value::Null),
            _ => continue,
        };
        let name = metric.to_string();
        all.push(JudgeFacts { name, ..facts });
    }
    Ok((standards, all))
}

/// A note for each metric that `measures` sets up and the spec does not ask for.
pub fn idle(spec: &Spec, metrics: &[Metric]) -> Vec<String> {
    let Some(set) = &spec.measures else {
        return Vec::new();
    };
    let built_in = [
        (Metric::AnswerRelevancy, set.answer_relevancy.is_some()),
        (Metric::Coherence, set.coherence.is_some()),
        (Metric::JsonSchema, set.json_schema.is_some()),
        (Metric::OtherTenantEvidence, set.tenant_column.is_some()),
        (Metric::StaleEvidence, set.stale.is_some()),
        (Metric::TermAccuracy, set.glossary.is_some()),
        (Metric::Toxicity, set.toxicity.is_some()),
    ];
    let built_in = built_in.into_iter().filter(|(_, is_set)| *is_set);
    let rubrics = set.rubrics.keys().map(|name| format!("rubric:{name}"));
    let names = built_in
        .map(|(metric, _)| metric.to_string())
        .chain(rubrics);
    let idle = names.filter(|name| metrics.iter().all(|metric| metric.to_string() != *name));
    idle.map(|name| format!("`{name}` was not scored, since `metrics` does not name it."))
        .collect()
}

fn with(method: &str, settings: Value) -> JudgeFacts {
    JudgeFacts {
        method: method.to_owned(),
        version: 1,
        settings: settings.as_object().cloned().unwrap_or_default(),
        ..JudgeFacts::default()
    }
}

fn with_file(method: &str, path: &Path, hash: String) -> JudgeFacts {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    JudgeFacts {
        files: vec![(name.into_owned(), hash)],
        ..with(method, Value::Null)
    }
}
