//! Joins the call logs of shards, as if one invocation had made their calls.

use std::path::Path;

use ragtrial_core::{Error, Result};
use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::CallLog;

/// Returns how many calls got different replies in two shards. The first reply is kept.
pub fn join_logs(shards: &[&Path], out: &Path) -> Result<u64> {
    let (joined, mut disputed) = (CallLog::scratch()?, 0);
    for folder in shards {
        let log = CallLog::snapshot(folder)?;
        disputed += log.disagreements(&joined)?;
        joined.absorb(&log)?;
    }
    let own = CallLog::open(out)?;
    if own.disagreements(&joined)? > 0 {
        let cause = format!("{} holds other replies to the shards' calls", out.display());
        return Err(Error::input(cause)
            .with_help("choose a new folder with --out, so that neither run is lost"));
    }
    own.absorb(&joined)?;
    own.mark_for_replay()?;
    Ok(disputed)
}

impl CallLog {
    /// Takes all of the other's replies, and its current invocation's history as our own.
    fn absorb(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.invocation, other.invocation);
        let history = |table, name, value| {
            format!("SELECT {name}, {ours}, {value} FROM {table} WHERE invocation = {theirs}")
        };
        self.copy_rows("calls", other, "SELECT * FROM calls")?;
        self.copy_rows("outcomes", other, &history("outcomes", "key", "failure"))?;
        self.copy_rows("models", other, &history("models", "name", "info"))
    }

    fn copy_rows(&self, table: &str, from: &Self, select: &str) -> Result<()> {
        let source = crate::lock(&from.connection);
        self.with(|log| {
            let (whole, mut select) = (log.unchecked_transaction()?, source.prepare(select)?);
            let width = select.column_count();
            let places = vec!["?"; width].join(",");
            let mut insert =
                log.prepare(&format!("INSERT OR IGNORE INTO {table} VALUES ({places})"))?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let values = (0..width).map(|at| row.get::<_, Value>(at));
                insert.execute(params_from_iter(values.collect::<Result<Vec<_>, _>>()?))?;
            }
            whole.commit()
        })
    }
}
