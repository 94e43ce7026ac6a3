//! Tells the operator when a store goes away and when it is back, once for each outage.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ragtrial_models::progress::say;

pub struct Health {
    store: &'static str,
    is_down: AtomicBool,
}

impl Health {
    pub fn of(store: &'static str) -> Self {
        Self {
            store,
            is_down: AtomicBool::new(false),
        }
    }

    pub fn is_down(&self) -> bool {
        self.is_down.load(Relaxed)
    }

    pub fn note<T>(&self, result: Result<T, String>) -> Option<T> {
        match (&result, self.is_down.swap(result.is_err(), Relaxed)) {
            (Err(cause), false) => say(format!("warning: {} is away: {cause}", self.store)),
            (Ok(_), true) => say(format!("{} is back", self.store)),
            _ => {}
        }
        result.ok()
    }
}
