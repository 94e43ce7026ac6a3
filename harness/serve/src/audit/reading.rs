//! A tenant's records, and counts of them.

use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::database::{Cell, Row, Statement};
use super::{Audit, REVIEWER};
use crate::guard::Tenant;
use crate::problem::{Code, Problem};
use crate::stamp;
use crate::wire::Record;

macro_rules! records {
    ($($condition:literal),+) => {
        concat!(
            "SELECT id, received_at, outcome, request, result, \
             (SELECT COUNT(*) FROM audit_labels WHERE request_id = r.id) \
             FROM audit_requests r WHERE tenant = $1 AND ",
            $($condition),+
        )
    };
}
macro_rules! page {
    ($condition:literal) => {
        records!(
            $condition,
            " (received_at, id) > ($2, $3) ORDER BY received_at, id LIMIT $4"
        )
    };
}

const LABELS: &str =
    "SELECT source, label FROM audit_labels WHERE request_id = $1 ORDER BY received_at, id";
const WAITING: &str = "SELECT COUNT(*) FROM audit_requests WHERE tenant = $1 AND queued = 1";
const TALLIES: &str = "SELECT received_at / $3, fingerprint, outcome, COUNT(*) \
     FROM audit_requests WHERE tenant = $1 AND received_at >= $2 GROUP BY 1, 2, 3";
const RISKS: &str = "SELECT drift_risk FROM audit_requests WHERE tenant = $1 AND received_at >= $2 \
     AND fingerprint = $3 AND drift_risk IS NOT NULL ORDER BY received_at DESC LIMIT 10000";

#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// Those that a person has said anything about.
    Commented,
    Queued,
}

/// Where a page ended. The default is before the first record.
#[derive(Clone, Default)]
pub struct Cursor {
    pub at: i64,
    pub id: String,
}

pub struct Tally {
    /// When its period began.
    pub from: i64,
    pub fingerprint: String,
    pub outcome: String,
    pub count: u64,
}

impl Audit {
    /// Another tenant's record is as absent as one that never was.
    pub async fn find(&self, tenant: &Tenant, id: &str) -> Result<Record, Problem> {
        let absent = || {
            let help = "send the `request_id` of a reply to this tenant, within the retention";
            Code::NotFound.because("the audit log has no such request", help)
        };
        let id = Uuid::parse_str(id).map_err(|_| absent())?.to_string();
        let one = Statement::new(records!("id = $2"), [tenant.name().into(), Cell::Text(id)]);
        let (mut found, _) = self.noted(self.records(one).await)?;
        found.pop().ok_or_else(absent)
    }

    /// Oldest first.
    pub async fn page(
        &self,
        tenant: &Tenant,
        selection: Selection,
        after: Cursor,
        most: u32,
    ) -> Result<(Vec<Record>, Cursor), Problem> {
        let sql = match selection {
            Selection::All => page!(""),
            Selection::Commented => {
                page!("EXISTS (SELECT 1 FROM audit_labels WHERE request_id = r.id) AND")
            }
            Selection::Queued => page!("queued = 1 AND"),
        };
        let (at, most) = (Cell::Integer(after.at), Cell::Integer(most.into()));
        let values = [tenant.name().into(), at, Cell::Text(after.id), most];
        self.noted(self.records(Statement::new(sql, values)).await)
    }

    pub async fn waiting(&self, tenant: &Tenant) -> Result<u64, Problem> {
        let count = Statement::new(WAITING, [tenant.name().into()]);
        let counts = self
            .read(count, |row| row.integer(0).map(i64::unsigned_abs))
            .await?;
        Ok(counts.iter().sum())
    }

    /// Periods are `period` microseconds long, counted from 1970.
    pub async fn tallies(
        &self,
        tenant: &Tenant,
        since: i64,
        period: i64,
    ) -> Result<Vec<Tally>, Problem> {
        let values = [
            tenant.name().into(),
            Cell::Integer(since),
            Cell::Integer(period),
        ];
        let tally = |row: &Row| {
            Ok(Tally {
                from: row.integer(0)? * period,
                fingerprint: row.text(1)?.to_owned(),
                outcome: row.text(2)?.to_owned(),
                count: row.integer(3)?.unsigned_abs(),
            })
        };
        self.read(Statement::new(TALLIES, values), tally).await
    }

    /// The newest 10,000.
    pub async fn drift_risks(
        &self,
        tenant: &Tenant,
        since: i64,
        fingerprint: &str,
    ) -> Result<Vec<f64>, Problem> {
        let values = [
            tenant.name().into(),
            Cell::Integer(since),
            fingerprint.into(),
        ];
        self.read(Statement::new(RISKS, values), |row| row.real(0))
            .await
    }

    async fn read<T>(
        &self,
        statement: Statement,
        each: impl Fn(&Row) -> Result<T, String>,
    ) -> Result<Vec<T>, Problem> {
        let rows = self.database.query(statement).await;
        self.noted(rows.and_then(|rows| rows.iter().map(each).collect()))
    }

    async fn records(&self, statement: Statement) -> Result<(Vec<Record>, Cursor), String> {
        let (mut records, mut end) = (Vec::new(), Cursor::default());
        for row in self.database.query(statement).await? {
            let (id, at) = (row.text(0)?, row.integer(1)?);
            let mut record = Record {
                request_id: id.to_owned(),
                received_at: stamp::written(at),
                outcome: row.text(2)?.to_owned(),
                request: stored(id, row.text(3)?)?,
                result: stored(id, row.text(4)?)?,
                feedback: Vec::new(),
                reviews: Vec::new(),
            };
            if row.integer(5)? > 0 {
                for label in self
                    .database
                    .query(Statement::new(LABELS, [id.into()]))
                    .await?
                {
                    match label.text(0)? {
                        REVIEWER => record.reviews.push(stored(id, label.text(1)?)?),
                        _ => record.feedback.push(stored(id, label.text(1)?)?),
                    }
                }
            }
            records.push(record);
            end = Cursor {
                at,
                id: id.to_owned(),
            };
        }
        Ok((records, end))
    }
}

fn stored<T: DeserializeOwned>(id: &str, json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|_| format!("the record {id} is damaged"))
}
