//! Rules that a run must meet, and their results for CI.

mod junit;
mod view;

use serde::Serialize;

pub use junit::junit;
pub use view::{markdown, terminal};

/// One rule, tested on one arm and judge.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GateResult {
    /// Such as `faithfulness>=0.8`.
    pub rule: String,
    pub arm: String,
    pub judge: Option<String>,
    /// The mean, or its difference from the baseline. `None` fails, and comes with a `reason`.
    pub value: Option<f64>,
    /// The value's 95% interval.
    pub interval: Option<(f64, f64)>,
    pub passed: bool,
    /// Why it failed, or what a reader must know about a pass.
    pub reason: Option<String>,
}
