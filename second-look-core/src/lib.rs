//! Turns a code change into ranked parts, and proves which lines need no reading.
//!
//! A [`Change`] is two [`Snapshot`]s. [`review`] makes a [`Review`] of it: its [`Part`]s in reading
//! order, and its [`Finding`]s. This crate uses no network, starts no process and prints nothing.
//!
//! ```
//! use second_look_core::{Change, MemorySnapshot, Options, review};
//!
//! let base = MemorySnapshot::new().file("cart.py", "def total(items):\n    return sum(items)\n");
//! let head = MemorySnapshot::new().file("cart.py", "def total(items):\n    return sum(items) + 1\n");
//! let review = review(&Change::new(base, head), &Options::new())?;
//! assert_eq!(review.parts[0].name, "total in cart.py");
//! # Ok::<(), second_look_core::Error>(())
//! ```
//!
//! | to | start at |
//! |---|---|
//! | make a change | [`Repository::change`], [`Change::from_patch`] or [`Change::new`] |
//! | review it with no model | [`review`] and its [`Options`] |
//! | show a part's lines | [`excerpts`] |
//! | have a model add to the review | [`Session`], with an [`Agent`] and a [`Budget`] |
//! | ask a model about a part, or have it draft a comment | [`Session::ask`], [`Session::draft`] |
//! | answer a model yourself, as a tool server does | [`Gate`] |
//! | apply a finding's fix | [`fix::Fixer`] |
//! | show text from the change safely | [`escape`] |
//!
//! A later release may add items, fields, variants, and trait methods that have a default.

// Each layer imports only those before it.
mod base;

mod model;

mod change;

mod lang;

mod checks;

mod review;

mod show;

pub mod fix;

mod agent;

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use agent::asks::{About, Answered};
pub use agent::budget::{Budget, OverBudget};
pub use agent::gate::{EgressRule, Gate, Prompt, ToolDefinition, ToolResult, Tools};
pub use agent::passes::{Judged, RANKING_PROMPT};
pub use agent::session::{Background, Passes, ProbeAnswer, Probed, Session, SessionOptions};
pub use agent::{Agent, AgentError, AgentErrorKind, Evaluation, Probe, Reply, Run};
pub use base::control::{Cancel, Progress, Stage};
pub use base::digest::ContentId;
pub use base::error::{Error, Result};
pub use base::limits::PATCH_BYTES;
pub use base::path::RepoPath;
pub use change::Change;
pub use change::git::{Fallback, Repository, RepositoryOptions, Target, discard_damaged_packs};
pub use change::options::Options;
pub use change::snapshot::{Entry, EntryKind, MemorySnapshot, Snapshot};
pub use checks::secrets::mask_secrets;
pub use model::*;
pub use review::pipeline::{review, snapshot_id};
pub use show::excerpt::{Excerpt, ExcerptLine, FileText, Passage, Values, excerpts, excerpts_with, file_text};
pub use show::folded::ClosedFolds;

/// Makes others' text harmless in a terminal and in GitHub's Markdown.
///
/// Names, messages and lines in a [`Review`] come from the change or from a model. Pass each through one of these
/// before you show it.
///
/// ```
/// use second_look_core::escape::{code, prose, visible};
///
/// assert_eq!(visible("rm\u{1b}[2K\u{202e}"), "rm<U+001B>[2K<U+202E>");
/// assert_eq!(prose("ask @ann about #12"), "ask `@ann` about `#12`");
/// assert_eq!(code("a`b"), "``a`b``");
/// ```
pub mod escape {
    pub use crate::base::escape::{code, fence, hidden_in_code, is_hidden, prose, visible, visible_code};
    pub use crate::base::html_comments::html_comments;
}

/// Reads files as a review does, and words what is wrong in a file of settings.
pub mod text {
    pub use crate::base::text::{decode_text, nearest, squeezed};
    pub use crate::change::settings::{pasted_character, toml_problem};
}

/// What a diff needs to be worth looking at: more of the file, syntax roles, and the words that changed.
pub mod lines {
    pub use crate::lang::data::notebook_line;
    pub use crate::show::colour::Syntax;
    pub use crate::show::definitions::{Definition, Definitions};
    pub use crate::show::excerpt::{Extent, Source, Sources};
    pub use crate::show::words::Edit;
}

/// Compares a file with an earlier version that a program has stored.
pub mod versions {
    pub use crate::agent::passes::Follow;
    pub use crate::show::versions::{differences, reviewed_lines, shown_lines};
    pub use crate::show::written::Written;
}

/// Which libraries a project pins, and which of their names a change uses.
pub mod libraries {
    pub use crate::checks::lockfile::{LockedFile, LockedPackage, locked_packages};
    pub use crate::show::names::{FileNames, UsedNames, used_names};
}

/// Matches what a program stored from an earlier review with the review that it has now.
pub mod identity {
    pub use crate::checks::secrets::{reads_as, with_plain_marks};
    pub use crate::review::parts::first_copies;
    pub use crate::review::pipeline::{Exact, has_snapshot_id, review_exactly};
}

/// What the project's own measurements need. It may change in any release, so no published crate uses it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::checks::secrets::hidden_values;
    pub use crate::lang::names::judged::{Resolved, resolve_all};
    pub use crate::review::rank::fitting;
}
