//! Intervals from resampling whole clusters.
//!
//! A statistic is handed how many times each cluster is taken, so it can keep its data sorted.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::describe::squared_deviations;
use crate::quantile::{TAIL, t_critical};
use crate::{Interval, finite};

const DRAWS: usize = 1000;
pub(crate) const GROUPS: usize = 100;

/// The percentile interval of 1,000 draws. Draws on which the statistic is undefined are left
/// out. `None` with fewer than two clusters, or when most draws are undefined.
pub fn cluster_bootstrap(
    clusters: usize,
    seed: u64,
    statistic: impl Fn(&[u32]) -> Option<f64>,
) -> Option<Interval> {
    if clusters < 2 {
        return None;
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut times = vec![0; clusters];
    let mut values = Vec::with_capacity(DRAWS);
    for _ in 0..DRAWS {
        times.fill(0);
        for _ in 0..clusters {
            times[rng.random_range(0..clusters)] += 1;
        }
        values.extend(statistic(&times).and_then(finite));
    }
    if values.len() < DRAWS / 3 {
        return None;
    }
    values.sort_by(f64::total_cmp);
    let outside = ((values.len() - 1) as f64 * TAIL) as usize;
    Some((values[outside], values[values.len() - 1 - outside]))
}

/// A t interval from leaving out each of 100 random groups of clusters in turn: a tenth of the
/// bootstrap's work, for samples so large that the statistic is close to normal. `None` with
/// fewer than two clusters, or when the statistic hangs on one group.
pub fn grouped_jackknife(
    clusters: usize,
    seed: u64,
    statistic: impl Fn(&[u32]) -> Option<f64>,
) -> Option<Interval> {
    if clusters < 2 {
        return None;
    }
    let groups = GROUPS.min(clusters);
    let mut order: Vec<usize> = (0..clusters).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let mut times = vec![1; clusters];
    let value = statistic(&times).and_then(finite)?;
    let mut values = Vec::with_capacity(groups);
    for group in 0..groups {
        times.fill(1);
        for &cluster in order[group..].iter().step_by(groups) {
            times[cluster] = 0;
        }
        values.push(statistic(&times)?);
    }
    let freedom = groups as f64 - 1.0;
    let variance = squared_deviations(&values)? * freedom / groups as f64;
    let half = t_critical(freedom) * variance.sqrt();
    Some((value - half, value + half))
}
