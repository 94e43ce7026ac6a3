//! Sums kept apart for at most 100 groups of clusters. Any smooth function of the sums then has
//! a jackknife interval, at a cost that does not grow with the sample.

use crate::describe::squared_deviations;
use crate::quantile::{t_critical, t_p};
use crate::{Interval, finite};

const FOLDS: usize = 100;
/// A smaller number is rounding noise.
const NOISE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct Folds {
    width: usize,
    /// Empty for a fold that no cluster has reached.
    sums: Vec<Vec<f64>>,
}

impl Folds {
    /// Each fold holds `width` sums.
    pub fn new(width: usize) -> Self {
        Self {
            width,
            sums: vec![Vec::new(); FOLDS],
        }
    }

    /// The sums that this cluster adds to.
    pub fn of(&mut self, cluster: usize) -> &mut [f64] {
        let sums = &mut self.sums[cluster % FOLDS];
        sums.resize(self.width, 0.0);
        sums
    }

    /// Each fold's sums, followed by those of the same fold of `other`.
    pub fn beside(&self, other: &Self) -> Self {
        let mut both = Self::new(self.width + other.width);
        for (offset, part) in [(0, self), (self.width, other)] {
            for (fold, sums) in part.sums.iter().enumerate().filter(|(_, s)| !s.is_empty()) {
                both.of(fold)[offset..offset + sums.len()].copy_from_slice(sums);
            }
        }
        both
    }

    pub fn total(&self) -> Vec<f64> {
        let mut total = vec![0.0; self.width];
        for sums in &self.sums {
            (total.iter_mut().zip(sums)).for_each(|(total, sum)| *total += sum);
        }
        total
    }

    /// `None` when the statistic is undefined on the whole sample.
    pub fn jackknife(&self, statistic: impl Fn(&[f64]) -> Option<f64>) -> Option<Jackknifed> {
        let total = self.total();
        let value = statistic(&total).and_then(finite)?;
        let mut rest = total.clone();
        let used = self.sums.iter().filter(|s| s.iter().any(|&sum| sum != 0.0));
        let values = used.map(|sums| {
            for ((rest, total), sum) in rest.iter_mut().zip(&total).zip(sums) {
                *rest = total - sum;
            }
            statistic(&rest)
        });
        let values = values.collect::<Option<Vec<f64>>>().unwrap_or_default();
        let freedom = values.len() as f64 - 1.0;
        let deviations = squared_deviations(&values).filter(|_| freedom > 0.0);
        Some(Jackknifed {
            value,
            se: deviations.map(|sum| (sum * freedom / (freedom + 1.0)).sqrt()),
            freedom,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jackknifed {
    pub value: f64,
    /// `None` with one cluster, or when the statistic hangs on one fold.
    pub se: Option<f64>,
    freedom: f64,
}

impl Jackknifed {
    /// How many folds it rests on.
    pub fn folds(&self) -> f64 {
        self.freedom + 1.0
    }

    /// Student's t interval.
    pub fn interval(&self) -> Option<Interval> {
        let half = self.se? * t_critical(self.freedom);
        Some((self.value - half, self.value + half))
    }

    /// The two-sided p-value against zero; the sign test's where all folds are alike.
    pub fn p(&self) -> Option<f64> {
        Some(match self.se? {
            _ if self.value.abs() < NOISE => 1.0,
            se if se < NOISE => 0.5_f64.powf(self.freedom),
            se => t_p(self.value / se, self.freedom),
        })
    }
}
