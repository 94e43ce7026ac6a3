//! A bounded queue in front of the detector, which refuses at once what it could not serve in time.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::problem::{Code, Problem};

pub struct Admission {
    slots: Arc<Semaphore>,
    width: usize,
    /// When each waiting answer came, oldest first.
    waiting: Mutex<VecDeque<Instant>>,
    most_waiting: usize,
    max_wait: Duration,
    /// How long a slot has lately been held, in microseconds.
    pace: Arc<AtomicU64>,
}

/// The right to run the detector.
pub struct Slot {
    _permit: OwnedSemaphorePermit,
    began: Instant,
    pace: Arc<AtomicU64>,
}

/// Gives up a place in the queue, also when the client leaves.
struct Place<'a>(&'a Admission, Instant);

impl Admission {
    pub fn new(width: usize, most_waiting: usize, max_wait: Duration) -> Self {
        Self {
            slots: Arc::new(Semaphore::new(width)),
            width,
            waiting: Mutex::default(),
            most_waiting,
            max_wait,
            pace: Arc::default(),
        }
    }

    pub fn waiting(&self) -> usize {
        self.queue().len()
    }

    fn queue(&self) -> MutexGuard<'_, VecDeque<Instant>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn enter(&self) -> Result<Slot, Problem> {
        let permit = match Arc::clone(&self.slots).try_acquire_owned() {
            Ok(permit) => Some(permit),
            Err(_) => self.wait().await,
        };
        let permit = permit.ok_or_else(|| {
            let help = "send it again later, or add a replica";
            Code::Overloaded.because("the detector has more answers than it can check", help)
        })?;
        Ok(Slot {
            _permit: permit,
            began: Instant::now(),
            pace: Arc::clone(&self.pace),
        })
    }

    async fn wait(&self) -> Option<OwnedSemaphorePermit> {
        let _place = self.join()?;
        let permit = Arc::clone(&self.slots).acquire_owned();
        tokio::time::timeout(self.max_wait, permit).await.ok()?.ok()
    }

    /// The margins keep an answer from waiting all that time only to be refused.
    fn join(&self) -> Option<Place<'_>> {
        let (mut queue, now) = (self.queue(), Instant::now());
        let turn = Duration::from_micros(self.pace.load(Relaxed) / self.width as u64);
        let by_pace = turn.mul_f64(1.5 * queue.len() as f64);
        // The pace lags when load sets in, since answers that share a model slow each other.
        let by_oldest = queue.front().map(|came| now.duration_since(*came) * 3);
        let expected = by_pace.max(by_oldest.unwrap_or_default());
        if queue.len() >= self.most_waiting || expected > self.max_wait {
            return None;
        }
        queue.push_back(now);
        Some(Place(self, now))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut queue = self.0.queue();
        if let Some(own) = queue.iter().position(|came| *came == self.1) {
            queue.remove(own);
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let held = self.began.elapsed().as_micros() as u64;
        let pace = match self.pace.load(Relaxed) {
            0 => held,
            pace => (15 * pace + held) / 16,
        };
        self.pace.store(pace, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn is_refused_at_once(admission: &Admission) -> bool {
        matches!(admission.enter().now_or_never(), Some(Err(_)))
    }

    #[tokio::test]
    async fn a_full_queue_refuses_at_once_and_a_client_that_leaves_frees_its_place() {
        let admission = Admission::new(1, 1, Duration::from_secs(3600));
        let running = admission.enter().await.unwrap();
        let mut waiting = Box::pin(admission.enter());
        assert!((&mut waiting).now_or_never().is_none());
        assert!(is_refused_at_once(&admission));
        drop(waiting);
        let mut next = Box::pin(admission.enter());
        assert!((&mut next).now_or_never().is_none());
        drop(running);
        assert!(next.await.is_ok());
        assert_eq!(admission.waiting(), 0);
    }

    #[tokio::test]
    async fn an_answer_that_would_wait_too_long_is_refused_though_there_is_room() {
        let admission = Admission::new(1, 100, Duration::from_secs(3600));
        let _running = admission.enter().await.unwrap();
        admission.pace.store(4_000_000_000, Relaxed);
        let mut first = Box::pin(admission.enter());
        assert!((&mut first).now_or_never().is_none());
        assert!(is_refused_at_once(&admission));
    }

    #[tokio::test]
    async fn a_queue_that_has_stalled_refuses_before_any_pace_is_known() {
        let admission = Admission::new(1, 100, Duration::from_secs(3));
        let _running = admission.enter().await.unwrap();
        admission
            .queue()
            .push_back(Instant::now() - Duration::from_secs(2));
        assert!(is_refused_at_once(&admission));
    }
}
