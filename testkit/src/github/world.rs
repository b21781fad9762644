//! What the stand-in holds: repositories and their pull requests.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use serde_json::Value;

use crate::{Repo, git_command};

type Graphql = dyn FnMut(&Value) -> Value + Send;

pub(super) struct World {
    pub(super) url: String,
    pub(super) api_url: String,
    pub(super) api_path: &'static str,
    pub(super) token: String,
    pub(super) is_fine_grained: bool,
    pub(super) largest_page: u64,
    pub(super) written: super::Written,
    pub(super) repositories: Vec<Hosted>,
    pub(super) graphql: Option<Box<Graphql>>,
}

impl World {
    pub(super) fn new(address: SocketAddr, api_path: &'static str) -> Self {
        Self {
            url: format!("http://{address}"),
            api_url: format!("http://{address}{api_path}"),
            api_path,
            token: format!("stand-in-secret-{:05}", address.port()),
            is_fine_grained: false,
            largest_page: u64::MAX,
            written: super::Written::default(),
            repositories: Vec::new(),
            graphql: None,
        }
    }

    /// The repository that has or had this name, in any letter case.
    pub(super) fn find(&self, name: &str) -> Option<&Hosted> {
        let named = |known: &String| known.eq_ignore_ascii_case(name);
        self.repositories.iter().find(|hosted| named(&hosted.name) || hosted.former_names.iter().any(named))
    }
}

/// A repository on the stand-in.
#[derive(Debug)]
pub struct Hosted {
    pub(super) name: String,
    pub(super) former_names: Vec<String>,
    pub(super) git_folder: PathBuf,
    pub(super) pulls: BTreeMap<u64, Pull>,
    /// Whether it is hidden from those without the token.
    pub private: bool,
    /// The git address that the API gives, if not the stand-in's own.
    pub clone_url: Option<String>,
    /// Whether comparing its commits takes GitHub too long.
    pub is_slow_to_compare: bool,
    /// Whether git refuses fetches without a token, as it does at busy times.
    pub is_throttled: bool,
}

/// A pull request on the stand-in.
#[derive(Debug, Clone)]
pub struct Pull {
    /// Its title.
    pub title: String,
    /// The author's login.
    pub author: String,
    /// Its description.
    pub body: Option<String>,
    /// Whether it is open.
    pub state: PullState,
    /// Whether it is a draft.
    pub draft: bool,
    /// The branch that it would be merged into.
    pub base_branch: String,
    /// That branch's tip when the pull request was opened. As on GitHub, it does not follow the branch.
    pub base_tip: String,
    /// Its newest commit.
    pub head: String,
    /// The name of the repository that it comes from, or none once that fork is deleted.
    pub head_repository: Option<String>,
    /// Its issues, checks, threads and reviews.
    pub context: super::PullContext,
}

/// Whether a pull request is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullState {
    /// Neither merged nor closed.
    Open,
    /// Closed without being merged.
    Closed,
    /// Merged.
    Merged,
}

impl Hosted {
    pub(super) fn new(name: &str, repo: &Repo) -> Self {
        Self {
            name: name.to_owned(),
            former_names: Vec::new(),
            git_folder: repo.git(&["rev-parse", "--absolute-git-dir"]).into(),
            pulls: BTreeMap::new(),
            private: false,
            clone_url: None,
            is_slow_to_compare: false,
            is_throttled: false,
        }
    }

    /// Renames it. The API then redirects from the old name.
    pub fn rename(&mut self, name: &str) {
        self.former_names.push(std::mem::replace(&mut self.name, name.to_owned()));
    }

    /// Copies a pull request under another number, which is quicker than opening many.
    pub fn copy_pull(&mut self, from: u64, to: u64) {
        self.pulls.insert(to, self.pulls[&from].clone());
    }

    pub(super) fn open(&mut self, number: u64, base: &str, from: &Repo) {
        let fork = !self.git_folder.starts_with(from.path());
        let pull = Pull {
            title: format!("Change {number}"),
            author: "contributor".to_owned(),
            body: None,
            state: PullState::Open,
            draft: false,
            base_branch: base.to_owned(),
            base_tip: self.commit(base).unwrap(),
            head: String::new(),
            context: super::PullContext::default(),
            head_repository: Some(if fork { "contributor/fork".to_owned() } else { self.name.clone() }),
        };
        self.pulls.insert(number, pull);
        self.push(number, from);
    }

    pub(super) fn push(&mut self, number: u64, from: &Repo) {
        let head = format!("refs/pull/{number}/head");
        let from = from.path().to_str().unwrap();
        self.git(&["-c", "maintenance.auto=false", "fetch", "-q", from, &format!("+HEAD:{head}")]).unwrap();
        let mut pull = self.pulls[&number].clone();
        let before = std::mem::replace(&mut pull.head, self.commit(&head).unwrap());
        pull.context.threads.iter_mut().for_each(|thread| thread.follow(self, &before, &pull.head));
        self.pulls.insert(number, pull);
    }

    /// The commit that a branch or an id names.
    pub(super) fn commit(&self, name: &str) -> Option<String> {
        self.git(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// What `git` prints, if it succeeds.
    pub(super) fn git(&self, arguments: &[&str]) -> Option<String> {
        let output = git_command(&self.git_folder).args(arguments).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }
}
