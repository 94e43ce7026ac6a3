//! Tells when every trial waits for a batch, which is the moment to send one.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::task::Poll;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{Either, ready};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use crate::CallError;
use crate::halt::Halt;
use crate::money::{Claim, Purse};

/// Covers the gap before a new or an answered trial wakes.
const STILLNESS: Duration = Duration::from_millis(250);
/// A trial that has not moved for so long may itself be waiting for what a batch will free.
const STALL: Duration = Duration::from_secs(30);

tokio::task_local! {
    static SEAT: Seat;
}

/// What the trials behind one door are doing.
#[derive(Default)]
pub(crate) struct Activity {
    /// Trials that work or wait for a seat, and whoever is reading further examples.
    busy: AtomicUsize,
    changes: AtomicU64,
    has_batcher: AtomicBool,
}

impl Activity {
    pub(super) fn note_batcher(&self) {
        self.has_batcher.store(true, SeqCst);
    }

    pub fn has_batcher(&self) -> bool {
        self.has_batcher.load(SeqCst)
    }

    pub(super) fn touch(&self) {
        self.changes.fetch_add(1, SeqCst);
    }

    /// Returns when waiting longer would gather no more calls.
    pub(super) async fn lull(&self, halt: &Halt, purse: &Purse) -> Result<(), CallError> {
        let mut since = Instant::now();
        loop {
            let before = self.changes.load(SeqCst);
            halt.sleep(STILLNESS).await?;
            if self.changes.load(SeqCst) != before {
                since = Instant::now();
            } else if self.busy.load(SeqCst) == 0
                || purse.waits_for_batch()
                || since.elapsed() >= STALL
            {
                return Ok(());
            }
        }
    }
}

/// While one exists, more calls may be coming, and a batch waits for them.
pub struct Busy(Arc<Activity>);

impl Busy {
    pub(crate) fn new(activity: &Arc<Activity>) -> Self {
        activity.busy.fetch_add(1, SeqCst);
        activity.touch();
        Self(Arc::clone(activity))
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.touch();
        self.0.busy.fetch_sub(1, SeqCst);
    }
}

/// A trial's share of `concurrency`, which it lends to others while it waits for a batch.
#[derive(Clone)]
pub struct Seat(Arc<Place>);

struct Place {
    trial: u64,
    claim: Claim,
    slots: Arc<Semaphore>,
    activity: Arc<Activity>,
    held: Mutex<Option<(OwnedSemaphorePermit, Busy)>>,
    /// How many of the trial's calls wait for a batch.
    away: AtomicUsize,
}

impl Seat {
    /// Joins the queue at once, since tasks do not start in the order of their spawning.
    pub(crate) fn take(
        trial: u64,
        slots: &Arc<Semaphore>,
        activity: &Arc<Activity>,
        purse: &Purse,
    ) -> impl Future<Output = Self> + use<> {
        let seat = Self(Arc::new(Place {
            trial,
            claim: purse.claim(trial),
            slots: Arc::clone(slots),
            activity: Arc::clone(activity),
            held: Mutex::default(),
            away: AtomicUsize::new(0),
        }));
        let mut seated = Box::pin(async move {
            seat.sit().await;
            seat
        });
        match tokio::task::unconstrained(&mut seated).now_or_never() {
            Some(seat) => Either::Left(ready(seat)),
            None => Either::Right(seated),
        }
    }

    /// The number of the trial that this task runs, or 0 outside any.
    pub(crate) fn current_trial() -> u64 {
        SEAT.try_with(|seat| seat.0.trial).unwrap_or(0)
    }

    /// Runs one trial in this seat, which stays taken until it is dropped.
    pub fn during<F: Future>(&self, trial: F) -> impl Future<Output = F::Output> {
        SEAT.scope(self.clone(), trial)
    }

    /// Awaits `work` that another trial may be doing, whose calls must not wait for this one's.
    pub async fn sharing<F: Future>(work: F) -> F::Output {
        let seat = SEAT.try_with(Seat::clone).ok();
        let _waiver = seat.as_ref().map(|seat| seat.0.claim.waive());
        work.await
    }

    async fn sit(&self) {
        let mut held = self.0.held.lock().await;
        if held.is_none() {
            let busy = Busy::new(&self.0.activity);
            let permit = Arc::clone(&self.0.slots).acquire_owned().await;
            *held = permit.ok().map(|permit| (permit, busy));
        }
    }
}

/// Counts a call as away until it is answered or dropped.
struct Away<'a>(&'a AtomicUsize);

impl Drop for Away<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

/// Frees the trial's seat for as long as `call` waits. A logged call does not wait.
pub(crate) async fn step_aside<F: Future>(call: F) -> F::Output {
    let mut call = pin!(call);
    let Ok(seat) = SEAT.try_with(Seat::clone) else {
        return call.await;
    };
    if let Poll::Ready(output) = futures::poll!(&mut call) {
        return output;
    }
    seat.0.away.fetch_add(1, SeqCst);
    let away = Away(&seat.0.away);
    seat.0.held.lock().await.take();
    let output = call.await;
    drop(away);
    if seat.0.away.load(SeqCst) == 0 {
        seat.sit().await;
    }
    output
}
