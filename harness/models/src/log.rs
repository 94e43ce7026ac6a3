//! The call log: every answered call, in one SQLite file.

mod flusher;
mod history;
mod join;

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, params};

use self::flusher::Flusher;
use crate::call::Call;
use crate::{Response, lock};

pub(crate) use history::{Asked, scratch_copy};
pub use join::join_logs;

const FILE_NAME: &str = "calls.sqlite";
const FORMAT_VERSION: i64 = 1;
/// How long to wait while another process writes to a shared cache.
const PATIENCE: Duration = Duration::from_secs(60);

/// A reply, and how long it took when it was first given.
pub(crate) struct Answered {
    pub response: Response,
    /// `None` for a call in a batch.
    pub latency_ms: Option<f64>,
}

/// Reads and commits take microseconds, less than handing them to another thread would.
pub(crate) struct CallLog {
    path: PathBuf,
    /// Before the connection, whose closing then leaves a single file.
    _flusher: Flusher,
    connection: Mutex<Connection>,
    /// Counts from 1; 0 in a cache.
    invocation: i64,
    /// After the connection, which must close first.
    scratch: Option<tempfile::TempDir>,
}

#[derive(Clone, Copy)]
enum Users {
    ThisProcess,
    AnyProcess,
}

impl Users {
    fn open(self, file: &Path) -> rusqlite::Result<Connection> {
        match self {
            // Locks the file once, which spares each call a dozen system calls.
            Self::ThisProcess if cfg!(unix) => {
                Connection::open_with_flags_and_vfs(file, OpenFlags::default(), "unix-excl")
            }
            _ => Connection::open(file),
        }
    }
}

impl CallLog {
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        let path = folder.join(FILE_NAME);
        let mut log = Self::connect(&path, path.clone(), Users::ThisProcess)?;
        log.begin_invocation()?;
        Ok(log)
    }

    /// A log that any number of processes use at once.
    pub fn open_cache(folder: &Path) -> Result<Self> {
        // SQLite does not wait when two processes create a log together, so they take turns.
        let _turn = std::fs::create_dir_all(folder)
            .and_then(|()| File::create(folder.join(".ragtrial-cache-lock")))
            .and_then(|turn| turn.lock().map(|()| turn))
            .map_err(|cause| Error::cannot_write(folder, cause))?;
        let path = folder.join(FILE_NAME);
        Self::connect(&path, path.clone(), Users::AnyProcess)
    }

    /// Messages name `path`, of which `file` may be a copy.
    fn connect(file: &Path, path: PathBuf, users: Users) -> Result<Self> {
        let fault = |cause| fault(&path, cause);
        let connection = users.open(file).map_err(fault)?;
        connection.busy_timeout(PATIENCE).map_err(fault)?;
        let version: i64 = connection
            .pragma_query_value(None, "user_version", |row| row.get(0))
            .map_err(fault)?;
        if version > FORMAT_VERSION {
            let message = format!(
                "the call log has format {version}, and this ragtrial reads up to {FORMAT_VERSION}"
            );
            return Err(Error::input(message)
                .at(path.display())
                .with_help("upgrade ragtrial, or choose another folder with --out"));
        }
        // In WAL mode a commit survives a killed process without waiting for the disk.
        connection
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            .map_err(fault)?;
        let schema = include_str!("log.sql");
        let create =
            format!("BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;");
        connection.execute_batch(&create).map_err(fault)?;
        let flusher = users
            .open(file)
            .and_then(|own| Flusher::start(&connection, own));
        Ok(Self {
            _flusher: flusher.map_err(fault)?,
            path,
            connection: Mutex::new(connection),
            invocation: 0,
            scratch: None,
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A private copy of the folder's log, if it has one.
    pub fn snapshot_if_any(folder: &Path) -> Result<Option<Self>> {
        let exists = folder.join(FILE_NAME).is_file();
        exists.then(|| Self::snapshot(folder)).transpose()
    }

    /// The reply as it is stored, and its latency.
    fn row(&self, key: &str) -> Result<Option<(String, Option<f64>)>> {
        lock(&self.connection)
            .prepare_cached("SELECT response, latency_ms FROM calls WHERE key = ?")
            .and_then(|mut select| select.query_row([key], |row| row.try_into()).optional())
            .map_err(|cause| fault(&self.path, cause))
    }

    /// For a cache: a reply that can no longer be read is removed, so that it is asked for again.
    pub fn find_or_forget(&self, key: &str) -> Result<Option<Answered>> {
        let Some((response, latency_ms)) = self.row(key)? else {
            return Ok(None);
        };
        if let Ok(response) = serde_json::from_str(&response) {
            return Ok(Some(Answered {
                response,
                latency_ms,
            }));
        }
        self.with(|log| log.execute("DELETE FROM calls WHERE key = ?", [key]))?;
        Ok(None)
    }

    pub fn find(&self, key: &str) -> Result<Option<Answered>> {
        let row = self.row(key)?;
        row.map(|(response, latency_ms)| {
            let response =
                serde_json::from_str(&response).map_err(|cause| damaged(&self.path, cause))?;
            Ok(Answered {
                response,
                latency_ms,
            })
        })
        .transpose()
    }

    pub fn has_replies_from(&self, model: &ModelFacts) -> Result<bool> {
        lock(&self.connection)
            .query_row(
                "SELECT EXISTS (SELECT 1 FROM calls WHERE model = ? AND endpoint IS ?)",
                params![model.name, model.endpoint],
                |row| row.get(0),
            )
            .map_err(|cause| fault(&self.path, cause))
    }

    /// The reply is committed when this returns.
    pub fn add(&self, call: &Call, answered: &Answered) -> Result<()> {
        self.insert(call, answered, true)
    }

    /// Adds a reply from another log.
    pub fn copy(&self, call: &Call, answered: &Answered) -> Result<()> {
        self.insert(call, answered, false)
    }

    fn insert(&self, call: &Call, answered: &Answered, is_own: bool) -> Result<()> {
        let response = serde_json::to_string(&answered.response)
            .map_err(|cause| Error::cannot_write(&self.path, cause))?;
        let ModelFacts {
            name,
            endpoint,
            sha256,
            precision: _,
        } = call.model;
        let row = params![
            call.key,
            name,
            endpoint,
            sha256,
            call.run,
            call.attempt,
            answered.latency_ms,
            response,
            call.request_json
        ];
        self.with(|log| {
            let both = log.unchecked_transaction()?;
            log.prepare_cached(
                "INSERT INTO calls VALUES (?,?,?,?,?,?,?,?,?) ON CONFLICT DO NOTHING",
            )?
            .execute(row)?;
            if is_own {
                self.insert_outcome(log, call, None)?;
            }
            both.commit()
        })
    }
}

/// Copies the call log or the ledger as of its last commit, while this process writes to it.
pub fn copy_open_log(file: &Path, to: &Path) -> Result<()> {
    let users = match file.ends_with(FILE_NAME) {
        true => Users::ThisProcess,
        false => Users::AnyProcess,
    };
    (users.open(file))
        .and_then(|log| log.execute("VACUUM INTO ?", [to.to_string_lossy()]))
        .map(drop)
        .map_err(|cause| fault(file, cause))
}

fn fault(path: &Path, cause: rusqlite::Error) -> Error {
    match cause.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => damaged(path, cause),
        _ => Error::cannot_write(path, cause),
    }
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::cannot_read(path, cause)
        .with_help("the call log is damaged: move it away, and its calls will be made again")
}
