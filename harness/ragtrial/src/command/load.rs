//! `ragtrial load`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::output;
use crate::{Error, Language, Run};

#[derive(Args)]
pub struct Flags {
    /// A spec with a `system`
    spec: PathBuf,
    /// How many requests are kept under way, at each level
    #[arg(long, value_delimiter = ',', default_value = "1,2,4,8,16", value_parser = up_to(4096))]
    concurrency: Vec<usize>,
    /// How many requests are timed at each level
    #[arg(long, default_value_t = 100, value_parser = up_to(1_000_000))]
    requests: usize,
    /// Set a key of the spec, such as system.processes=4
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

pub fn execute(flags: Flags, as_json: bool, language: Option<Language>) -> Result<(), Error> {
    let language = language.map(|language| format!("language={}", language.code()));
    let settings = flags.set.into_iter().chain(language);
    let run = settings.fold(Run::new(flags.spec), Run::set);
    let (loads, tables) = run.load(&flags.concurrency, flags.requests)?;
    match as_json {
        true => output::print(format_args!(
            "{:#}",
            json!({"format_version": 1, "arms": loads})
        ))?,
        false => output::print(tables.trim_end())?,
    }
    let mut silent = loads.iter();
    match silent.find(|load| load.levels.iter().all(|level| level.answered == 0)) {
        Some(load) => Err(Error::unfinished(format!(
            "{} answered no request",
            load.system
        ))),
        None => Ok(()),
    }
}
