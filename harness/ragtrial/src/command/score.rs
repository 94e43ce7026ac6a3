//! `ragtrial score`.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use ragtrial_core::hash::Hasher;

use super::arguments::{DataFlags, RunFlags, ScorerFlags};
use crate::{DryRun, Error, Run};

const STDIN_FOLDER: &str = "reports/stdin";

pub fn run(
    file: &Path,
    scorers: ScorerFlags,
    data: DataFlags,
    flags: RunFlags,
) -> Result<Run, Error> {
    let out = flags.out.clone().unwrap_or_else(|| STDIN_FOLDER.into());
    prepare(file, scorers, data, flags, &out)
}

/// Piped data is kept outside the run folder, which a dry run does not touch.
pub fn dry_run(
    file: &Path,
    scorers: ScorerFlags,
    data: DataFlags,
    flags: RunFlags,
) -> Result<DryRun, Error> {
    let scratch = tempfile::tempdir().map_err(|e| Error::cannot_write(&std::env::temp_dir(), e))?;
    prepare(file, scorers, data, flags, scratch.path())?.dry_run()
}

fn prepare(
    file: &Path,
    scorers: ScorerFlags,
    data: DataFlags,
    flags: RunFlags,
    keep_in: &Path,
) -> Result<Run, Error> {
    // A pipe, such as the shell's <(...), can be read only once, like standard input.
    let is_pipe = file
        .metadata()
        .is_ok_and(|about| !about.is_file() && !about.is_dir());
    let run = if file == "-" || is_pipe {
        Run::score(keep_stream(file, keep_in)?).set("name=stdin")
    } else {
        Run::score(file)
    };
    Ok(flags.apply(data.apply(scorers.apply(run))))
}

/// The data is read more than once, so it is saved in the run folder, where the stored spec finds
/// it again. It is named by its hash, so that it cannot replace an earlier run's input.
fn keep_stream(stream: &Path, out: &Path) -> Result<PathBuf, Error> {
    let mut input: Box<dyn std::io::Read> = match stream == "-" {
        true if stdin().is_terminal() => {
            return Err(Error::input("nothing is piped to standard input").with_help("name a file"));
        }
        true => Box::new(stdin()),
        false => Box::new(std::fs::File::open(stream).map_err(|e| Error::cannot_read(stream, e))?),
    };
    let mut save = || -> std::io::Result<_> {
        let (mut file, mut hasher) = (tempfile::NamedTempFile::new()?, Hasher::default());
        std::io::copy(&mut input, &mut file)?;
        std::io::copy(&mut file.reopen()?, &mut hasher)?;
        Ok((file, format!("stdin-{:.12}", hasher.hex())))
    };
    let (file, name) = save().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
    crate::embed::keep(file.path(), out, &name)
}
