//! Flags become options, then work, then output.

mod arguments;
mod calibrate;
mod compare;
mod contents;
mod datasets;
mod gates;
mod init;
mod labels;
mod load;
mod merge;
mod output;
mod prompts;
#[cfg_attr(not(feature = "query"), path = "absent.rs")]
mod query;
mod score;
#[cfg_attr(not(feature = "serve"), path = "absent.rs")]
mod serve;
mod signals;
mod synth;
mod trend;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use crate::{Error, ErrorKind, Run};
use arguments::{Arguments, Command};

const GATE_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNFINISHED: u8 = 3;

pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments {
        command,
        json,
        lang,
    } = Arguments::parse_from(arguments);
    match execute(command, json, lang) {
        Ok(()) => 0,
        Err(error) => {
            output::error(&error);
            match error.kind() {
                ErrorKind::Gate => GATE_FAILED,
                ErrorKind::Input => BAD_INPUT,
                _ => UNFINISHED,
            }
        }
    }
}

fn execute(mut command: Command, json: bool, lang: Option<crate::Language>) -> Result<(), Error> {
    if let Command::Run { flags, .. } | Command::Score { flags, .. } = &mut command {
        flags
            .set
            .extend(lang.map(|language| format!("language={}", language.code())));
    }
    if let Command::Run { spec, .. } = &command {
        init::offer_built_in(spec)?;
    }
    match command {
        Command::Run { spec, flags } if flags.dry_run => {
            output::dry_run(&flags.apply(Run::new(spec)).dry_run()?, json)
        }
        Command::Score {
            file,
            scorers,
            data,
            flags,
        } if flags.dry_run => output::dry_run(&score::dry_run(&file, scorers, data, flags)?, json),
        Command::Run { spec, flags } => flags.gates.clone().conclude(
            &flags
                .apply(Run::new(spec))
                .interrupt(signals::watch()?)
                .execute()?,
            json,
        ),
        Command::Score {
            file,
            scorers,
            data,
            flags,
        } => flags.gates.clone().conclude(
            &score::run(&file, scorers, data, flags)?
                .interrupt(signals::watch()?)
                .execute()?,
            json,
        ),
        Command::Merge(flags) => merge::execute(flags, json, lang),
        Command::Report { folder, gates } => gates.report(&folder, lang, json),
        Command::Compare(flags) => compare::execute(flags, json, lang),
        Command::Calibrate(flags) => calibrate::execute(flags, json, lang),
        Command::Serve(flags) => serve::execute(flags, json),
        Command::Synth(flags) => synth::execute(flags, json, lang),
        Command::Load(flags) => load::execute(flags, json, lang),
        Command::Query(flags) => query::execute(flags, json),
        Command::Trend(flags) => trend::execute(flags, json, lang),
        Command::Init(flags) => init::execute(flags, json),
        Command::Labels(action) => labels::execute(action, json, lang),
        Command::Datasets(action) => datasets::execute(action, json),
        Command::Prompts { name } => prompts::execute(name.as_deref(), json),
        Command::Schema => output::print(format_args!("{:#}", ragtrial_runner::editor_schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ragtrial", &mut script);
            output::print(String::from_utf8_lossy(&script))
        }
    }
}
