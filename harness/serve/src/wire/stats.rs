//! Figures over a tenant's requests.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    pub detector: String,
    pub fingerprint: String,
    pub acceptable_below: f64,
    pub total: Counts,
    /// Requests that a detector with another fingerprint checked. They are in no other figure.
    pub by_other_detectors: u64,
    pub period_hours: u32,
    /// The periods that had a request, oldest first.
    pub periods: Vec<Period>,
    pub drift: Drift,
}

#[derive(Serialize, JsonSchema)]
pub struct Period {
    /// As RFC 3339, in UTC.
    pub from: String,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Counts {
    pub acceptable: u64,
    pub flagged: u64,
    pub nothing_to_check: u64,
    pub unchecked: u64,
    pub failed: u64,
    pub unfinished: u64,
    /// Flagged, of flagged and acceptable; null when there are none.
    pub flagged_rate: Option<f64>,
    /// Wilson's 95% interval, which takes the requests as independent.
    pub interval: Option<(f64, f64)>,
}

/// Recent risks against those of the answers that the detector was calibrated on.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Drift {
    /// The distance is over the limit.
    pub has_drifted: Option<bool>,
    /// Why it is not known.
    pub reason: Option<String>,
    /// The Kolmogorov-Smirnov distance, at the calibration's quantiles.
    pub distance: Option<f64>,
    /// What chance alone exceeds at most 5% of the time.
    pub limit: Option<f64>,
    /// Whose risks are compared.
    pub component: Option<String>,
    pub answers: usize,
    pub median: Option<f64>,
    pub calibration_dataset: Option<String>,
    pub calibration_answers: Option<usize>,
    pub calibration_median: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Status {
    /// `ok`, or `degraded` while Redis is away.
    pub status: &'static str,
    pub version: &'static str,
}
