//! A BEIR folder (Thakur et al. 2021): `corpus.jsonl`, `queries.jsonl` and `qrels/SPLIT.tsv`.

use std::collections::HashSet;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Passage, Result};
use serde_json::{Map, Value};

use super::judgements::{Judgements, judge};
use super::{Format, Reader, Source};
use crate::cell;
use crate::columns::{Columns, located};
use crate::container::{self, Place, Table};
use crate::passage::{FIELDS, passage};

const DEFAULT_SPLIT: &str = "test";

pub(super) const FORMAT: Format = Format {
    name: "beir",
    recognises: |data| matches!(data.source(), Source::Folder(path) if path.join("qrels").is_dir()),
    open,
};

#[derive(Clone, Copy, PartialEq)]
enum Qrel {
    Query,
    Passage,
    Grade,
}

const QRELS: Columns<Qrel> = Columns(&[
    ("query-id", Qrel::Query),
    ("corpus-id", Qrel::Passage),
    ("score", Qrel::Grade),
]);

fn open(source: &Source, spec: &DatasetSpec) -> Result<Reader> {
    let folder = source.folder(FORMAT.name)?;
    let queries = super::table_in(folder, "queries")?;
    let split = spec.split.as_deref().unwrap_or(DEFAULT_SPLIT);
    let splits = super::stems(&folder.join("qrels"))?;
    let Some(split) = splits
        .iter()
        .find(|known| known.eq_ignore_ascii_case(split))
    else {
        return Err(super::unknown_split(split, &splits).at(folder.display()));
    };
    let qrels = super::table_in(&folder.join("qrels"), split)?;
    let judged = judgements(&qrels)?;
    check_queries_exist(&queries, &judged)?;
    let judged = std::sync::Arc::new(judged);
    let reader = Reader::new(vec![queries.clone(), qrels], move || {
        let judged = judged.clone();
        Ok(Box::new(read_queries(&queries)?.filter_map(move |query| {
            let record = query.map(|(place, query)| {
                let example = Example {
                    relevance: Some(judged.get(&query.id)?.1.clone()),
                    id: query.id,
                    question: query.text,
                    ..Example::default()
                };
                Some((place, example))
            });
            record.transpose()
        })))
    });
    Ok(Reader {
        split: Some(split.clone()),
        corpus: container::find(folder, "corpus"),
        ..reader
    })
}

/// A query has a passage's fields.
fn read_queries(
    table: &Table,
) -> Result<impl Iterator<Item = Result<(Place, Passage)>> + Send + use<>> {
    let rows = (1..).zip(table.rows(&|name| FIELDS.knows(name))?);
    Ok(rows.map(|(number, row)| {
        let row = row?;
        let query = passage(row.cells, number).map_err(|error| located(error, &row.place))?;
        Ok((row.place, query))
    }))
}

fn judgements(qrels: &Table) -> Result<Judgements> {
    let mut judged = Judgements::new();
    for row in qrels.rows(&|name| QRELS.knows(name))? {
        let row = row?;
        let qrel = qrel(row.cells).map_err(|error| located(error, &row.place))?;
        judge(&mut judged, row.place, qrel)?;
    }
    Ok(judged)
}

fn qrel(cells: Map<String, Value>) -> Result<(String, String, i32)> {
    let mut cells = QRELS.assign(cells)?;
    QRELS
        .0
        .iter()
        .try_for_each(|&(_, role)| cells.require(role))?;
    let id = |value| cell::name(value)?.ok_or_else(|| Error::input("the id is empty"));
    Ok((
        cells.take(Qrel::Query, id)?,
        cells.take(Qrel::Passage, id)?,
        cells.take(Qrel::Grade, cell::grade)?,
    ))
}

/// A judged query that is left out would change every mean.
fn check_queries_exist(queries: &Table, judged: &Judgements) -> Result<()> {
    let ids = read_queries(queries)?.map(|query| Ok(query?.1.id));
    let ids = ids.collect::<Result<HashSet<_>>>()?;
    let Some((id, (place, _))) = judged.iter().find(|(id, _)| !ids.contains(*id)) else {
        return Ok(());
    };
    let name = container::file_name(queries.path());
    Err(Error::input(format!("the query {id:?} is not in {name}"))
        .at(place)
        .with_help("check that both files are whole and from the same dataset"))
}
