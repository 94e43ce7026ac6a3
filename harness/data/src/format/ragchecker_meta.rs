//! RAGChecker's meta-evaluation (Ru et al. 2024): pairs of answers, with a row for each annotator's
//! preference between them.

use indexmap::IndexMap;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Record, Source, layout};
use crate::cell::Text;
use crate::container::{Place, Table};

pub(super) const FORMAT: Format = Format {
    name: "ragchecker_meta",
    recognises: |file| file.has_columns(&["instance_id", "model1", "model2", "overall_label"]),
    open,
};

/// A label runs from -2, for the first answer, to 2, for the second.
#[derive(Deserialize)]
struct Preference {
    instance_id: Text,
    dataset: String,
    query: String,
    gt_answer: String,
    model1: Answer,
    model2: Answer,
    correctness_label: i8,
    completeness_label: i8,
    overall_label: i8,
}

/// The critiques that the annotators were shown are not read.
#[derive(PartialEq, Deserialize)]
struct Answer {
    model_name: String,
    response: String,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let table = source.file(FORMAT.name)?.clone();
    let reader = Reader::new(vec![table.clone()], move || {
        Ok(Box::new(records(&table)?.into_iter()))
    });
    Ok(reader.noting(
        "each answer of a pair is one example; `correctness`, `completeness` and `overall` are \
         the annotators' mean preference for it over the other, from -2 to 2, and there are no \
         passages or labels of hallucination",
    ))
}

fn records(table: &Table) -> Result<Vec<Result<Record>>> {
    let mut pairs: IndexMap<String, (Place, Vec<Preference>)> = IndexMap::new();
    let mut records = Vec::new();
    for row in layout::rows::<Preference>(table, FORMAT.name)? {
        let added = row.and_then(|(place, row)| {
            let id = row.instance_id.0.clone();
            let (first, rows) = pairs.entry(id).or_insert((place.clone(), Vec::new()));
            if rows
                .iter()
                .any(|other| other.model1 != row.model1 || other.model2 != row.model2)
            {
                let fault = format!("this instance has other answers at {}", first.position);
                return Err(layout::not_as_published(fault).at(place));
            }
            rows.push(row);
            Ok(())
        });
        records.extend(added.err().map(Err));
    }
    for (place, rows) in pairs.into_values() {
        records.extend(
            examples(&rows)
                .into_iter()
                .map(|example| Ok((place.clone(), example))),
        );
    }
    Ok(records)
}

fn examples(rows: &[Preference]) -> [Example; 2] {
    let pair = &rows[0];
    [(1, &pair.model1, -1), (2, &pair.model2, 1)].map(|(side, answer, sign)| {
        let mean = |label: fn(&Preference) -> i8| {
            let sum: i64 = rows.iter().map(|row| sign * i64::from(label(row))).sum();
            Some((sum as f64 / rows.len() as f64).to_string())
        };
        Example {
            id: format!("{}/{side}", pair.instance_id.0),
            question: pair.query.clone(),
            answer: Some(answer.response.clone()),
            references: vec![pair.gt_answer.clone()],
            group: Some(pair.instance_id.0.clone()),
            columns: super::columns([
                ("dataset", Some(pair.dataset.clone())),
                ("model", Some(answer.model_name.clone())),
                ("correctness", mean(|row| row.correctness_label)),
                ("completeness", mean(|row| row.completeness_label)),
                ("overall", mean(|row| row.overall_label)),
            ]),
            ..Example::default()
        }
    })
}
