//! Rules that a run must meet.

use std::path::{Path, PathBuf};

use ragtrial_core::gate::{Rule, Subject};
use ragtrial_core::manifest::Manifest;
use ragtrial_core::spec::Spec;
use ragtrial_data::folder::RunFolder;
use ragtrial_report::compare::{MaxDrop, foresee};
use ragtrial_report::gates;
use ragtrial_runner::Examples;
use ragtrial_store::Folder;

use crate::{Error, Language};

/// Gates for [`Run::gates`](crate::Run::gates), or [`Report::gates`](crate::Report::gates).
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Gates {
    rules: Vec<String>,
    baseline: Option<PathBuf>,
    drops: Vec<String>,
}

impl Gates {
    /// A floor or a ceiling on a mean, such as `faithfulness>=0.8` or `risk(nli)<0.2`.
    pub fn require(mut self, rule: impl Into<String>) -> Self {
        self.rules.push(rule.into());
        self
    }

    /// The run folder that [`Self::max_drop`] compares with.
    pub fn baseline(mut self, folder: impl Into<PathBuf>) -> Self {
        self.baseline = Some(folder.into());
        self
    }

    /// By how much a metric may be worse than the baseline's, such as `f1=0.02`.
    pub fn max_drop(mut self, rule: impl Into<String>) -> Self {
        self.drops.push(rule.into());
        self
    }

    /// For a folder that has been run.
    pub(crate) fn check_for(&self, manifest: &Manifest, out: &Path) -> Result<Checked, Error> {
        let judges = manifest
            .arms
            .iter()
            .flat_map(|arm| arm.judges.iter().chain(&arm.detectors));
        let mut judges: Vec<_> = judges.map(|judge| judge.name.as_str()).collect();
        judges.sort_unstable();
        judges.dedup();
        self.check(&judges, out)
    }

    /// With those of the spec, for a run into `out`.
    pub(crate) fn check_with(&self, spec: &Spec, out: &Path) -> Result<Checked, Error> {
        let drops = spec
            .max_drop
            .iter()
            .map(|(subject, most)| format!("{subject}={most}"));
        let all = Self {
            rules: [&spec.gates[..], &self.rules].concat(),
            baseline: self.baseline.clone().or(spec.baseline.clone()),
            drops: drops.chain(self.drops.clone()).collect(),
        };
        let judges = ragtrial_runner::ranked_names(spec);
        let judges: Vec<_> = judges.iter().map(String::as_str).collect();
        all.check(&judges, out)
    }

    fn check(&self, judges: &[&str], out: &Path) -> Result<Checked, Error> {
        let (rules, drops) = (
            distinct::<Rule>(&self.rules)?,
            distinct::<MaxDrop>(&self.drops)?,
        );
        let dropping = drops.iter().map(|drop| Subject {
            metric: drop.metric,
            judge: drop.judge.clone(),
        });
        let mut subjects = rules
            .iter()
            .map(|rule| rule.subject.clone())
            .chain(dropping);
        subjects.try_for_each(|subject| subject.check_judge(judges))?;
        let baseline = match (&self.baseline, drops.is_empty()) {
            (None, true) => None,
            (None, false) => {
                return Err(Error::input("a largest drop needs a baseline")
                    .with_help("name a run folder with --baseline, or `baseline` in the spec"));
            }
            (Some(_), true) => {
                return Err(Error::input("a baseline is named, and no gate uses it")
                    .with_help("add --max-drop METRIC=X, or `max_drop` in the spec"));
            }
            (Some(path), false) => {
                Some(open_baseline(path, &drops, out).map_err(|e| e.at("baseline"))?)
            }
        };
        Ok(Checked {
            rules,
            baseline,
            drops,
        })
    }
}

/// Gates in which no mistake is left to find.
#[derive(Default)]
pub(crate) struct Checked {
    pub rules: Vec<Rule>,
    baseline: Option<RunFolder>,
    drops: Vec<MaxDrop>,
}

impl Checked {
    /// Refuses a run that could not be compared with the baseline.
    pub fn admit(&self, planned: &Manifest, examples: Examples) -> Result<(), Error> {
        match &self.baseline {
            Some(baseline) => foresee(baseline, &planned.arms, examples, &self.drops),
            None => Ok(()),
        }
    }

    /// Stores them for the folder's report. Returns why it is incomparable with the baseline.
    pub fn store(
        &self,
        folder: &RunFolder,
        language: Option<Language>,
    ) -> Result<Option<Error>, Error> {
        let language = language.unwrap_or(folder.manifest()?.language);
        let (results, incomparable) = match &self.baseline {
            None if self.rules.is_empty() => return Ok(None),
            None => (Vec::new(), None),
            Some(baseline) => gates::against_baseline(baseline, folder, &self.drops, language),
        };
        gates::set(folder, &self.rules, results)?;
        Ok(incomparable)
    }
}

fn distinct<T>(written: &[String]) -> Result<Vec<T>, Error>
where
    T: std::str::FromStr<Err = Error> + PartialEq,
{
    let mut rules = Vec::new();
    for text in written {
        let rule = text.parse()?;
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    Ok(rules)
}

fn open_baseline(path: &Path, drops: &[MaxDrop], out: &Path) -> Result<RunFolder, Error> {
    let baseline = RunFolder::open(Folder::read(path)?.path())?;
    let refuse = |cause: &str, help| {
        Err(Error::input(format!("{} {cause}", path.display())).with_help(help))
    };
    if path == out
        || out
            .canonicalize()
            .is_ok_and(|out| path.canonicalize().is_ok_and(|path| path == out))
    {
        return refuse(
            "is also this run's own folder",
            "copy it first, or choose another --out",
        );
    }
    let manifest = baseline.manifest()?;
    if !manifest.finished {
        return refuse(
            "holds a run that did not finish",
            "finish it, or name another",
        );
    }
    let has = |drop: &&MaxDrop| {
        manifest
            .arms
            .iter()
            .any(|arm| arm.metrics.contains(&drop.metric))
    };
    match drops.iter().find(|drop| !has(drop)) {
        Some(drop) => refuse(
            &format!("has no {}", drop.metric),
            "run it again with that metric",
        ),
        None => Ok(baseline),
    }
}
