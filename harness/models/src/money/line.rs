//! The calls that wait for money. Those of earlier trials go first, so that a tight budget buys
//! whole trials and not the first call of many, and small calls cannot starve a large one.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use crate::lock;

#[derive(Default)]
pub(super) struct Line {
    /// By the trial's number, and then by arrival.
    waiting: Mutex<BTreeMap<(u64, u64), Arc<Notify>>>,
    arrivals: AtomicU64,
}

/// Dropping it lets the next call try.
pub(super) struct Place<'a> {
    line: &'a Line,
    rank: (u64, u64),
    turn: Arc<Notify>,
}

impl Line {
    pub fn join(&self, trial: u64) -> Place<'_> {
        let place = Place {
            line: self,
            rank: (trial, self.arrivals.fetch_add(1, Relaxed)),
            turn: Arc::default(),
        };
        lock(&self.waiting).insert(place.rank, Arc::clone(&place.turn));
        place
    }

    pub fn wake_first(&self) {
        if let Some((_, turn)) = lock(&self.waiting).first_key_value() {
            turn.notify_one();
        }
    }
}

impl Place<'_> {
    pub fn is_first(&self) -> bool {
        lock(&self.line.waiting).keys().next() == Some(&self.rank)
    }

    pub async fn woken(&self) {
        self.turn.notified().await;
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.line.waiting).remove(&self.rank);
        self.line.wake_first();
    }
}
