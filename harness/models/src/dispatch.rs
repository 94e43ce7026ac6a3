//! The path of every call: a twin in flight, else the log, else the cache, else the model and
//! then the log. In a replay, the replayed log alone, and in a service the model alone.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Arc, Mutex};

use tokio::sync::{OnceCell, Semaphore};

use crate::call::Call;
use crate::halt::Halt;
use crate::log::{Answered, CallLog};
use crate::money::{Purse, Rehearsal};
use crate::remote::batch::{Activity, step_aside};
use crate::replay::Replay;
use crate::{Backend, CallError, Caller, Seat, Share, lock};

/// Counts of distinct calls since the door was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Answered by a model.
    pub made: u64,
    /// Served from an earlier invocation's log, or from the cache.
    pub reused: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    ThisInvocation,
    EarlierInvocation,
}

type Outcome = Result<(Arc<Answered>, Origin), CallError>;

/// Calls by their keys. Whoever asks second waits for the first.
pub(crate) type Flights = Mutex<HashMap<String, Arc<OnceCell<Outcome>>>>;

pub(crate) struct Dispatcher {
    pub log: CallLog,
    pub halt: Halt,
    pub activity: Arc<Activity>,
    pub cache: Option<CallLog>,
    pub replay: Option<Replay>,
    pub purse: Purse,
    pub share: Share,
    /// In a dry run, it answers in place of every model.
    pub rehearsal: Option<Arc<Rehearsal>>,
    /// In a service, no call is kept beyond its caller, and no failure stops a later call.
    pub forgets: bool,
    in_flight: Flights,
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
            purse: Purse::new(log.folder()),
            share: Share::Whole,
            rehearsal: None,
            forgets: false,
            log,
            halt: Halt::default(),
            activity: Arc::default(),
            cache: None,
            replay: None,
            in_flight: Mutex::default(),
            served: Mutex::default(),
            cores: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
        }
    }

    pub fn tally(&self) -> Tally {
        lock(&self.served).tally
    }

    pub async fn answer(&self, backend: &dyn Backend, call: &Call<'_>, caller: &Caller) -> Outcome {
        if self.forgets {
            let flight = Arc::clone(lock(&caller.asked).entry(call.key.clone()).or_default());
            return flight.get_or_init(|| unlogged(backend, call)).await.clone();
        }
        let (flight, follows) = match lock(&self.in_flight).entry(call.key.clone()) {
            Entry::Occupied(twin) => (Arc::clone(twin.get()), true),
            Entry::Vacant(none) => (Arc::clone(none.insert(Arc::default())), false),
        };
        // If the caller that leads a flight is dropped, one that waits on it takes over.
        let lead = || async {
            let outcome = self.find_or_make(backend, call).await;
            if let Err(CallError::Stop(cause)) = &outcome {
                self.halt.raise(cause);
            }
            lock(&self.in_flight).remove(&call.key);
            outcome
        };
        let landed = async {
            match follows {
                true => Seat::sharing(flight.get_or_init(lead)).await,
                false => flight.get_or_init(lead).await,
            }
        };
        match backend.batcher(&call.request) {
            Some(_) => step_aside(landed).await.clone(),
            None => landed.await.clone(),
        }
    }

    async fn find_or_make(&self, backend: &dyn Backend, call: &Call<'_>) -> Outcome {
        if let Some(replay) = &self.replay {
            let (answered, origin) = replay.answer(call, &self.log)?;
            self.count(&call.key, Origin::EarlierInvocation);
            return Ok((Arc::new(answered), origin));
        }
        let (answered, origin) = match self.find(call)? {
            Some(answered) => (answered, Origin::EarlierInvocation),
            None => (self.make(backend, call).await?, Origin::ThisInvocation),
        };
        if let Some(cache) = self.cache_for(call) {
            cache.copy(call, &answered)?;
        }
        Ok((Arc::new(answered), self.count(&call.key, origin)))
    }

    /// A call that failed does so for the rest of the invocation. Otherwise the trials that share
    /// it would differ by which came first, and a replay could not tell them apart.
    fn find(&self, call: &Call) -> Result<Option<Answered>, CallError> {
        if let Some(answered) = self.log.find(&call.key)? {
            return Ok(Some(answered));
        }
        if let Some(Err(cause)) = self.log.outcome(&call.key)? {
            return Err(CallError::Failed(cause));
        }
        let cached = self
            .cache_for(call)
            .map_or(Ok(None), |cache| cache.find_or_forget(&call.key))?;
        if let Some(answered) = &cached {
            self.log.copy(call, answered)?;
        }
        Ok(cached)
    }

    /// The logged or cached reply. Nothing is written.
    pub fn peek(&self, call: &Call) -> ragtrial_core::Result<Option<Answered>> {
        match (self.log.find(&call.key)?, self.cache_for(call)) {
            (None, Some(cache)) => cache.find_or_forget(&call.key),
            (logged, _) => Ok(logged),
        }
    }

    /// A user's code is what changes between runs, so its old replies would hide a regression.
    fn cache_for(&self, call: &Call) -> Option<&CallLog> {
        self.cache
            .as_ref()
            .filter(|_| !call.request.is_for_user_code())
    }

    async fn make(&self, backend: &dyn Backend, call: &Call<'_>) -> Result<Answered, CallError> {
        // Taken before the clock starts, so that latency leaves out the wait for a turn.
        let _turn = match backend
            .turns()
            .or(backend.info().local.then_some(&self.cores))
        {
            Some(turns) => turns.acquire().await.ok(),
            None => None,
        };
        self.halt.check()?;
        let hold = self.purse.reserve(call, &self.halt).await?;
        let calling = self
            .halt
            .within_grace(match backend.batcher(&call.request) {
                Some(batcher) => Box::pin(batcher.answer(call)),
                None => backend.call(&call.request),
            });
        let (made, latency_ms) = crate::stopwatch::time(calling).await;
        // A call that an interruption abandoned may still be billed.
        if let Some(hold) = hold.filter(|_| made.is_ok() || self.halt.interruption().is_none()) {
            hold.settle(&made);
        }
        let made = made.and_then(|response| {
            call.check(&response.reply)?;
            let answered = Answered {
                latency_ms: (!response.usage.batched).then_some(latency_ms),
                response,
            };
            self.log.add(call, &answered)?;
            Ok(answered)
        });
        let made = match made {
            Err(CallError::Failed(cause)) => match self.log.add_failure(call, &cause) {
                Ok(()) => Err(CallError::Failed(cause)),
                Err(unlogged) => Err(unlogged.into()),
            },
            made => made,
        };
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

async fn unlogged(backend: &dyn Backend, call: &Call<'_>) -> Outcome {
    let (made, latency_ms) = crate::stopwatch::time(backend.call(&call.request)).await;
    let (response, latency_ms) = (made?, Some(latency_ms));
    call.check(&response.reply)?;
    let answered = Answered {
        response,
        latency_ms,
    };
    Ok((Arc::new(answered), Origin::ThisInvocation))
}
