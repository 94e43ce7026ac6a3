//! `dataset.answers`: a second file of answers, joined to the examples by id.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::IndexMap;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Passage, Result};
use serde_json::{Map, Value};

use crate::bad_rows::BadRows;
use crate::cell;
use crate::columns::{located, same_name};
use crate::container::{self, Row, Table};
use crate::format::Reader;
use crate::format::native::{Mapping, Role, Roles, example};
use crate::ids::{self, Ids};

const ROLES: [Role; 6] = [
    Role::Id,
    Role::Answer,
    Role::Contexts,
    Role::ContextIds,
    Role::Hallucinated,
    Role::Samples,
];

/// Whether `dataset.columns` says something of the examples' own file. With a second file, `id`
/// and `answer` may be meant for that one.
pub(crate) fn maps_examples(spec: &DatasetSpec) -> bool {
    let is_joined = |role: &str| {
        spec.answers.is_some() && ["id", "answer"].iter().any(|name| same_name(name, role))
    };
    !spec.columns.keys().all(|role| is_joined(role))
}

#[derive(Default)]
struct Given {
    answer: Option<String>,
    contexts: Option<Vec<Arc<Passage>>>,
    hallucinated: Option<bool>,
    samples: Vec<String>,
    has_example: AtomicBool,
}

pub(crate) struct Answers {
    table: Table,
    by_id: IndexMap<String, Given>,
}

impl Answers {
    /// Reads the file, and has the reader's examples take their answers from it.
    pub fn join(
        path: &Path,
        spec: &DatasetSpec,
        reader: &mut Reader,
        bad_rows: &mut BadRows,
    ) -> Result<Arc<Self>> {
        let table = Table::open(path)?;
        let name = container::file_name(path);
        let (by_id, columns) = read(&table, spec, bad_rows)?;
        if let Some(own) = reader.columns.shift_remove(Role::Answer.name()) {
            reader.notes.push(format!(
                "the answers come from {name}, so the column {own:?} is not used; if it holds gold answers, pass --column references={own}"
            ));
        }
        let columns = columns
            .into_iter()
            .filter(|(role, _)| role != Role::Id.name());
        reader
            .columns
            .extend(columns.map(|(role, column)| (role, format!("{column} in {name}"))));
        reader.tables.push(table.clone());
        let answers = Arc::new(Self { table, by_id });
        let joined = answers.clone();
        let records = std::mem::replace(
            &mut reader.records,
            Box::new(|| Ok(Box::new(std::iter::empty()))),
        );
        reader.records = Box::new(move || {
            let joined = joined.clone();
            Ok(Box::new(records()?.map(move |record| {
                record.map(|(place, example)| (place, joined.fill(example)))
            })))
        });
        Ok(answers)
    }

    fn fill(&self, example: Example) -> Example {
        let missing = Given::default();
        let given = self
            .by_id
            .get(cell::plain_id(&example.id))
            .unwrap_or(&missing);
        given.has_example.store(true, Relaxed);
        Example {
            answer: given.answer.clone(),
            contexts: given.contexts.clone().or(example.contexts),
            // The dataset's label and samples are of its own answer.
            hallucinated: given.hallucinated,
            samples: given.samples.clone(),
            ..example
        }
    }

    /// The ids that found no partner. `missing` are those of the selected examples.
    pub fn unmatched(&self, missing: &[String], selected: u64) -> Result<Vec<String>> {
        let surplus = self
            .by_id
            .iter()
            .filter(|(_, given)| !given.has_example.load(Relaxed));
        let surplus: Vec<&String> = surplus.map(|(id, _)| id).collect();
        if missing.len() as u64 == selected {
            let theirs: Vec<_> = self.by_id.keys().collect();
            return Err(Error::input(format!(
                "it answers none of the examples: its ids are {}, and theirs {}",
                ids::some(&theirs),
                ids::some(missing)
            ))
            .at(self.table.path().display())
            .with_help(
                "check that the two files belong together; --column id=COLUMN names the ids",
            ));
        }
        let (name, mut notes) = (container::file_name(self.table.path()), Vec::new());
        if !missing.is_empty() {
            notes.push(format!(
                "{name} has no answer for {} of {selected} examples: {}",
                missing.len(),
                ids::some(missing)
            ));
        }
        if !surplus.is_empty() {
            let all = self.by_id.len();
            notes.push(format!(
                "{} of the {all} answers in {name} have no example: {}",
                surplus.len(),
                ids::some(&surplus)
            ));
        }
        Ok(notes)
    }
}

/// The answers by id, and the column that each role came from.
fn read(
    table: &Table,
    spec: &DatasetSpec,
    bad_rows: &mut BadRows,
) -> Result<(IndexMap<String, Given>, IndexMap<String, String>)> {
    let mut mapping = Mapping::new(&spec.columns)?;
    mapping
        .0
        .retain(|role, _| matches!(role, Role::Id | Role::Answer));
    let expected = mapping.clone();
    let rows = || table.rows(&|name| expected.expects(name));
    let mut roles = Roles::survey(table, rows()?, &mapping)?;
    // The examples' id column may have another name here.
    mapping
        .0
        .retain(|role, column| *role != Role::Id || roles.has_column(column));
    let in_file = |error: Error| error.at(table.path().display());
    roles
        .assign(&mapping, |role| ROLES.contains(&role))
        .map_err(in_file)?;
    if !roles.has(Role::Contexts) {
        roles.give_up(Role::ContextIds);
    }
    let mut by_id = IndexMap::new();
    if table.is_json()
        && !roles.has(Role::Id)
        && !roles.has(Role::Answer)
        && rows()?.nth(1).is_none()
    {
        for row in rows()? {
            let Row { place, cells } = row?;
            for (id, answer) in predictions(cells) {
                let answer = example::answer(answer).map_err(|error| error.at(place.column(&id)));
                if let Some(answer) = bad_rows.check(answer, std::slice::from_ref(table))? {
                    by_id.insert(
                        cell::plain_id(&id).to_owned(),
                        Given {
                            answer,
                            ..Given::default()
                        },
                    );
                }
            }
        }
        return Ok((
            by_id,
            [(Role::Answer.name().to_owned(), "the values".to_owned())].into(),
        ));
    }
    roles
        .require(Role::Id)
        .and(roles.require(Role::Answer))
        .map_err(in_file)?;
    let mut ids = Ids::default();
    for row in rows()?.filter(|row| !row.as_ref().is_ok_and(Row::is_blank)) {
        let read = row.and_then(|Row { place, cells }| match given(&roles, cells) {
            Ok(given) => Ok((place, given)),
            Err(error) => Err(located(error, place)),
        });
        if let Some((place, (id, given))) = bad_rows.check(read, std::slice::from_ref(table))? {
            ids.add(&id, &place)?;
            by_id.insert(id, given);
        }
    }
    Ok((by_id, roles.columns()))
}

/// SQuAD's predictions are `{id: text}`, and HotpotQA's have that under `answer`.
fn predictions(mut cells: Map<String, Value>) -> Map<String, Value> {
    match cells.get_mut("answer") {
        Some(Value::Object(answers)) => std::mem::take(answers),
        _ => cells,
    }
}

fn given(roles: &Roles, mut cells: Map<String, Value>) -> Result<(String, Given)> {
    let cells = &mut cells;
    let id = roles.take(cells, Role::Id, |id| {
        cell::name(id)?.ok_or_else(|| Error::input("the id is empty"))
    })?;
    let given = Given {
        answer: roles.take(cells, Role::Answer, example::answer)?,
        contexts: example::contexts(roles, cells)?,
        hallucinated: roles.take(cells, Role::Hallucinated, cell::flag)?,
        samples: roles.take(cells, Role::Samples, example::samples)?,
        has_example: AtomicBool::new(false),
    };
    Ok((id, given))
}
