//! `ragtrial compare`.

use std::io::{Write, stderr};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::gates::GateFiles;
use super::{output, signals};
use crate::{Compare, Error, Language};

#[derive(Args)]
pub struct CompareFlags {
    /// The baseline's run folder
    base: PathBuf,
    /// The run folder under test; differences are NEW minus BASE
    new: PathBuf,
    /// The folder for compare.html, .md and .json [default: reports/NEW-vs-BASE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare the examples that both hold, where the data differ or a run did not finish
    #[arg(long)]
    shared: bool,
    /// Judge both sides' stored answers again with this judge; repeat it for several
    #[arg(long)]
    judge: Vec<String>,
    /// Fail when any quality metric is worse after Holm's correction
    #[arg(long, help_heading = "Gates")]
    gate: bool,
    /// Fail when METRIC, or METRIC(JUDGE), is worse by more than X
    #[arg(long, value_name = "METRIC=X", help_heading = "Gates")]
    max_drop: Vec<String>,
    #[command(flatten)]
    files: GateFiles,
}

pub fn execute(
    flags: CompareFlags,
    as_json: bool,
    language: Option<Language>,
) -> Result<(), Error> {
    let name = flags.new.display().to_string();
    let mut compare = Compare::new(flags.base, flags.new)
        .shared(flags.shared)
        .gate(flags.gate);
    if !flags.judge.is_empty() {
        compare = compare.interrupt(signals::watch()?);
    }
    compare = flags.judge.into_iter().fold(compare, Compare::judge);
    compare = flags.max_drop.into_iter().fold(compare, Compare::max_drop);
    compare = flags.out.into_iter().fold(compare, Compare::out);
    let comparison = language
        .into_iter()
        .fold(compare, Compare::language)
        .execute()?;
    if as_json {
        let _ = writeln!(stderr(), "{comparison}");
        output::print(format_args!("{:#}", json!(comparison)))?;
    } else {
        output::print(&comparison)?;
    }
    let gated = flags
        .files
        .conclude(&name, comparison.gates(), comparison.language());
    comparison.refusal().cloned().map_or(gated, Err)
}
