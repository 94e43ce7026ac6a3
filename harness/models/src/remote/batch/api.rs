//! What the two batch APIs have in common.

use futures::future::BoxFuture;
use reqwest::StatusCode;
use serde_json::Value;

use super::line::{Line, Trouble};

pub(super) type Asked<'a, T> = BoxFuture<'a, Result<T, Trouble>>;

pub(super) trait Api: Send + Sync {
    fn limits(&self) -> Limits;

    /// One call as JSON, without a line break.
    fn entry(&self, key: &str, body: &Value) -> String;

    /// Does all that is free of charge, and returns a mark by which [`Api::find`] knows the batch.
    fn prepare<'a>(&'a self, line: &'a Line, entries: &'a [String]) -> Asked<'a, String>;

    /// Tries once, since a lost reply may hide a batch that exists. Returns the batch's id.
    fn create<'a>(
        &'a self,
        line: &'a Line,
        mark: &'a str,
        entries: &'a [String],
    ) -> Asked<'a, String>;

    /// The ids of the batches that may be the one with this mark and so many calls, oldest first.
    fn find<'a>(&'a self, line: &'a Line, mark: &'a str, calls: usize) -> Asked<'a, Vec<String>>;

    fn poll<'a>(&'a self, line: &'a Line, id: &'a str) -> Asked<'a, State>;

    /// Reads one line of results.
    fn result(&self, line: &Value) -> Outcome;
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub calls: usize,
    pub bytes: usize,
}

pub(super) enum State {
    Pending {
        done: u64,
    },
    /// Holds the addresses of the results.
    Ended {
        results: Vec<reqwest::Url>,
        cancelled: bool,
    },
    Failed(String),
}

pub(super) enum Outcome {
    /// What the same call would have got outside a batch.
    Replied(StatusCode, String),
    Expired,
    Cancelled,
}

impl Limits {
    /// How many of the calls with these sizes, in order, go into each batch.
    pub fn split(self, sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut counts, mut bytes) = (Vec::<usize>::new(), 0);
        for size in sizes {
            // One byte parts an entry from the next.
            bytes += size + 1;
            match counts.last_mut() {
                Some(count) if *count < self.calls && bytes <= self.bytes => *count += 1,
                _ => {
                    counts.push(1);
                    bytes = size + 1;
                }
            }
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_is_split_only_where_a_limit_is_passed() {
        let limits = Limits {
            calls: 3,
            bytes: 20,
        };
        assert_eq!(limits.split([1; 7]), [3, 3, 1]);
        assert_eq!(limits.split([9, 9, 9, 10]), [2, 1, 1]);
        assert_eq!(limits.split([1, 99, 1]), [1, 1, 1]);
        assert!(limits.split([]).is_empty());
    }
}
