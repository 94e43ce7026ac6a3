//! The change in a metric that has a value for each trial.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Change, ChangeTest, NO_DIFFERENCE};
use crate::quantile::{t_critical, t_p};
use crate::{ClusteredMean, Observation, allow_for_unseen};

/// Fewer clusters that differ can never be significant, so their spread says too little.
const FEW_DIFFERENCES: i32 = 6;

/// One side's values for one question, over its runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repeats {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Repeats {
    /// `None` without a value.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let add = |(n, sum, squares), v: f64| (n + 1.0, sum + v, squares + v * v);
        let (count, sum, squares) = values.into_iter().fold((0.0, 0.0, 0.0), add);
        (count > 0.0).then_some(Self {
            count,
            sum,
            squares,
        })
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }
}

/// One question on both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedRuns {
    pub base: Repeats,
    pub new: Repeats,
    pub weight: f64,
    pub cluster: usize,
}

impl PairedRuns {
    /// New minus base, without rounding noise.
    pub fn difference(&self) -> f64 {
        let difference = self.new.mean() - self.base.mean();
        if difference.abs() < NO_DIFFERENCE {
            0.0
        } else {
            difference
        }
    }

    /// The variance of the difference if the question's runs were dealt to the sides at random.
    fn null_variance(&self) -> f64 {
        let (a, b) = (self.base, self.new);
        let count = a.count + b.count;
        let deviations = a.squares + b.squares - (a.sum + b.sum).powi(2) / count;
        deviations / (count - 1.0) * (a.count.recip() + b.count.recip())
    }
}

/// The paired t test, clustered and weighted, with two guards against false certainty.
///
/// The p-value is never below that of all differing clusters falling the same way by chance. And
/// where the sides have unequal numbers of runs, the side with fewer often draws no rare event at
/// all, which looks like a steady small change; there the variance is at least the null's.
///
/// `None` when no question carries weight.
pub fn mean_change(pairs: &[PairedRuns]) -> Option<Change> {
    let mean = |value: fn(&PairedRuns) -> f64| {
        ClusteredMean::of(pairs.iter().map(|pair| Observation {
            value: value(pair),
            weight: pair.weight,
            cluster: pair.cluster,
        }))
    };
    let estimate = mean(PairedRuns::difference)?;
    Some(Change {
        base: mean(|pair| pair.base.mean())?.mean,
        new: mean(|pair| pair.new.mean())?.mean,
        difference: estimate.mean,
        test: test(pairs, &estimate),
    })
}

fn test(pairs: &[PairedRuns], estimate: &ClusteredMean) -> Option<ChangeTest> {
    let whole: f64 = pairs.iter().map(|pair| pair.weight).sum();
    let unequal = pairs
        .iter()
        .filter(|pair| pair.base.count != pair.new.count);
    let unseen: f64 = unequal
        .map(|p| (p.weight / whole).powi(2) * (p.null_variance() - p.difference().powi(2)))
        .sum();
    let se = (estimate.se?.powi(2) + unseen.max(0.0)).sqrt();
    let (mean, freedom) = (estimate.mean, estimate.freedom());
    let moves = Moves::of(pairs);
    let steady = se < NO_DIFFERENCE;
    let p = match steady {
        true if mean.abs() < NO_DIFFERENCE => 1.0,
        true => 0.0,
        false => t_p(mean / se, freedom),
    };
    let half = se * t_critical(freedom);
    let mut interval = (mean - half, mean + half);
    if steady || moves.count < FEW_DIFFERENCES {
        interval = allow_for_unseen(interval, mean, estimate.size, (-1.0, 1.0));
    }
    Some(ChangeTest {
        interval: (interval.0.max(-1.0), interval.1.min(1.0)),
        p: p.max(0.5_f64.powi(moves.count - 1)).min(1.0),
        se,
        freedom,
        size: estimate.size,
        step: moves.step,
        pattern: moves.pattern,
    })
}

/// The clusters that differ.
struct Moves {
    count: i32,
    step: f64,
    pattern: Option<u64>,
}

impl Moves {
    fn of(pairs: &[PairedRuns]) -> Self {
        let clusters = pairs.iter().map(|pair| pair.cluster + 1).max();
        let mut totals = vec![(0.0, 0.0); clusters.unwrap_or(0)];
        for pair in pairs {
            totals[pair.cluster].0 += pair.weight * pair.difference();
            totals[pair.cluster].1 += pair.weight;
        }
        let moved = (totals.iter().map(|(sum, weight)| sum / weight).enumerate())
            .filter(|(_, by)| by.abs() >= NO_DIFFERENCE);
        let (mut count, mut sizes, mut squares) = (0, 0.0, 0.0);
        let (mut first, mut pattern) = (None, DefaultHasher::new());
        for (cluster, by) in moved {
            count += 1;
            sizes += by.abs();
            squares += by * by;
            // Relative to the first, as a test is blind to its metric's scale and sign.
            let relative = by / *first.get_or_insert(by);
            (cluster, (relative * 1e6).round() as i64).hash(&mut pattern);
        }
        Self {
            count,
            step: if count > 0 { squares / sizes } else { 1.0 },
            pattern: first.map(|_| pattern.finish()),
        }
    }
}
