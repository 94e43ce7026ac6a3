//! An arm's judges side by side, as detectors of the answers that are labelled hallucinated.

mod costs;
mod pairs;
mod pooled;

use ragtrial_core::manifest::{ArmFacts, LabelSource};
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::RunFolder;
use serde::Serialize;

use super::measure::{Measure, Why};
use super::scores::Scores;
use super::trials::Trials;
use super::{Estimate, Series, auroc};
pub use costs::Cost;
pub use pairs::Pair;
pub use pooled::{Curves, Pooled};

/// With this many answers of each class, people's labels replace those from gold answers.
const ENOUGH_IMPORTED: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Detectors {
    pub arm: String,
    pub labels: Truth,
    pub detectors: Vec<Detector>,
    pub pairs: Vec<Pair>,
}

/// Whose labels the detectors are measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Truth {
    Dataset,
    Gold,
    Imported,
}

#[derive(Clone, Debug, Serialize)]
pub struct Detector {
    pub judge: String,
    /// The mean of the runs' own, as in the summary.
    pub auroc: Measure,
    #[serde(flatten)]
    pub pooled: Pooled,
    /// `None` for a judge that calls no model.
    pub cost: Option<Cost>,
    /// Trials that the judge gave a risk, labelled or not.
    pub n_scored: u64,
}

/// `None` without labels of both classes. `imported` is by trial, or empty.
pub(super) fn compare(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    imported: &[Option<bool>],
    series: &[Series],
) -> Option<Detectors> {
    let truth = truth(arm, imported)?;
    let label = |trial: usize| match truth {
        Truth::Imported => imported[trial],
        Truth::Dataset | Truth::Gold => trials.all[trial].label,
    };
    let detector = |judge: &str| {
        let risks = scores.column(Metric::Risk, Some(judge));
        let is_own =
            |s: &&Series| s.metric == Metric::Auroc && s.row.judge.as_deref() == Some(judge);
        let auroc = match series.iter().find(is_own) {
            Some(Series { row, .. }) if truth != Truth::Imported => row.mean.map(|mean| Estimate {
                mean,
                interval: row.ci_low.zip(row.ci_high),
            }),
            _ => auroc::against(&label, trials, risks).estimate,
        };
        let pooled = Pooled::of(&label, trials, risks);
        let why = match pooled.n_hallucinated + pooled.n_sound {
            0 => Why::NoLabels,
            _ => Why::OneClass,
        };
        Detector {
            judge: judge.to_owned(),
            auroc: Measure::of(auroc, why),
            pooled,
            cost: None,
            n_scored: (0..trials.all.len()).filter_map(|t| risks.value(t)).count() as u64,
        }
    };
    let detectors: Vec<_> = arm.judges.iter().map(|j| detector(&j.name)).collect();
    (detectors.iter().any(|d| d.pooled.curves.is_some())).then(|| Detectors {
        arm: arm.name.clone(),
        labels: truth,
        detectors,
        pairs: pairs::all(arm, &label, trials, scores),
    })
}

/// Adds what needs all arms: the corrected p-values, and the costs.
pub(super) fn finish<'a>(
    folder: &RunFolder,
    arms: impl Iterator<Item = &'a mut Detectors>,
) -> Result<()> {
    let mut arms: Vec<_> = arms.collect();
    pairs::correct_together(&mut arms);
    costs::add_costs(folder, &mut arms)
}

fn truth(arm: &ArmFacts, imported: &[Option<bool>]) -> Option<Truth> {
    let class = |is| imported.iter().filter(|label| **label == Some(is)).count();
    let rarer = class(true).min(class(false));
    let has = |metric| arm.metrics.contains(&metric);
    match arm.labels.filter(|_| has(Metric::Auroc)) {
        Some(LabelSource::Dataset) => Some(Truth::Dataset),
        Some(LabelSource::Gold) if rarer < ENOUGH_IMPORTED => Some(Truth::Gold),
        Some(LabelSource::Gold) => Some(Truth::Imported),
        None => (rarer > 0 && has(Metric::Risk)).then_some(Truth::Imported),
    }
}
