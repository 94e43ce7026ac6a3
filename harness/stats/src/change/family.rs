//! Verdicts over several tests at once, and what each test could have found.

use std::collections::BTreeMap;

use statrs::distribution::{DiscreteCDF, Poisson};

use super::{Change, ChangeTest, NO_DIFFERENCE};
use crate::holm;
use crate::quantile::{TAIL, bisect, t_beyond};

const LEVEL: f64 = 2.0 * TAIL;
const POWER: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conclusion {
    pub p_holm: f64,
    pub changed: bool,
    /// The smallest change that this sample would find four times in five, after the correction.
    /// `None` when it is too small to find any.
    pub detectable: Option<f64>,
    /// How many times as large a sample must be to find the observed difference as often.
    /// `None` when the difference was found, or is zero.
    pub growth: Option<f64>,
}

/// Holm's correction at 5%: the size of the family, and a conclusion for each change with a test.
///
/// Metrics that moved as one are one test, and a metric that moved nowhere is none, since neither
/// adds a chance of a false alarm.
pub fn conclude(changes: &[Change]) -> (usize, Vec<Option<Conclusion>>) {
    let mut family: BTreeMap<u64, f64> = BTreeMap::new();
    for test in changes.iter().filter_map(|change| change.test) {
        if let Some(pattern) = test.pattern {
            let p = family.entry(pattern).or_insert(test.p);
            *p = p.min(test.p);
        }
    }
    let adjusted = holm(&family.values().copied().collect::<Vec<_>>()).unwrap_or_default();
    let adjusted: BTreeMap<_, _> = family.keys().zip(adjusted).collect();
    let reach = Reach::at(LEVEL / family.len().max(1) as f64);
    let conclusions = changes.iter().map(|change| {
        let test = change.test?;
        let shared = test.pattern.and_then(|pattern| adjusted.get(&pattern));
        let p_holm = shared.map_or(1.0, |p| p.max(test.p));
        let (changed, observed) = (p_holm < LEVEL, change.difference.abs());
        let (by_noise, by_count) = reach.of(&test);
        let possible = test.freedom + 1.0 >= reach.fewest || test.step == 0.0;
        // Noise falls with the square root of the sample, and the count grows in step with it.
        let growth = (by_noise / observed).powi(2).max(by_count / observed);
        Some(Conclusion {
            p_holm,
            changed,
            detectable: Some(by_noise.max(by_count)).filter(|&least| possible && least <= 1.0),
            growth: (!changed && observed >= NO_DIFFERENCE).then(|| growth.max(1.0)),
        })
    });
    (family.len(), conclusions.collect())
}

/// What it takes to be significant at the strictest of Holm's levels.
struct Reach {
    level: f64,
    /// The fewest clusters that must differ.
    fewest: f64,
    /// How many must be expected to, for that many to be drawn with the promised power.
    expected: f64,
}

impl Reach {
    fn at(level: f64) -> Self {
        let fewest = (1.0 - level.log2()).floor() + 1.0;
        let too_few = |mean| Poisson::new(mean).is_ok_and(|p| p.sf(fewest as u64 - 1) < POWER);
        let expected = bisect(1.0, 3.0 * fewest, too_few);
        Self {
            level,
            fewest,
            expected,
        }
    }

    /// The smallest change that stands out of the noise, and the smallest that moves enough
    /// clusters. The second keeps a sample without noise from claiming to see everything.
    fn of(&self, test: &ChangeTest) -> (f64, f64) {
        let t = |tail| t_beyond(tail, test.freedom);
        let by_noise = (t(self.level / 2.0) + t(1.0 - POWER)) * test.se;
        (by_noise, test.step * (self.expected / test.size))
    }
}
