//! Commits the requests that arrive together as one, since a commit costs far more than a row.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::PATIENCE;
use super::database::{Cell, Database, Statement};
use crate::health::Health;
use crate::stamp;

const MOST_WAITING: usize = 4096;
const MOST_IN_A_COMMIT: usize = 256;

const DELETE_SOME_OLD: &str = "DELETE FROM audit_requests WHERE id IN \
     (SELECT id FROM audit_requests WHERE received_at < $1 LIMIT 500)";

type Errand = (Statement, oneshot::Sender<Result<(), String>>);

pub struct Writer(mpsc::Sender<Errand>);

impl Writer {
    pub fn start(database: Arc<Database>) -> Self {
        let (errands, mut waiting) = mpsc::channel::<Errand>(MOST_WAITING);
        tokio::spawn(async move {
            let mut group = Vec::new();
            while waiting.recv_many(&mut group, MOST_IN_A_COMMIT).await > 0 {
                let (statements, replies): (_, Vec<_>) = group.drain(..).unzip();
                let done = database.commit(statements).await.map(drop);
                for reply in replies {
                    // The client may have left.
                    let _ = reply.send(done.clone());
                }
            }
        });
        Self(errands)
    }

    /// Waits for the commit under way, and then for its own.
    pub async fn write(&self, statement: Statement) -> Result<(), String> {
        let (reply, done) = oneshot::channel();
        let queued = self.0.try_send((statement, reply));
        queued.map_err(|_| "too many writes are waiting".to_owned())?;
        match tokio::time::timeout(PATIENCE * 2, done).await {
            Ok(Ok(done)) => done,
            _ => Err(format!("no commit in {:?}", PATIENCE * 2)),
        }
    }
}

/// For ever deletes the requests that are older than `retention`, and their labels.
pub async fn expire(database: Arc<Database>, retention: Duration) {
    let health = Health::of("the audit log, for its retention,");
    let pause = (retention / 10).clamp(Duration::from_millis(100), Duration::from_secs(60));
    loop {
        let before = Cell::Integer(stamp::now().saturating_sub(stamp::micros(retention)));
        let deleted = database
            .commit(vec![Statement::new(DELETE_SOME_OLD, [before])])
            .await;
        // A short pause between batches lets requests write.
        let is_behind = health.note(deleted).is_some_and(|deleted| deleted > 0);
        tokio::time::sleep(if is_behind {
            Duration::from_millis(10)
        } else {
            pause
        })
        .await;
    }
}
