//! How many answers each detector doubts, which needs no labels.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::SpanRow;
use serde::Serialize;

use super::costs::{Cost, Costs};
use crate::analysis::Estimate;
use crate::analysis::measure::{Measure, Why};
use crate::analysis::scores::Scores;
use crate::analysis::series::Counts;
use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

/// Without labels, no threshold can be fitted.
const FLAGGED_FROM: f64 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub struct Flagged {
    pub judge: String,
    pub is_floor: bool,
    /// The answers with a risk of 0.5 or more, and their share of those scored.
    pub n_flagged: u64,
    pub share: Measure,
    /// The answers in which it marked a span.
    pub n_marked: u64,
    #[serde(flatten)]
    pub counts: Counts,
    pub cost: Option<Cost>,
}

pub fn read(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    costs: &Costs,
    spans: &mut Stream<SpanRow>,
) -> Result<Vec<Flagged>> {
    let all = Vec::from_iter(arm.scorers(Metric::Risk));
    let mut marked = vec![vec![false; trials.all.len()]; all.len()];
    let mut trial = 0;
    while let Some(row) = spans.next_of(&arm.name)? {
        trial = trials.find(trial, &row.example_id, row.run, spans)?;
        if let Some(at) = all.iter().position(|one| one.name == row.judge) {
            marked[at][trial] = true;
        }
    }
    let has_risks = [Metric::Risk, Metric::Auroc].map(|metric| arm.metrics.contains(&metric));
    if arm.detectors.is_empty() || !has_risks.contains(&true) {
        return Ok(Vec::new());
    }
    let flagged = all.into_iter().zip(marked).map(|(facts, marked)| {
        let risks = scores.column(Metric::Risk, Some(&facts.name));
        let flags = |trial| Some(risks.value(trial)? >= FLAGGED_FROM);
        let shares = trials.question_means(|trial| flags(trial).map(f64::from));
        let flagged = (0..trials.all.len()).filter(|&trial| flags(trial) == Some(true));
        Flagged {
            judge: facts.name.clone(),
            is_floor: facts.is_floor(),
            n_flagged: flagged.count() as u64,
            share: Measure::of(Estimate::of_fractions(shares), Why::NothingScored),
            n_marked: marked.into_iter().map(u64::from).sum(),
            counts: risks.counts(),
            cost: costs.of(&facts.name, risks.counts().ok),
        }
    });
    Ok(flagged.collect())
}
