//! The one error type. Its kind decides the exit status.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose turn it is after an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The spec, the data or the command line must change.
    Input,
    /// The input was fine but the work could not finish; the same command may go on later.
    Unfinished,
    /// The work finished, and its results did not meet a gate.
    Gate,
}

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
}

impl Error {
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Input,
            message: message.into(),
            help: None,
        }
    }

    #[doc(hidden)]
    pub fn unfinished(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Unfinished,
            message: message.into(),
            help: None,
        }
    }

    #[doc(hidden)]
    pub fn gate(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Gate,
            message: message.into(),
            help: None,
        }
    }

    #[doc(hidden)]
    pub fn cannot_read(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    #[doc(hidden)]
    pub fn cannot_write(path: &Path, cause: impl Display) -> Self {
        Self::unfinished(format!("cannot write {}: {cause}", path.display()))
            .with_help("check the free space and the permissions, then run the same command again")
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Puts a place, such as `answers.csv, row 212`, in front of the message.
    #[doc(hidden)]
    pub fn at(mut self, place: impl Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do next.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}
