//! One order on a thread of its own, and its line to Python.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures::future::BoxFuture;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ragtrial::{Error, Interrupt};
use ragtrial_models::{Amount, CallError, Functions, Grant, Job};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::order::{self, Order};

/// A new thread's default is a quarter of what the command's main thread has.
const STACK_BYTES: usize = 16 << 20;

/// A value, or why there is none.
type Reply = Result<Value, String>;

#[pyclass(frozen)]
pub struct Task {
    events: Mutex<Receiver<Value>>,
    line: Arc<Line>,
    interrupt: Interrupt,
}

#[pymethods]
impl Task {
    #[new]
    fn start(order: &str) -> PyResult<Self> {
        let order: Order =
            serde_json::from_str(order).map_err(|e| PyValueError::new_err(e.to_string()))?;
        let (sender, events) = channel();
        let task = Self {
            events: Mutex::new(events),
            line: Arc::new(Line {
                events: sender,
                waiting: Mutex::default(),
            }),
            interrupt: Interrupt::default(),
        };
        let (line, interrupt) = (Arc::clone(&task.line), task.interrupt.clone());
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let work = AssertUnwindSafe(|| order.execute(Arc::clone(&line), interrupt));
                let crashed = |_| Err(Error::unfinished("ragtrial crashed; stderr says where"));
                line.tell(match catch_unwind(work).unwrap_or_else(crashed) {
                    Ok(value) => json!({"kind": "done", "value": value}),
                    Err(cause) => json!({"kind": "error", "error": order::error(&cause)}),
                });
            })?;
        Ok(task)
    }

    /// The next event as JSON, or `None` if none comes in time.
    fn next(&self, py: Python<'_>, seconds: f64) -> Option<String> {
        let wait = Duration::from_secs_f64(seconds);
        py.detach(|| {
            lock(&self.events)
                .recv_timeout(wait)
                .ok()
                .map(|event| event.to_string())
        })
    }

    /// Answers an event with a value as JSON.
    fn reply(&self, id: u64, value: &str) {
        let unreadable = |cause| format!("what was returned cannot be stored as JSON: {cause}");
        self.line
            .answer(id, serde_json::from_str(value).map_err(unreadable));
    }

    fn fail(&self, id: u64, cause: String) {
        self.line.answer(id, Err(cause));
    }

    fn interrupt(&self) {
        self.interrupt.raise();
    }
}

pub struct Line {
    events: Sender<Value>,
    /// The last id, and who waits for each answer.
    waiting: Mutex<(u64, HashMap<u64, oneshot::Sender<Reply>>)>,
}

impl Line {
    fn tell(&self, event: Value) {
        // Python has stopped listening only after it interrupted the work.
        let _ = self.events.send(event);
    }

    fn ask(&self, mut event: Value) -> impl Future<Output = Reply> + use<> {
        let (sender, reply) = oneshot::channel();
        let (id, waiting) = &mut *lock(&self.waiting);
        *id += 1;
        waiting.insert(*id, sender);
        event["id"] = json!(id);
        self.tell(event);
        async { reply.await.unwrap_or_else(|cause| Err(cause.to_string())) }
    }

    fn answer(&self, id: u64, reply: Reply) {
        if let Some(waiter) = lock(&self.waiting).1.remove(&id) {
            let _ = waiter.send(reply);
        }
    }

    fn ask_job<T: DeserializeOwned>(&self, event: Value) -> BoxFuture<'_, Result<T, Error>> {
        let reply = self.ask(event);
        Box::pin(async {
            let read = |value| serde_json::from_value(value).map_err(|cause| cause.to_string());
            reply.await.and_then(read).map_err(|cause| {
                Error::unfinished(format!(
                    "the keeper of the budget and the rate limits is lost: {cause}"
                ))
                .with_help("run it again to go on; answered calls are kept")
            })
        })
    }
}

impl Job for Line {
    fn pace(&self, endpoint: &str, gap: Duration) -> BoxFuture<'_, Result<Duration, Error>> {
        let wait =
            self.ask_job(json!({"kind": "pace", "endpoint": endpoint, "gap": gap.as_secs_f64()}));
        Box::pin(async { Ok(Duration::try_from_secs_f64(wait.await?).unwrap_or_default()) })
    }

    fn reserve(&self, worst_case: Amount) -> BoxFuture<'_, Result<Grant, Error>> {
        self.ask_job(json!({"kind": "reserve", "amount": worst_case}))
    }

    fn settle(&self, hold: u64, charged: Amount) {
        self.tell(json!({"kind": "settle", "hold": hold, "amount": charged}));
    }
}

/// The fingerprints of Python's functions by their names, and the way to them.
pub struct Offered(pub BTreeMap<String, String>, pub Arc<Line>);

impl Functions for Offered {
    fn fingerprint(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }

    fn call(&self, name: &str, arguments: Value) -> BoxFuture<'_, Result<Value, CallError>> {
        let reply = self
            .1
            .ask(json!({"kind": "call", "name": name, "arguments": arguments}));
        Box::pin(async { reply.await.map_err(CallError::Failed) })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
