//! The name of a user's own metric.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

const LONGEST: usize = 40;

/// Each distinct name is kept for the life of the process, so that a metric stays `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OwnName(&'static str);

impl OwnName {
    pub fn new(name: &str) -> Result<Self> {
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        if !(1..=LONGEST).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            return Err(
                Error::input(format!("`{name}` cannot name a metric of your own"))
                    .with_help(format!("use up to {LONGEST} letters, digits, `_` and `-`")),
            );
        }
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let name = kept
            .get(name)
            .copied()
            .unwrap_or_else(|| name.to_owned().leak());
        kept.insert(name);
        Ok(Self(name))
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}
