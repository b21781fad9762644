//! What a repository says about its own reviews.

use crate::{Change, NotDone, Options, RepoPath, Result};

/// The base snapshot's `.second-look.toml`, with the caller's excludes.
pub(crate) struct Settings {}

impl Settings {
    pub fn read(_change: &Change, _options: &Options, _not_done: &mut Vec<NotDone>) -> Result<Self> {
        Ok(Self {})
    }

    pub fn excludes(&self, _path: &RepoPath) -> bool {
        false
    }

    pub fn is_sensitive(&self, _path: &RepoPath) -> bool {
        false
    }

    pub fn turns_off(&self, _rule: &str, _path: &RepoPath) -> bool {
        false
    }
}
