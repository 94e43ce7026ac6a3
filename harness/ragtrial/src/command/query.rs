//! `ragtrial query`.

use std::io::{BufWriter, IsTerminal, Write, stdout};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ragtrial_data::folder::RunFolder;

use super::output;
use crate::Error;

#[derive(Args)]
pub struct Flags {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One SELECT, such as 'SELECT * FROM summary', or 'SHOW TABLES'
    #[arg(allow_hyphen_values = true)]
    sql: String,
    /// csv and json give every row and character [default: table]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

pub fn execute(flags: Flags, json: bool) -> Result<(), Error> {
    let folder = ragtrial_store::Folder::read(&flags.folder)?;
    RunFolder::open(folder.path())?.written_table("trials")?;
    // The query reports a panic of polars as an error, which needs no backtrace above it.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let rows = ragtrial_query::query(folder.path(), &flags.sql);
    std::panic::set_hook(hook);

    let (rows, mut out) = (rows?, BufWriter::new(stdout().lock()));
    let written = match flags.format.or(json.then_some(Format::Json)) {
        None | Some(Format::Table) => writeln!(out, "{rows}"),
        Some(Format::Csv) => rows.write_csv(&mut out, stdout().is_terminal()),
        Some(Format::Json) => rows.write_json(&mut out),
    };
    output::delivered(written.and_then(|()| out.flush()))
}
