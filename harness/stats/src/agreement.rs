//! Agreement between judges, beyond what chance would give.

use std::collections::BTreeMap;

use crate::describe::squared_deviations;
use crate::ratio;

/// Cohen's kappa of two judges' ratings. `None` when both always give the same one rating.
pub fn cohen_kappa<T: Ord + Copy>(pairs: impl IntoIterator<Item = (T, T)>) -> Option<f64> {
    let mut margins = BTreeMap::<T, (f64, f64)>::new();
    let mut agreed = 0.0;
    for (first, second) in pairs {
        margins.entry(first).or_default().0 += 1.0;
        margins.entry(second).or_default().1 += 1.0;
        agreed += f64::from(first == second);
    }
    kappa(agreed, &margins.into_values().collect::<Vec<_>>())
}

/// Cohen's kappa from weighted counts: rows are one judge's ratings, columns the other's.
pub fn kappa_of_table<const N: usize>(table: &[[f64; N]; N]) -> Option<f64> {
    let margins: [(f64, f64); N] =
        std::array::from_fn(|k| (table[k].iter().sum(), table.iter().map(|row| row[k]).sum()));
    kappa((0..N).map(|k| table[k][k]).sum(), &margins)
}

fn kappa(agreed: f64, margins: &[(f64, f64)]) -> Option<f64> {
    let total: f64 = margins.iter().map(|(first, _)| first).sum();
    let by_chance: f64 = margins.iter().map(|(first, second)| first * second).sum();
    ratio(agreed * total - by_chance, total * total - by_chance)
}

/// How far apart two ratings are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Equal or not.
    Nominal,
    /// By their squared difference.
    Interval,
}

/// Krippendorff's alpha. Each unit lists the ratings that it got; those with fewer than two are
/// left out. `None` when only one value occurs.
pub fn krippendorff_alpha(units: &[Vec<f64>], scale: Scale) -> Option<f64> {
    let mut all = Vec::new();
    let mut within = 0.0;
    for ratings in units.iter().filter(|ratings| ratings.len() > 1) {
        within += disagreement(ratings, scale)? / (ratings.len() - 1) as f64;
        all.extend(ratings);
    }
    let overall = disagreement(&all, scale)?;
    Some(1.0 - ratio((all.len() as f64 - 1.0) * within, overall)?)
}

/// The distances of all ordered pairs of ratings, summed.
fn disagreement(ratings: &[f64], scale: Scale) -> Option<f64> {
    let n = ratings.len() as f64;
    let deviations = squared_deviations(ratings)?;
    Some(match scale {
        Scale::Interval => 2.0 * n * deviations,
        Scale::Nominal => {
            let mut sorted = ratings.to_vec();
            sorted.sort_by(f64::total_cmp);
            let alike = sorted.chunk_by(|a, b| a == b);
            n * n - alike.map(|run| (run.len() as f64).powi(2)).sum::<f64>()
        }
    })
}
