//! The little that the audit log needs of SQLite or PostgreSQL, so that each query is written once.

use ragtrial_core::Result;

use super::postgres::Postgres;
use super::sqlite::Sqlite;

/// Each takes the tables from the version before it to its own, which is its place from 1.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/1.sql")];

pub const CREATE_VERSIONS: &str =
    "CREATE TABLE IF NOT EXISTS audit_migrations (version BIGINT PRIMARY KEY)";
pub const VERSION: &str = "SELECT COALESCE(MAX(version), 0) FROM audit_migrations";

/// The script that brings tables of this version up to date.
pub fn migrations_after(version: i64) -> Result<String, String> {
    let known = MIGRATIONS.len() as i64;
    if version > known {
        return Err(format!(
            "a newer ragtrial wrote it: its format is version {version}, and this one knows {known}"
        ));
    }
    let due = MIGRATIONS.iter().zip(1..).filter(|(_, to)| *to > version);
    let step = |(sql, to)| format!("{sql}\nINSERT INTO audit_migrations VALUES ({to});\n");
    Ok(due.map(step).collect())
}

pub enum Cell {
    Text(String),
    Integer(i64),
    Real(Option<f64>),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// SQL with `$1`, `$2` and so on. It must do no harm when it runs twice.
pub struct Statement {
    pub sql: &'static str,
    pub values: Vec<Cell>,
}

impl Statement {
    pub fn new(sql: &'static str, values: impl Into<Vec<Cell>>) -> Self {
        Self {
            sql,
            values: values.into(),
        }
    }
}

pub struct Row(pub Vec<Cell>);

impl Row {
    pub fn text(&self, column: usize) -> Result<&str, String> {
        match self.0.get(column) {
            Some(Cell::Text(text)) => Ok(text),
            _ => Err(format!("column {column} is not text")),
        }
    }

    pub fn integer(&self, column: usize) -> Result<i64, String> {
        match self.0.get(column) {
            Some(Cell::Integer(number)) => Ok(*number),
            _ => Err(format!("column {column} is not a whole number")),
        }
    }

    pub fn real(&self, column: usize) -> Result<f64, String> {
        match self.0.get(column) {
            Some(Cell::Real(Some(number))) => Ok(*number),
            _ => Err(format!("column {column} is not a number")),
        }
    }
}

pub enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

impl Database {
    /// Creates or migrates the tables.
    pub async fn open(address: &str) -> Result<Self> {
        // Whatever may hold a password must not become a file's name.
        match address.contains("://") || address.contains("password=") {
            true => Postgres::open(address).await.map(Self::Postgres),
            false => Sqlite::open(address.as_ref()).map(Self::Sqlite),
        }
    }

    /// Where it is, without a password.
    pub fn place(&self) -> &str {
        match self {
            Self::Sqlite(sqlite) => &sqlite.place,
            Self::Postgres(postgres) => &postgres.place,
        }
    }

    pub async fn query(&self, statement: Statement) -> Result<Vec<Row>, String> {
        match self {
            Self::Sqlite(sqlite) => sqlite.query(statement).await,
            Self::Postgres(postgres) => postgres.query(&statement).await,
        }
    }

    /// All or none, and on disk before it returns. Gives the number of rows that changed.
    pub async fn commit(&self, statements: Vec<Statement>) -> Result<u64, String> {
        match self {
            Self::Sqlite(sqlite) => sqlite.commit(statements).await,
            Self::Postgres(postgres) => postgres.commit(&statements).await,
        }
    }
}
