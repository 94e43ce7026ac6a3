//! `ragtrial trend`.

use std::path::PathBuf;

use clap::Args;
use ragtrial_report::trend::Trend;
use ragtrial_store::Folder;
use serde_json::json;

use super::arguments::local_path;
use super::{gates, output};
use crate::{Error, Language};

#[derive(Args)]
pub struct Flags {
    /// Run folders, oldest first
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The HTML file with the plots
    #[arg(long, value_name = "FILE", default_value = "reports/trend.html", value_parser = local_path())]
    out: PathBuf,
}

pub fn execute(
    Flags { folders, out }: Flags,
    json: bool,
    language: Option<Language>,
) -> Result<(), Error> {
    if out.is_dir() {
        return Err(Error::input(format!("{} is a folder", out.display()))
            .with_help("give --out the name of an HTML file"));
    }
    // After a first trend, `reports/*` names its file too.
    let is_out = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|p| out.canonicalize().is_ok_and(|o| o == p))
    };
    let folders: Vec<_> = folders.into_iter().filter(|path| !is_out(path)).collect();
    if folders.is_empty() {
        return Err(Error::input("no run folder is named"));
    }
    let copies = folders.iter().map(|path| {
        Ok((
            path.display().to_string(),
            Folder::read(path)?.path().to_owned(),
        ))
    });
    let trend = Trend::of(&copies.collect::<Result<Vec<_>, Error>>()?, language)?;
    gates::write(&out, &trend.html()?)?;
    if json {
        let mut result = json!(trend);
        result["out"] = json!(out.to_string_lossy());
        return output::print(format_args!("{result:#}"));
    }
    output::print(trend.terminal(&out))
}
