//! DeLong's paired test for weighted items that come in clusters and in several runs.
//!
//! Each item's influence on the difference is summed within its cluster, as Obuchowski's
//! extension does. For one run of independent items of equal weight it is DeLong's own test.

use crate::quantile::{Z, normal_p, t_critical, t_p};
use crate::{Interval, Prediction, finite, ratio};

/// With fewer clusters in a class, the variance is too rough to test with.
pub const FEWEST_CLUSTERS_TO_TEST: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AurocGap {
    /// The first detector's AUROC minus the second's, averaged over the runs.
    pub difference: f64,
    /// The 95% interval and the two-sided p-value. `None` with too few clusters in a class.
    pub test: Option<(Interval, f64)>,
}

/// Each run holds the first detector's predictions, each with the second's score. Runs with one
/// class only are left out; `None` if all are.
pub fn clustered_delong(runs: &[Vec<(Prediction, f64)>]) -> Option<AurocGap> {
    let clusters = runs.iter().flatten().map(|(p, _)| p.cluster).max()? + 1;
    // By cluster, then class.
    let mut influence = vec![[None::<f64>; 2]; clusters];
    let (mut sum, mut counted, mut items) = (0.0, 0.0, 0);
    for run in runs {
        let mut totals = [0.0; 2];
        (run.iter()).for_each(|(p, _)| totals[usize::from(p.positive)] += p.weight);
        if totals.contains(&0.0) {
            continue;
        }
        let mut gaps = placements(run, totals, |(first, _)| first.score);
        let second = placements(run, totals, |(_, second)| *second);
        (gaps.iter_mut().zip(second)).for_each(|(gap, second)| *gap -= second);
        let weighty = || (run.iter().map(|(p, _)| p).zip(&gaps)).filter(|(p, _)| p.weight > 0.0);
        let positives = weighty().filter(|(p, _)| p.positive);
        let difference = positives.map(|(p, gap)| p.weight * gap).sum::<f64>() / totals[1];
        for (p, gap) in weighty() {
            let class = usize::from(p.positive);
            *influence[p.cluster][class].get_or_insert(0.0) +=
                p.weight * (gap - difference) / totals[class];
            items += 1;
        }
        (sum, counted) = (sum + difference, counted + 1.0);
    }
    let difference = ratio(sum, counted)?;
    influence.retain(|cluster| *cluster != [None; 2]);
    let sizes = [0, 1].map(|class| influence.iter().filter_map(|c| c[class]).count());
    let test = (sizes[0].min(sizes[1]) >= FEWEST_CLUSTERS_TO_TEST).then(|| {
        let scales = sizes.map(|size| (size as f64 / (size as f64 - 1.0)).sqrt());
        let total = |c: &[Option<f64>; 2]| {
            c[0].unwrap_or(0.0) * scales[0] + c[1].unwrap_or(0.0) * scales[1]
        };
        let squares: f64 = influence.iter().map(|c| total(c).powi(2)).sum();
        let freedom = (influence.len() < items).then_some(influence.len() as f64 - 1.0);
        test(difference, squares.sqrt() / counted, freedom)
    });
    Some(AurocGap { difference, test })
}

/// Normal, or Student's t where items share clusters.
fn test(difference: f64, se: f64, freedom: Option<f64>) -> (Interval, f64) {
    let half = se * freedom.map_or(Z, t_critical);
    let p = match finite(difference / se) {
        Some(z) => freedom.map_or_else(|| normal_p(z), |freedom| t_p(z, freedom)),
        None => f64::from(difference == 0.0),
    };
    let ends = ((difference - half).max(-1.0), (difference + half).min(1.0));
    (ends, p)
}

/// For each item, the share of the other class that it is ranked rightly against.
fn placements(
    run: &[(Prediction, f64)],
    totals: [f64; 2],
    score: impl Fn(&(Prediction, f64)) -> f64,
) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = run.iter().map(score).zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut placements, mut below) = (vec![0.0; run.len()], [0.0; 2]);
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let mut level = [0.0; 2];
        for (p, _) in tied.iter().map(|&(_, item)| &run[item]) {
            level[usize::from(p.positive)] += p.weight;
        }
        let beaten = [0, 1].map(|class| (below[class] + level[class] / 2.0) / totals[class]);
        for &(_, item) in tied {
            placements[item] = match run[item].0.positive {
                true => beaten[0],
                false => 1.0 - beaten[1],
            };
        }
        below = [below[0] + level[0], below[1] + level[1]];
    }
    placements
}
