//! Internal to ragtrial, with no stable API: intervals, tests, AUROC and agreement.
//!
//! Every interval is at 95%. What cannot be computed is `None`, never NaN.

mod agreement;
mod calibration;
mod change;
mod clustered;
mod components;
mod delong;
mod delong_clustered;
mod describe;
mod folds;
mod holm;
mod logistic;
mod paired;
mod ppi;
mod preference;
mod proportion;
mod quantile;
mod ranking;
mod resample;
mod selective;
mod threshold;
mod votes;

pub use agreement::{Scale, cohen_kappa, kappa_of_table, krippendorff_alpha};
pub use calibration::Reliability;
pub use change::{Change, ChangeTest, Conclusion, PairedRuns, Repeats, RunMetric};
pub use change::{conclude, mean_change, run_change};
pub use clustered::{ClusteredMean, Observation};
pub use components::Components;
pub use delong::{AurocDifference, delong_test, delong_variance};
pub use delong_clustered::{AurocGap, FEWEST_CLUSTERS_TO_TEST, clustered_delong};
pub use describe::{mean, median, sd};
pub use folds::{Folds, Jackknifed};
pub use holm::holm;
pub use logistic::Logistic;
pub use paired::{Difference, paired_difference};
pub use ppi::{CorrectedRate, Judged, PpiMean, corrected_rate, ppi_mean};
pub use preference::{CrossJudged, Standing, Unidentified};
pub use proportion::{allow_for_unseen, wilson};
pub use ranking::{Prediction, Ranking};
pub use resample::{cluster_bootstrap, grouped_jackknife};
pub use threshold::{Confusion, CrossFit, best_threshold, brier};
pub use votes::Votes;

/// The lower and the upper end of a 95% interval.
pub type Interval = (f64, f64);

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    finite(part / whole)
}
