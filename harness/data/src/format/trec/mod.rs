//! A TREC run and its qrels, by the rules of `trec_eval -c`.

mod lines;

use std::collections::HashMap;
use std::slice;
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Passage, Result};

use super::judgements::{Judgements, judge};
use super::{Format, Reader, Source};
use crate::bad_rows::BadRows;
use crate::container::{Position, Table};
use lines::Kind;

const USAGE: &str = "run `ragtrial score RUN --qrels QRELS`; in a spec, `dataset.path` is the run \
                     and `dataset.qrels` the judgements";

pub(super) const FORMAT: Format = Format {
    name: "trec",
    recognises: |data| match data.source() {
        Source::File(table) => lines::kind(table).is_some() || lines::has_beir_header(table),
        Source::Folder(_) => false,
    },
    open,
};

/// Each query's documents, best first.
type Rankings = HashMap<String, Vec<String>>;

fn open(source: &Source, spec: &DatasetSpec) -> Result<Reader> {
    let run = source.file(FORMAT.name)?;
    let qrels = qrels_of(run, spec)?;
    let mut bad_lines = BadRows::new(spec.skip_bad_rows);
    let judged = judgements(&qrels, &mut bad_lines)?;
    let rankings = rankings(run, &mut bad_lines)?;
    let notes = notes(&judged, &rankings).map_err(|error| error.at(run.path().display()))?;
    let data = Arc::new((judged, rankings));
    let reader = Reader::new(vec![run.clone(), qrels], move || {
        let data = data.clone();
        Ok(Box::new((0..).map_while(move |index| {
            let (query, (place, relevance)) = data.0.get_index(index)?;
            let documents = data.1.get(query).into_iter().flatten();
            let example = Example {
                id: query.clone(),
                contexts: Some(documents.map(|id| Arc::new(Passage::new(id, ""))).collect()),
                relevance: Some(relevance.clone()),
                scored_without_relevant: true,
                ..Example::default()
            };
            Some(Ok((place.clone(), example)))
        })))
    });
    Ok(Reader {
        notes,
        skipped: bad_lines.skipped,
        ..reader
    })
}

/// The qrels, once it is clear that each file is what it was given as.
fn qrels_of(run: &Table, spec: &DatasetSpec) -> Result<Table> {
    let refuse = |table: &Table, fault| {
        Err(Error::input(fault)
            .at(table.path().display())
            .with_help(USAGE))
    };
    let holds_qrels = lines::kind(run) == Some(Kind::Qrels) || lines::has_beir_header(run);
    let Some(path) = &spec.qrels else {
        return match holds_qrels {
            true => refuse(
                run,
                "this file holds relevance judgements (qrels), and no run to score",
            ),
            false => refuse(run, "a TREC run needs its relevance judgements (qrels)"),
        };
    };
    let qrels = Table::open(path)?;
    match (holds_qrels, lines::kind(&qrels) == Some(Kind::Run)) {
        (true, true) => refuse(run, "the run and the qrels are swapped"),
        (true, false) => refuse(
            run,
            "this file holds relevance judgements (qrels), not a run",
        ),
        (false, true) => refuse(
            &qrels,
            "this file holds a run, not relevance judgements (qrels)",
        ),
        (false, false) => Ok(qrels),
    }
}

fn judgements(qrels: &Table, bad_lines: &mut BadRows) -> Result<Judgements> {
    let mut judged = Judgements::new();
    for line in lines::qrels(qrels)? {
        let Some((place, entry)) = bad_lines.check(line, slice::from_ref(qrels))? else {
            continue;
        };
        judge(
            &mut judged,
            place,
            (entry.query, entry.document, entry.value),
        )?;
    }
    Ok(judged)
}

/// By score and then by id, both descending.
fn rankings(run: &Table, bad_lines: &mut BadRows) -> Result<Rankings> {
    let mut scored: HashMap<String, HashMap<String, (f64, Position)>> = HashMap::new();
    for line in lines::run(run)? {
        let Some((place, entry)) = bad_lines.check(line, slice::from_ref(run))? else {
            continue;
        };
        let documents = scored.entry(entry.query).or_default();
        if let Some((_, first)) = documents.get(&entry.document) {
            let fault = format!("the query already has {:?} at {first}", entry.document);
            return Err(Error::input(fault)
                .at(place)
                .with_help("remove one of the lines"));
        }
        documents.insert(entry.document, (entry.value, place.position));
    }
    let rankings = scored.into_iter().map(|(query, documents)| {
        let mut documents: Vec<_> = documents
            .into_iter()
            .map(|(id, (score, _))| (score, id))
            .collect();
        documents.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| b.1.cmp(&a.1)));
        (query, documents.into_iter().map(|(_, id)| id).collect())
    });
    Ok(rankings.collect())
}

fn notes(judged: &Judgements, rankings: &Rankings) -> Result<Vec<String>> {
    let shared = judged
        .keys()
        .filter(|query| rankings.contains_key(*query))
        .count();
    if shared == 0 {
        return Err(
            Error::input("the run and the qrels have no query in common")
                .with_help("check that both are for the same topics, and write their ids alike"),
        );
    }
    let barren = judged
        .values()
        .filter(|(_, grades)| grades.relevant_count() == 0);
    let counts = [
        (
            "judged queries that the run lacks, which score 0",
            judged.len() - shared,
        ),
        (
            "queries of the run left out for having no judgements",
            rankings.len() - shared,
        ),
        (
            "queries with no relevant document, which score 0",
            barren.count(),
        ),
    ];
    let counts = counts.into_iter().filter(|&(_, count)| count > 0);
    Ok(counts
        .map(|(what, count)| format!("{what}: {count}"))
        .collect())
}
