//! Runs a spec.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_local::Candle;
use ragtrial_models::DoorOptions;
use ragtrial_runner::{Experiment, Options};

use crate::{Error, Outcome};

/// An experiment to run: `ragtrial run`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    spec: PathBuf,
    settings: Vec<String>,
    out: Option<PathBuf>,
}

impl Run {
    pub fn new(spec: impl Into<PathBuf>) -> Self {
        Self {
            spec: spec.into(),
            settings: Vec::new(),
            out: None,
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

    /// Blocks until the run folder and its report are written, so async code must call it on a
    /// blocking thread. A run that stops early still has an outcome: see [`Outcome::trouble`].
    pub fn execute(self) -> Result<Outcome, Error> {
        let experiment = Experiment::load(&self.spec, &self.settings)?;
        let out = self.out.unwrap_or_else(|| default_folder(&experiment.name));
        let door = DoorOptions {
            local: Some(Arc::new(Candle::new())),
        };
        Outcome::of_run(ragtrial_runner::run(&experiment, Options { out, door })?)
    }
}

/// Whatever the name holds, the folder lies directly in `reports`.
fn default_folder(name: &str) -> PathBuf {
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
