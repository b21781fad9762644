//! A whole review, and its files.

use serde::{Deserialize, Serialize};

use super::{Claim, Finding, Part, PassReport, Span};
use crate::{RepoPath, Usage};

/// What to read in a change, in what order, and why. It holds line ranges, not the diff's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Review {
    /// The version of this format.
    pub version: u32,
    /// The base commit, where the base is one.
    pub base: Option<String>,
    /// The head commit, where the head is one.
    pub head: Option<String>,
    /// What was compared, in words.
    pub compared: String,
    /// When no target was named, those that were passed over, in words.
    pub passed_over: Vec<String>,
    /// How many commits of the branch are among those.
    #[serde(default)]
    pub passed_over_commits: u32,
    /// The pull request's title, or the commit's subject.
    pub title: Option<String>,
    /// Who wrote the change.
    pub author: Option<String>,
    /// Those authors, one by one. A review that version 0.1.0 saved has none.
    #[serde(default)]
    pub authors: Vec<String>,
    /// The pull request's description in full, or the commit messages.
    pub description: Option<String>,
    /// The commits of a local range or branch, oldest first and without merges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<Commit>,
    /// The change's web page.
    pub url: Option<String>,
    /// A `sha256:` id of the exact change. It is salted if a changed file holds a hidden value.
    pub snapshot: String,
    /// The changed files, by path.
    pub files: Vec<FileChange>,
    /// The parts, in reading order. Every changed line is in exactly one.
    pub parts: Vec<Part>,
    /// The lines that follow from a stated rule, and so need no reading. The largest fold comes first.
    #[serde(default)]
    pub folds: Vec<super::Fold>,
    /// The documentation of the library APIs on added lines, once it has been looked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doc_links: Option<super::DocLinks>,
    /// What the reviewer should act on, gravest first.
    pub findings: Vec<Finding>,
    /// A model's findings that a second run or a plain fact has refuted. They count for nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refuted: Vec<Finding>,
    /// What the review as a whole left out. Each part has its own list too.
    pub not_done: Vec<NotDone>,
    /// How each pass went. It is empty in a plain review.
    #[serde(default)]
    pub passes: Vec<PassReport>,
    /// The change in a few sentences, in reading order. It is empty unless the `story` pass was accepted.
    #[serde(default)]
    pub story: Vec<Span>,
    /// What the change says of behaviour, and whether it holds.
    #[serde(default)]
    pub claims: Vec<Claim>,
    /// What the linked issues ask for, and whether the change does it. It is empty unless the `criteria` pass ran.
    #[serde(default)]
    pub criteria: Vec<super::Criterion>,
    /// The answers to the reviewer's asks, oldest first.
    #[serde(default)]
    pub answers: Vec<super::AskAnswer>,
    /// What the review has used.
    #[serde(default)]
    pub usage: Usage,
    /// Where the time went. Nothing else in a plain review differs between two runs.
    pub timings: Timings,
    #[serde(skip)]
    pub(crate) analysis: super::Kept,
}

/// One commit of a change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Commit {
    /// Its whole id.
    pub id: String,
    /// Who wrote it.
    pub author: String,
    /// The first line of its message.
    pub title: String,
}

impl Commit {
    /// The commit with this id, author and message.
    pub fn new(id: impl Into<String>, author: &str, message: &str) -> Self {
        let title = message.trim().lines().next().unwrap_or_default().to_owned();
        Self { id: id.into(), author: author.to_owned(), title }
    }
}

/// A changed file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileChange {
    /// Its head path, or its base path if it was deleted.
    pub path: RepoPath,
    /// Its base path, if it was renamed.
    pub old_path: Option<RepoPath>,
    /// Lines added.
    pub added: u32,
    /// Lines removed.
    pub removed: u32,
    /// What happened to it.
    pub status: FileStatus,
    /// What it holds.
    pub content: FileContent,
    /// The language that it is read as, such as `python`.
    pub language: Option<String>,
    /// The id of its content in the base snapshot. It is not git's if the content holds a hidden value.
    pub base_id: Option<String>,
    /// The id of its content in the head snapshot. It is not git's if the content holds a hidden value.
    pub head_id: Option<String>,
}

/// What a change does to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileStatus {
    /// It is only in the head.
    Added,
    /// It is only in the base.
    Deleted,
    /// Its content, mode or kind differs.
    Modified,
    /// It has another path, and may differ too.
    Renamed,
}

/// What a changed file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileContent {
    /// Text.
    Text,
    /// Text of which only a patch's own lines are known.
    Excerpt,
    /// Bytes that are not text, on either side. It has no lines.
    Binary,
    /// A symbolic link. Its one line is its target.
    Link,
    /// A submodule. Its one line names its commit.
    Submodule,
    /// A Git LFS pointer. Its lines are the pointer's, not those of the file that it stands for.
    LfsPointer,
    /// Content that was not compared; its part says why. It has no lines.
    NotCompared,
}

/// Something that a review did not do, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct NotDone {
    /// The checks or work left out, such as `entities`.
    pub what: String,
    /// The reason.
    pub why: String,
    /// The file concerned, if it is one file.
    pub path: Option<RepoPath>,
    /// The line of that file that `why` names, on either side.
    #[serde(default)]
    pub line: Option<u32>,
    /// Whether nobody would expect it of such a file, as with the entities of a changelog. A short view may leave it out.
    #[serde(default)]
    pub routine: bool,
}

impl NotDone {
    pub(crate) fn new(what: impl Into<String>, why: impl Into<String>) -> Self {
        Self { what: what.into(), why: why.into(), path: None, line: None, routine: false }
    }

    pub(crate) fn at(mut self, path: &RepoPath) -> Self {
        self.path = Some(path.clone());
        self
    }

    pub(crate) fn on_row(self, row: u32) -> Self {
        Self { line: Some(row + 1), ..self }
    }
}

/// Where a review's time went, in milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timings {
    /// Parsing the changed files, summed over all threads.
    pub parse_ms: f64,
    /// The whole plain review, by the clock.
    pub total_ms: f64,
}
