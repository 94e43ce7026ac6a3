//! What one invocation took of the machine. It differs each time, so no run folder holds it.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ragtrial_models::Footprint;
use serde::Serialize;

use crate::stages::Stages;

#[derive(Clone, Debug, Serialize)]
pub struct Resources {
    pub wall_seconds: f64,
    /// Of this process; `None` where the operating system does not say.
    pub ragtrial: Option<Footprint>,
    pub arms: Vec<ArmResources>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ArmResources {
    pub arm: String,
    /// How many passages of a corpus were searched.
    pub passages: Option<usize>,
    /// `None` without a retriever.
    pub search: Option<Latency>,
    pub has_command: bool,
    /// `None` too when the command was not running, as when its replies were all logged.
    pub command: Option<Footprint>,
}

impl ArmResources {
    pub(crate) fn of(stages: &Stages) -> Self {
        let plan = &stages.plan;
        let whole = plan.corpus.as_ref().map(|corpus| &corpus.passages);
        Self {
            arm: plan.facts.name.clone(),
            passages: plan.corpus_part.as_ref().or(whole).map(Vec::len),
            search: stages.searches.as_ref().and_then(Times::latency),
            has_command: (plan.spec.system.iter()).any(|system| system.command.is_some()),
            command: plan.survey.footprint,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Latency {
    pub count: usize,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub max_ms: f64,
}

#[derive(Default)]
pub struct Times(Mutex<Vec<Duration>>);

impl Times {
    pub fn add(&self, time: Duration) {
        let mut times = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        times.push(time);
    }

    /// By nearest rank, so each figure is a time that was measured.
    pub fn latency(&self) -> Option<Latency> {
        let mut times = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        times.sort_unstable();
        let at = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(times[rank].as_secs_f64() * 1e3)
        };
        Some(Latency {
            count: times.len(),
            median_ms: at(50)?,
            p95_ms: at(95)?,
            max_ms: at(100)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank_and_no_times_give_none() {
        let times = Times::default();
        assert_eq!(times.latency(), None);
        (1..=21)
            .rev()
            .for_each(|s| times.add(Duration::from_secs(s)));
        let found = times.latency().unwrap();
        let figures = [found.median_ms, found.p95_ms, found.max_ms];
        assert_eq!(figures, [11_000.0, 20_000.0, 21_000.0]);
    }
}
