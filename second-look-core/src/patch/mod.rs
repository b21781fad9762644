//! Unified diffs and `git format-patch` mail.

use crate::{Change, Error, Repository, Result};

impl Change {
    /// The change that a unified diff or `git format-patch` mail makes.
    pub fn from_patch(_patch: &[u8], _repository: Option<&Repository>) -> Result<Self> {
        Err(Error::Invalid("patches cannot be read yet".to_owned()))
    }
}
