//! The change in a metric that is computed on each run and then averaged.

use std::collections::BTreeSet;

use super::{Change, ChangeTest, NO_DIFFERENCE};
use crate::quantile::{t_critical, t_p};
use crate::resample::GROUPS;
use crate::{Confusion, Prediction, Ranking, grouped_jackknife, mean};

/// The same runs must give the same verdict, whatever their seeds were.
const SEED: u64 = 1;

/// For precision and F1, a score of 0.5 or more is a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunMetric {
    Auroc,
    Precision,
    F1,
}

/// Compares two sides, each a list of runs, by leaving the same clusters out of both.
///
/// Resampling cannot show what a few flags or labels failed to draw, so the standard error is at
/// least what one more case on each side could move, and the degrees of freedom are those of the
/// scarcest kind of case. `None` when a side has no run with a value.
pub fn run_change(metric: RunMetric, sides: [Vec<Vec<Prediction>>; 2]) -> Option<Change> {
    let all = sides.iter().flatten().flatten();
    let clusters = all.map(|p| p.cluster + 1).max()?;
    let [base, new] = sides.map(|runs| Side::of(metric, runs));
    let once = vec![1; clusters];
    let (before, after) = (base.value(&once)?, new.value(&once)?);
    let difference = after - before;
    let scarcest = base.scarcest.min(new.scarcest) as f64;
    let resampled = |times: &[u32]| Some(new.value(times)? - base.value(times)?);
    let ends = grouped_jackknife(clusters, SEED, resampled).filter(|_| scarcest >= 2.0);
    let test = ends.map(|(low, high)| {
        let groups = clusters.min(GROUPS) as f64;
        let spread = (high - low) / 2.0 / t_critical(groups - 1.0);
        let one_more = |side: &Side| (side.scarcest as f64 + 1.0).recip();
        let se = spread.max(one_more(&base).hypot(one_more(&new)));
        let freedom = scarcest.min(groups) - 1.0;
        let half = se * t_critical(freedom);
        let moved = spread.max(difference.abs()) >= NO_DIFFERENCE;
        ChangeTest {
            interval: ((difference - half).max(-1.0), (difference + half).min(1.0)),
            p: t_p(difference / se, freedom),
            se,
            freedom,
            size: clusters as f64,
            step: 0.0,
            pattern: moved.then(|| (difference / se).abs().to_bits()),
        }
    });
    Some(Change {
        base: before,
        new: after,
        difference,
        test,
    })
}

struct Side {
    runs: Vec<Run>,
    /// How many clusters hold the scarcest kind of case that the value rests on.
    scarcest: usize,
}

enum Run {
    Ranked(Option<Ranking>),
    Flagged(Vec<Prediction>, fn(&Confusion) -> Option<f64>),
}

fn is_flagged(prediction: &Prediction) -> bool {
    prediction.score >= 0.5
}

impl Side {
    fn of(metric: RunMetric, mut runs: Vec<Vec<Prediction>>) -> Self {
        let counts = |p: &Prediction| match metric {
            RunMetric::Auroc => true,
            RunMetric::Precision => is_flagged(p),
            RunMetric::F1 => is_flagged(p) || p.positive,
        };
        for run in &mut runs {
            run.retain(|p| p.weight > 0.0 && counts(p));
        }
        let clusters = |wanted: fn(&&Prediction) -> bool| {
            let cases = runs.iter().flatten().filter(wanted);
            cases.map(|p| p.cluster).collect::<BTreeSet<_>>().len()
        };
        let scarcest = match metric {
            RunMetric::Auroc => clusters(|p| p.positive).min(clusters(|p| !p.positive)),
            _ => clusters(|_| true),
        };
        let runs = runs.into_iter().map(|run| match metric {
            RunMetric::Auroc => Run::Ranked(Ranking::new(run)),
            RunMetric::Precision => Run::Flagged(run, Confusion::precision),
            RunMetric::F1 => Run::Flagged(run, Confusion::f1),
        });
        Self {
            runs: runs.collect(),
            scarcest,
        }
    }

    fn value(&self, times: &[u32]) -> Option<f64> {
        let values = self.runs.iter().filter_map(|run| match run {
            Run::Ranked(ranking) => ranking.as_ref()?.resampled_auroc(times),
            Run::Flagged(cases, formula) => {
                let mut counts = Confusion::default();
                for p in cases {
                    counts.add(
                        is_flagged(p),
                        p.positive,
                        p.weight * f64::from(times[p.cluster]),
                    );
                }
                formula(&counts)
            }
        });
        mean(&values.collect::<Vec<_>>())
    }
}
