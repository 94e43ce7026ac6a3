//! open-rag-eval's CSV, which has a row for each passage and the answer in a query's first row.

use serde_json::{Value, json};

use crate::cell;
use crate::container::{Row, Rows};

const COLUMNS: [&str; 4] = ["query_id", "passage_id", "passage", ANSWER];
const ANSWER: &str = "generated_answer";

pub(super) fn recognises(row: &Row) -> bool {
    COLUMNS.iter().all(|column| row.cells.contains_key(*column))
}

/// Rows of one query that lie apart, or that give two answers, end as a repeated id.
pub(super) fn rows(rows: Rows) -> Rows {
    let mut rows = rows.peekable();
    Box::new(std::iter::from_fn(move || {
        let mut first = match rows.next()? {
            Ok(row) => row,
            fault => return Some(fault),
        };
        let (id, answer) = (id_of(&first), label(&first, ANSWER));
        let mut passages = Vec::from_iter(take_passage(&mut first));
        let continues = |row: &Row| {
            id_of(row) == id && label(row, ANSWER).is_none_or(|own| Some(own) == answer)
        };
        while let Some(Ok(mut row)) = rows.next_if(|row| row.as_ref().is_ok_and(continues)) {
            passages.extend(take_passage(&mut row));
        }
        let query = first.cells.shift_remove("query_id");
        first.cells.insert("id".into(), id.into());
        first.cells.insert("group".into(), query.into());
        first.cells.insert("contexts".into(), passages.into());
        Some(Ok(first))
    }))
}

fn label(row: &Row, column: &str) -> Option<String> {
    cell::label(row.cells.get(column)?.clone())
}

fn id_of(row: &Row) -> String {
    let parts = ["query_id", "query_run"].map(|column| label(row, column));
    Vec::from_iter(parts.into_iter().flatten()).join("-")
}

/// Its id is written as answers cite it: `[1]`.
fn take_passage(row: &mut Row) -> Option<Value> {
    let [id, text] =
        ["passage_id", "passage"].map(|column| cell::label(row.cells.shift_remove(column)?));
    let id = id.as_deref().map(|id| id.trim_matches(['[', ']']));
    Some(json!({"id": id, "text": text?}))
}
