//! Which tier of a cascade decided how many answers, and what that saved.

use ragtrial_core::manifest::{ArmFacts, JudgeFacts};
use ragtrial_core::{Finding, Metric, Result};
use ragtrial_data::folder::DetectionRow;
use serde::Serialize;

use super::costs::{Cost, Costs, tier_account};
use crate::analysis::Estimate;
use crate::analysis::measure::{Measure, Why};
use crate::analysis::scores::Scores;
use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

#[derive(Clone, Debug, Serialize)]
pub struct Cascade {
    pub name: String,
    /// From the cheapest, and last the answers that need review.
    pub tiers: Vec<Tier>,
    pub cost: Option<Cost>,
    /// Whether the last tier also scored the answers alone, and what that cost.
    pub last_tier_ran_alone: bool,
    pub cost_of_last_tier_alone: Option<Cost>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tier {
    pub name: String,
    /// The answers that it decided, and their share of those that the cascade scored.
    pub n: u64,
    pub share: Measure,
    /// Over all answers that the cascade scored, so that the tiers' costs add up.
    pub cost: Option<Cost>,
}

pub fn is_cascade(detector: &JudgeFacts) -> bool {
    detector.kind() == Some("cascade")
}

pub fn read(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    costs: &Costs,
    rows: &mut Stream<DetectionRow>,
) -> Result<Vec<Cascade>> {
    let cascades = Vec::from_iter(arm.detectors.iter().filter(|d| is_cascade(d)));
    // By cascade, then trial: the place of the tier that decided.
    let mut deciders = vec![vec![None; trials.all.len()]; cascades.len()];
    let mut trial = 0;
    while let Some(row) = rows.next_of(&arm.name)? {
        trial = trials.find(trial, &row.example_id, row.run, rows)?;
        if let Some(at) = cascades.iter().position(|c| c.name == row.detector) {
            deciders[at][trial] = tiers(cascades[at]).position(|t| row.tier.as_deref() == Some(t));
        }
    }
    let scored = |name: &str| scores.column(Metric::Risk, Some(name)).counts().ok;
    let cascade = |(facts, deciders): (&JudgeFacts, Vec<Option<usize>>)| {
        let answers = scored(&facts.name);
        let tier = |(place, name): (usize, &str)| {
            let shares = trials.question_means(|t| Some(f64::from(deciders[t]? == place)));
            Tier {
                name: name.to_owned(),
                n: deciders.iter().filter(|at| **at == Some(place)).count() as u64,
                share: Measure::of(Estimate::of_fractions(shares), Why::NothingScored),
                cost: costs.of(&tier_account(&facts.name, name), answers),
            }
        };
        let last = facts.members.last().map(|tier| &tier.name);
        let alone = last.filter(|name| scored(name) > 0);
        Cascade {
            name: facts.name.clone(),
            tiers: tiers(facts).enumerate().map(tier).collect(),
            cost: costs.of(&facts.name, answers),
            last_tier_ran_alone: alone.is_some(),
            cost_of_last_tier_alone: alone.and_then(|name| costs.of(name, scored(name))),
        }
    };
    Ok(cascades.into_iter().zip(deciders).map(cascade).collect())
}

fn tiers(cascade: &JudgeFacts) -> impl Iterator<Item = &str> {
    let names = cascade.members.iter().map(|tier| tier.name.as_str());
    names.chain([Finding::NEEDS_REVIEW])
}
