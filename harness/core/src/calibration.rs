//! The file that `ragtrial calibrate` writes, and that a fusion or a cascade names.

use serde::{Deserialize, Serialize};

use crate::hash::Hasher;
use crate::manifest::JudgeFacts;

pub const FORMAT_VERSION: u32 = 1;

/// A risk of exactly 0 or 1 has finite log-odds when it is drawn in by this much.
const MARGIN: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub format_version: u32,
    pub tool_version: String,
    /// The name of the labelled data.
    pub dataset: String,
    pub answers: usize,
    pub hallucinated: usize,
    /// The fused log-odds of an answer on which every part is at its centre.
    pub intercept: f64,
    pub parts: Vec<FittedPart>,
    /// The fused risks from which the level is medium, high and critical.
    pub levels: [f64; 3],
    /// The fused risks of the labelled answers, at 0%, 5%, and so on to 100%.
    pub quantiles: Vec<f64>,
    /// The smallest [`fingerprint`]s of the labelled answers, with spaces between them.
    pub fingerprints: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedPart {
    /// The detector, as the labelled run's manifest describes it.
    pub fitted_for: JudgeFacts,
    /// Multiplies the distance of the part's [`log_odds`] from their `centre`. Never negative.
    pub weight: f64,
    pub centre: f64,
    /// The risks between which it passes an answer on, as a tier of a cascade.
    pub band: [f64; 2],
    /// Its own risks of the labelled answers, at 0%, 5%, and so on to 100%.
    pub quantiles: Vec<f64>,
}

impl Calibration {
    /// The probability of a hallucination, from each part's risk. A missing one is at its centre.
    pub fn fuse(&self, risks: &[Option<f64>]) -> f64 {
        let term = |(part, risk): (&FittedPart, &Option<f64>)| {
            risk.map(|risk| part.weight * (log_odds(risk) - part.centre))
        };
        let sum: f64 = self.parts.iter().zip(risks).filter_map(term).sum();
        1.0 / (1.0 + (-self.intercept - sum).exp())
    }

    pub fn was_fitted_on(&self, question: &str, answer: &str) -> bool {
        self.fingerprints.contains(&fingerprint(question, answer))
    }
}

pub fn log_odds(risk: f64) -> f64 {
    let risk = MARGIN + (1.0 - 2.0 * MARGIN) * risk;
    (risk / (1.0 - risk)).ln()
}

/// Recognises an answer without storing it.
pub fn fingerprint(question: &str, answer: &str) -> String {
    let mut hasher = Hasher::default();
    hasher.field(question.trim());
    hasher.field(answer.trim());
    hasher.hex()[..12].to_owned()
}
