//! The call log's tables of batches, which outlive the process that sent them.

use std::sync::Arc;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use rusqlite::types::Type;
use rusqlite::{Connection, Row, params};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Chat;
use crate::log::CallLog;

const FORMAT_VERSION: i64 = 1;

/// A call in a batch, with all that is needed to log its reply.
pub(super) struct Item {
    pub key: String,
    pub run: u32,
    pub attempt: u32,
    pub chat: Chat,
}

/// A call, and its body as it was sent.
pub(super) type Parcel = (Arc<Item>, Value);

pub(super) struct Entry {
    pub number: i64,
    pub model: String,
    pub endpoint: String,
    pub sha256: Option<String>,
    pub mark: String,
    pub id: Option<String>,
    pub was_missing: bool,
}

pub(super) struct Ledger<'a>(pub &'a CallLog);

impl Ledger<'_> {
    /// Committed before the batch is created.
    pub fn open(&self, model: &ModelFacts, mark: String, parcels: &[Parcel]) -> Result<Entry> {
        let endpoint = model.endpoint.clone().unwrap_or_default();
        let number = self.0.with(|connection| {
            let change = connection.unchecked_transaction()?;
            change.execute_batch(include_str!("ledger.sql"))?;
            change.execute(
                "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, NULL, 'pending')",
                params![FORMAT_VERSION, model.name, endpoint, model.sha256, mark],
            )?;
            let number = change.last_insert_rowid();
            for (item, body) in parcels {
                let mut sent = body.clone();
                sent["messages"].take();
                let chat = serde_json::to_string(&item.chat)
                    .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
                change
                    .prepare_cached("INSERT INTO batch_calls VALUES (?, ?, ?, ?, ?, ?)")?
                    .execute(params![
                        number,
                        item.key,
                        item.run,
                        item.attempt,
                        chat,
                        sent.to_string()
                    ])?;
            }
            change.commit().map(|()| number)
        })?;
        Ok(Entry {
            number,
            model: model.name.clone(),
            endpoint,
            sha256: model.sha256.clone(),
            mark,
            id: None,
            was_missing: false,
        })
    }

    pub fn name(&self, entry: &Entry, id: &str) -> Result<()> {
        let update = "UPDATE batches SET id = ? WHERE number = ?";
        self.0
            .with(|log| log.execute(update, params![id, entry.number]).map(drop))
    }

    pub fn note_missing(&self, entry: &Entry) -> Result<()> {
        let update = "UPDATE batches SET state = 'missing' WHERE number = ?";
        self.0
            .with(|log| log.execute(update, [entry.number]).map(drop))
    }

    pub fn close(&self, entry: &Entry) -> Result<()> {
        self.0.with(|connection| {
            let (change, number) = (connection.unchecked_transaction()?, [entry.number]);
            change.execute("DELETE FROM batch_calls WHERE batch = ?", number)?;
            change.execute(
                "UPDATE batches SET state = 'closed' WHERE number = ?",
                number,
            )?;
            change.commit()
        })
    }

    pub fn knows(&self, id: &str) -> Result<bool> {
        let select = "SELECT EXISTS (SELECT 1 FROM batches WHERE id = ?)";
        self.0
            .with(|log| log.query_row(select, [id], |row| row.get(0)))
    }

    pub fn pending(&self) -> Result<Vec<Entry>> {
        let rows = self.0.with(pending_rows)?;
        let checked = |(format, entry)| match format > FORMAT_VERSION {
            false => Ok(entry),
            true => Err(Error::input(format!(
                "the call log has a pending batch of format {format}, and this ragtrial reads up \
                 to {FORMAT_VERSION}"
            ))
            .with_help("upgrade ragtrial, or choose another folder with --out")),
        };
        rows.into_iter().map(checked).collect()
    }

    pub fn parcels(&self, entry: &Entry) -> Result<Vec<Parcel>> {
        self.0.with(|connection| {
            let select = "SELECT key, run, attempt, chat, sent FROM batch_calls WHERE batch = ?";
            let mut select = connection.prepare(select)?;
            let parcels = select.query_map([entry.number], |row| {
                let item = Item {
                    key: row.get(0)?,
                    run: row.get(1)?,
                    attempt: row.get(2)?,
                    chat: json(row, 3)?,
                };
                Ok((Arc::new(item), json(row, 4)?))
            })?;
            parcels.collect()
        })
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(|cause| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into())
    })
}

fn pending_rows(connection: &Connection) -> rusqlite::Result<Vec<(i64, Entry)>> {
    if !connection.table_exists(None, "batches")? {
        return Ok(Vec::new());
    }
    let mut select = connection.prepare(
        "SELECT format, number, model, endpoint, mark, id, state = 'missing', sha256 FROM batches
         WHERE state != 'closed' ORDER BY number",
    )?;
    let rows = select.query_map([], |row| {
        let entry = Entry {
            number: row.get(1)?,
            model: row.get(2)?,
            endpoint: row.get(3)?,
            mark: row.get(4)?,
            id: row.get(5)?,
            was_missing: row.get(6)?,
            sha256: row.get(7)?,
        };
        Ok((row.get(0)?, entry))
    })?;
    rows.collect()
}
