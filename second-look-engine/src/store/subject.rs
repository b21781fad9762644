//! What a review is of, whatever its commits are today.

use std::fmt;
use std::path::Path;

use second_look_core::{Repository, mask_secrets};
use second_look_github::{PullRequestName, Server};
use serde::{Deserialize, Serialize};

use super::keys::digest;
use crate::{Error, ErrorKind, Hint, Result};

/// Marks, looks and comments belong to one of these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Subject {
    PullRequest {
        /// The address of the server's API.
        api: String,
        /// `owner/name`, as GitHub spells it.
        repository: String,
        number: u64,
    },
    Local {
        /// A [`Home`], or for a patch outside any repository, the current folder. With no branch, it is
        /// [`Checkout::own`], since each worktree has a `HEAD` of its own.
        repository: String,
        /// With any secret in it hidden. `None` if `HEAD` is detached.
        branch: Option<String>,
        /// If some of the branch's name is hidden, the digest that its folder has from the whole name.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<String>,
    },
}

impl Subject {
    pub fn local(repository: Home, branch: Option<&str>) -> Self {
        let shown = branch.map(mask_secrets);
        let hidden = branch.filter(|_| shown.as_deref() != branch).map(|name| digest([repository.0.as_str(), name]));
        Self::Local { repository: repository.0, branch: shown.map(Into::into), hidden }
    }

    /// Whether it is the local branch that git knows by this name.
    pub fn is_branch(&self, name: &str) -> bool {
        match self {
            Self::Local { repository, hidden: Some(hidden), .. } => *hidden == digest([repository.as_str(), name]),
            Self::Local { branch, .. } => branch.as_deref() == Some(name),
            Self::PullRequest { .. } => false,
        }
    }

    /// Whether it is a branch that git no longer has. A hidden name cannot be looked up, so it counts as there.
    pub fn is_gone(&self, has_branch: impl Fn(&str) -> bool) -> bool {
        matches!(self, Self::Local { branch: Some(branch), hidden: None, .. } if !has_branch(branch))
    }

    /// Whether both are one, though only one of them may have its name hidden.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self == other || matches!(self, Self::Local { hidden: Some(_), .. }) && self.key() == other.key()
    }

    /// For a name that a server gave, and so one that says which server.
    pub fn of_pull_request(name: &PullRequestName) -> Self {
        let server = name.repository().server().cloned().unwrap_or_else(Server::github_com);
        let repository = name.repository().to_string();
        Self::PullRequest { api: server.api_url().to_owned(), repository, number: name.number() }
    }

    /// Such as `acme/shop#12`. A local change has none.
    pub fn pull_request_name(&self) -> Option<String> {
        matches!(self, Self::PullRequest { .. }).then(|| self.to_string())
    }

    /// The pull request's server and name. The error says that a local change has neither.
    pub fn pull_request(&self) -> Result<(Server, PullRequestName)> {
        let Self::PullRequest { api, .. } = self else {
            let next = "Review a pull request first, or name one";
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("this review is of {self}, not a pull request. {next}"),
            )
            .with_hint(Hint::NameReview { example: None }));
        };
        Ok((Server::at_api(api)?, self.to_string().parse()?))
    }

    /// The name of its folder. Stored folders are found by it, so it never changes.
    pub(super) fn key(&self) -> String {
        match self {
            Self::PullRequest { api, repository, number } => {
                let host = Server::at_api(api).map_or_else(|_| api.clone(), |server| server.host().to_owned());
                format!("pull-{number}-{}", digest([host.to_lowercase(), repository.to_lowercase()]))
            }
            Self::Local { hidden: Some(hidden), .. } => format!("local-{hidden}"),
            Self::Local { repository, branch, .. } => {
                format!("local-{}", digest([repository.as_str(), branch.as_deref().unwrap_or_default()]))
            }
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PullRequest { repository, number, .. } => write!(out, "{repository}#{number}"),
            Self::Local { branch: Some(branch), .. } => write!(out, "the local branch {branch}"),
            Self::Local { branch: None, .. } => write!(out, "a local change"),
        }
    }
}

/// A revision or a range as it is stored: with a digest in place of any secret, to tell it from others.
pub(crate) fn storable(revision: &str) -> String {
    match mask_secrets(revision) {
        shown if shown == revision => shown.into(),
        shown => format!("{shown} {}", digest([revision])),
    }
}

/// Whether [`storable`] made `stored` of this revision.
pub(super) fn stands_for(stored: &str, revision: &str) -> bool {
    stored == revision || stored.ends_with(&digest([revision]))
}

/// A local repository, by the git folder that all its worktrees share.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Home(pub String);

impl Home {
    pub fn of(repository: &Repository) -> Self {
        let own = repository.git_dir();
        let shared = std::fs::read_to_string(own.join("commondir")).map(|path| own.join(path.trim_end()));
        Self::at(shared.as_deref().unwrap_or(own))
    }

    pub fn at(folder: &Path) -> Self {
        Self(folder.canonicalize().as_deref().unwrap_or(folder).to_string_lossy().into_owned())
    }
}

/// One working tree of a repository.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Checkout {
    pub home: Home,
    /// Its own git folder, which for the main one is the same.
    pub own: Home,
}

impl Checkout {
    pub fn of(repository: &Repository) -> Self {
        Self { home: Home::of(repository), own: Home::at(repository.git_dir()) }
    }
}
