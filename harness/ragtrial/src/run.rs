//! Runs a spec, or scores a file without one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_models::{DoorOptions, Environment, Host, Share};
use ragtrial_report::Messages;
use ragtrial_runner::{Ending, Experiment, Load, Options};
use ragtrial_store::Folder;
use serde_json::{Value, json};

use crate::embed::Embedding;
use crate::gates::Checked;
use crate::{DryRun, Error, Gates, Interrupt, Outcome, Shard, local, timings};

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
    shard: Option<Shard>,
    pub(crate) embedding: Embedding,
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Spec(PathBuf),
    Uncalibrated(PathBuf),
    Data(PathBuf),
    /// With its name, unless it has one.
    Document(String, Value),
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
    pub(crate) fn uncalibrated(spec: PathBuf) -> Self {
        Self::starting(Start::Uncalibrated(spec))
    }

    pub(crate) fn starting(start: Start) -> Self {
        Self {
            start,
            settings: Vec::new(),
            out: None,
            cache: None,
            replay: None,
            interrupt: Interrupt::default(),
            gates: Gates::default(),
            resources: false,
            shard: None,
            embedding: Embedding::default(),
        }
    }

    /// Overrides a key of the spec with `KEY=VALUE`: a dotted key and a YAML value.
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// The run folder, `reports/NAME` by default, or an `s3://` address. Running into it again
    /// repeats no answered call.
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

    /// Tries only this part of the examples, with that part of the budget and the rate limits, and
    /// tests no gate. [`Merge`](crate::Merge) joins the parts.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self
    }

    /// For `--resources`. It measures the whole process, which a library's caller shares.
    pub(crate) fn resources(mut self, measure: bool) -> Self {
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
        self.execute_with(|ending, gates, out| {
            Ok(Outcome::of_run(ending, gates, None)?.known_as(out))
        })
    }

    /// `conclude` is the last to write into the folder, and is told the name that the user knows.
    pub(crate) fn execute_with<T>(
        self,
        conclude: impl FnOnce(Ending, &Checked, PathBuf) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let experiment = self.experiment()?;
        let (out, gates) = self.destination(&experiment)?;
        let folder = Folder::write(&out)?;
        let replay = match &self.replay {
            Some(source) if source.components().eq(out.components()) => {
                Some(folder.path().to_owned())
            }
            Some(source) => Some(Folder::read(source)?.path().to_owned()),
            None => None,
        };
        let options = Options {
            out: folder.path().to_owned(),
            door: DoorOptions {
                replay,
                ..self.door(&experiment)
            },
            resources: self.resources,
        };
        let ending = folder.while_logging(|| {
            ragtrial_runner::run(&experiment, options, |plan, examples| {
                gates.admit(plan, examples)
            })
        });
        folder.publish(ending.and_then(|ending| conclude(ending, &gates, out)))
    }

    /// Counts the calls that [`Self::execute`] would make, and estimates their cost. It calls
    /// nothing, downloads no model and leaves the run folder as it is.
    pub fn dry_run(self) -> Result<DryRun, Error> {
        let experiment = self.experiment()?;
        let (out, _) = self.destination(&experiment)?;
        let options = Options {
            out: Folder::read(&out)?.path().to_owned(),
            door: DoorOptions {
                local: local::offline(),
                ..self.door(&experiment)
            },
            resources: false,
        };
        ragtrial_runner::dry_run(&experiment, options).map(DryRun::of)
    }

    /// The run folder, and the gates to test there.
    pub(crate) fn destination(&self, experiment: &Experiment) -> Result<(PathBuf, Checked), Error> {
        if self
            .cache
            .as_deref()
            .is_some_and(ragtrial_store::is_address)
        {
            let error = Error::input("a cache cannot be on S3");
            return Err(error.with_help("name a folder on this machine"));
        }
        let name = &experiment.name;
        let out = self.out.clone().unwrap_or_else(|| match self.shard {
            Some(shard) => default_folder(&format!(
                "{name}-shard-{}-of-{}",
                shard.number(),
                shard.of()
            )),
            None => default_folder(name),
        });
        let gates = match self.shard {
            None => self.gates.check_with(&experiment.arms[0].spec, &out)?,
            Some(_) if self.gates == Gates::default() => Checked::default(),
            Some(_) => {
                let error = Error::input("a shard tests no gate");
                return Err(error.with_help("give the gates to `ragtrial merge`"));
            }
        };
        Ok((out, gates))
    }

    fn door(&self, experiment: &Experiment) -> DoorOptions {
        let Embedding { functions, job } = self.embedding.clone();
        let concurrency = experiment.arms.iter().map(|arm| arm.spec.concurrency).max();
        DoorOptions {
            local: match job {
                Some(_) => local::models().map(|models| Arc::new(local::Kept(models)) as _),
                None => local::models(),
            },
            environment: self.environment(),
            cache: self.cache.clone(),
            replay: self.replay.clone(),
            halt: self.interrupt.0.clone(),
            host: functions.map(|functions| Host::new(functions, concurrency.unwrap_or(1))),
            share: (job.map(Share::Granted).or(self.shard.map(Share::Part))).unwrap_or_default(),
        }
    }

    /// For `ragtrial load`: the figures, and their tables.
    pub(crate) fn load(
        &self,
        levels: &[usize],
        requests: usize,
    ) -> Result<(Vec<Load>, String), Error> {
        let experiment = self.experiment()?;
        let scratch = tempfile::tempdir();
        let scratch = scratch.map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
        let door = self.door(&experiment);
        let loads = ragtrial_runner::load(&experiment, levels, requests, scratch.path(), door)?;
        let words = Messages::of(experiment.arms[0].spec.language.unwrap_or_default());
        let tables = loads.iter().map(|load| timings::load(load, &words));
        let tables = tables.collect();
        Ok((loads, tables))
    }

    /// For `ragtrial init`.
    pub(crate) fn starter_spec(&self, folder: &Path) -> Result<String, Error> {
        ragtrial_runner::starter_spec(&self.experiment()?, folder)
    }

    /// With `.env` from the working directory, and then from the spec's folder.
    fn environment(&self) -> Environment {
        let beside_spec = match &self.start {
            Start::Spec(path) | Start::Uncalibrated(path) => path.parent(),
            Start::Data(_) | Start::Document(..) => None,
        };
        Environment::with_files(
            [Path::new("")]
                .into_iter()
                .chain(beside_spec)
                .map(Path::to_owned),
        )
    }

    pub(crate) fn experiment(&self) -> Result<Experiment, Error> {
        let whole = match &self.start {
            Start::Document(name, document) => {
                Experiment::from_flags(name, document.clone(), &self.settings)
            }
            Start::Spec(path) => Experiment::load(path, &self.settings),
            Start::Uncalibrated(path) => Experiment::load_uncalibrated(path, &self.settings),
            Start::Data(path) => {
                let text = path.to_str().ok_or_else(|| {
                    Error::cannot_read(path, "its name is not valid Unicode").with_help("rename it")
                })?;
                let document = json!({"dataset": {"path": text}});
                Experiment::from_flags(&data_name(path), document, &self.settings)
            }
        };
        whole.map(|whole| Experiment {
            shard: self.shard,
            ..whole
        })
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
