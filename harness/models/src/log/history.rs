//! What a replay needs beside the replies: what each invocation saw, and its models.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use rusqlite::{Connection, OptionalExtension, params};

use super::{CallLog, FILE_NAME, Users, damaged, fault};
use crate::call::Call;
use crate::{ModelInfo, lock};

/// All that a call's key is made of.
pub(crate) struct Asked {
    pub model: ModelFacts,
    pub run: Option<u32>,
    pub attempt: u32,
    pub request_json: String,
}

impl CallLog {
    /// A private copy, as of the invocation that wrote the folder's tables. Even to read a log,
    /// SQLite writes beside it, and it must recover what a killed process left.
    pub fn snapshot(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.is_file() {
            let message = format!("cannot replay {}: it has no {FILE_NAME}", folder.display());
            return Err(Error::input(message).with_help("name a folder that `ragtrial run` wrote"));
        }
        let scratch = scratch_copy(folder, FILE_NAME)?;
        let mut log = Self::connect(&scratch.path().join(FILE_NAME), path, Users::ThisProcess)?;
        log.scratch = Some(scratch);
        let latest = "SELECT coalesce(max(number), 0) FROM invocations WHERE wrote_tables";
        log.invocation = log.with(|log| log.query_row(latest, [], |row| row.get(0)))?;
        Ok(log)
    }

    /// A log that is deleted when it is dropped.
    pub fn scratch() -> Result<Self> {
        let scratch = scratch_folder()?;
        let mut log = Self::open(scratch.path())?;
        log.scratch = Some(scratch);
        Ok(log)
    }

    /// Being a write, this also finds a full disk before any call is paid for.
    pub(super) fn begin_invocation(&mut self) -> Result<()> {
        self.invocation = self.with(|log| {
            log.execute("INSERT INTO invocations DEFAULT VALUES", [])?;
            Ok(log.last_insert_rowid())
        })?;
        Ok(())
    }

    pub fn mark_for_replay(&self) -> Result<()> {
        let mark = "UPDATE invocations SET wrote_tables = 1 WHERE number = ?";
        self.with(|log| log.execute(mark, [self.invocation]).map(drop))
    }

    /// `None` unless this invocation made the call.
    pub fn outcome(&self, key: &str) -> Result<Option<Result<(), String>>> {
        let failure: Option<Option<String>> = self.with(|log| {
            log.prepare_cached("SELECT failure FROM outcomes WHERE key = ? AND invocation = ?")?
                .query_row(params![key, self.invocation], |row| row.get(0))
                .optional()
        })?;
        Ok(failure.map(|failure| failure.map_or(Ok(()), Err)))
    }

    pub fn latest_failure(&self, key: &str) -> Result<Option<String>> {
        let select = "SELECT failure FROM outcomes WHERE key = ? ORDER BY invocation DESC";
        let failure = self.with(|log| log.query_row(select, [key], |row| row.get(0)).optional())?;
        Ok(failure.flatten())
    }

    pub fn add_failure(&self, call: &Call, cause: &str) -> Result<()> {
        self.with(|log| self.insert_outcome(log, call, Some(cause)))
    }

    pub(super) fn insert_outcome(
        &self,
        log: &Connection,
        call: &Call,
        failure: Option<&str>,
    ) -> rusqlite::Result<()> {
        log.prepare_cached("INSERT INTO outcomes VALUES (?,?,?) ON CONFLICT DO NOTHING")?
            .execute(params![call.key, self.invocation, failure])
            .map(drop)
    }

    pub fn add_model(&self, name: &str, info: &ModelInfo) -> Result<()> {
        let info = serde_json::to_string(info).map_err(|e| Error::cannot_write(&self.path, e))?;
        let insert = "INSERT INTO models VALUES (?,?,?) ON CONFLICT DO NOTHING";
        self.with(|log| {
            log.execute(insert, params![name, self.invocation, info])
                .map(drop)
        })
    }

    /// Each name with what it stood for: in this invocation, then in the others, latest first.
    pub fn models(&self) -> Result<Vec<(String, ModelInfo)>> {
        let rows: Vec<(String, String)> = self.with(|log| {
            log.prepare("SELECT name, info FROM models ORDER BY invocation != ?, invocation DESC")?
                .query_map([self.invocation], |row| row.try_into())?
                .collect()
        })?;
        let read = |info: &str| serde_json::from_str(info).map_err(|e| damaged(&self.path, e));
        rows.into_iter()
            .map(|(name, info)| Ok((name, read(&info)?)))
            .collect()
    }

    pub fn each_call(&self, mut visit: impl FnMut(Asked)) -> Result<()> {
        self.with(|log| {
            let select = "SELECT model, endpoint, model_sha256, run, attempt, request FROM calls";
            let mut select = log.prepare(select)?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let (name, endpoint, sha256, run, attempt, request_json) = row.try_into()?;
                let model = ModelFacts {
                    name,
                    endpoint,
                    sha256,
                    precision: None,
                };
                visit(Asked {
                    model,
                    run,
                    attempt,
                    request_json,
                });
            }
            Ok(())
        })
    }

    /// How many calls both have answered, and not with the same reply.
    pub fn disagreements(&self, other: &Self) -> Result<u64> {
        let keys: Vec<String> = self.with(|log| {
            log.prepare("SELECT key FROM calls")?
                .query_map([], |row| row.get(0))?
                .collect()
        })?;
        let mut count = 0;
        for key in keys {
            if let Some((ours, theirs)) = self.find(&key)?.zip(other.find(&key)?) {
                count += u64::from(ours.response != theirs.response);
            }
        }
        Ok(count)
    }

    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&lock(&self.connection)).map_err(|cause| fault(&self.path, cause))
    }
}

/// A folder with a copy of a database that no process has open.
pub(crate) fn scratch_copy(folder: &Path, database: &str) -> Result<tempfile::TempDir> {
    let scratch = scratch_folder()?;
    for name in [database.to_owned(), format!("{database}-wal")] {
        let (from, to) = (folder.join(&name), scratch.path().join(&name));
        match File::open(&from) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(Error::cannot_read(&from, cause)),
            Ok(mut file) => File::create(&to)
                .and_then(|mut copy| std::io::copy(&mut file, &mut copy).map(drop))
                .map_err(|cause| Error::cannot_write(&to, cause))?,
        }
    }
    Ok(scratch)
}

fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))
}
