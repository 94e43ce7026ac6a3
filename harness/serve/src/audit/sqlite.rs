//! The audit log in a file.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ragtrial_core::{Error, Result};
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{CachedStatement, Connection, ToSql, TransactionBehavior, params_from_iter};

use super::PATIENCE;
use super::database::{CREATE_VERSIONS, Cell, Row, Statement, VERSION, migrations_after};

/// `FULL` makes a commit outlast a power cut, and `secure_delete` wipes what retention deletes.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
                        PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON";

type Shared = Arc<Mutex<Connection>>;

pub struct Sqlite {
    pub place: String,
    /// Its own connection, so that an export never holds up a write.
    reader: Shared,
    writer: Shared,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite gives some relative names, such as `:memory:`, another meaning.
        let open = std::path::absolute(path).and_then(|path| create(&path).map(|()| path));
        let open = open.map_err(Into::into).and_then(|path| {
            let mut writer = connect(&path)?;
            migrate(&mut writer)?;
            Ok(Self {
                place: path.display().to_string(),
                reader: Arc::new(Mutex::new(connect(&path)?)),
                writer: Arc::new(Mutex::new(writer)),
            })
        });
        open.map_err(|cause: Box<dyn std::error::Error>| {
            Error::input(format!(
                "cannot open the audit log {}: {cause}",
                path.display()
            ))
            .with_help("name another file with --database")
        })
    }

    pub async fn query(&self, statement: Statement) -> Result<Vec<Row>, String> {
        on_a_thread(&self.reader, move |connection| {
            let mut prepared = prepare(connection, &statement)?;
            let columns = 0..prepared.column_count();
            let rows = prepared.query_map(params_from_iter(&statement.values), |row| {
                let cells = columns.clone().map(|column| cell(row.get_ref(column)?));
                cells.collect::<rusqlite::Result<_>>().map(Row)
            })?;
            rows.collect()
        })
        .await
    }

    pub async fn commit(&self, statements: Vec<Statement>) -> Result<u64, String> {
        on_a_thread(&self.writer, move |connection| {
            let all = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut changed = 0;
            for statement in &statements {
                changed +=
                    prepare(&all, statement)?.execute(params_from_iter(&statement.values))?;
            }
            all.commit().map(|()| changed as u64)
        })
        .await
    }
}

/// The log holds users' text, so only its owner may read a new one.
fn create(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch(SETTINGS)?;
    Ok(connection)
}

fn migrate(connection: &mut Connection) -> Result<(), Box<dyn std::error::Error>> {
    let all = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    all.execute_batch(CREATE_VERSIONS)?;
    all.execute_batch(&migrations_after(
        all.query_row(VERSION, [], |row| row.get(0))?,
    )?)?;
    Ok(all.commit()?)
}

fn prepare<'a>(on: &'a Connection, statement: &Statement) -> rusqlite::Result<CachedStatement<'a>> {
    on.prepare_cached(&statement.sql.replace('$', "?"))
}

async fn on_a_thread<T: Send + 'static>(
    connection: &Shared,
    work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
) -> Result<T, String> {
    let connection = Arc::clone(connection);
    let work = move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
    let done = tokio::task::spawn_blocking(work)
        .await
        .map_err(|cause| cause.to_string())?;
    done.map_err(|cause| cause.to_string())
}

fn cell(value: ValueRef) -> rusqlite::Result<Cell> {
    Ok(match value {
        ValueRef::Null => Cell::Real(None),
        ValueRef::Integer(number) => Cell::Integer(number),
        ValueRef::Real(number) => Cell::Real(Some(number)),
        text => Cell::from(text.as_str()?),
    })
}

impl ToSql for Cell {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Text(text) => text.to_sql(to),
            Self::Integer(number) => number.to_sql(to),
            Self::Real(number) => number.to_sql(to),
        }
    }
}
