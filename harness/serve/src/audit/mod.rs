//! The audit log: every request with its result, and what people said about it.
//!
//! Each query that reads it has a [`Tenant`] in its condition.

mod database;
mod postgres;
mod reading;
mod sqlite;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::guard::Tenant;
use crate::health::Health;
use crate::problem::{Code, Problem};
use crate::stamp::Stamp;
use crate::wire::{Feedback, Outcome, Record, Review};
use database::{Cell, Database, Statement};
pub use reading::{Cursor, Selection, Tally};
use writer::Writer;

/// How long a commit may take.
pub const PATIENCE: Duration = Duration::from_secs(5);

const REVIEWER: &str = "reviewer";
const USER: &str = "user";

/// A stream writes its row again as it grows.
const RECORD: &str = "INSERT INTO audit_requests \
     (id, tenant, received_at, fingerprint, outcome, risk, drift_risk, queued, request, result) \
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO UPDATE SET \
     outcome = $5, risk = $6, drift_risk = $7, request = $9, result = $10, \
     queued = CASE WHEN audit_requests.queued = 1 THEN 1 ELSE $8 END";
/// Writes nothing if retention has just deleted the request.
const LABEL: &str = "INSERT INTO audit_labels (id, request_id, received_at, source, label) \
     SELECT $1, id, $3, $4, $5 FROM audit_requests WHERE id = $2 ON CONFLICT (id) DO NOTHING";
const QUEUE: &str = "UPDATE audit_requests SET queued = $2 WHERE id = $1";

pub struct Entry {
    pub tenant: Tenant,
    pub stamp: Stamp,
    pub fingerprint: String,
    pub outcome: Outcome,
    pub risk: Option<f64>,
    pub drift_risk: Option<f64>,
    pub is_queued: bool,
    /// Both as JSON.
    pub request: String,
    pub result: String,
}

pub struct Audit {
    database: Arc<Database>,
    writer: Writer,
    health: Health,
}

impl Audit {
    pub async fn open(address: &str, retention: Option<Duration>) -> ragtrial_core::Result<Self> {
        let database = Arc::new(Database::open(address).await?);
        if let Some(retention) = retention {
            tokio::spawn(writer::expire(Arc::clone(&database), retention));
        }
        Ok(Self {
            writer: Writer::start(Arc::clone(&database)),
            database,
            health: Health::of("the audit log"),
        })
    }

    pub fn place(&self) -> &str {
        self.database.place()
    }

    /// Takes a write's way, through the same queue and lock.
    pub async fn check(&self) -> Result<(), Problem> {
        let nothing = Statement::new(QUEUE, ["".into(), Cell::Integer(0)]);
        self.noted(self.writer.write(nothing).await)
    }

    pub async fn record(&self, entry: Entry) -> Result<(), Problem> {
        let values = [
            Cell::Text(entry.stamp.id),
            entry.tenant.name().into(),
            Cell::Integer(entry.stamp.at),
            Cell::Text(entry.fingerprint),
            entry.outcome.as_str().into(),
            Cell::Real(entry.risk),
            Cell::Real(entry.drift_risk),
            Cell::Integer(entry.is_queued.into()),
            Cell::Text(entry.request),
            Cell::Text(entry.result),
        ];
        self.noted(self.writer.write(Statement::new(RECORD, values)).await)
    }

    pub async fn add_review(&self, of: &Record, review: &Review) -> Result<(), Problem> {
        self.label(of, REVIEWER, json!(review).to_string(), Some(false))
            .await
    }

    pub async fn add_feedback(
        &self,
        of: &Record,
        feedback: &Feedback,
        queues: bool,
    ) -> Result<(), Problem> {
        self.label(
            of,
            USER,
            json!(feedback).to_string(),
            queues.then_some(true),
        )
        .await
    }

    async fn label(
        &self,
        of: &Record,
        source: &str,
        label: String,
        is_queued: Option<bool>,
    ) -> Result<(), Problem> {
        let (stamp, request) = (Stamp::new(), of.request_id.as_str());
        let at = Cell::Integer(stamp.at);
        let label = [
            Cell::Text(stamp.id),
            request.into(),
            at,
            source.into(),
            Cell::Text(label),
        ];
        let queue = |is: bool| Statement::new(QUEUE, [request.into(), Cell::Integer(is.into())]);
        let statements = [Statement::new(LABEL, label)]
            .into_iter()
            .chain(is_queued.map(queue));
        self.noted(self.database.commit(statements.collect()).await.map(drop))
    }

    /// The cause is for the operator, and not for a client.
    fn noted<T>(&self, result: Result<T, String>) -> Result<T, Problem> {
        self.health.note(result).ok_or_else(|| {
            let help = "send it again later; the service's standard error has the cause";
            Code::AuditUnavailable.because("the audit log is not available", help)
        })
    }
}
