//! What a caller may choose about a session.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Budget, Cancel, EgressRule, Options};

/// How a [`Session`](crate::Session) works.
#[derive(Debug, Clone)]
pub struct SessionOptions {
    pub(crate) excludes: Vec<String>,
    pub(crate) egress: Vec<EgressRule>,
    pub(crate) root: Option<PathBuf>,
    pub(crate) prompt_tokens: usize,
    timeout: Option<Duration>,
    pub(crate) concurrency: usize,
    pub(crate) cache_dir: Option<PathBuf>,
    index_dir: Option<PathBuf>,
    pub(crate) fresh: bool,
    pub(crate) account: Option<String>,
    pub(crate) may_rank: bool,
    pub(crate) budget: Budget,
    pub(crate) cancel: Cancel,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            excludes: Vec::new(),
            egress: Vec::new(),
            root: None,
            prompt_tokens: 64_000,
            timeout: None,
            concurrency: 2,
            cache_dir: None,
            index_dir: None,
            fresh: false,
            account: None,
            may_rank: false,
            budget: Budget::default(),
            cancel: Cancel::new(),
        }
    }
}

impl SessionOptions {
    /// The default egress rules, prompts of 64,000 tokens, 300 s a run, two runs at once, no cache and no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps files that match a gitignore pattern from the model. Give the patterns that the review had.
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.excludes.push(pattern.into());
        self
    }

    /// Adds an egress rule, after those added before.
    pub fn egress(mut self, rule: EgressRule) -> Self {
        self.egress.push(rule);
        self
    }

    /// Says where the working tree is, so that a rule which protects a file may give its absolute path.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.root = Some(folder.into());
        self
    }

    /// Sets the most tokens of one prompt, by a cautious estimate. A larger change goes in batches.
    pub fn prompt_tokens(mut self, tokens: usize) -> Self {
        self.prompt_tokens = tokens;
        self
    }

    /// Sets how long one run may take. The default is 5 minutes, or 20 at the efforts `xhigh` and `max`.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    pub(crate) fn timeout_at(&self, effort: Option<&str>) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(if matches!(effort, Some("xhigh" | "max")) { 1200 } else { 300 }))
    }

    /// Sets how many runs go on at once, from 1 to 8.
    pub fn concurrency(mut self, runs: usize) -> Self {
        self.concurrency = runs.clamp(1, 8);
        self
    }

    /// Keeps checked answers in this folder, so that the same prompt is not run twice.
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(folder.into());
        self
    }

    /// Looks names up through the index in this folder. Give the one that the review had as [`Options::cache_dir`].
    pub fn index_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.index_dir = Some(folder.into());
        self
    }

    /// The options of the plain review, as far as they are known here.
    pub(crate) fn of_review(&self) -> Options {
        let options = self.excludes.iter().fold(Options::new().cancel(self.cancel.clone()), Options::exclude);
        self.index_dir.iter().fold(options, Options::cache_dir)
    }

    /// Runs each prompt even if its answer is in the cache.
    pub fn fresh(mut self, fresh: bool) -> Self {
        self.fresh = fresh;
        self
    }

    /// Puts the reviewer's label for the account on every stamp.
    pub fn account(mut self, label: impl Into<String>) -> Self {
        self.account = Some(label.into());
        self
    }

    /// Says that this agent, model and effort matched or beat the plain rank, so that `ranking` runs unasked.
    pub fn may_rank(mut self, may_rank: bool) -> Self {
        self.may_rank = may_rank;
        self
    }

    /// Counts runs in this budget, and starts none past its limit.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Stops the work when `cancel` is cancelled.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }
}
