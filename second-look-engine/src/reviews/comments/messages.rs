//! What can be asked about pending comments, and the answer.

use serde::{Deserialize, Serialize};

use crate::{RepoPath, Revision, Side, Which};

/// Asks to change or list the pending comments of a pull request or a local change. Nothing is written to GitHub.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CommentRequest {
    /// The saved review.
    #[serde(default)]
    pub review: Which,
    /// What to do.
    pub action: CommentAction,
}

impl CommentRequest {
    /// This action, on the comments of this saved review.
    pub fn new(review: Which, action: CommentAction) -> Self {
        Self { review, action }
    }
}

/// What to do with pending comments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum CommentAction {
    /// Changes nothing.
    #[serde(deserialize_with = "crate::host::json::no_fields")]
    List,
    /// Adds a comment.
    Add {
        /// Where it goes.
        place: Place,
        /// Its Markdown, which may be empty if it has a suggestion.
        #[serde(default)]
        body: String,
        /// The text that should replace its lines, which must be the head's.
        suggestion: Option<String>,
    },
    /// Adds a comment at the place of a finding, which is recorded as sent when the comment is.
    AddFinding {
        /// The finding's short id or number.
        finding: String,
        /// Its Markdown. The default is what the finding says.
        body: Option<String>,
    },
    /// Changes a comment's text.
    Edit {
        /// Its [`Comment::number`].
        number: u32,
        /// The new Markdown, if that changes.
        body: Option<String>,
        /// The new suggestion, if that changes.
        suggestion: Option<String>,
    },
    /// Removes comments, as when they are resolved: all of these, or none.
    Remove {
        /// Their [`Comment::number`]s.
        numbers: Vec<u32>,
    },
    /// Keeps comments open on their lines of today, so that later changes are counted from now.
    Keep {
        /// Their [`Comment::number`]s.
        numbers: Vec<u32>,
    },
    /// Puts back a comment that this engine removed.
    Restore {
        /// Its [`Comment::number`].
        number: u32,
    },
}

/// Where a comment is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Place {
    /// In the body of the review.
    #[serde(deserialize_with = "crate::host::json::no_fields")]
    Review,
    /// On a changed file.
    File {
        /// Its path.
        path: RepoPath,
    },
    /// On lines of a changed file.
    Lines {
        /// Its path. A renamed file may be asked for by either.
        path: RepoPath,
        /// The side that the lines count on.
        side: Side,
        /// The first line, from 1.
        from: u32,
        /// The last line.
        to: u32,
    },
    /// In an existing thread.
    Reply {
        /// The thread's id, or the web address of its first comment.
        thread: String,
        /// Whether to resolve the thread once the reply is sent.
        #[serde(default)]
        resolve: bool,
    },
}

/// A comment that is not yet sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comment {
    /// Names it within its pull request. No number is used twice.
    pub number: u32,
    /// The commit that `place` counts in, or the id of a change that is not committed.
    pub commit: String,
    /// Where it is.
    pub place: Place,
    /// Its Markdown.
    pub body: String,
    /// The text that should replace its lines.
    pub suggestion: Option<String>,
    /// The id of the finding that it was made from.
    pub finding: Option<String>,
    /// The lines that it was written on, with secrets' values hidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quote: Vec<String>,
    /// What has become of those lines, if they are at hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Revision>,
}

/// The pending comments, after a [`CommentAction`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comments {
    /// Such as `acme/shop#12`, or `the local branch topic`.
    pub pull_request: String,
    /// Whether they are on a local change, and so cannot be sent.
    #[serde(default)]
    pub is_local: bool,
    /// The commit that was last reviewed. A comment with another was written on lines that are gone.
    pub commit: String,
    /// The comments, oldest first, each where its lines are now.
    pub comments: Vec<Comment>,
}
