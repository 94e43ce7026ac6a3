//! Fits a fusion to a run folder's labels, and measures it on answers that it was not fitted on.

mod fit;
mod held_out;
mod labelled;
mod terminal;

use std::path::Path;

use ragtrial_core::calibration::Calibration;
use ragtrial_core::{Language, Result};
use ragtrial_data::folder::RunFolder;
use serde::Serialize;

use crate::messages::Messages;
pub use held_out::{Figures, Gain};
use labelled::Labelled;

/// A calibration, and how well it does.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    #[serde(skip)]
    pub calibration: Calibration,
    /// `dataset`, `imported` or `gold`.
    pub labels: &'static str,
    pub n_answers: usize,
    pub n_hallucinated: usize,
    pub n_sources: usize,
    /// Labelled answers that were left out, because a part failed or because none applied.
    pub n_failed: usize,
    pub n_not_applicable: usize,
    /// Detectors that gave the labelled answers no risk, or all the same one.
    pub unused: Vec<String>,
    pub levels: [f64; 3],
    pub fusion: Figures,
    pub parts: Vec<Part>,
    pub gain: Gain,
}

#[derive(Clone, Debug, Serialize)]
pub struct Part {
    pub name: String,
    pub weight: f64,
    pub band: [f64; 2],
    #[serde(flatten)]
    pub alone: Figures,
}

/// `parts` names judges and detectors of the arm. Left empty, it is all but fusions and cascades.
pub fn fit(folder: &RunFolder, arm: Option<&str>, parts: &[String]) -> Result<Fit> {
    let labelled = Labelled::read(folder, arm, parts)?;
    let all: Vec<_> = labelled.answers.iter().collect();
    let columns: Vec<_> = (0..labelled.parts.len()).collect();
    let calibration = fit::describe(fit::fit(&labelled, &all, &columns), &labelled);
    let (fusion, alone, gain) = held_out::measure(&labelled);
    let parts = calibration
        .parts
        .iter()
        .zip(alone)
        .map(|(part, alone)| Part {
            name: part.fitted_for.name.clone(),
            weight: part.weight,
            band: part.band,
            alone,
        });
    Ok(Fit {
        labels: labelled.labels,
        n_answers: calibration.answers,
        n_hallucinated: calibration.hallucinated,
        n_sources: labelled.sources,
        n_failed: labelled.failed,
        n_not_applicable: labelled.not_applicable,
        unused: labelled.unused,
        levels: calibration.levels,
        fusion,
        parts: parts.collect(),
        gain,
        calibration,
    })
}

impl Fit {
    /// `file` is where the calibration was saved.
    pub fn terminal(&self, file: &Path, language: Language) -> String {
        terminal::summary(self, file, &Messages::of(language))
    }
}
