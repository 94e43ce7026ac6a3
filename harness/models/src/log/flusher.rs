//! Moves the log's commits to the disk on a thread of its own. Left to the committing thread, each
//! wait for the disk holds up every call in flight.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use rusqlite::Connection;

const PAUSE: Duration = Duration::from_millis(300);
/// Under steady writing the flusher never quite catches up, so the writer must finish the job
/// before SQLite can reuse its write-ahead file. It does at this size, in pages.
const LONGEST_WRITE_AHEAD: u32 = 32_000;

pub(super) struct Flusher {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Flusher {
    /// `own` is a second connection to the file that `writer` writes.
    pub fn start(writer: &Connection, own: Connection) -> rusqlite::Result<Self> {
        writer.pragma_update(None, "wal_autocheckpoint", LONGEST_WRITE_AHEAD)?;
        let (stop, stopped) = channel();
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                // A commit that cannot be moved stays in the write-ahead file, and still counts.
                let _ = own.execute_batch("PRAGMA wal_checkpoint(PASSIVE);");
            }
        });
        Ok(Self {
            stop,
            thread: Some(thread),
        })
    }
}

impl Drop for Flusher {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
