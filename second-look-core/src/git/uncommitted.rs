//! The targets that are not commits yet.

use std::path::PathBuf;

use super::Repository;
use super::history::History;
use crate::{Change, Error, Result};

impl Repository {
    pub(super) fn staged(&self, _: &History<'_>) -> Result<Change> {
        Err(Error::Invalid("the index cannot be read yet".to_owned()))
    }

    pub(super) fn worktree(&self, history: &History<'_>) -> Result<Change> {
        self.staged(history)
    }

    pub(super) fn paths(&self, history: &History<'_>, _: &[PathBuf]) -> Result<Change> {
        self.staged(history)
    }
}
