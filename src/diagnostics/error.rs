//! What stops a run.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Fault;

/// Why a run failed. Any earlier output is untouched.
#[derive(Clone, Debug)]
pub struct Error {
    pub(super) kind: ErrorKind,
    pub(super) fault: Fault,
}

/// The kinds of [`Error`]. Reports spell them in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The options make no sense together.
    Usage,
    /// An input is missing, malformed or of an unknown kind.
    BadInput,
    /// A chunk of a world cannot be read.
    DamagedChunk,
    /// A pack cannot be opened.
    BadPack,
    /// The game's assets are needed and were not found.
    NoAssets,
    /// The export would hold no faces.
    NothingToDraw,
    /// There were warnings, and the run was strict.
    Strict,
    /// The export would pass a limit on its size.
    TooLarge,
    /// The output cannot be written.
    CannotWrite,
}

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Fault::new(message).error(kind)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn into_fault(self) -> Fault {
        self.fault
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(f)
    }
}

impl std::error::Error for Error {}
