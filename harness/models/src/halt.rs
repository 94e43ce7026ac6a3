//! The first error that stops the run.

use std::sync::Arc;

use ragtrial_core::Error;
use tokio::sync::SetOnce;

use crate::CallError;

/// Shared by everything that may start a call.
#[derive(Clone, Default)]
pub(crate) struct Halt(Arc<SetOnce<Error>>);

impl Halt {
    /// Later causes are dropped: they tend to be consequences of the first.
    pub fn raise(&self, cause: &Error) {
        let _ = self.0.set(cause.clone());
    }

    pub fn check(&self) -> Result<(), CallError> {
        self.0
            .get()
            .map_or(Ok(()), |cause| Err(CallError::Stop(cause.clone())))
    }

    /// Waits, unless the run stops meanwhile.
    pub async fn sleep(&self, duration: std::time::Duration) -> Result<(), CallError> {
        let _ = tokio::time::timeout(duration, self.0.wait()).await;
        self.check()
    }
}
