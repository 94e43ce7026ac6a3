//! One process at a time writes into a run folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use ragtrial_core::{Error, Result};

use super::LOCK;

/// The lock is held until the file is closed.
pub(super) fn take(folder: &Path) -> Result<File> {
    let lock = File::create(folder.join(LOCK)).map_err(|e| Error::cannot_write(folder, e))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            Err(in_use(folder).with_help("wait for it to end, or choose another folder with --out"))
        }
        Err(TryLockError::Error(cause)) => Err(Error::cannot_write(folder, cause)),
    }
}

/// Writes nothing, since the folder may be read-only.
pub(super) fn check_idle(folder: &Path) -> Result<()> {
    match File::open(folder.join(LOCK)).map(|lock| lock.try_lock_shared()) {
        Ok(Err(TryLockError::WouldBlock)) => Err(in_use(folder).with_help("wait for it to end")),
        _ => Ok(()),
    }
}

fn in_use(folder: &Path) -> Error {
    Error::input(format!(
        "another ragtrial process is using {}",
        folder.display()
    ))
}
