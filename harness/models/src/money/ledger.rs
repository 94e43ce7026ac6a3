//! What a run folder has paid for. The call log cannot tell: it also holds replies that were
//! copied for free, and lacks the calls that were under way when a process was killed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ragtrial_core::{Error, Result};
use rusqlite::{Connection, params};

use super::Amount;
use crate::Usage;
use crate::call::Call;

const FILE_NAME: &str = "spending.sqlite";
const FORMAT_VERSION: i64 = 1;

/// The file is created when it is first needed.
pub(super) struct Ledger {
    path: PathBuf,
    connection: Option<Connection>,
}

pub(super) struct Entry {
    pub id: i64,
    pub key: String,
    pub model: String,
    pub endpoint: Option<String>,
    pub settled: bool,
    pub usage: Usage,
    pub usd: Option<f64>,
}

impl Ledger {
    pub fn new(folder: &Path) -> Self {
        Self {
            path: folder.join(FILE_NAME),
            connection: None,
        }
    }

    pub fn each(&mut self, mut visit: impl FnMut(Entry)) -> Result<()> {
        self.with(|connection| {
            let mut select = connection.prepare("SELECT * FROM spending")?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let (id, key, model, endpoint, settled, usage, usd) = row.try_into()?;
                let usage: String = usage;
                let usage = serde_json::from_str(&usage)
                    .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
                visit(Entry {
                    id,
                    key,
                    model,
                    endpoint,
                    settled,
                    usage,
                    usd,
                });
            }
            Ok(())
        })
    }

    pub fn reserve(&mut self, call: &Call, usage: &Usage, usd: Option<f64>) -> Result<i64> {
        let (model, usage) = (call.model, serde_json::json!(usage).to_string());
        let row = params![call.key, model.name, model.endpoint, usage, usd];
        let insert = "INSERT INTO spending VALUES (NULL,?,?,?,0,?,?)";
        self.with(|connection| connection.prepare_cached(insert)?.insert(row))
    }

    pub fn settle(&mut self, id: i64, usage: &Usage, usd: Option<f64>) -> Result<()> {
        let update = "UPDATE spending SET settled = 1, usage = ?, usd = ? WHERE id = ?";
        self.execute(
            update,
            params![serde_json::json!(usage).to_string(), usd, id],
        )
    }

    pub fn release(&mut self, id: i64) -> Result<()> {
        self.execute("DELETE FROM spending WHERE id = ?", [id])
    }

    pub fn mark_exhausted(&mut self, spec: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO exhausted VALUES (?)", [spec])
    }

    pub fn is_exhausted(&mut self, spec: &str) -> Result<bool> {
        let select = "SELECT 1 FROM exhausted WHERE spec = ?";
        self.with(|connection| connection.prepare(select)?.exists([spec]))
    }

    fn execute(&mut self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.with(|connection| connection.prepare_cached(sql)?.execute(values).map(drop))
    }

    fn with<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let connection = match &mut self.connection {
            Some(connection) => connection,
            unopened => unopened.insert(open(&self.path)?),
        };
        work(connection).map_err(|cause| fault(&self.path, cause))
    }
}

/// What a run folder has paid, with a worst case wherever the truth is unknown.
pub fn spent_in(folder: &Path) -> Result<Amount> {
    let mut spent = Amount::default();
    for entry in entries(folder)? {
        spent += Amount::of_call(&entry.usage, entry.usd);
    }
    Ok(spent)
}

/// Adds the shards' spending to that of `out`, in place of what an earlier merge added.
pub fn join_ledgers(shards: &[&Path], out: &Path) -> Result<()> {
    let all = shards.iter().map(|folder| entries(folder));
    let all = Vec::from_iter(all.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    if all.is_empty() {
        return Ok(());
    }
    let keys = HashSet::<&str>::from_iter(all.iter().map(|entry| entry.key.as_str()));
    let mut earlier = entries(out)?;
    earlier.retain(|entry| keys.contains(entry.key.as_str()));
    Ledger::new(out).with(|connection| {
        let whole = connection.unchecked_transaction()?;
        for entry in &earlier {
            whole.execute("DELETE FROM spending WHERE id = ?", [entry.id])?;
        }
        for entry in &all {
            let (usage, usd) = (serde_json::json!(entry.usage).to_string(), entry.usd);
            let row = params![
                entry.key,
                entry.model,
                entry.endpoint,
                entry.settled,
                usage,
                usd
            ];
            (whole.prepare_cached("INSERT INTO spending VALUES (NULL,?,?,?,?,?,?)")?)
                .execute(row)?;
        }
        whole.commit()
    })
}

/// Read from a copy, since SQLite writes even to read.
fn entries(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if folder.join(FILE_NAME).is_file() {
        let copy = crate::log::scratch_copy(folder, FILE_NAME)?;
        Ledger::new(copy.path()).each(|entry| entries.push(entry))?;
    }
    Ok(entries)
}

fn open(path: &Path) -> Result<Connection> {
    let fault = |cause| fault(path, cause);
    let connection = Connection::open(path).map_err(fault)?;
    let version: i64 = connection
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .map_err(fault)?;
    if version > FORMAT_VERSION {
        let cause = format!("it has format {version}, and this ragtrial reads {FORMAT_VERSION}");
        return Err(Error::cannot_read(path, cause).with_help("upgrade ragtrial"));
    }
    let schema = include_str!("ledger.sql");
    // Each commit writes whole pages, so small ones are cheaper.
    let set_up = format!(
        "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; \
         PRAGMA wal_autocheckpoint = 16000; \
         BEGIN; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
    );
    connection.execute_batch(&set_up).map_err(fault)?;
    Ok(connection)
}

fn fault(path: &Path, cause: rusqlite::Error) -> Error {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    match cause.sqlite_error_code() {
        None | Some(NotADatabase | DatabaseCorrupt) => Error::cannot_read(path, cause).with_help(
            "the record of spending is damaged: move it away, and the budget counts from zero",
        ),
        _ => Error::cannot_write(path, cause),
    }
}
