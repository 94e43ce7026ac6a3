//! The judges as detectors, against labels.

use ragtrial_core::Result;
use serde::Serialize;

use super::arms::{Shared, shared};
use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::wording;

#[derive(Serialize)]
pub struct Detection {
    /// Whose labels they are.
    labels: Vec<Shared<String>>,
    pub plots: Vec<Plot>,
}

pub fn detection(analysis: &Analysis, words: &Messages) -> Result<Option<Detection>> {
    let plots = plot::roc::plots(analysis, words)?;
    let arms = analysis.manifest.arms.iter();
    let labels = shared(arms.map(|arm| Vec::from_iter(wording::label_source(arm, words))));
    Ok((!plots.is_empty()).then_some(Detection { labels, plots }))
}
