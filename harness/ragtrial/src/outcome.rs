//! What a run found.

use std::fmt;
use std::path::{Path, PathBuf};

use ragtrial_data::folder::{RunFolder, SummaryRow};
use ragtrial_models::{Amount, Tally};
use ragtrial_report::{Messages, Report};
use ragtrial_runner::{Ending, Resources};

use crate::gates::Checked;
use crate::{Error, GateResult, Language};

/// A reported run folder. It displays as the command's summary table.
pub struct Outcome {
    out: PathBuf,
    /// The local copy of an `out` that is an address.
    pub(crate) local: PathBuf,
    report: Report,
    calls: Option<Tally>,
    newly_spent: Option<Amount>,
    resources: Option<Resources>,
    trouble: Option<Error>,
}

impl Outcome {
    pub(crate) fn of_folder(folder: &RunFolder, language: Option<Language>) -> Result<Self, Error> {
        let report = ragtrial_report::write_in(folder, language)?;
        Ok(Self::of_report(folder, report))
    }

    pub(crate) fn of_report(folder: &RunFolder, report: Report) -> Self {
        Self {
            out: folder.path().to_owned(),
            local: folder.path().to_owned(),
            report,
            calls: None,
            newly_spent: None,
            resources: None,
            trouble: None,
        }
    }

    pub(crate) fn known_as(self, out: PathBuf) -> Self {
        Self { out, ..self }
    }

    /// The run's own `trouble` outranks any other.
    pub(crate) fn gated(
        folder: &RunFolder,
        gates: &Checked,
        language: Option<Language>,
        trouble: Option<Error>,
    ) -> Result<Self, Error> {
        let stored = gates.store(folder, language);
        match stored.and_then(|refusal| Ok((refusal, Self::of_folder(folder, language)?))) {
            Ok((incomparable, outcome)) => Ok(Self {
                trouble: trouble.or(incomparable),
                ..outcome
            }),
            Err(error) => Err(trouble.unwrap_or(error)),
        }
    }

    pub(crate) fn of_run(
        ending: Ending,
        gates: &Checked,
        language: Option<Language>,
    ) -> Result<Self, Error> {
        let Ending {
            folder,
            calls,
            newly_spent,
            resources,
            trouble,
        } = ending;
        Ok(Self {
            calls: Some(calls),
            newly_spent: Some(newly_spent).filter(|spent| spent.calls > 0),
            resources,
            ..Self::gated(&folder, gates, language, trouble)?
        })
    }

    /// The run folder.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// The rows of `summary.json`.
    pub fn summary(&self) -> Vec<Summary> {
        self.report.summary().into_iter().map(Summary::of).collect()
    }

    /// One result for each gate, arm and judge. A failed gate is no error and no `trouble`.
    pub fn gates(&self) -> &[GateResult] {
        self.report.gates()
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.report.manifest().name
    }

    pub(crate) fn resources(&self) -> Option<&Resources> {
        self.resources.as_ref()
    }

    pub(crate) fn language(&self) -> Language {
        self.report.manifest().language
    }

    /// Why the run stopped early, or that too many of its trials failed: the summary then covers
    /// only what was scored. Or why it cannot be compared with its baseline.
    pub fn trouble(&self) -> Option<&Error> {
        self.trouble.as_ref()
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("out", &self.out)
            .field("trouble", &self.trouble)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.report.terminal().trim_end())?;
        if let Some(resources) = &self.resources {
            let words = Messages::of(self.language());
            f.write_str(&crate::timings::resources(resources, &words))?;
        }
        if let Some(Tally { made, reused, .. }) = self.calls.filter(|c| c.made + c.reused > 0) {
            let line = (self.report).say("terminal.calls", &[("made", &made), ("reused", &reused)]);
            writeln!(f, "{line}")?;
        }
        if let Some(spent) = self.newly_spent {
            let line = self.report.say("terminal.spent", &[("amount", &spent)]);
            writeln!(f, "{line}")?;
        }
        let path = self.out.join("report.html");
        f.write_str(&(self.report).say("terminal.report", &[("path", &path.display())]))
    }
}

/// One metric of one arm, by one judge where the metric needs one.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub arm: String,
    pub judge: Option<String>,
    pub metric: String,
    /// Each question's scored trials averaged, then the questions. `None` comes with a `reason`.
    pub mean: Option<f64>,
    /// The median of the runs' means.
    pub median: Option<f64>,
    /// The standard deviation of the runs' means; `None` for one run.
    pub sd: Option<f64>,
    /// The 95% interval of the mean, clustered by question.
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    /// How many trials were scored, were not applicable, and failed.
    pub n_ok: u64,
    pub n_not_applicable: u64,
    pub n_failed: u64,
    /// The best and the worst of the runs' means.
    pub best: Option<f64>,
    pub worst: Option<f64>,
    /// How many questions have a score.
    pub n_questions: u64,
    /// Why the mean or its interval is missing.
    pub reason: Option<String>,
}

impl Summary {
    fn of(row: SummaryRow) -> Self {
        Self {
            arm: row.arm,
            judge: row.judge,
            metric: row.metric,
            mean: row.mean,
            median: row.median,
            sd: row.sd,
            ci_low: row.ci_low,
            ci_high: row.ci_high,
            n_ok: row.n_ok,
            n_not_applicable: row.n_not_applicable,
            n_failed: row.n_failed,
            best: row.best,
            worst: row.worst,
            n_questions: row.n_questions,
            reason: row.reason,
        }
    }
}
