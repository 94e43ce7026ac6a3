//! Hashes and seeds that are the same on every machine and in every release.

use std::fmt::Write;

use sha2::{Digest, Sha256};

/// An incremental SHA-256.
#[derive(Clone, Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn update(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes.as_ref());
    }

    /// Adds a value with its length, so that `("ab", "c")` and `("a", "bc")` differ.
    pub fn field(&mut self, bytes: impl AsRef<[u8]>) {
        self.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.update(bytes);
    }

    pub fn hex(self) -> String {
        self.0
            .finalize()
            .iter()
            .fold(String::with_capacity(64), |mut hex, byte| {
                let _ = write!(hex, "{byte:02x}");
                hex
            })
    }

    pub fn number(self) -> u64 {
        self.0.finalize()[..8]
            .iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}

impl std::io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let mut hasher = Hasher::default();
    hasher.update(bytes);
    hasher.hex()
}

/// The seed of one trial. It never depends on the order in which trials are scheduled, and it
/// fits 31 bits because some servers read a seed as a signed 32-bit number.
pub fn trial_seed(spec_seed: u64, run: u32, example_id: &str) -> u64 {
    let mut hasher = Hasher::default();
    hasher.field(spec_seed.to_le_bytes());
    hasher.field(run.to_le_bytes());
    hasher.field(example_id);
    hasher.number() >> 33
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sha256_matches_the_standard_vector() {
        assert!(sha256("abc").starts_with("ba7816bf8f01cfea414140de5dae2223"));
    }

    #[test]
    fn each_seed_run_and_example_has_its_own_seed() {
        let seeds = [(1, 1, "a"), (2, 1, "a"), (1, 2, "a"), (1, 1, "b")];
        let seeds = seeds.map(|(seed, run, id)| trial_seed(seed, run, id));
        assert_eq!(std::collections::HashSet::from(seeds).len(), 4);
        assert!(seeds.iter().all(|&seed| seed <= i32::MAX as u64));
    }
}
