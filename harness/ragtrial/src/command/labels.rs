//! `ragtrial labels`: a sample of answers goes out to people, and their labels come back.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use clap::builder::RangedU64ValueParser;
use ragtrial_data::folder::RunFolder;
use ragtrial_data::labels::{self, Imported, Sample};
use ragtrial_report::{labelling_instructions, paragraph};
use ragtrial_store::Folder;
use serde_json::json;

use super::arguments::local_path;
use super::output;
use crate::{Error, Language, Report};

#[derive(Subcommand)]
pub enum Action {
    /// Write a random sample of a run's unlabelled answers as a sheet for people to label
    Export {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The sheet to write, ending in .csv or .xlsx; it must not exist yet
        #[arg(long, value_name = "SHEET", value_parser = local_path())]
        out: PathBuf,
        /// How many answers to draw, from all arms together
        #[arg(long, value_name = "N", default_value_t = 150)]
        #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
        count: usize,
        /// The same seed draws the same answers
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Keep a sheet's labels in the run folder, and write the report again with them
    Import {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        sheet: PathBuf,
    },
}

pub fn execute(action: Action, as_json: bool, language: Option<Language>) -> Result<(), Error> {
    match action {
        Action::Export {
            folder,
            out,
            count,
            seed,
        } => export(&folder, &out, count, seed, as_json, language),
        Action::Import { folder, sheet } => import(&folder, &sheet, as_json, language),
    }
}

fn export(
    path: &Path,
    out: &Path,
    count: usize,
    seed: u64,
    as_json: bool,
    language: Option<Language>,
) -> Result<(), Error> {
    let folder = crate::report::open_to_read(path)?;
    let sample = Sample::draw(&folder, count, seed)?;
    let language = language.unwrap_or(folder.manifest()?.language);
    sample.write(out, &labelling_instructions(language))?;
    let (drawn, available) = (sample.answers.len(), sample.available);
    let (path, out) = (path.display(), out.to_string_lossy());
    output::print(match as_json {
        true => format!(
            "{:#}",
            json!({"out": out, "drawn": drawn, "available": available})
        ),
        false => format!(
            "wrote {out}: {drawn} of the {available} distinct answers without a label\n\
             when it is filled in: ragtrial labels import {path} {out}"
        ),
    })
}

fn import(
    path: &Path,
    sheet: &Path,
    as_json: bool,
    language: Option<Language>,
) -> Result<(), Error> {
    let folder = Folder::write(path)?;
    let imported = labels::import(&RunFolder::reclaim(folder.path())?, sheet)?;
    let report = language
        .into_iter()
        .fold(Report::new(path), Report::language);
    let outcome = folder
        .publish(report.write(folder.path()))?
        .known_as(path.to_owned());
    output::print(match as_json {
        true => format!(
            "{:#}",
            json!({"out": path.to_string_lossy(), "labels": imported})
        ),
        false => format!("{outcome}\n{}", paragraph(&counts(&imported)).trim_end()),
    })
}

fn counts(imported: &Imported) -> String {
    let others = [
        (imported.changed, "changed from an earlier label"),
        (imported.unchanged, "already known"),
        (imported.unlabelled, "left blank"),
        (
            imported.not_in_run,
            "not used because the run does not have the answer",
        ),
    ];
    let others = others.iter().filter(|(n, _)| *n > 0);
    let others: String = others.map(|(n, what)| format!(", {n} {what}")).collect();
    format!("labels: {} added{others}", imported.added)
}
