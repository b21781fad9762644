//! What the reviewer should act on.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Citation, Side};
use crate::RepoPath;

/// Something that the reviewer should act on, from any rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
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
    /// The pass that raised it. A plain finding has none.
    #[serde(default)]
    pub pass: Option<String>,
    /// What happens if it stays, where a specialist said.
    #[serde(default)]
    pub consequence: Option<String>,
    /// The lines that it rests on.
    #[serde(default)]
    pub citations: Vec<Citation>,
    /// A checked replacement for its lines.
    #[serde(default)]
    pub fix: Option<Fix>,
    /// What a second run made of a model's finding. A plain finding has none, and nor has one that was not put to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Challenge>,
    /// The other findings that have the same cause, and that it stands for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same_cause: Vec<SameCause>,
}

/// A fresh run's try at refuting a model's [`Finding`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Challenge {
    /// How it ended.
    pub state: ChallengeState,
    /// Why.
    pub reason: String,
    /// The lines that the run read, and that decide it.
    pub citations: Vec<Citation>,
}

/// How a [`Challenge`] ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChallengeState {
    /// The second run agrees.
    Upheld,
    /// The second run or a plain fact shows that it is wrong. It is then in [`Review::refuted`](crate::Review::refuted).
    Refuted,
    /// The second run failed, could not tell, or cited nothing that it had read.
    Unchecked,
}

/// A finding that was merged into another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SameCause {
    /// The id that it had.
    pub id: String,
    /// Its rule.
    pub rule: String,
    /// What it said.
    pub message: String,
}

impl Finding {
    /// A finding with no place and no advice yet.
    pub(crate) fn new(id: String, rule: impl Into<String>, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            id,
            rule: rule.into(),
            severity,
            path: None,
            side: None,
            line: None,
            message: message.into(),
            why: String::new(),
            check: String::new(),
            action: String::new(),
            part: None,
            pass: None,
            consequence: None,
            citations: Vec::new(),
            fix: None,
            challenge: None,
            same_cause: Vec::new(),
        }
    }

    /// Whether it is the finding with this id, or stands for it.
    pub(crate) fn covers(&self, id: &str) -> bool {
        self.id == id || self.same_cause.iter().any(|other| other.id == id)
    }

    /// Whether a second run has tried to refute it, and agrees with it.
    pub fn is_upheld(&self) -> bool {
        self.challenge.as_ref().is_some_and(|challenge| challenge.state == ChallengeState::Upheld)
    }
}

/// New text for lines that were added or lie in a changed entity, in the file of its [`Finding`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Fix {
    /// The first line that it replaces, in the head.
    pub from: u32,
    /// The last.
    pub to: u32,
    /// The new lines, without their endings. With none, the range is deleted.
    pub lines: Vec<String>,
}

/// How grave a [`Finding`] is. The gravest sorts first, and so is the least by `<`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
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

impl Severity {
    /// Its name in JSON and on the command line, such as `must-fix`.
    pub fn name(self) -> &'static str {
        match self {
            Self::MustFix => "must-fix",
            Self::ShouldFix => "should-fix",
            Self::Suggestion => "suggestion",
        }
    }
}

/// In words, such as `must fix`.
impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::MustFix => "must fix",
            Self::ShouldFix => "should fix",
            Self::Suggestion => "suggestion",
        })
    }
}
