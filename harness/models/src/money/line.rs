//! Who gets money first. Earlier trials do, so that a tight budget buys whole trials and not the
//! first call of many, and small calls cannot starve a large one.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use crate::lock;

#[derive(Default)]
pub(super) struct Line {
    /// The calls that wait for money, by the trial's number, and then by arrival.
    waiting: Mutex<BTreeMap<(u64, u64), Arc<Notify>>>,
    arrivals: AtomicU64,
    /// The trials that may yet ask, by number, each with its count of [`Waiver`]s.
    claims: Mutex<BTreeMap<u64, usize>>,
}

/// Dropping it lets the next call try.
pub(super) struct Place<'a> {
    line: &'a Line,
    rank: (u64, u64),
    turn: Arc<Notify>,
}

/// While it exists, later trials leave money for this one's next call.
pub(crate) struct Claim {
    line: Arc<Line>,
    trial: u64,
}

/// Suspends a trial's claim while it has money for a call, or waits for another trial.
pub(crate) struct Waiver<'a> {
    line: &'a Line,
    trial: u64,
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

    pub fn claim(self: &Arc<Self>, trial: u64) -> Claim {
        lock(&self.claims).insert(trial, 0);
        let line = Arc::clone(self);
        Claim { line, trial }
    }

    pub fn waive(&self, trial: u64) -> Waiver<'_> {
        (lock(&self.claims).entry(trial)).and_modify(|waivers| *waivers += 1);
        self.wake_first();
        Waiver { line: self, trial }
    }
}

impl Claim {
    pub fn waive(&self) -> Waiver<'_> {
        self.line.waive(self.trial)
    }
}

impl Place<'_> {
    pub fn is_first(&self) -> bool {
        lock(&self.line.waiting).keys().next() == Some(&self.rank)
    }

    pub async fn woken(&self) {
        self.turn.notified().await;
    }

    /// How many earlier trials are at work between two calls.
    pub fn claims_ahead(&self) -> u64 {
        let claims = lock(&self.line.claims);
        let ahead = claims.range(..self.rank.0);
        ahead.filter(|(_, waivers)| **waivers == 0).count() as u64
    }

    /// Ends those trials' claims.
    pub fn overtake(&self) {
        lock(&self.line.claims).retain(|trial, waivers| *trial >= self.rank.0 || *waivers > 0);
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.line.waiting).remove(&self.rank);
        self.line.wake_first();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&self.line.claims).remove(&self.trial);
        self.line.wake_first();
    }
}

impl Drop for Waiver<'_> {
    fn drop(&mut self) {
        let mut claims = lock(&self.line.claims);
        (claims.entry(self.trial)).and_modify(|waivers| *waivers = waivers.saturating_sub(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overtaking_ends_only_the_claims_that_were_in_the_way() {
        let line = Arc::new(Line::default());
        let _claims = [1, 2, 3, 4].map(|trial| line.claim(trial));
        let (waiver, third, fifth) = (line.waive(1), line.join(3), line.join(5));
        assert_eq!((third.claims_ahead(), fifth.claims_ahead()), (1, 3));
        third.overtake();
        assert_eq!((third.claims_ahead(), fifth.claims_ahead()), (0, 2));
        drop(waiver);
        assert_eq!((third.claims_ahead(), fifth.claims_ahead()), (1, 3));
    }
}
