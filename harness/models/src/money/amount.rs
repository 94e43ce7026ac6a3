//! Calls, tokens and dollars together.

use std::fmt;
use std::ops::AddAssign;

use ragtrial_core::Dollars;

use crate::Usage;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Amount {
    pub calls: u64,
    pub tokens: u64,
    /// Of the calls whose cost is known.
    pub usd: f64,
    /// The calls that `usd` leaves out.
    pub unpriced: u64,
}

impl Amount {
    pub(super) fn of_call(usage: &Usage, usd: Option<f64>) -> Self {
        let [input, output] = [usage.input_tokens, usage.output_tokens].map(|n| n.unwrap_or(0));
        Self {
            calls: 1,
            tokens: input.saturating_add(output),
            usd: usd.unwrap_or(0.0),
            unpriced: usd.is_none().into(),
        }
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.tokens = self.tokens.saturating_add(other.tokens);
        self.usd += other.usd;
        self.unpriced += other.unpriced;
    }
}

/// The money, with what it leaves out.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.unpriced, Dollars(self.usd)) {
            (0, usd) => write!(f, "{usd}"),
            (n, _) if n == self.calls => f.write_str("an unknown amount"),
            (1, usd) => write!(f, "{usd}, and 1 call of unknown cost"),
            (n, usd) => write!(f, "{usd}, and {n} calls of unknown cost"),
        }
    }
}
