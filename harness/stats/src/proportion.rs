//! Intervals for a share of independent observations.

use crate::Interval;
use crate::quantile::{TAIL, Z, beta_lower};

/// Wilson's score interval. `None` without trials, or with more successes than trials.
pub fn wilson(successes: u64, trials: u64) -> Option<Interval> {
    if trials == 0 || successes > trials {
        return None;
    }
    let n = trials as f64;
    let (p, pull) = (successes as f64 / n, Z * Z / n);
    let centre = (p + pull / 2.0) / (1.0 + pull);
    let half = Z * ((p * (1.0 - p) + pull / 4.0) / n).sqrt() / (1.0 + pull);
    Some(((centre - half).clamp(0.0, p), (centre + half).clamp(p, 1.0)))
}

/// The Clopper-Pearson interval, for a sample size that need not be whole.
pub(crate) fn clopper_pearson(share: f64, size: f64) -> Interval {
    let lower = |share: f64| match share * size {
        events if events > 0.0 => beta_lower(events, size - events + 1.0, share),
        _ => 0.0,
    };
    (lower(share), (1.0 - lower(1.0 - share)).max(share))
}

/// Widens an interval for the cases that a sample of `size` can miss altogether.
///
/// A kind of case as common as 1 - 0.025^(1/size) is absent from one sample in forty, and no
/// spread within the sample can show it. The result reaches at least as far as such cases would
/// pull `value` if they lay at either end of `range`.
pub fn allow_for_unseen(interval: Interval, value: f64, size: f64, range: Interval) -> Interval {
    let unseen = 1.0 - TAIL.powf(size.max(1.0).recip());
    let towards = |end: f64| value + unseen * (end - value);
    (
        interval.0.min(value).min(towards(range.0)),
        interval.1.max(value).max(towards(range.1)),
    )
}
