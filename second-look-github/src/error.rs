//! Why a pull request could not be read.

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with one kind for each thing that a caller can do about it.
///
/// Each message names the cause and the next step, and never holds a token. It may quote the
/// server, so a renderer must escape it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name, address or token is malformed: correct it.
    #[error("{0}")]
    Invalid(String),
    /// The server wants a token, or refused the one that it got: give a valid one.
    #[error("{0}")]
    Unauthorized(String),
    /// The token may not do this: grant it access.
    #[error("{0}")]
    Forbidden(String),
    /// There is no such thing, or the token may not see it: correct the name or the token.
    #[error("{0}")]
    NotFound(String),
    /// The server understood the request and would not carry it out: change the request.
    #[error("{0}")]
    Refused(String),
    /// A rate limit lasts longer than the client would wait: try again later.
    #[error("{0}")]
    RateLimited(String),
    /// The server could not be reached, failed, or did not answer as GitHub does: check the network.
    #[error("{0}")]
    Unavailable(String),
    /// The commits could not be fetched: try again, or fetch them another way.
    #[error("{0}")]
    Fetch(String),
    /// The cache could not be read or written: repair or move it.
    #[error("{0}")]
    Cache(String),
    /// The caller cancelled the work.
    #[error("the review was cancelled")]
    Cancelled,
}

/// The innermost cause, which is the one that names what happened, such as "Connection refused".
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
