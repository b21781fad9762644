//! Statements about behaviour, and what is known of them.

use serde::{Deserialize, Serialize};

use super::{Citation, FetchedLibrary, Library, LibraryOffer, Stamp};
use crate::RepoPath;

/// A quoted statement about how code or a library behaves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Claim {
    /// Unique in the review, and the same for the same statement in the same file.
    pub id: String,
    /// The statement, as it is written.
    pub quote: String,
    /// Where it is written.
    pub source: ClaimSource,
    /// The file that it is in, or about.
    pub path: Option<RepoPath>,
    /// Its line in the head.
    pub line: Option<u32>,
    /// The id of the part that it is about.
    pub part: Option<String>,
    /// Whether it holds.
    pub verdict: Verdict,
    /// The id of its finding, if it is refuted, or if code or a library's source could settle it.
    #[serde(default)]
    pub finding: Option<String>,
}

/// Where a [`Claim`] is written. Claims are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ClaimSource {
    /// An open finding of a fresh pipeline report.
    Pipeline,
    /// The title, the description or a commit message.
    Description,
    /// An added docstring or comment.
    Comment,
    /// The story.
    Story,
    /// Text that the reviewer selected.
    Reviewer,
}

/// What is known of a [`Claim`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it holds.
    pub state: VerdictState,
    /// Why, or why it is not checked.
    pub reason: String,
    /// What the verdict rests on.
    pub evidence: Option<Evidence>,
    /// The lines that show it. Each was read again.
    pub citations: Vec<Citation>,
    /// The lines that were looked at without settling it. Each was read again.
    pub looked_at: Vec<Citation>,
    /// What would settle it, if it is unverifiable.
    pub needs: Option<Needs>,
    /// The library that it turns on.
    pub library: Option<Library>,
    /// How that library's source can be had. Nothing is downloaded until the reviewer asks.
    pub offer: Option<LibraryOffer>,
    /// The fetched library that it was judged against.
    pub fetched: Option<FetchedLibrary>,
    /// The passing check whose log could settle it.
    pub log_offer: Option<String>,
    /// What the plain check dropped or changed.
    pub notes: Vec<String>,
    /// Who judged it.
    pub stamp: Option<Stamp>,
    /// Whether it came from the reviewer's request, such as a fetch. No pass then replaces it.
    pub on_request: bool,
}

/// Whether a [`Claim`] holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum VerdictState {
    /// Nothing has judged it.
    #[default]
    NotChecked,
    /// The cited lines show that it holds.
    Verified,
    /// It does not hold.
    Refuted,
    /// What was at hand does not settle it.
    Unverifiable,
}

/// What a [`Verdict`] rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Evidence {
    /// The head snapshot.
    Change,
    /// A failed check's log.
    CiLog,
    /// A passing check's log, which the reviewer asked for.
    PassingCiLog,
    /// A library's source at the pinned version.
    Library,
    /// A tag of a repository that the agent named. It is weaker than pinned source.
    NamedRepository,
    /// A library's decompiled assemblies.
    Decompiled,
    /// What the model remembers. It never verifies.
    Memory,
}

impl Evidence {
    /// Whether it is a library that was fetched, of any kind.
    pub fn is_fetched(self) -> bool {
        matches!(self, Self::Library | Self::NamedRepository | Self::Decompiled)
    }
}

/// What would settle an unverifiable [`Claim`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Needs {
    /// Reading the repository's code.
    Code,
    /// A library's source.
    Library,
    /// A CI log.
    CiLog,
    /// Running it in a sandbox.
    Run,
    /// Something outside the repository.
    Outside,
    /// The author's word.
    Author,
}
