//! Reads a file from `ragtrial calibrate`, and holds detectors to it.

use std::path::Path;

use ragtrial_core::calibration::{Calibration, FORMAT_VERSION, FittedPart};
use ragtrial_core::manifest::{JudgeFacts, ModelFacts};
use ragtrial_core::{Error, Result};
use serde_json::Value;

use crate::scripts_read_by;

const OTHER_SCRIPT: &str = "Some text is in a script that a calibration was not fitted on, so \
    another model reads it and its risks are not calibrated. Calibrate on such answers too.";

pub fn read(path: &Path) -> Result<Calibration> {
    let unreadable = |cause: String| {
        Error::cannot_read(path, cause).with_help("name a file that `ragtrial calibrate` wrote")
    };
    let text = std::fs::read_to_string(path).map_err(|cause| unreadable(cause.to_string()))?;
    let text = text.trim_start_matches('\u{feff}');
    let version = serde_json::from_str::<Value>(text).map(|file| file["format_version"].as_u64());
    if let Ok(Some(version)) = version
        && version > u64::from(FORMAT_VERSION)
    {
        let cause = format!("it has format version {version}, and this ragtrial reads up to");
        return Err(unreadable(format!("{cause} {FORMAT_VERSION}")).with_help("upgrade ragtrial"));
    }
    let file: Calibration = serde_json::from_str(text).map_err(|e| unreadable(e.to_string()))?;
    let is_sound = |part: &FittedPart| part.weight >= 0.0 && rises(&part.band);
    match !file.parts.is_empty() && file.parts.iter().all(is_sound) && rises(&file.levels) {
        true => Ok(file),
        false => Err(unreadable(
            "its parts, weights, bands or levels are not valid".to_owned(),
        )),
    }
}

/// Whether these risks are in order, and all from 0 to 1.
pub fn rises(risks: &[f64]) -> bool {
    risks.is_sorted() && risks.iter().all(|risk| (0.0..=1.0).contains(risk))
}

/// A fit says nothing about another detector's risks.
pub fn check(path: &Path, part: &FittedPart, detector: &JudgeFacts) -> Result<()> {
    // A judge with a model for each script opens only those that the data needs.
    let mut fitted = part.fitted_for.clone();
    let was_fitted = |model: &ModelFacts| {
        (fitted.models.iter()).any(|old| (&old.name, &old.sha256) == (&model.name, &model.sha256))
    };
    let is_allowed = |model| was_fitted(model) || is_for_another_script(model, part);
    if !detector.models.is_empty() && detector.models.iter().all(is_allowed) {
        fitted.models.clone_from(&detector.models);
    }
    let Some((what, fitted, now)) = fitted.difference(detector) else {
        return Ok(());
    };
    let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
    Err(Error::input(format!(
        "{} was fitted for another `{}`: its {what} was {}, and is now {}",
        path.display(),
        detector.name,
        or_none(fitted),
        or_none(now),
    ))
    .with_help("set the detector up as it was, or run `ragtrial calibrate` again"))
}

/// What a run must say when one of these parts reads a script that the fit never met.
pub fn note<'a>(
    file: &Calibration,
    mut parts: impl Iterator<Item = &'a JudgeFacts>,
) -> Option<String> {
    let is_beyond = |detector: &JudgeFacts| {
        let mut fitted = file
            .parts
            .iter()
            .filter(|part| part.fitted_for.name == detector.name);
        fitted.any(|part| {
            detector
                .models
                .iter()
                .any(|model| is_for_another_script(model, part))
        })
    };
    parts.any(is_beyond).then(|| OTHER_SCRIPT.to_owned())
}

fn is_for_another_script(model: &ModelFacts, part: &FittedPart) -> bool {
    let (met, reads) = (&part.fitted_for.models, std::slice::from_ref(model));
    (scripts_read_by(met).zip(scripts_read_by(reads)))
        .is_some_and(|(met, reads)| !(met.0 && reads.0 || met.1 && reads.1))
}
