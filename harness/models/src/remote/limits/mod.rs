//! The queue in front of one endpoint, which all models and stages on it share.

mod pace;
mod width;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use ragtrial_core::spec::ModelSpec;
use serde_json::Value;
use tokio::sync::Notify;

use super::Address;
use crate::halt::Halt;
use crate::{CallError, Share, lock};
use pace::Pace;
use width::Width;

/// A timer fires a little late. So much of that is made up for, or high rates would fall short.
const TIMER_SLACK: Duration = Duration::from_millis(5);

/// A server's limits hold for the whole process, for as long as a model uses its address.
static BY_ADDRESS: Mutex<BTreeMap<String, Weak<Limits>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub(super) struct Limits {
    address: String,
    /// Held by the first in line, and fair. It keeps the earliest time for the next request.
    line: tokio::sync::Mutex<Option<Instant>>,
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    pace: Pace,
    width: Width,
    in_flight: usize,
    /// In flight or in line.
    wanted: usize,
    answers: u64,
}

/// What a request's end says about the load on the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    Answered,
    /// So late that the server may be queueing, and more load could bring timeouts.
    AnsweredLate,
    Busy,
    TimedOut,
    Nothing,
}

/// The right to have one request in flight.
pub(super) struct Turn<'a> {
    limits: &'a Limits,
    /// 0 while it is in line.
    load: usize,
}

impl Limits {
    pub fn shared(address: &Address, spec: &ModelSpec) -> Arc<Self> {
        let mut all = lock(&BY_ADDRESS);
        all.retain(|_, limits| limits.strong_count() > 0);
        let known = all.entry(address.to_string()).or_default();
        let limits = known.upgrade().unwrap_or_else(|| {
            Arc::new(Self {
                address: address.to_string(),
                ..Self::default()
            })
        });
        *known = Arc::downgrade(&limits);
        lock(&limits.state).pace.tighten(spec);
        limits
    }

    pub async fn turn(
        &self,
        body: &Value,
        share: &Share,
        halt: &Halt,
    ) -> Result<Turn<'_>, CallError> {
        let mut turn = self.join_line();
        let mut earliest = self.line.lock().await;
        halt.check()?;
        if let Some(wait) = earliest.and_then(|at| at.checked_duration_since(Instant::now())) {
            halt.sleep(wait).await?;
        }
        self.until(|state| state.width.allows(state.in_flight + 1))
            .await;
        let gap = lock(&self.state).pace.gap_after(body);
        let gap = match share {
            Share::Part(shard) => gap * shard.of(),
            Share::Granted(job) if !gap.is_zero() => {
                halt.sleep(job.pace(&self.address, gap).await?).await?;
                Duration::ZERO
            }
            _ => gap,
        };
        halt.check()?;

        let mut state = lock(&self.state);
        let now = Instant::now();
        let due = earliest.filter(|at| *at + TIMER_SLACK > now).unwrap_or(now);
        *earliest = Some(due + gap);
        state.in_flight += 1;
        turn.load = state.in_flight;
        Ok(turn)
    }

    fn join_line(&self) -> Turn<'_> {
        let state = &mut *lock(&self.state);
        state.wanted += 1;
        state.width.wanted(state.wanted);
        self.changed.notify_waiters();
        Turn {
            limits: self,
            load: 0,
        }
    }

    /// How many requests the endpoint has answered.
    pub fn answers(&self) -> u64 {
        lock(&self.state).answers
    }

    /// Waits until no request is in flight, or until `enough` holds after one has landed.
    pub async fn settle(&self, enough: impl Fn() -> bool) {
        self.until(|state| state.in_flight == 0 || enough()).await;
    }

    async fn until(&self, ready: impl Fn(&State) -> bool) {
        loop {
            let changed = self.changed.notified();
            if ready(&lock(&self.state)) {
                return;
            }
            changed.await;
        }
    }
}

impl Turn<'_> {
    pub fn end(self, signal: Signal) {
        let state = &mut *lock(&self.limits.state);
        // Requests overtake each other on the way, so either count may be the one the server saw.
        let most_load = self.load.max(state.in_flight);
        match signal {
            Signal::Answered => state.width.answered(self.load),
            Signal::AnsweredLate => state.width.probe(),
            Signal::Busy => state.width.refused(most_load),
            Signal::TimedOut if most_load > 1 => state.width.refused(most_load),
            Signal::TimedOut | Signal::Nothing => {}
        }
        state.answers += u64::from(matches!(signal, Signal::Answered | Signal::AnsweredLate));
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let state = &mut *lock(&self.limits.state);
        state.wanted -= 1;
        state.in_flight -= usize::from(self.load > 0);
        self.limits.changed.notify_waiters();
    }
}
