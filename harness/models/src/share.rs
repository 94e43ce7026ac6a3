//! How much of an experiment's budget and rate limits this process has.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use ragtrial_core::spec::BudgetSpec;
use ragtrial_core::{Result, Shard};

use crate::Amount;

#[derive(Clone, Default)]
pub enum Share {
    #[default]
    Whole,
    /// An equal part, since the shards cannot ask each other.
    Part(Shard),
    /// Whatever the job that runs all shards grants.
    Granted(Arc<dyn Job>),
}

/// Keeps one budget, and one pace for each endpoint, for many processes.
pub trait Job: Send + Sync {
    /// Books the endpoint's next turn, which `gap` must follow. Returns the wait until that turn.
    fn pace(&self, endpoint: &str, gap: Duration) -> BoxFuture<'_, Result<Duration>>;

    /// Sets a call's worst case aside.
    fn reserve(&self, worst_case: Amount) -> BoxFuture<'_, Result<Grant>>;

    /// Ends a hold with what the call cost.
    fn settle(&self, hold: u64, charged: Amount);
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grant {
    Held(u64),
    /// Calls under way may yet leave enough.
    Wait,
    /// With what the job has spent.
    UsedUp(Amount),
}

impl Share {
    pub(crate) fn of_budget(&self, whole: BudgetSpec) -> BudgetSpec {
        let Self::Part(shard) = self else {
            return whole;
        };
        BudgetSpec {
            usd: whole.usd.map(|usd| usd / f64::from(shard.of())),
            tokens: whole.tokens.map(|tokens| shard.share(tokens)),
            calls: whole.calls.map(|calls| shard.share(calls)),
        }
    }
}
