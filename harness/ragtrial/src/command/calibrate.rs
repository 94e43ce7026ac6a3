//! `ragtrial calibrate`.

use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use clap::Args;
use ragtrial_core::calibration::Calibration;
use ragtrial_data::folder::MANIFEST;
use ragtrial_store::Folder;
use serde_json::json;

use super::arguments::{DataFlags, ScorerFlags, local_path};
use super::{output, signals};
use crate::{Error, Language, Run};

#[derive(Args)]
pub struct Flags {
    /// A run folder with labels. Or a YAML spec or a file of labelled answers, which is run first
    source: PathBuf,
    /// The calibration file to write
    #[arg(long, value_name = "FILE", default_value = "calibration.json", value_parser = local_path())]
    out: PathBuf,
    /// The arm to fit on, where there are several
    #[arg(long)]
    arm: Option<String>,
    #[command(flatten)]
    scorers: ScorerFlags,
    #[command(flatten)]
    data: DataFlags,
    /// Set a key of the spec, such as dataset.split=train
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn execute(flags: Flags, as_json: bool, language: Option<Language>) -> Result<(), Error> {
    let (out, arm) = (flags.out.clone(), flags.arm.clone());
    check_replaceable(&out)?;
    let (path, parts) = match Folder::read(&flags.source)?.path().join(MANIFEST).is_file() {
        true if flags.set.is_empty() && flags.data.is_empty() => {
            (flags.source, flags.scorers.names())
        }
        true => {
            let error = Error::input("a run folder's settings and data cannot be changed");
            return Err(
                error.with_help("leave out --set and the data flags, or name its spec.yaml")
            );
        }
        false => (run(flags)?, Vec::new()),
    };
    let folder = crate::report::open_to_read(&path)?;
    let fit = ragtrial_report::calibrate::fit(&folder, arm.as_deref(), &parts)?;
    save(&fit.calibration, &out).map_err(|cause| Error::cannot_write(&out, cause))?;
    let summary = fit.terminal(&out, language.unwrap_or(folder.manifest()?.language));
    if !as_json {
        return output::print(summary);
    }
    let _ = writeln!(stderr(), "{summary}");
    let mut result = json!(fit);
    result["out"] = json!(out.to_string_lossy());
    result["run"] = json!(path.to_string_lossy());
    output::print(format_args!("{result:#}"))
}

/// The run folder is named after the calibration, so that it replaces no other run's results.
fn run(flags: Flags) -> Result<PathBuf, Error> {
    let extension = flags.source.extension().unwrap_or_default();
    let run = match extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
    {
        true => Run::uncalibrated(flags.source),
        false => Run::score(flags.source),
    };
    let run = flags.data.apply(flags.scorers.apply(run));
    let name = flags.out.file_name().unwrap_or_default().to_string_lossy();
    let outcome = (flags.set.into_iter().fold(run, Run::set))
        .out(Path::new("reports").join(format!("{name}.run")))
        .interrupt(signals::watch()?)
        .execute()?;
    let _ = writeln!(stderr(), "{outcome}\n");
    (outcome.trouble().cloned()).map_or_else(|| Ok(outcome.out().to_owned()), Err)
}

fn check_replaceable(out: &Path) -> Result<(), Error> {
    let is_calibration = |bytes: Vec<u8>| serde_json::from_slice::<Calibration>(&bytes).is_ok();
    match !out.exists() || std::fs::read(out).is_ok_and(is_calibration) {
        true => Ok(()),
        false => Err(Error::input(format!(
            "{} exists, and is not a calibration",
            out.display()
        ))
        .with_help("choose another file with --out")),
    }
}

fn save(calibration: &Calibration, out: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(out.parent().unwrap_or(Path::new("")))?;
    std::fs::write(out, format!("{:#}\n", json!(calibration)))
}
