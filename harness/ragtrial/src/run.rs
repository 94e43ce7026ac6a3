//! Runs a spec, or scores a file without one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_local::Candle;
use ragtrial_models::DoorOptions;
use ragtrial_models::Environment;
use ragtrial_report::Messages;
use ragtrial_runner::{Experiment, Load, Options};
use serde_json::json;

use crate::{DryRun, Error, Gates, Interrupt, Outcome, timings};

/// An experiment to run: `ragtrial run` and `ragtrial score`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    start: Start,
    settings: Vec<String>,
    out: Option<PathBuf>,
    cache: Option<PathBuf>,
    replay: Option<PathBuf>,
    interrupt: Interrupt,
    gates: Gates,
    resources: bool,
}

#[derive(Clone, Debug)]
enum Start {
    Spec(PathBuf),
    Uncalibrated(PathBuf),
    Data(PathBuf),
}

impl Run {
    /// The experiment that a spec file describes.
    pub fn new(spec: impl Into<PathBuf>) -> Self {
        Self::starting(Start::Spec(spec.into()))
    }

    /// Scores a dataset's own answers and contexts, as a spec that names only the dataset would.
    pub fn score(data: impl Into<PathBuf>) -> Self {
        Self::starting(Start::Data(data.into()))
    }

    /// For `ragtrial calibrate`.
    #[doc(hidden)]
    pub fn uncalibrated(spec: PathBuf) -> Self {
        Self::starting(Start::Uncalibrated(spec))
    }

    fn starting(start: Start) -> Self {
        Self {
            start,
            settings: Vec::new(),
            out: None,
            cache: None,
            replay: None,
            interrupt: Interrupt::default(),
            gates: Gates::default(),
            resources: false,
        }
    }

    /// Overrides a key of the spec with `KEY=VALUE`: a dotted key and a YAML value.
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// The run folder, `reports/NAME` by default. Running into it again repeats no answered call.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out = Some(folder.into());
        self
    }

    /// A folder through which runs share answered calls, even while they run at once. A user's
    /// system is never answered from it.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self
    }

    /// Takes every reply from this run folder's call log, and uses no model, system or cache.
    /// A call that the log lacks is an error.
    pub fn replay(mut self, folder: impl Into<PathBuf>) -> Self {
        self.replay = Some(folder.into());
        self
    }

    /// Gates to test beside those of the spec: see [`Outcome::gates`].
    pub fn gates(mut self, gates: Gates) -> Self {
        self.gates = gates;
        self
    }

    /// For `--resources`. It measures the whole process, which a library's caller shares.
    #[doc(hidden)]
    pub fn resources(mut self, measure: bool) -> Self {
        self.resources = measure;
        self
    }

    /// Lets another thread stop the run.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.interrupt = interrupt;
        self
    }

    /// Blocks until the run folder and its report are written, so async code must call it on a
    /// blocking thread. A run that stops early still has an outcome: see [`Outcome::trouble`].
    pub fn execute(self) -> Result<Outcome, Error> {
        let experiment = self.experiment()?;
        let environment = self.environment();
        let out = self.out.unwrap_or_else(|| default_folder(&experiment.name));
        let gates = self.gates.check_with(&experiment.arms[0].spec, &out)?;
        let door = DoorOptions {
            local: Some(Arc::new(Candle::new())),
            environment,
            cache: self.cache,
            replay: self.replay,
            halt: self.interrupt.0,
        };
        let options = Options {
            out,
            door,
            resources: self.resources,
        };
        let ending = ragtrial_runner::run(&experiment, options, |plan, examples| {
            gates.admit(plan, examples)
        })?;
        Outcome::of_run(ending, &gates)
    }

    /// Counts the calls that [`Self::execute`] would make, and estimates their cost. It calls
    /// nothing, downloads no model and leaves the run folder as it is.
    pub fn dry_run(self) -> Result<DryRun, Error> {
        let experiment = self.experiment()?;
        let environment = self.environment();
        let out = self.out.unwrap_or_else(|| default_folder(&experiment.name));
        self.gates.check_with(&experiment.arms[0].spec, &out)?;
        let offline = Candle::with_variables(|name| match name {
            "HF_HUB_OFFLINE" => Some("1".to_owned()),
            name => std::env::var(name).ok(),
        });
        let door = DoorOptions {
            local: Some(Arc::new(offline)),
            environment,
            cache: self.cache,
            replay: self.replay,
            ..DoorOptions::default()
        };
        let options = Options {
            out,
            door,
            resources: false,
        };
        ragtrial_runner::dry_run(&experiment, options).map(DryRun::of)
    }

    /// For `ragtrial load`: the figures, and their tables.
    #[doc(hidden)]
    pub fn load(&self, levels: &[usize], requests: usize) -> Result<(Vec<Load>, String), Error> {
        let experiment = self.experiment()?;
        let scratch = tempfile::tempdir();
        let scratch = scratch.map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
        let door = DoorOptions {
            local: Some(Arc::new(Candle::new())),
            environment: self.environment(),
            ..DoorOptions::default()
        };
        let loads = ragtrial_runner::load(&experiment, levels, requests, scratch.path(), door)?;
        let words = Messages::of(experiment.arms[0].spec.language.unwrap_or_default());
        let tables = loads.iter().map(|load| timings::load(load, &words));
        let tables = tables.collect();
        Ok((loads, tables))
    }

    /// For `ragtrial init`.
    #[doc(hidden)]
    pub fn starter_spec(&self, folder: &Path) -> Result<String, Error> {
        ragtrial_runner::starter_spec(&self.experiment()?, folder)
    }

    /// With `.env` from the working directory, and then from the spec's folder.
    fn environment(&self) -> Environment {
        let beside_spec = match &self.start {
            Start::Spec(path) | Start::Uncalibrated(path) => path.parent(),
            Start::Data(_) => None,
        };
        Environment::with_files(
            [Path::new("")]
                .into_iter()
                .chain(beside_spec)
                .map(Path::to_owned),
        )
    }

    fn experiment(&self) -> Result<Experiment, Error> {
        match &self.start {
            Start::Spec(path) => Experiment::load(path, &self.settings),
            Start::Uncalibrated(path) => Experiment::load_uncalibrated(path, &self.settings),
            Start::Data(path) => {
                let text = path.to_str().ok_or_else(|| {
                    Error::cannot_read(path, "its name is not valid Unicode").with_help("rename it")
                })?;
                let document = json!({"dataset": {"path": text}});
                Experiment::from_flags(&data_name(path), document, &self.settings)
            }
        }
    }
}

/// The file's name without its extension, nor `.gz` after that.
fn data_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = Path::new(name.strip_suffix(".gz").unwrap_or(&name));
    name.file_stem()
        .unwrap_or("data".as_ref())
        .to_string_lossy()
        .into_owned()
}

/// Whatever the name holds, the folder lies directly in `reports`.
pub(crate) fn default_folder(name: &str) -> PathBuf {
    let name = name.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
    let name = name.trim_matches(['.', '-']);
    Path::new("reports").join(if name.is_empty() { "experiment" } else { name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_lead_out_of_the_reports_folder() {
        assert_eq!(
            default_folder("../../etc/x y"),
            Path::new("reports/etc-x-y")
        );
        assert_eq!(default_folder(".."), Path::new("reports/experiment"));
        assert_eq!(
            default_folder("客服问答 v1.2"),
            Path::new("reports/客服问答-v1.2")
        );
    }
}
