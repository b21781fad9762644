//! Finds the review that a request names.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::sources::local;
use crate::store::{Checkout, Saved};
use crate::{Control, Engine, Result};

/// Names a review: an open one by its id, or a saved one. The default is the last saved one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "`review` must be an id, or an object with only `of` and `repo`")]
#[non_exhaustive]
pub enum Which {
    /// A [`Reviewed::id`](crate::Reviewed::id) from this engine. The review need not be saved.
    Open(String),
    /// The last review that was made from a repository, in the same worktree. Outside any repository it is the last of all,
    /// which a request that only shows also falls back on.
    Saved {
        /// A pull request in any of its forms, a local branch, the head commit, or a target as it was given to the review.
        of: Option<String>,
        /// The repository, or any folder in it. The default is the current folder.
        repo: Option<PathBuf>,
    },
}

impl Default for Which {
    fn default() -> Self {
        Self::last()
    }
}

impl Which {
    /// The last saved review.
    pub fn last() -> Self {
        Self::Saved { of: None, repo: None }
    }

    /// The last saved review of this target.
    pub fn of(target: impl Into<String>) -> Self {
        Self::Saved { of: Some(target.into()), repo: None }
    }

    /// The open review with this id.
    pub fn open(id: impl Into<String>) -> Self {
        Self::Open(id.into())
    }
}

impl Engine {
    /// The review that a request acts on, as it is stored. It uses no network.
    pub(crate) fn saved(&self, which: &Which, control: &Control) -> Result<Saved> {
        self.choose(which, false, control)
    }

    /// As [`Self::saved`], but in a repository with no review of its own, it is the last of all.
    pub(crate) fn saved_to_show(&self, which: &Which, control: &Control) -> Result<Saved> {
        self.choose(which, true, control)
    }

    fn choose(&self, which: &Which, any_will_do: bool, control: &Control) -> Result<Saved> {
        let (of, repo) = match which {
            Which::Open(id) => return Ok(self.open.get(id)?.held.latest().clone()),
            Which::Saved { of, repo } => (of.as_deref().map(str::trim), repo.as_deref()),
        };
        let context = self.context(control);
        let here = match local::open(repo, &context) {
            Err(error) if repo.is_some() => return Err(error),
            opened => opened.ok().map(|repository| Checkout::of(&repository)),
        };
        context.store.last(of, here, any_will_do, &|saved| saved.change(&context))
    }
}
