//! A number with its interval, or the reason why one of them is missing.

use ragtrial_stats::{Interval, Jackknifed, allow_for_unseen};
use serde::Serialize;

use crate::analysis::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub value: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub reason: Option<Why>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    TooFewQuestions,
    NotJudged,
    NothingScored,
    OneVerdict,
    OneJudge,
    OneRun,
    NoJudge,
    Deterministic,
    NoRepeatedAnswer,
    NoSpread,
    Panel,
    NoForeignClaims,
    NotAGenerator,
    Confounded,
    OneSided,
    TooFewJudges,
    WeakJudges,
}

impl Figure {
    pub fn null(why: Why) -> Self {
        Self {
            value: None,
            ci_low: None,
            ci_high: None,
            reason: Some(why),
        }
    }

    /// `why` is the reason for having no estimate.
    pub fn of(estimate: Option<Estimate>, why: Why) -> Self {
        estimate.map_or(Self::null(why), |Estimate { mean, interval }| Self {
            value: Some(mean),
            ci_low: interval.map(|ends| ends.0),
            ci_high: interval.map(|ends| ends.1),
            reason: interval.is_none().then_some(Why::TooFewQuestions),
        })
    }

    /// Kept within `range`. Its interval has some width even where all questions are alike.
    pub fn jackknifed(found: Option<Jackknifed>, range: Interval, why: Why) -> Self {
        let within = |value: f64| value.clamp(range.0, range.1);
        let estimate = found.map(|found| Estimate {
            mean: within(found.value),
            interval: found.interval().map(|mut ends| {
                if ends.1 - ends.0 < 1e-9 {
                    ends = allow_for_unseen(ends, found.value, found.folds(), range);
                }
                (within(ends.0), within(ends.1))
            }),
        });
        Self::of(estimate, why)
    }

    pub fn interval(&self) -> Option<Interval> {
        self.ci_low.zip(self.ci_high)
    }

    pub fn excludes_zero(&self) -> bool {
        (self.interval()).is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }
}
