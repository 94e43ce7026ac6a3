//! Internal to ragtrial, with no stable API: SQL over a run folder's tables.

mod export;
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
    let named = statement::tables(sql)?;
    let mut tables = Tables::open(folder, &named)?;
    let frame = tables.context.execute(sql).and_then(|plan| plan.collect());
    frame.map(Rows::of).map_err(|cause| {
        let error = Error::input(format!("the query failed: {}", first_paragraph(&cause)));
        match tables.columns.is_empty() {
            true => error,
            false => error.with_help(tables.columns.join("\n        ")),
        }
    })
}

/// Polars goes on with its own plan and a shortened list of columns.
fn first_paragraph(error: &PolarsError) -> String {
    let text = error.to_string();
    let ends = ["\n\n", "; valid columns"].map(|end| text.find(end).unwrap_or(text.len()));
    text[..ends[0].min(ends[1])].to_owned()
}
