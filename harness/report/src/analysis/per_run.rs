//! What is shared by statistics that have no value per trial, and so need resampling.

use ragtrial_core::Status;
use ragtrial_stats::{Interval, allow_for_unseen, cluster_bootstrap, grouped_jackknife, mean};

use super::Estimate;
use super::series::{Counts, Measured};
use super::tally::Tally;
use super::trials::Trials;

/// Larger arms take the jackknife, which is a tenth of the work.
const MOST_TRIALS_TO_BOOTSTRAP: usize = 20_000;

/// A metric that is computed on each run and then averaged.
pub trait PerRun {
    /// Why a run can have no value.
    fn undefined(&self) -> &'static str;

    /// Each run's value, with each cluster taken `times[cluster]` times.
    fn run_values(&self, times: &[u32]) -> Vec<Option<f64>>;

    /// How many clusters are of the scarcest kind that the value rests on, among `counted` trials.
    fn scarcest(&self, counted: &dyn Fn(usize) -> bool) -> usize;
}

/// `status` says whether a trial has what the metric needs, and `not_applicable` why not. The
/// trials of a run without a value are not applicable too.
pub fn measure(
    metric: &impl PerRun,
    trials: &Trials,
    status: impl Fn(usize) -> Status,
    mut not_applicable: Tally,
) -> Measured {
    let run_means = metric.run_values(&vec![1; trials.clusters]);
    let counted = |t: usize| status(t) == Status::Ok && run_means[trials.all[t].run].is_some();
    let mut counts = Counts::default();
    for trial in 0..trials.all.len() {
        if status(trial) == Status::Ok && !counted(trial) {
            not_applicable.add(Some(metric.undefined()), 1);
            counts.add(Status::NotApplicable);
        } else {
            counts.add(status(trial));
        }
    }
    let average = |times: &[u32]| {
        let values: Vec<f64> = metric.run_values(times).into_iter().flatten().collect();
        mean(&values)
    };
    let basis = Basis {
        clusters: trials.clusters_with(counted),
        scarcest: metric.scarcest(&counted),
        range: (0.0, 1.0),
    };
    Measured {
        estimate: resampled(trials, &basis, average),
        questions: trials.questions_with(counted),
        clusters: basis.clusters,
        run_means,
        counts,
        not_applicable,
    }
}

/// What a resampled statistic rests on.
pub struct Basis {
    pub clusters: usize,
    /// The clusters of the scarcest kind, such as those with a refusal.
    pub scarcest: usize,
    /// The values that the statistic can take.
    pub range: Interval,
}

/// A statistic with its interval from resampling the arm's clusters.
pub fn resampled(
    trials: &Trials,
    basis: &Basis,
    statistic: impl Fn(&[u32]) -> Option<f64>,
) -> Option<Estimate> {
    let mean = statistic(&vec![1; trials.clusters])?;
    let interval = if basis.clusters < 2 {
        None
    } else if trials.all.len() <= MOST_TRIALS_TO_BOOTSTRAP {
        cluster_bootstrap(trials.clusters, trials.seed, statistic)
    } else {
        grouped_jackknife(trials.clusters, trials.seed, statistic)
    };
    // Every resample of a perfect result is perfect, which does not make it certain.
    let interval = interval
        .map(|ends| allow_for_unseen(ends, mean, basis.scarcest as f64, (0.0, 1.0)))
        .map(|(low, high)| (low.max(basis.range.0), high.min(basis.range.1)));
    Some(Estimate { mean, interval })
}
