//! The audit log in PostgreSQL, which replicas share.

use std::time::Duration;

use deadpool_postgres::{Manager, Object, Pool, PoolError};
use futures::future::try_join_all;
use ragtrial_core::{Error, Result};
use rustls::ClientConfig;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::time::{Instant, timeout_at};
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Config, NoTls};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::PATIENCE;
use super::database::{CREATE_VERSIONS, Cell, Row, Statement, VERSION, migrations_after};

const CONNECTIONS_FOR_READING: usize = 4;
const CONNECTIONS_FOR_WRITING: usize = 2;
const PATIENCE_FOR_READING: Duration = Duration::from_secs(30);
/// Replicas that start together migrate one after the other. The number is "ragtrial" in ASCII.
const LOCK: &str = "SELECT pg_advisory_xact_lock(8241982542898094444)";
const HELP: &str = "write it as postgres://USER:PASSWORD@HOST:5432/DATABASE; \
                    add ?sslmode=require for TLS with a certificate that this machine trusts";

pub struct Postgres {
    pub place: String,
    /// Their own connections, so that an export never holds up a write.
    readers: Pool,
    writers: Pool,
}

impl Postgres {
    pub async fn open(address: &str) -> Result<Self> {
        // The parser's message could quote a password.
        let mut config: Config = address.parse().map_err(|_| {
            Error::input("the address of the audit log cannot be read").with_help(HELP)
        })?;
        let place = place(&config);
        let refuse = |cause: String| {
            Error::input(format!("cannot open the audit log {place}: {cause}")).with_help(HELP)
        };
        // Certificates are always verified, and a stock server offers one that it signed itself.
        let tls = match config.get_ssl_mode() {
            SslMode::Require => {
                let tls = ClientConfig::with_platform_verifier();
                let tls = tls.map_err(|cause| refuse(cause.to_string()))?;
                Some(MakeRustlsConnect::new(tls))
            }
            _ => None,
        };
        config.application_name("ragtrial");
        let pool = |size| {
            let manager = match &tls {
                Some(tls) => Manager::new(config.clone(), tls.clone()),
                None => Manager::new(config.clone(), NoTls),
            };
            let pool = Pool::builder(manager).max_size(size).build();
            pool.map_err(|cause| refuse(cause.to_string()))
        };
        let (readers, writers) = (
            pool(CONNECTIONS_FOR_READING)?,
            pool(CONNECTIONS_FOR_WRITING)?,
        );
        let mut client = connect(&writers, Instant::now() + PATIENCE)
            .await
            .map_err(refuse)?;
        migrate(&mut client).await.map_err(refuse)?;
        Ok(Self {
            place,
            readers,
            writers,
        })
    }

    pub async fn query(&self, statement: &Statement) -> Result<Vec<Row>, String> {
        twice(&self.readers, PATIENCE_FOR_READING, Work::Query(statement))
            .await
            .map(|done| done.0)
    }

    pub async fn commit(&self, statements: &[Statement]) -> Result<u64, String> {
        twice(&self.writers, PATIENCE, Work::Commit(statements))
            .await
            .map(|done| done.1)
    }
}

#[derive(Clone, Copy)]
enum Work<'a> {
    Query(&'a Statement),
    Commit(&'a [Statement]),
}

impl Work<'_> {
    /// The rows that were read, and how many changed.
    async fn on(self, client: &mut Object) -> Result<(Vec<Row>, u64), tokio_postgres::Error> {
        match self {
            Self::Query(statement) => {
                let prepared = client.prepare_cached(statement.sql).await?;
                let rows = client.query(&prepared, &values(statement)).await?;
                Ok((rows.iter().map(row).collect::<Result<_, _>>()?, 0))
            }
            Self::Commit(statements) => {
                let (all, mut prepared) = (client.transaction().await?, Vec::new());
                for statement in statements {
                    prepared.push((all.prepare_cached(statement.sql).await?, values(statement)));
                }
                // They are sent in this order, without waiting for each other's replies.
                let mut sent = Vec::new();
                for (statement, values) in &prepared {
                    sent.push(all.execute(statement, values));
                }
                let changed = try_join_all(sent).await?.iter().sum();
                all.commit().await.map(|()| (Vec::new(), changed))
            }
        }
    }
}

/// A kept connection may have died unseen, so a failure is tried once more on a new one.
async fn twice(pool: &Pool, patience: Duration, work: Work<'_>) -> Result<(Vec<Row>, u64), String> {
    let deadline = Instant::now() + patience;
    let once = async || {
        let mut client = connect(pool, deadline).await?;
        let done = match timeout_at(deadline, work.on(&mut client)).await {
            Ok(done) => done.map_err(explained),
            Err(_) => Err(format!("no reply in {patience:?}")),
        };
        if done.is_err() {
            drop(Object::take(client));
            pool.retain(|_, _| false);
        }
        done
    };
    match once().await {
        Err(_) if Instant::now() < deadline => once().await,
        done => done,
    }
}

async fn connect(pool: &Pool, deadline: Instant) -> Result<Object, String> {
    match timeout_at(deadline, pool.get()).await {
        Ok(Ok(client)) => Ok(client),
        Ok(Err(PoolError::Backend(cause))) => Err(explained(cause)),
        Ok(Err(cause)) => Err(cause.to_string()),
        Err(_) => Err("no connection was made in time".to_owned()),
    }
}

async fn migrate(client: &mut Object) -> Result<(), String> {
    let all = client.transaction().await.map_err(explained)?;
    all.batch_execute(&format!("{LOCK}; {CREATE_VERSIONS}"))
        .await
        .map_err(explained)?;
    let version = all
        .query_one(VERSION, &[])
        .await
        .and_then(|row| row.try_get(0));
    let due = migrations_after(version.map_err(explained)?)?;
    all.batch_execute(&due).await.map_err(explained)?;
    all.commit().await.map_err(explained)
}

/// A server's error has a detail that may quote a row, which is left out.
fn explained(error: tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(&error)) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

fn place(config: &Config) -> String {
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(name)) => name.as_str(),
        _ => "localhost",
    };
    let port = config.get_ports().first().unwrap_or(&5432);
    format!(
        "postgres://{host}:{port}/{}",
        config.get_dbname().unwrap_or_default()
    )
}

fn values(statement: &Statement) -> Vec<&(dyn ToSql + Sync)> {
    fn value(cell: &Cell) -> &(dyn ToSql + Sync) {
        match cell {
            Cell::Text(text) => text,
            Cell::Integer(number) => number,
            Cell::Real(number) => number,
        }
    }
    statement.values.iter().map(value).collect()
}

fn row(row: &tokio_postgres::Row) -> Result<Row, tokio_postgres::Error> {
    let cell = |(place, column): (usize, &tokio_postgres::Column)| match *column.type_() {
        Type::INT8 => row.try_get(place).map(Cell::Integer),
        Type::FLOAT8 => row.try_get(place).map(Cell::Real),
        _ => row.try_get(place).map(Cell::Text),
    };
    row.columns()
        .iter()
        .enumerate()
        .map(cell)
        .collect::<Result<_, _>>()
        .map(Row)
}
