//! How much a file may ask of memory and time.

use std::io::{self, Read};
use std::path::Path;

use ragtrial_core::Error;

pub(super) const MEGABYTE: u64 = 1 << 20;
/// A million tokens of context are about 4 MB.
pub(super) const ROW_BYTES: u64 = 64 * MEGABYTE;
/// For what cannot be streamed: a workbook, a JSON object, gzipped Parquet.
pub(super) const HELD_BYTES: u64 = 2048 * MEGABYTE;
/// Prose packs about 4 to 1, and one row repeated for ever about 300 to 1.
const EXPANSION: u64 = 500;
const BYTES_OF_ANY_EXPANSION: u64 = 256 * MEGABYTE;

pub(super) fn row_too_large() -> Error {
    Error::input(format!("the row is over {} MB", ROW_BYTES / MEGABYTE))
        .with_help("look for a quote or bracket that is never closed, or shorten the row")
}

pub(super) fn too_large_to_hold() -> io::Error {
    io::Error::other(format!(
        "it needs over {} MB at once; save it as JSONL, CSV or Parquet, which are streamed",
        HELD_BYTES / MEGABYTE
    ))
}

/// Reads to the end, or fails past [`HELD_BYTES`].
pub(super) fn hold(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut held = Vec::new();
    reader.take(HELD_BYTES + 1).read_to_end(&mut held)?;
    match held.len() as u64 > HELD_BYTES {
        true => Err(too_large_to_hold()),
        false => Ok(held),
    }
}

/// The bytes that a compressed file may still unpack to.
#[derive(Clone, Copy)]
pub(super) struct Allowance(u64);

impl Allowance {
    pub fn of(path: &Path) -> io::Result<Self> {
        let stored = path.metadata()?.len();
        Ok(Self(
            stored.saturating_mul(EXPANSION).max(BYTES_OF_ANY_EXPANSION),
        ))
    }

    pub fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            io::Error::other(format!(
                "it unpacks to over {EXPANSION} times its size; \
                 if it is real data, save it as uncompressed JSONL or CSV"
            ))
        })?;
        Ok(())
    }
}

/// A decompressor that fails when its allowance is spent.
pub(super) struct Unpacking<R>(pub R, pub Allowance);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.spend(read as u64)?;
        Ok(read)
    }
}
