//! Internal to ragtrial, with no stable API: intervals, tests, AUROC and agreement.
//!
//! Every interval is at 95%. What cannot be computed is `None`, never NaN.

mod agreement;
mod clustered;
mod delong;
mod describe;
mod holm;
mod paired;
mod ppi;
mod proportion;
mod quantile;
mod ranking;
mod resample;
mod threshold;

pub use agreement::{Scale, cohen_kappa, kappa_of_table, krippendorff_alpha};
pub use clustered::{ClusteredMean, Observation};
pub use delong::{AurocDifference, delong_test, delong_variance};
pub use describe::{mean, median, sd};
pub use holm::holm;
pub use paired::{Difference, paired_difference};
pub use ppi::{PpiMean, ppi_mean};
pub use proportion::{allow_for_unseen, wilson};
pub use ranking::{Prediction, Ranking};
pub use resample::{cluster_bootstrap, grouped_jackknife};
pub use threshold::{Confusion, brier};

/// The lower and the upper end of a 95% interval.
pub type Interval = (f64, f64);

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    finite(part / whole)
}
