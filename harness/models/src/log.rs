//! The call log: every answered call, in one SQLite file.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};

use crate::call::Call;
use crate::{Response, lock};

const FILE_NAME: &str = "calls.sqlite";
const FORMAT_VERSION: i64 = 1;

/// A reply, and how long it took when it was first given.
pub(crate) struct Answered {
    pub response: Response,
    pub latency_ms: f64,
}

/// Reads and commits take microseconds, less than handing them to another thread would.
pub(crate) struct CallLog {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl CallLog {
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        let path = folder.join(FILE_NAME);
        let fault = |cause| fault(&path, cause);
        let connection = Connection::open(&path).map_err(fault)?;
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
        if version < FORMAT_VERSION {
            let schema = include_str!("log.sql");
            let create = format!(
                "BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            );
            connection.execute_batch(&create).map_err(fault)?;
        }
        Ok(Self {
            path,
            connection: Mutex::new(connection),
        })
    }

    pub fn find(&self, key: &str) -> Result<Option<Answered>> {
        let row: Option<(String, f64)> = lock(&self.connection)
            .prepare_cached("SELECT response, latency_ms FROM calls WHERE key = ?")
            .and_then(|mut select| select.query_row([key], |row| row.try_into()).optional())
            .map_err(|cause| fault(&self.path, cause))?;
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
        let response = serde_json::to_string(&answered.response)
            .map_err(|cause| Error::cannot_write(&self.path, cause))?;
        let ModelFacts {
            name,
            endpoint,
            sha256,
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
        lock(&self.connection)
            .prepare_cached("INSERT INTO calls VALUES (?,?,?,?,?,?,?,?,?) ON CONFLICT DO NOTHING")
            .and_then(|mut insert| insert.execute(row))
            .map(drop)
            .map_err(|cause| fault(&self.path, cause))
    }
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
