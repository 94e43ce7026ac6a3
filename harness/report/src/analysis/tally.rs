//! Counts reasons in bounded memory.

use std::collections::BTreeMap;

/// Past this many distinct reasons, as when each holds a request id, the rarer half is forgotten.
const CAPACITY: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    pub fn add(&mut self, reason: Option<&str>, count: u64) {
        let reason = reason.unwrap_or("no reason recorded");
        if let Some(total) = self.0.get_mut(reason) {
            *total += count;
        } else if count > 0 {
            if self.0.len() == CAPACITY {
                self.0 = self.commonest().into_iter().take(CAPACITY / 2).collect();
            }
            self.0.insert(reason.to_owned(), count);
        }
    }

    pub fn commonest(&self) -> Vec<(String, u64)> {
        let mut reasons: Vec<_> = self.0.clone().into_iter().collect();
        reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        reasons
    }
}
