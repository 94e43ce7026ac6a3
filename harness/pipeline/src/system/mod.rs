//! The user's own system, as retriever, generator or both.

mod path;
mod reading;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ragtrial_core::manifest::SystemFacts;
use ragtrial_core::spec::{SystemRole, SystemSpec};
use ragtrial_core::{Error, Result};
use ragtrial_models::{CallError, Caller, Door, Model, Query};

use reading::Reader;
pub use reading::{Found, Holding};

pub struct System {
    model: Model,
    reader: Reader,
    facts: SystemFacts,
    /// The log holds no failures, and asking again must cost no call.
    failures: Mutex<HashMap<Asked, String>>,
}

/// A run, an example, a seed and the ids of the passages that were handed over.
type Asked = (u32, String, u64, Vec<String>);

/// What a system gave for one trial.
pub struct Said {
    pub answer: Option<String>,
    pub found: Option<Found>,
    /// The reply was logged by an earlier invocation.
    pub reused: bool,
}

impl System {
    pub fn check(spec: &SystemSpec, role: SystemRole) -> Result<()> {
        ragtrial_models::check_system(spec, role)?;
        reader(spec, role).map(drop)
    }

    pub fn open(spec: &SystemSpec, role: SystemRole, door: &Door) -> Result<Self> {
        let model = door.system(spec, role)?;
        let facts = SystemFacts {
            address: model.info().facts.endpoint.clone().unwrap_or_default(),
            version: spec.version.clone(),
            role,
            most_passages: None,
        };
        Ok(Self {
            model,
            reader: reader(spec, role)?,
            facts,
            failures: Mutex::default(),
        })
    }

    pub fn facts(&self) -> &SystemFacts {
        &self.facts
    }

    /// Asking twice gives the same outcome, and reaches the system once.
    pub async fn ask(&self, mut query: Query, caller: &Caller) -> Result<Said, CallError> {
        // A system is told a passage's id, title and text, and only those are in the call's key.
        for passage in query.contexts.iter_mut().flatten() {
            passage.meta = None;
        }
        let handed = query.contexts.iter().flatten().map(|p| p.id.clone());
        let trial = (query.run, query.id.clone(), query.seed, handed.collect());
        let known = self.failures().get(&trial).cloned();
        let mut attempt = 1;
        loop {
            let asked = match &known {
                Some(cause) => Err(CallError::Failed(cause.clone())),
                None => self.model.query(query.clone(), attempt, caller).await,
            };
            let (reply, reused) = asked.inspect_err(|error| {
                if let CallError::Failed(cause) = error {
                    self.failures().insert(trial.clone(), cause.clone());
                }
            })?;
            match self.reader.read(&reply) {
                Ok((answer, found)) => {
                    return Ok(Said {
                        answer,
                        found,
                        reused,
                    });
                }
                // Running again retries what failed, or the log would serve this reply for ever.
                Err(_) if reused => attempt += 1,
                Err(cause) => return Err(CallError::Failed(cause)),
            }
        }
    }

    /// Drops the requests that wait for a turn.
    pub fn halt(&self, cause: &Error) {
        self.model.halt(cause);
    }

    /// What a command's running processes have taken so far.
    pub fn footprint(&self) -> Option<ragtrial_models::Footprint> {
        self.model.footprint()
    }

    /// Ends the system's processes, if it has any.
    pub async fn rest(&self) {
        self.model.rest().await;
    }

    fn failures(&self) -> MutexGuard<'_, HashMap<Asked, String>> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A command's replies have the default paths.
fn reader(spec: &SystemSpec, role: SystemRole) -> Result<Reader> {
    Reader::new(&spec.http.clone().unwrap_or_default(), role)
}
