//! Rules that a run must meet, and their results for CI.

mod baseline;
mod bounds;
mod junit;
mod stored;
mod view;

use serde::{Deserialize, Serialize};

pub use baseline::against_baseline;
pub(crate) use baseline::with_doubt;
pub use junit::junit;
pub use stored::set;
pub(crate) use stored::{preview, test};
pub(crate) use view::{Section, findings, lines, section};
pub use view::{markdown, terminal};

/// One rule, tested on one arm and judge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// The interval lies on both sides of the threshold.
    pub uncertain: bool,
    /// Why it failed, or what a reader must know about a pass.
    pub reason: Option<String>,
}
