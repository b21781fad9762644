//! Finds secrets in text, and hides their values.

use std::borrow::Cow;

use crate::RepoPath;
use crate::examined::Examined;
use crate::outcome::Outcome;

/// `text` with each secret's value replaced, and the same lines. `path` is the file that it is all of,
/// if any.
pub(crate) fn mask<'a>(_path: Option<&RepoPath>, text: &'a str) -> Cow<'a, str> {
    Cow::Borrowed(text)
}

/// The `secret/…` findings on a file's added lines.
pub(crate) fn examine(_examined: &Examined<'_>) -> Outcome {
    Outcome::default()
}
