//! A number with its interval, or the reason for what is missing.

use ragtrial_stats::Interval;
use serde::Serialize;

use super::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measure {
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    /// Why the value or its interval is null.
    pub reason: Option<Why>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    NothingScored,
    NoLabels,
    NoneHallucinated,
    NoneSound,
    OneClass,
    OneClassInFolds,
    TooFewQuestions,
}

impl Measure {
    /// `why` is the reason if there is no estimate.
    pub(super) fn of(estimate: Option<Estimate>, why: Why) -> Self {
        let interval = estimate.and_then(|estimate| estimate.interval);
        let why = estimate.map_or(why, |_| Why::TooFewQuestions);
        Self {
            value: estimate.map(|estimate| estimate.mean),
            interval,
            reason: interval.is_none().then_some(why),
        }
    }
}
