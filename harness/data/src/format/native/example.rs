//! One row's cells, as an example.

use std::sync::Arc;

use ragtrial_core::{Error, Example, Passage, Relevance, Result};
use serde_json::{Map, Value};

use super::header;
use super::names::Role;
use super::roles::Roles;
use crate::format::SPLIT;
use crate::{cell, passage};

pub(super) fn example(roles: &Roles, mut row: Map<String, Value>, number: u64) -> Result<Example> {
    let cells = &mut row;
    let contexts = contexts(roles, cells)?;
    let answer = roles.take(cells, Role::Answer, answer)?;
    // A summary answers no question, and can still be checked against its source.
    let checkable = contexts.is_some() && answer.is_some();
    let question = roles.take(cells, Role::Question, |value| match cell::text(value)? {
        Some(question) if !question.trim().is_empty() => Ok(question),
        _ if checkable => Ok(String::new()),
        _ => Err(Error::input("the question is empty")),
    })?;
    let id = roles.take(cells, Role::Id, cell::name)?;
    let split = roles.take(cells, Role::Split, cell::name)?;
    let mut example = Example {
        id: id.unwrap_or_else(|| number.to_string()),
        question,
        contexts,
        answer,
        references: roles.take(cells, Role::References, references)?,
        relevance: roles.take(cells, Role::RelevantIds, relevance)?,
        evidence: roles.take(cells, Role::GoldEvidence, super::evidence::evidence)?,
        answerable: roles.take(cells, Role::Answerable, cell::flag)?,
        hallucinated: roles.take(cells, Role::Hallucinated, cell::flag)?,
        samples: roles.take(cells, Role::Samples, samples)?,
        group: roles.take(cells, Role::Group, cell::name)?,
        weight: roles.take(cells, Role::Weight, weight)?,
        ..Example::default()
    };
    header::labels(row, "", &mut example.columns);
    example.columns.shift_remove(SPLIT);
    example
        .columns
        .extend(split.map(|split| (SPLIT.to_owned(), split)));
    Ok(example)
}

/// Generators return a list even when asked for one answer.
pub(crate) fn answer(value: Value) -> Result<Option<String>> {
    match value {
        Value::Array(mut items) if items.len() == 1 => cell::text(items.remove(0)),
        value => cell::text(value),
    }
}

/// The passages, with their ids where another column has those.
pub(crate) fn contexts(
    roles: &Roles,
    cells: &mut Map<String, Value>,
) -> Result<Option<Vec<Arc<Passage>>>> {
    let passages = roles.take(cells, Role::Contexts, passages)?;
    roles.take(cells, Role::ContextIds, |value| {
        let Some(ids) = cell::list(value)? else {
            return Ok(passages);
        };
        let mut passages = match roles.has(Role::Contexts) {
            true => passages.unwrap_or_default(),
            false => vec![Arc::default(); ids.len()],
        };
        if ids.len() != passages.len() {
            let (ids, passages) = (ids.len(), passages.len());
            return Err(Error::input(format!(
                "there are {ids} ids for {passages} passages"
            )));
        }
        for (passage, id) in passages.iter_mut().zip(ids) {
            Arc::make_mut(passage).id =
                cell::name(id)?.ok_or_else(|| Error::input("an id is empty"))?;
        }
        Ok(Some(passages))
    })
}

fn passages(value: Value) -> Result<Option<Vec<Arc<Passage>>>> {
    // A passage may itself be a JSON record; only an object with a text field is taken apart.
    let items = match (cell::structure(value.clone())?, value) {
        (Value::Null, _) => return Ok(None),
        (Value::Array(items), _) => items,
        (Value::Object(fields), text @ Value::String(_)) if !passage::has_text(&fields) => {
            vec![text]
        }
        (single, _) => vec![single],
    };
    let passages = (1..).zip(items).map(|(number, item)| {
        let passage = match item {
            Value::Object(fields) => passage::passage(fields, number),
            Value::Null => Err(cell::unexpected("text", &item)),
            text => cell::text(text)
                .map(|text| Passage::new(number.to_string(), text.unwrap_or_default())),
        };
        passage
            .map(Arc::new)
            .map_err(|error| error.at(format!("passage {number}")))
    });
    passages.collect::<Result<_>>().map(Some)
}

fn references(value: Value) -> Result<Vec<String>> {
    let mut references = Vec::new();
    // Hugging Face stores SQuAD's as `{"text": [...]}`, and SQuAD itself as `[{"text": ...}]`.
    let texts = cell::leaves(cell::list(value)?.unwrap_or_default())
        .into_iter()
        .map(|item| match item {
            Value::Object(mut fields) if fields.contains_key("text") => fields["text"].take(),
            item => item,
        });
    for item in cell::leaves(texts.collect()) {
        references.extend(cell::text(item)?.filter(|text| !text.trim().is_empty()));
    }
    Ok(references)
}

/// Empty ones are kept, so that the detectors count them.
pub(crate) fn samples(value: Value) -> Result<Vec<String>> {
    let items = cell::list(value)?.unwrap_or_default().into_iter();
    let texts = items.map(|item| Ok(cell::text(item)?.unwrap_or_default()));
    texts.collect()
}

fn relevance(value: Value) -> Result<Option<Relevance>> {
    let items = match cell::structure(value)? {
        Value::Null => return Ok(None),
        // Parquet gives every row every key, with null for those it did not have.
        Value::Object(grades) => {
            let grades = grades.into_iter().filter(|(_, grade)| !grade.is_null());
            let grades =
                grades.map(|(id, grade)| Ok((cell::plain_id(&id).to_owned(), cell::grade(grade)?)));
            return grades
                .collect::<Result<_>>()
                .map(|grades| Some(Relevance(grades)));
        }
        Value::Array(items) => cell::leaves(items),
        // Taken for one id, "d1, d2" would score a perfect retriever 0.
        Value::String(ids) if ids.trim().contains([',', ';', '|', '，', '；', '、', '\n']) => {
            return Err(Error::input(format!("{ids:?} could be one id or several"))
                .with_help(r#"write the cell as a JSON list: ["one", "two"]"#));
        }
        single => vec![single],
    };
    let ids = items
        .into_iter()
        .filter_map(|item| cell::name(item).transpose());
    Ok(Some(Relevance::from_ids(ids.collect::<Result<Vec<_>>>()?)))
}

fn weight(value: Value) -> Result<Option<f64>> {
    match cell::number(value)? {
        Some(weight) if weight <= 0.0 => Err(cell::unexpected("a weight above 0", &weight.into())
            .with_help("to leave an example out, remove its row or use `dataset.filter`")),
        weight => Ok(weight),
    }
}
