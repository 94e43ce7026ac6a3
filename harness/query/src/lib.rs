//! Internal to ragtrial, with no stable API: SQL over a run folder's tables.

mod aggregates;
mod export;
mod keywords;
mod rows;
mod statement;
mod tables;
mod terminal;

use std::path::Path;

use polars::prelude::PolarsError;
use ragtrial_core::{Error, Result};

pub use rows::Rows;
use tables::Tables;

/// Polars walks expressions by recursion, and a long `a OR b OR …` is a deep one.
const STACK_BYTES: usize = 512 << 20;

/// Answers one `SELECT` over the Parquet files in `folder`, each a table named after its file.
pub fn query(folder: &Path, sql: &str) -> Result<Rows> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = (thread.spawn_scoped(scope, || answer(folder, sql)))
            .map_err(|cause| Error::unfinished(format!("cannot start: {cause}")))?;
        thread.join().unwrap_or_else(|panic| {
            let cause = (panic.downcast_ref::<String>().map(String::as_str))
                .or(panic.downcast_ref::<&str>().copied());
            let cause = cause.unwrap_or("no cause given");
            Err(
                Error::input(format!("the SQL engine cannot run this query: {cause}"))
                    .with_help("write it another way, such as with a JOIN in place of a subquery"),
            )
        })
    })
}

fn answer(folder: &Path, sql: &str) -> Result<Rows> {
    let sql = keywords::quoted(sql);
    let mut tables = Tables::open(folder, &statement::tables(&sql)?)?;
    let frame = tables.context.execute(&sql).and_then(|plan| plan.collect());
    frame
        .map(Rows::of)
        .map_err(|cause| explained(&cause, &tables.columns))
}

fn explained(cause: &PolarsError, columns: &[String]) -> Error {
    let whole = cause.to_string();
    // Polars goes on with its own plan and a shortened list of columns, or prints a syntax tree.
    let before = |text: &str, end| text.split(end).next().unwrap_or_default().to_owned();
    let mut text = before(&before(&whole, "\n\n"), "; valid columns");
    if text.contains("span: Span(") {
        text = before(&text, " {") + " is not supported";
    }
    let error = Error::input(format!("the query failed: {text}"));
    if text.contains("subquery") || text.contains("Exists") {
        return error.with_help("use IN (SELECT …), or join with the subquery");
    }
    match columns {
        [] => error,
        _ => error.with_help(columns.join("\n        ")),
    }
}
