//! ragtrial's own columns, in any container.

use std::path::Path;
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Passage, Relevance, Result};
use serde_json::{Map, Value};

use super::{Format, Reader, SPLIT, Source};
use crate::columns::{Columns, located};
use crate::container::{self, Table};
use crate::{cell, passage};

pub(super) const FORMAT: Format = Format {
    name: "native",
    recognises: |_| true,
    open,
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Id,
    Question,
    Contexts,
    Answer,
    References,
    RelevantIds,
    Answerable,
    Hallucinated,
    Group,
    Weight,
    Split,
}

const COLUMNS: Columns<Role> = Columns(&[
    ("id", Role::Id),
    ("question", Role::Question),
    ("contexts", Role::Contexts),
    ("answer", Role::Answer),
    ("references", Role::References),
    ("relevant_ids", Role::RelevantIds),
    ("answerable", Role::Answerable),
    ("hallucinated", Role::Hallucinated),
    ("group", Role::Group),
    ("weight", Role::Weight),
    ("split", Role::Split),
]);

fn open(source: &Source, spec: &DatasetSpec) -> Result<Reader> {
    let table = match source {
        Source::File(table) => table.clone(),
        Source::Folder(folder) => examples_in(folder, spec.split.as_deref())?,
    };
    let corpus = table
        .path()
        .parent()
        .and_then(|folder| container::find(folder, "corpus"));
    let notes = near_misses(&table);
    let reader = Reader::new(vec![table.clone()], move || {
        let rows = (1..).zip(table.rows(&|name| COLUMNS.knows(name))?);
        Ok(Box::new(rows.map(|(number, row)| {
            let row = row?;
            let example = example(row.cells, number).map_err(|error| located(error, &row.place))?;
            Ok((row.place, example))
        })))
    });
    Ok(Reader {
        corpus,
        notes,
        ..reader
    })
}

/// A folder's `questions`, or the table named after the split, or its only table but the corpus.
fn examples_in(folder: &Path, split: Option<&str>) -> Result<Table> {
    let mut stems = super::stems(folder)?;
    stems.retain(|stem| stem != "corpus");
    let has = |stem: &&str| stems.iter().any(|known| known == stem);
    match (
        Some("questions").filter(has).or(split.filter(has)),
        stems.as_slice(),
        split,
    ) {
        (Some(stem), ..) => super::table_in(folder, stem),
        (None, [], _) => super::table_in(folder, "questions"),
        (None, [only], _) => super::table_in(folder, only),
        (None, _, Some(split)) => Err(super::unknown_split(split, &stems).at(folder.display())),
        (None, _, None) => Err(
            Error::input(format!("the folder has several tables: {stems:?}"))
                .at(folder.display())
                .with_help("name one in `dataset.split`, or set `dataset.path` to its file"),
        ),
    }
}

/// A misspelt column would otherwise just take its metrics out of the report.
fn near_misses(table: &Table) -> Vec<String> {
    let row = table.first_row(&|name| COLUMNS.knows(name));
    let cells = row.map(|row| row.cells).unwrap_or_default();
    let notes = cells.keys().filter_map(|column| {
        let name = COLUMNS.near_miss(column, &cells)?;
        Some(format!(
            "the column {column:?} is only kept for slicing; did you mean `{name}`?"
        ))
    });
    notes.collect()
}

fn example(cells: Map<String, Value>, number: u64) -> Result<Example> {
    let mut cells = COLUMNS.assign(cells)?;
    cells.require(Role::Question)?;
    let contexts = cells.take(Role::Contexts, contexts)?;
    let answer = cells.take(Role::Answer, cell::text)?;
    // A summary answers no question, and can still be checked against its source.
    let checkable = contexts.is_some() && answer.is_some();
    let question = cells.take(Role::Question, |value| match cell::text(value)? {
        Some(question) if !question.trim().is_empty() => Ok(question),
        _ if checkable => Ok(String::new()),
        _ => Err(Error::input("the question is empty")),
    })?;
    let id = cells.take(Role::Id, cell::name)?;
    let split = cells.take(Role::Split, cell::name)?;
    Ok(Example {
        id: id.unwrap_or_else(|| number.to_string()),
        question,
        contexts,
        answer,
        references: cells.take(Role::References, references)?,
        relevance: cells.take(Role::RelevantIds, relevance)?,
        answerable: cells.take(Role::Answerable, cell::flag)?,
        hallucinated: cells.take(Role::Hallucinated, cell::flag)?,
        group: cells.take(Role::Group, cell::name)?,
        weight: cells.take(Role::Weight, weight)?,
        columns: (cells.others.into_iter())
            .filter_map(|(column, value)| Some((column, cell::label(value)?)))
            .chain(split.map(|split| (SPLIT.to_owned(), split)))
            .collect(),
    })
}

fn contexts(value: Value) -> Result<Option<Vec<Arc<Passage>>>> {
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
    for item in cell::list(value)?.unwrap_or_default() {
        references.extend(cell::text(item)?.filter(|text| !text.trim().is_empty()));
    }
    Ok(references)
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
        Value::Array(items) => items,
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
