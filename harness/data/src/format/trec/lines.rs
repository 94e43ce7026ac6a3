//! The lines of TREC run and qrels files.

use ragtrial_core::{Error, Result};

use crate::cell;
use crate::container::{Place, Table};

/// The first line of BEIR's qrels, which have no iteration column.
const BEIR_HEADER: [&str; 3] = ["query-id", "corpus-id", "score"];
const LINES_THAT_TELL_THE_KIND: usize = 5;

/// A document's score in a run, or its grade in qrels.
pub(super) struct Entry<T> {
    pub query: String,
    pub document: String,
    pub value: T,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Run,
    Qrels,
}

/// The kind that the first lines all have.
pub(super) fn kind(table: &Table) -> Option<Kind> {
    let lines = data(table).ok()?.take(LINES_THAT_TELL_THE_KIND);
    let mut kinds = lines.map(|line| {
        let (_, line) = line.ok()?;
        let is_whole = |field: &str| field.parse::<i64>().is_ok();
        let is_iteration = |field: &str| field.eq_ignore_ascii_case("q0") || is_whole(field);
        match fields(&line)[..] {
            [_, iteration, _, grade] if is_iteration(iteration) && is_whole(grade) => {
                Some(Kind::Qrels)
            }
            [_, iteration, _, rank, ..] if is_iteration(iteration) && is_whole(rank) => {
                ranked(&line).ok().map(|_| Kind::Run)
            }
            _ => None,
        }
    });
    let first = kinds.next()?;
    first.filter(|_| kinds.all(|kind| kind == first))
}

pub(super) fn has_beir_header(table: &Table) -> bool {
    let first = data(table).ok().and_then(|mut lines| lines.next()?.ok());
    first.is_some_and(|(_, line)| fields(&line) == BEIR_HEADER)
}

pub(super) fn run(table: &Table) -> Result<impl Iterator<Item = Result<(Place, Entry<f64>)>>> {
    Ok(data(table)?.map(|line| parsed(line?, ranked)))
}

pub(super) fn qrels(table: &Table) -> Result<impl Iterator<Item = Result<(Place, Entry<i32>)>>> {
    let is_beir = has_beir_header(table);
    let lines = data(table)?.skip(is_beir.into());
    Ok(lines.map(move |line| parsed(line?, |line| judged(line, is_beir))))
}

/// A `#` starts a comment only at the start of a line: MS MARCO's ids have one inside.
fn data(table: &Table) -> Result<impl Iterator<Item = Result<(Place, String)>>> {
    let is_data = |line: &str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    Ok(table
        .lines()?
        .filter(move |line| line.as_ref().map_or(true, |(_, line)| is_data(line))))
}

fn fields(line: &str) -> Vec<&str> {
    line.split_ascii_whitespace().collect()
}

fn parsed<T>(
    (place, line): (Place, String),
    parse: impl Fn(&str) -> Result<T>,
) -> Result<(Place, T)> {
    let entry = parse(&line).map_err(|error| error.at(&place))?;
    Ok((place, entry))
}

fn entry<T>(query: &str, document: &str, value: T) -> Entry<T> {
    Entry {
        query: query.to_owned(),
        document: document.to_owned(),
        value,
    }
}

/// As in trec_eval, the rank and whatever follows the tag are ignored.
fn ranked(line: &str) -> Result<Entry<f64>> {
    let help = "write each line of a run as: query Q0 document rank score tag";
    let fields = fields(line);
    let [query, _, document, _, score, _, ..] = fields[..] else {
        let fault = format!("expected 6 fields, found {}", fields.len());
        return Err(Error::input(fault).with_help(help));
    };
    match score.parse::<f64>() {
        // Adding 0 makes -0 tie with 0.
        Ok(score) if !score.is_nan() => Ok(entry(query, document, score + 0.0)),
        _ => Err(cell::unexpected("a score", &score.into()).with_help(help)),
    }
}

fn judged(line: &str, is_beir: bool) -> Result<Entry<i32>> {
    let (wanted, help) = match is_beir {
        true => (
            3,
            "write each line under this header as: query document grade",
        ),
        false => (4, "write each line of qrels as: query 0 document grade"),
    };
    let fields = fields(line);
    match fields[..] {
        [query, .., document, grade] if fields.len() == wanted => {
            let grade = cell::grade(grade.into()).map_err(|error| error.with_help(help))?;
            Ok(entry(query, document, grade))
        }
        _ => Err(
            Error::input(format!("expected {wanted} fields, found {}", fields.len()))
                .with_help(help),
        ),
    }
}
