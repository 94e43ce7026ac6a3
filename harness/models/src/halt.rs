//! The first error that stops the run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use ragtrial_core::Error;
use tokio::sync::SetOnce;

use crate::CallError;

/// How long the calls under way may take after an interruption. `docker stop` kills after 10 s.
const GRACE: Duration = Duration::from_secs(5);

/// Shared by everything that may start a call.
#[derive(Clone, Debug, Default)]
pub struct Halt(Arc<SetOnce<Error>>, Arc<Interruption>);

/// A stop from outside, which unlike the others does not wait long.
#[derive(Debug, Default)]
struct Interruption {
    cause: SetOnce<Error>,
    is_heeded: AtomicBool,
}

impl Halt {
    /// Later causes are dropped: they tend to be consequences of the first.
    pub fn raise(&self, cause: &Error) {
        let _ = self.0.set(cause.clone());
    }

    pub fn interrupt(&self) {
        let cause = Error::unfinished("interrupted")
            .with_help("run the same command again to go on; answered calls are kept");
        self.raise(&cause);
        let _ = self.1.cause.set(cause);
    }

    pub fn interruption(&self) -> Option<Error> {
        self.1.cause.get().cloned()
    }

    /// Tells whoever interrupts that there is now work to save.
    pub fn heed(&self) {
        self.1.is_heeded.store(true, SeqCst);
    }

    pub fn is_heeded(&self) -> bool {
        self.1.is_heeded.load(SeqCst)
    }

    /// Abandons `work` if it goes on for long after an interruption.
    pub async fn within_grace<T, E: From<Error>>(
        &self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let overdue = async {
            let cause = self.1.cause.wait().await;
            tokio::time::sleep(GRACE).await;
            cause.clone()
        };
        tokio::select! {
            biased;
            done = work => done,
            cause = overdue => Err(cause.into()),
        }
    }

    pub fn check(&self) -> Result<(), CallError> {
        self.0
            .get()
            .map_or(Ok(()), |cause| Err(CallError::Stop(cause.clone())))
    }

    /// Waits, unless the run stops meanwhile.
    pub async fn sleep(&self, duration: Duration) -> Result<(), CallError> {
        let _ = tokio::time::timeout(duration, self.0.wait()).await;
        self.check()
    }
}
