//! The flags that gate a command, and the files that tell CI the results.

use std::path::{Path, PathBuf};

use clap::Args;
use ragtrial_report::gates::{self, GateResult};

use super::arguments::local_path;
use crate::{Error, Gates, Language, Outcome, Report};

#[derive(Args, Clone)]
pub struct GateFlags {
    /// Exit with status 1 unless a mean meets this rule, such as 'faithfulness>=0.8'
    #[arg(long, value_name = "RULE")]
    require: Vec<String>,
    /// The run folder that --max-drop compares with
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Exit with status 1 if a metric is worse than the baseline's by more than X
    #[arg(long, value_name = "METRIC=X")]
    max_drop: Vec<String>,
    #[command(flatten)]
    files: GateFiles,
}

impl GateFlags {
    pub fn gates(&self) -> Gates {
        let gates = self.require.iter().fold(Gates::default(), Gates::require);
        let gates = self.baseline.iter().fold(gates, Gates::baseline);
        self.max_drop.iter().fold(gates, Gates::max_drop)
    }

    /// Prints the outcome. A run's trouble outranks its gates in the exit status.
    pub fn conclude(&self, outcome: &Outcome, json: bool) -> Result<(), Error> {
        super::output::outcome(outcome, json)?;
        let gated = (self.files).conclude(outcome.name(), outcome.gates(), outcome.language());
        outcome.trouble().cloned().map_or(gated, Err)
    }

    /// `ragtrial report`. The folder's earlier gates are shown, but only these set the status.
    pub fn report(
        &self,
        folder: &Path,
        language: Option<Language>,
        json: bool,
    ) -> Result<(), Error> {
        let is_gated = self.gates() != Gates::default();
        let report = Report::new(folder).gates(self.gates());
        let outcome = language
            .into_iter()
            .fold(report, Report::language)
            .execute()?;
        match self.conclude(&outcome, json) {
            Err(error) if error.kind() == crate::ErrorKind::Gate && !is_gated => Ok(()),
            concluded => concluded,
        }
    }
}

#[derive(Args, Clone, Default)]
pub struct GateFiles {
    /// Write the gates' results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = local_path())]
    junit: Option<PathBuf>,
    /// Write the gates' results as Markdown, for a pull request
    #[arg(long, value_name = "FILE", value_parser = local_path())]
    markdown: Option<PathBuf>,
}

impl GateFiles {
    /// Writes the files that were asked for. A failed gate is then the error of exit status 1.
    pub fn conclude(
        &self,
        name: &str,
        results: &[GateResult],
        language: Language,
    ) -> Result<(), Error> {
        if let Some(path) = &self.junit {
            write(path, &gates::junit(name, results, language))?;
        }
        if let Some(path) = &self.markdown {
            write(path, &gates::markdown(name, results, language)?)?;
        }
        match results.iter().filter(|result| !result.passed).count() {
            0 => Ok(()),
            failed => Err(Error::gate(format!(
                "{failed} of {} gates failed",
                results.len()
            ))),
        }
    }
}

pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    (path.parent().map_or(Ok(()), std::fs::create_dir_all))
        .and_then(|()| std::fs::write(path, text))
        .map_err(|cause| Error::cannot_write(path, cause))
}
