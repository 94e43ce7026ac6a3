//! Results go to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use ragtrial_core::text::steers;
use serde_json::json;

use crate::{DryRun, Error, Outcome};

pub fn outcome(outcome: &Outcome, as_json: bool) -> Result<(), Error> {
    if !as_json {
        return print(outcome);
    }
    // The notes and warnings have no place in the JSON, and must not go unseen.
    let _ = writeln!(stderr(), "{outcome}");
    let mut result = json!({"out": outcome.out().to_string_lossy(), "summary": outcome.summary()});
    if !outcome.gates().is_empty() {
        result["gates"] = json!(outcome.gates());
    }
    if let Some(resources) = outcome.resources() {
        result["resources"] = json!(resources);
    }
    print(format_args!("{result:#}"))
}

pub fn dry_run(dry_run: &DryRun, as_json: bool) -> Result<(), Error> {
    match as_json {
        true => print(format_args!("{:#}", json!(dry_run))),
        false => print(dry_run),
    }
}

pub fn print(text: impl Display) -> Result<(), Error> {
    delivered(writeln!(stdout(), "{text}"))
}

/// A reader that stops early, such as `head`, is no error.
pub fn delivered(written: std::io::Result<()>) -> Result<(), Error> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::unfinished(format!(
            "cannot write the result: {cause}"
        ))),
        _ => Ok(()),
    }
}

pub fn error(error: &Error) {
    let help = error
        .help()
        .map(|help| format!("\n  help: {help}"))
        .unwrap_or_default();
    // Messages quote users' files and servers' replies, which must not steer the terminal.
    let text = ragtrial_store::as_addresses(&format!("error: {error}{help}"))
        .replace(|c| steers(c) && c != '\n', " ");
    let _ = writeln!(stderr(), "{text}");
}
