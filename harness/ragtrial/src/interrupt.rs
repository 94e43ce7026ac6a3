//! Stops a run from another thread.

use ragtrial_models::Halt;

/// Asks a run to stop, as Ctrl-C does in the command. The library handles no signal itself.
///
/// Give a clone to [`Run::interrupt`](crate::Run::interrupt). Each run needs a new one.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(pub(crate) Halt);

impl Interrupt {
    /// No call starts from now on, and those under way get five seconds. The run then reports the
    /// trials that it has, with the interruption as its [`trouble`](crate::Outcome::trouble).
    pub fn raise(&self) {
        self.0.interrupt();
    }

    /// For `ragtrial synth`.
    pub(crate) fn into_halt(self) -> Halt {
        self.0
    }

    /// The error to leave with at once, while the run still reads its data and has nothing to save.
    pub(crate) fn before_any_call(&self) -> Option<crate::Error> {
        self.0.interruption().filter(|_| !self.0.is_heeded())
    }
}
