//! The order in which trials get a place in the explorer: the worst, the failed and a random
//! sample take turns, so that each keeps its share wherever the room runs out.

use std::collections::BTreeMap;

use ragtrial_core::{Direction, Metric, Status};

use super::MOST_TRIALS;
use crate::analysis::scores::Column;
use crate::analysis::trials::Trials;

/// A trial's turn in each list that it is near the top of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turns {
    pub worst: Option<usize>,
    pub failed: Option<usize>,
    pub random: Option<usize>,
}

impl Turns {
    pub fn first(self) -> usize {
        let turns = [self.worst, self.failed, self.random];
        turns.into_iter().flatten().min().unwrap_or(usize::MAX)
    }
}

/// How bad a trial is. Fields compare in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Badness {
    /// The share of claims not supported, averaged over the judges; in millionths, as is the next.
    pub unfaithful: u32,
    /// How far its scores are from the best, on average.
    pub shortfall: u32,
}

impl Badness {
    pub fn of(trial: usize, columns: &[(Metric, &Column)]) -> Self {
        let mean = |wanted: fn(Metric) -> bool| {
            let wanted = columns.iter().filter(|(metric, _)| wanted(*metric));
            let gaps = wanted.filter_map(|(metric, column)| match metric.direction() {
                Direction::Higher => Some(1.0 - column.value(trial)?),
                Direction::Lower => column.value(trial),
                Direction::Neither => None,
            });
            let (sum, count) = gaps.fold((0.0, 0_u32), |(sum, n), gap| (sum + gap, n + 1));
            (1e6 * sum / f64::from(count.max(1))).ceil() as u32
        };
        Self {
            unfaithful: mean(|metric| metric == Metric::Faithfulness),
            shortfall: mean(|_| true),
        }
    }
}

/// The turns of the trials that might get a place, by trial.
pub fn turns(trials: &Trials, badness: &[Badness]) -> BTreeMap<usize, Turns> {
    let all = || 0..trials.all.len();
    let lot = |trial: usize| shuffled(trials.seed, trial as u64);
    let mut turns: BTreeMap<usize, Turns> = BTreeMap::new();
    let flawed = all().filter(|&trial| badness[trial] != Badness::default());
    // Ties go by another lot than the sample's, which would otherwise repeat the worst.
    let key = |trial: usize| (std::cmp::Reverse(badness[trial]), !lot(trial));
    for (place, trial) in foremost(flawed, key) {
        turns.entry(trial).or_default().worst = Some(place);
    }
    let failed = all().filter(|&trial| trials.all[trial].status == Status::Failed);
    for (place, trial) in foremost(failed, |trial| !lot(trial)) {
        turns.entry(trial).or_default().failed = Some(2 * place);
    }
    for (place, trial) in foremost(all(), lot) {
        turns.entry(trial).or_default().random = Some(place);
    }
    turns
}

/// The trials with the smallest keys, each with its place.
fn foremost<K: Ord>(
    trials: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> impl Iterator<Item = (usize, usize)> {
    let mut keyed: Vec<_> = trials.map(|trial| (key(trial), trial)).collect();
    if keyed.len() > MOST_TRIALS {
        keyed.select_nth_unstable(MOST_TRIALS);
        keyed.truncate(MOST_TRIALS);
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, trial)| trial).enumerate()
}

/// The nth output of SplitMix64. Arms with one seed and one dataset draw the same examples.
fn shuffled(seed: u64, n: u64) -> u64 {
    let z = seed.wrapping_add((n + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
