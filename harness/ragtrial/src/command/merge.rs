//! `ragtrial merge`.

use std::path::PathBuf;

use clap::Args;

use super::gates::GateFlags;
use crate::{Error, Language, Merge};

#[derive(Args)]
pub struct Flags {
    /// The shards' run folders, in any order, or a folder that holds them
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The run folder to write [default: reports/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    gates: GateFlags,
}

pub fn execute(flags: Flags, as_json: bool, language: Option<Language>) -> Result<(), Error> {
    let merge = Merge::new(flags.folders).gates(flags.gates.gates());
    let merge = flags.out.into_iter().fold(merge, Merge::out);
    let outcome = language
        .into_iter()
        .fold(merge, Merge::language)
        .execute()?;
    flags.gates.conclude(&outcome, as_json)
}
