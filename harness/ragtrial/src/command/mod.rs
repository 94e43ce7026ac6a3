//! Flags become options, then work, then output.

mod arguments;
mod output;

use std::process::ExitCode;

use clap::Parser;
use ragtrial::{Error, ErrorKind, Outcome, Run};

use arguments::{Arguments, Command};

const BAD_INPUT: u8 = 2;
const UNFINISHED: u8 = 3;

pub fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    match execute(command, json) {
        Ok(status) => status,
        Err(error) => {
            output::error(&error);
            ExitCode::from(if error.kind() == ErrorKind::Input {
                BAD_INPUT
            } else {
                UNFINISHED
            })
        }
    }
}

fn execute(command: Command, json: bool) -> Result<ExitCode, Error> {
    match command {
        Command::Run { spec, out, set } => {
            let run = set.into_iter().fold(Run::new(spec), Run::set);
            conclude(&out.into_iter().fold(run, Run::out).execute()?, json)
        }
        Command::Report { folder } => conclude(&ragtrial::report(folder)?, json),
    }
}

fn conclude(outcome: &Outcome, json: bool) -> Result<ExitCode, Error> {
    output::outcome(outcome, json)?;
    outcome
        .trouble()
        .cloned()
        .map_or(Ok(ExitCode::SUCCESS), Err)
}
