//! One part of an experiment that many processes share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A merge reads every shard at once.
const MOST: u32 = 1000;

/// Part I of N, written `I/N` and counted from 1. Examples are dealt to the parts in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    pub fn number(self) -> u32 {
        self.number
    }

    pub fn of(self) -> u32 {
        self.of
    }

    /// Whether the example at this index, from 0, is this shard's.
    #[doc(hidden)]
    pub fn holds(self, index: u64) -> bool {
        index % u64::from(self.of) == u64::from(self.number - 1)
    }

    /// How many of so many things it is dealt.
    #[doc(hidden)]
    pub fn share(self, all: u64) -> u64 {
        let of = u64::from(self.of);
        all / of + u64::from(u64::from(self.number) <= all % of)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let numbers = written
            .split_once('/')
            .and_then(|(number, of)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?)));
        let cause = match numbers {
            None => "write a shard as I/N, such as 1/4".to_owned(),
            Some((0, _)) => "shards count from 1, so add 1 to an index from 0".to_owned(),
            Some((_, of)) if of > MOST => format!("there may be at most {MOST} shards"),
            Some((number, of)) if number > of => format!("there is no shard {number} of {of}"),
            Some((number, of)) => return Ok(Self { number, of }),
        };
        Err(Error::input(cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_in_one_shard_and_the_shares_count_them() {
        for (of, all) in [(1, 5), (3, 0), (3, 7), (4, 8), (9, 2)] {
            let shards = Vec::from_iter((1..=of).map(|number| Shard { number, of }));
            for index in 0..all {
                assert_eq!(shards.iter().filter(|s| s.holds(index)).count(), 1);
            }
            for shard in shards {
                let held = (0..all).filter(|&index| shard.holds(index));
                assert_eq!(shard.share(all), held.count() as u64);
            }
        }
    }

    #[test]
    fn only_a_part_that_exists_is_a_shard() {
        assert_eq!("2/4".parse(), Ok(Shard { number: 2, of: 4 }));
        for written in ["0/4", "5/4", "1/0", "1", "-1/4", "a/b", "1/1001"] {
            assert!(written.parse::<Shard>().is_err(), "{written}");
        }
    }
}
