//! What the reviewer should act on.

use serde::{Deserialize, Serialize};

use super::Side;
use crate::RepoPath;

/// Something that the reviewer should act on, from any rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// Stays the same when lines shift.
    pub id: String,
    /// `family/name`, such as `secret/github-token`.
    pub rule: String,
    /// How grave it is.
    pub severity: Severity,
    /// The changed file that it is in.
    pub path: Option<RepoPath>,
    /// The side that `line` counts on.
    pub side: Option<Side>,
    /// Its line, from 1.
    pub line: Option<u32>,
    /// What was found, in one line.
    pub message: String,
    /// Why it matters.
    pub why: String,
    /// What to check.
    pub check: String,
    /// What to do.
    pub action: String,
    /// The id of its part.
    pub part: Option<String>,
}

/// How grave a [`Finding`] is. The gravest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// The change should not be merged with it.
    MustFix,
    /// Likely a mistake.
    ShouldFix,
    /// Worth a look.
    Suggestion,
}
