//! Finds that a run cannot be compared with its baseline, before the run is paid for.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Error, Language, Metric, Result};
use ragtrial_data::folder::RunFolder;

use super::side::Sides;
use super::{MaxDrop, Obstacle, likeness, pairing, partners};

/// `examples` gives the id and the hash of each example of an arm, as its trials would.
pub fn foresee(
    baseline: &RunFolder,
    arms: &[ArmFacts],
    examples: &dyn Fn(usize) -> Result<Vec<(String, u64)>>,
    rules: &[MaxDrop],
) -> Result<()> {
    let mut bases = Sides::open(baseline)?;
    for (base, new) in partners(&baseline.manifest()?.arms, arms)? {
        let base = bases.read(base)?;
        let overlap = pairing::overlap(&base, &arms[new], &examples(new)?);
        let data = (overlap.first_unshared.is_some()).then_some(Obstacle::DifferentData(overlap));
        for series in likeness::series(&base.facts, &arms[new]) {
            let obstacle = data.as_ref().or(series.obstacle.as_ref());
            admit(rules, series.metric, series.judge(), obstacle)?;
        }
    }
    Ok(())
}

/// An error where a rule needs a metric that is refused.
pub fn admit(
    rules: &[MaxDrop],
    metric: Metric,
    judge: Option<&str>,
    obstacle: Option<&Obstacle>,
) -> Result<()> {
    let is_gated = rules.iter().any(|rule| rule.covers(metric, judge));
    let Some(obstacle) = obstacle.filter(|obstacle| is_gated && obstacle.is_refusal()) else {
        return Ok(());
    };
    let why = obstacle.describe(Language::English);
    let message = format!("{metric} cannot be compared with the baseline's: {why}");
    Err(Error::input(message).with_help("make a new baseline with this data and these judges"))
}
