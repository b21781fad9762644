//! Why a library could not be fetched.

use std::io;
use std::path::Path;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with one kind for each thing that a caller can do about it.
///
/// A message may quote text from the change or from a server, so a renderer must escape it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing pins the library. The message lists the files that were read.
    #[error("{0}")]
    NotPinned(String),
    /// No address is known for the library's registry: fill in the setting that the message names.
    #[error("{0}")]
    NoAddress(String),
    /// An address or a licence does not allow it.
    #[error("{0}")]
    Refused(String),
    /// The server, or the cache, has no such file.
    #[error("{0}")]
    NotFound(String),
    /// The server could not be reached, or failed: try again.
    #[error("{0}")]
    Network(String),
    /// The download is not the file that is pinned: do not trust it.
    #[error("{file} should have the hash {expected}, but the download has {found}. Nothing was unpacked")]
    #[non_exhaustive]
    Mismatch {
        /// The file's name.
        file: String,
        /// The hash that it should have.
        expected: String,
        /// The hash that it has.
        found: String,
    },
    /// The package leads to no source.
    #[error("{why}")]
    #[non_exhaustive]
    NoSource {
        /// What is missing, and what the licence allows.
        why: String,
        /// Whether [`Fetcher::decompile`](crate::Fetcher::decompile) is offered in its place.
        decompile: bool,
    },
    /// A download or what it unpacks to is past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// The review's budget is used up: raise it.
    #[error(transparent)]
    OverBudget(#[from] second_look_core::OverBudget),
    /// A setting, an archive or a server's answer is malformed.
    #[error("{0}")]
    Invalid(String),
    /// A program that is needed is absent or failed: install it.
    #[error("{0}")]
    Program(String),
    /// The project or the cache could not be read or written: repair it, or its permissions.
    #[error("{0}")]
    Disk(String),
    /// The caller cancelled the work.
    #[error("the fetch was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn disk(path: &Path, error: io::Error) -> Self {
        Self::Disk(format!("cannot use {}: {error}. Check the cache folder's space and permissions", path.display()))
    }

    /// The error that one of our readers failed with, or else that `what` is damaged.
    pub(crate) fn reading(what: &str, error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::damaged(what, error))
    }

    pub(crate) fn damaged(what: &str, why: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("{what} cannot be read: {why}"))
    }
}

impl From<second_look_core::Error> for Error {
    fn from(error: second_look_core::Error) -> Self {
        match error {
            second_look_core::Error::Cancelled => Self::Cancelled,
            error => Self::Disk(error.to_string()),
        }
    }
}
