//! The flags that gate a command, and the files that tell CI the results.

use std::path::{Path, PathBuf};

use clap::Args;
use ragtrial::Error;
use ragtrial_report::gates::{self, GateResult};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Gates")]
pub struct GateFiles {
    /// Write the gates' results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the gates' results as Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl GateFiles {
    /// Writes the files that were asked for. A failed gate is then the error of exit status 1.
    pub fn conclude(&self, name: &str, results: &[GateResult]) -> Result<(), Error> {
        if let Some(path) = &self.junit {
            write(path, &gates::junit(name, results))?;
        }
        if let Some(path) = &self.markdown {
            write(path, &gates::markdown(name, results)?)?;
        }
        match results.iter().filter(|result| !result.passed).count() {
            0 => Ok(()),
            failed => Err(Error::gate(format!("{failed} of {} gates failed", results.len()))),
        }
    }
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    (path.parent().map_or(Ok(()), std::fs::create_dir_all))
        .and_then(|()| std::fs::write(path, text))
        .map_err(|cause| Error::cannot_write(path, cause))
}
