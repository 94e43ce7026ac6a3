//! The path of every call: a twin in flight, else the log, else the model and then the log.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio::sync::{OnceCell, Semaphore};

use crate::call::Call;
use crate::halt::Halt;
use crate::log::{Answered, CallLog};
use crate::{Backend, CallError, lock};

/// Counts of distinct calls since the door was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Answered by a model.
    pub made: u64,
    /// Served from an earlier invocation's log.
    pub reused: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    ThisInvocation,
    EarlierInvocation,
}

type Outcome = Result<(Arc<Answered>, Origin), CallError>;

pub(crate) struct Dispatcher {
    pub log: CallLog,
    pub halt: Halt,
    in_flight: Mutex<HashMap<String, Arc<OnceCell<Outcome>>>>,
    served: Mutex<Served>,
    cores: Semaphore,
}

#[derive(Default)]
struct Served {
    origins: HashMap<String, Origin>,
    tally: Tally,
}

impl Dispatcher {
    pub fn new(log: CallLog) -> Self {
        Self {
            log,
            halt: Halt::default(),
            in_flight: Mutex::default(),
            served: Mutex::default(),
            cores: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
        }
    }

    pub fn tally(&self) -> Tally {
        lock(&self.served).tally
    }

    pub async fn answer(&self, backend: &dyn Backend, call: &Call<'_>) -> Outcome {
        let flight = Arc::clone(lock(&self.in_flight).entry(call.key.clone()).or_default());
        // If the caller that leads a flight is dropped, one that waits on it takes over.
        let lead = || async {
            let outcome = self.find_or_make(backend, call).await;
            if let Err(CallError::Stop(cause)) = &outcome {
                self.halt.raise(cause);
            }
            lock(&self.in_flight).remove(&call.key);
            outcome
        };
        flight.get_or_init(lead).await.clone()
    }

    async fn find_or_make(&self, backend: &dyn Backend, call: &Call<'_>) -> Outcome {
        let (answered, origin) = match self.log.find(&call.key)? {
            Some(answered) => (answered, Origin::EarlierInvocation),
            None => (self.make(backend, call).await?, Origin::ThisInvocation),
        };
        Ok((Arc::new(answered), self.count(&call.key, origin)))
    }

    async fn make(&self, backend: &dyn Backend, call: &Call<'_>) -> Result<Answered, CallError> {
        // Taken before the clock starts, so that latency leaves out the wait for a turn.
        let _turn = match backend.turns().or(backend.info().local.then_some(&self.cores)) {
            Some(turns) => turns.acquire().await.ok(),
            None => None,
        };
        self.halt.check()?;
        let clock = Instant::now();
        let made = backend.call(&call.request).await.and_then(|response| {
            let latency_ms = clock.elapsed().as_secs_f64() * 1e3;
            call.check(&response.reply)?;
            let answered = Answered {
                response,
                latency_ms,
            };
            self.log.add(call, &answered)?;
            Ok(answered)
        });
        // Raised while the turn is held, or the next in line could start first.
        if let Err(CallError::Stop(cause)) = &made {
            self.halt.raise(cause);
        }
        made
    }

    /// Returns the call's origin when it was first served: what this invocation logged is not
    /// reuse.
    fn count(&self, key: &str, origin: Origin) -> Origin {
        let Served { origins, tally } = &mut *lock(&self.served);
        *origins.entry(key.to_owned()).or_insert_with(|| {
            match origin {
                Origin::ThisInvocation => tally.made += 1,
                Origin::EarlierInvocation => tally.reused += 1,
            }
            origin
        })
    }
}
