//! Whether the order of two arms survives a change of judge.

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_stats::{Folds, Jackknifed, holm};
use serde::Serialize;

use super::roster::{Roster, independent};
use super::{Figure, LEVEL, Scored, Why};

#[derive(Clone, Debug, Serialize)]
pub struct ArmPair {
    pub first: String,
    pub second: String,
    #[serde(skip)]
    pub arms: [usize; 2],
    pub metric: Metric,
    pub order: Order,
    /// For the order holding or being reversed, after Holm's correction over the pairs.
    pub p: f64,
    pub differences: Vec<Difference>,
}

/// The first arm's mean minus the second's, by one judge.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub judge: String,
    pub difference: Figure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Two judges each tell the arms apart, in opposite directions.
    Reversed,
    /// Judges order the arms differently, but chance could do that.
    WithinNoise,
    /// No two judges order them differently, but not all can tell them apart.
    Undecided,
    /// Every judge tells them apart, in the same direction.
    Holds,
}

pub(super) fn pairs(
    arms: &[ArmFacts],
    roster: &Roster,
    metric: Metric,
    scored: &[Scored],
) -> Vec<ArmPair> {
    let mut by_arm = vec![Vec::new(); arms.len()];
    for scored in scored.iter().filter(|scored| !scored.questions.is_empty()) {
        let mut folds = Folds::new(2);
        for question in &scored.questions {
            let sums = folds.of(question.cluster);
            sums[0] += question.weight * question.value;
            sums[1] += question.weight;
        }
        by_arm[scored.arm].push((scored.judge, folds));
    }
    let mut pairs = Vec::new();
    for (a, b) in (0..arms.len()).flat_map(|a| (a + 1..arms.len()).map(move |b| (a, b))) {
        if arms[a].dataset.files != arms[b].dataset.files {
            continue;
        }
        let shared = by_arm[a].iter().filter_map(|(judge, first)| {
            let (_, second) = by_arm[b].iter().find(|(other, _)| other == judge)?;
            let difference =
                |s: &[f64]| (s[1] > 0.0 && s[3] > 0.0).then(|| s[0] / s[1] - s[2] / s[3]);
            Some((
                &roster.judges[*judge],
                first.beside(second).jackknife(difference)?,
            ))
        });
        let shared: Vec<_> = shared.collect();
        let chosen = independent(shared.iter().map(|(judge, _)| judge.1));
        if chosen.len() < 2 {
            continue;
        }
        let (order, p) = order(&chosen.iter().map(|&at| shared[at].1).collect::<Vec<_>>());
        let differences = chosen.iter().map(|&at| Difference {
            judge: shared[at].0.0.clone(),
            difference: Figure::jackknifed(Some(shared[at].1), (-1.0, 1.0), Why::NothingScored),
        });
        pairs.push(ArmPair {
            first: arms[a].name.clone(),
            second: arms[b].name.clone(),
            arms: [a, b],
            metric,
            order,
            p,
            differences: differences.collect(),
        });
    }
    let corrected = holm(&pairs.iter().map(|pair| pair.p).collect::<Vec<_>>());
    for (pair, p) in pairs.iter_mut().zip(corrected.unwrap_or_default()) {
        pair.p = p;
        pair.order = match pair.order {
            Order::WithinNoise if p < LEVEL => Order::Reversed,
            Order::Undecided if p < LEVEL => Order::Holds,
            unproven => unproven,
        };
    }
    pairs
}

/// The weaker of the two readings that the signs allow, and the p-value for the stronger.
fn order(differences: &[Jackknifed]) -> (Order, f64) {
    let p = |difference: &Jackknifed| difference.p().unwrap_or(1.0);
    let surest = |sign: f64| {
        let leaning = differences.iter().filter(|d| d.value * sign > 1e-12);
        leaning.map(p).reduce(f64::min)
    };
    match surest(1.0).zip(surest(-1.0)) {
        // Each direction has its pick of all the judges but one.
        Some((up, down)) => {
            let picks = (differences.len() - 1) as f64;
            (Order::WithinNoise, (up.max(down) * picks).min(1.0))
        }
        None => (
            Order::Undecided,
            differences.iter().map(p).fold(0.0, f64::max),
        ),
    }
}
