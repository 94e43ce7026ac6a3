//! Any table of questions and answers, whichever tool or person named its columns.

mod evidence;
pub(crate) mod example;
mod header;
mod joined;
mod mapping;
mod names;
mod passage_rows;
mod promptfoo;
mod roles;
mod traces;

use std::path::Path;
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Result};

pub(crate) use self::mapping::Mapping;
pub(crate) use self::names::Role;
pub(crate) use self::roles::Roles;
use self::traces::{chat, otlp};
use super::{Format, Reader, Source};
use crate::columns::located;
use crate::container::{self, Row, Rows, Table};

pub(super) const FORMAT: Format = Format {
    name: "native",
    recognises: |_| true,
    open,
};

/// An export whose rows are not examples yet.
struct Export {
    recognises: fn(&Row) -> bool,
    rows: fn(Rows) -> Rows,
    note: &'static str,
}

/// A bad first line must not hide which export a file is.
const ROWS_GLIMPSED: usize = 3;

const CHAT: &str = "each list of messages is one example: the user's last is the question, and the tools' results are the contexts";

const EXPORTS: [Export; 5] = [
    Export {
        recognises: passage_rows::recognises,
        rows: passage_rows::rows,
        note: "the rows of one query and run are one example, with a passage from each",
    },
    Export {
        recognises: otlp::recognises,
        rows: otlp::rows,
        note: "each trace with an LLM, retriever or tool span is one example, whose last LLM reply is the answer",
    },
    Export {
        recognises: chat::recognises,
        rows: chat::rows,
        note: CHAT,
    },
    Export {
        recognises: chat::recognises_bare,
        rows: chat::bare_rows,
        note: CHAT,
    },
    Export {
        recognises: promptfoo::recognises,
        rows: promptfoo::rows,
        note: "each output of promptfoo's table is one example, and the column `template` tells its prompts apart",
    },
];

fn open(source: &Source, spec: &DatasetSpec) -> Result<Reader> {
    let table = match source {
        Source::File(table) => table.clone(),
        Source::Folder(folder) => examples_in(folder, spec.split.as_deref())?,
    };
    let table = table.with_part(spec.split.as_deref());
    let corpus = table
        .path()
        .parent()
        .and_then(|folder| container::find(folder, "corpus"));
    let mut mapping = Mapping::new(&spec.columns)?;
    if spec.answers.is_some() {
        mapping.0.shift_remove(&Role::Answer);
    }
    let start = table.rows(&|name| mapping.expects(name))?;
    let first = start.take(ROWS_GLIMPSED).flatten().next();
    let export = first.and_then(|row| EXPORTS.iter().find(|export| (export.recognises)(&row)));
    let mut surveyed = rows(&table, &mapping, export)?;
    if export.is_some() {
        surveyed = Box::new(surveyed.map(|row| {
            let mut row = row?;
            traces::take(&mut row.cells);
            Ok(row)
        }));
    }
    let mut roles = Roles::survey(&table, surveyed, &mapping)?;
    let mut notes =
        fill(&mut roles, &mapping, spec).map_err(|error| error.at(table.path().display()))?;
    notes.extend(export.map(|export| export.note.to_owned()));
    let (columns, roles) = (roles.columns(), Arc::new(roles));
    let reader = Reader::new(vec![table.clone()], move || {
        let (rows, roles) = ((1..).zip(rows(&table, &mapping, export)?), roles.clone());
        Ok(Box::new(rows.map(move |(number, row)| {
            let Row { place, mut cells } = row?;
            let trace = export.and_then(|_| traces::take(&mut cells));
            let mut example =
                example::example(&roles, cells, number).map_err(|error| located(error, &place))?;
            example.trace = trace.map(Arc::new);
            Ok((place, example))
        })))
    });
    Ok(Reader {
        corpus,
        notes,
        columns,
        ..reader
    })
}

fn rows(table: &Table, mapping: &Mapping, export: Option<&Export>) -> Result<Rows> {
    let rows = table.rows(&|name| mapping.expects(name))?;
    let rows = Box::new(rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank)));
    Ok(match export {
        Some(export) => (export.rows)(rows),
        None => rows,
    })
}

/// Gives the columns their roles, and returns what the user must be told of that.
fn fill(roles: &mut Roles, mapping: &Mapping, spec: &DatasetSpec) -> Result<Vec<String>> {
    roles.assign(mapping, |_| true)?;
    roles.require(Role::Question)?;
    let mut notes = roles.near_misses();
    let has_answers = roles.has(Role::Answer) || spec.answers.is_some();
    // Judged against passages with no text, every answer would be unfaithful.
    if has_answers
        && !roles.has(Role::Contexts)
        && let Some(column) = roles.give_up(Role::ContextIds)
    {
        notes.push(format!(
            "the ids in {column:?} come without the passages' text, so they are not used; to score retrieval alone, pass --column answer="
        ));
    }
    Ok(notes)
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
