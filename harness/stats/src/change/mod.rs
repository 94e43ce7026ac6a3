//! Whether a system changed: paired tests of its metrics, and verdicts over all of them together.

mod family;
mod means;
mod runs;

pub use family::{Conclusion, conclude};
pub use means::{PairedRuns, Repeats, mean_change};
pub use runs::{RunMetric, run_change};

use crate::Interval;

/// A smaller difference is rounding noise.
const NO_DIFFERENCE: f64 = 1e-9;

/// One metric in 0..1 on the questions that both sides scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub base: f64,
    pub new: f64,
    /// New minus base.
    pub difference: f64,
    /// `None` with too few independent questions.
    pub test: Option<ChangeTest>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChangeTest {
    /// It lies in -1..1 and has some width.
    pub interval: Interval,
    /// Two-sided, and not corrected for other tests.
    pub p: f64,
    se: f64,
    freedom: f64,
    /// How many independent clusters it rests on.
    size: f64,
    /// How far a cluster that differs typically moves.
    step: f64,
    /// Equal for metrics that move as one, in either direction. `None` when nothing moved.
    pattern: Option<u64>,
}
