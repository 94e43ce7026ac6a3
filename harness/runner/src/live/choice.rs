//! Which of a spec's judges and detectors a service runs, and what they were calibrated on.

use std::path::{Path, PathBuf};

use ragtrial_core::calibration::Calibration;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{DetectorKind, DetectorSpec, Spec};
use ragtrial_core::{Error, Result, suggest};
use ragtrial_detect::detectors::{Entry, Roster, read_calibration};
use ragtrial_detect::scripts_read_by;

use crate::experiment::{Experiment, detector_models};

/// What the user has said beside the spec.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub arm: Option<String>,
    pub detector: Option<String>,
    /// Left out, the detector's own.
    pub calibration: Option<PathBuf>,
}

/// One component's risks on the answers that a calibration was fitted on.
#[derive(Clone, Debug)]
pub struct Reference {
    pub component: String,
    pub dataset: String,
    pub answers: usize,
    /// At equal steps from 0% to 100%.
    pub quantiles: Vec<f64>,
}

pub struct Chosen {
    pub spec: Spec,
    /// The one whose risk counts.
    pub decider: Entry,
    /// All that run, the decider among them.
    pub entries: Vec<Entry>,
    /// The judge that acts on answers.
    pub judge: String,
    /// The scripts that the built-in judges are to read: Latin, and any other.
    pub scripts: (bool, bool),
    calibration: Option<(PathBuf, Calibration)>,
}

impl Chosen {
    pub fn new(experiment: &Experiment, choice: &Choice) -> Result<Self> {
        let spec = arm(experiment, choice.arm.as_deref())?.clone();
        let first_judge = spec.first_judge();
        let roster = Roster {
            detectors: &spec.detectors,
            judges: &spec.judges,
            default_judge: &first_judge,
        };
        let judges = spec.judges.iter().cloned().map(DetectorSpec::Name);
        let listed = judges.chain(spec.detectors.iter().cloned());
        let mut listed: Vec<Entry> = listed.map(|d| roster.entry(&d)).collect::<Result<_>>()?;
        let alone = match &choice.detector {
            Some(name) => Some(roster.entry(&DetectorSpec::Name(name.clone()))?),
            None => listed.iter().rfind(|e| !e.members.is_empty()).cloned(),
        };
        match alone {
            Some(alone) => listed = vec![alone],
            None => listed.retain(|entry| !is_column(entry)),
        }
        let decider = listed.first().cloned().ok_or_else(|| {
            Error::input("the spec has no judge or detector to serve")
                .with_help("add one, such as `judges: [verifier]`")
        })?;

        let (mut entries, mut judge, mut files) = (Vec::new(), None, Vec::new());
        listed
            .into_iter()
            .for_each(|entry| add(entry, &mut entries));
        detector_models(&spec, &mut decider.clone())?;
        decider.clone().visit(&mut |entry| {
            if is_column(entry) {
                let cause = format!("`{}` reads a column of the dataset", entry.name);
                return Err(Error::input(cause).with_help("choose another with --detector"));
            }
            match &entry.kind {
                None => judge = Some(entry.name.clone()),
                Some(DetectorKind::Claims(own) | DetectorKind::Factual(own)) => {
                    judge.clone_from(&own.judge);
                }
                _ => files.extend(calibration_of(entry).map(Path::to_owned)),
            }
            Ok(())
        })?;
        let acting = spec.after_answer.as_ref().and_then(|a| a.judge.clone());
        let judge = acting.or(judge).unwrap_or_else(|| "lexical".to_owned());

        // A calibration holds only for the models that it was fitted with.
        let mut scripts = None;
        for file in &files {
            let parts = read_calibration(file)?.parts.into_iter();
            let models = Vec::from_iter(parts.flat_map(|part| part.fitted_for.models));
            scripts = scripts.or(scripts_read_by(&models));
        }
        let file = (choice.calibration.as_deref()).or(calibration_of(&decider));
        let calibration = file.map(|file| read_calibration(file).map(|c| (file.to_owned(), c)));
        Ok(Self {
            calibration: calibration.transpose()?,
            scripts: scripts.unwrap_or((true, true)),
            spec,
            decider,
            entries,
            judge,
        })
    }

    /// What new risks are compared with. A cascade's later tiers see only some answers, so its
    /// first fitted tier stands for it.
    pub fn reference(&self, decider: &JudgeFacts) -> Result<Option<Reference>> {
        let Some((file, fitted)) = &self.calibration else {
            return Ok(None);
        };
        let is_own = calibration_of(&self.decider) == Some(file);
        let part = |facts: &JudgeFacts| {
            let mut parts = fitted.parts.iter();
            let part = parts.find(|part| part.fitted_for.name == facts.name)?;
            Some((facts.name.clone(), part.quantiles.clone()))
        };
        let found = match &self.decider.kind {
            Some(DetectorKind::Fusion(_)) if is_own => {
                Some((decider.name.clone(), fitted.quantiles.clone()))
            }
            _ => part(decider).or_else(|| decider.members.iter().find_map(part)),
        };
        let (component, quantiles) = found.ok_or_else(|| {
            let cause = format!("it has no risks of `{}` or of its parts", decider.name);
            Error::cannot_read(file, cause).with_help("run `ragtrial calibrate` with that detector")
        })?;
        Ok(Some(Reference {
            component,
            dataset: fitted.dataset.clone(),
            answers: fitted.answers,
            quantiles,
        }))
    }
}

fn arm<'a>(experiment: &'a Experiment, name: Option<&str>) -> Result<&'a Spec> {
    let arms = &experiment.arms;
    let names = Vec::from_iter(arms.iter().map(|arm| arm.name.as_str()));
    match name {
        Some(name) => (arms.iter().find(|arm| arm.name == name))
            .map(|arm| &arm.spec)
            .ok_or_else(|| suggest::unknown("arm", name, &names, &[])),
        None if arms.iter().all(|arm| arm.spec == arms[0].spec) => Ok(&arms[0].spec),
        None => Err(Error::input("the spec has several arms")
            .with_help(format!("choose one with --arm: {}", names.join("; ")))),
    }
}

/// A fusion's parts come before it, so that their findings are reported too.
fn add(entry: Entry, entries: &mut Vec<Entry>) {
    if matches!(entry.kind, Some(DetectorKind::Fusion(_))) {
        (entry.members.iter()).for_each(|part| add(part.clone(), entries));
    }
    if !entries.iter().any(|other| other.name == entry.name) {
        entries.push(entry);
    }
}

fn is_column(entry: &Entry) -> bool {
    matches!(entry.kind, Some(DetectorKind::Column(_)))
}

fn calibration_of(entry: &Entry) -> Option<&Path> {
    match &entry.kind {
        Some(DetectorKind::Fusion(fusion)) => fusion.calibration.as_deref(),
        Some(DetectorKind::Cascade(cascade)) => cascade.calibration.as_deref(),
        _ => None,
    }
}
