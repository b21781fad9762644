//! What is reviewed.

use std::sync::Arc;

use crate::diff::Pair;
use crate::settings::Settings;
use crate::{NotDone, Side, Snapshot};

/// A base snapshot, a head snapshot, and what the author said of the difference.
///
/// Every target becomes one of these, and nothing after that asks where it came from.
#[derive(Clone)]
pub struct Change {
    pub(crate) base: Arc<dyn Snapshot>,
    pub(crate) head: Arc<dyn Snapshot>,
    pub(crate) base_commit: Option<String>,
    pub(crate) head_commit: Option<String>,
    pub(crate) compared: String,
    pub(crate) passed_over: Vec<String>,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) url: Option<String>,
    /// The changed files, where the target names them itself, as a patch does. Otherwise they are
    /// found by comparing the snapshots.
    pub(crate) pairs: Option<Vec<Pair>>,
    /// Keeps its name indexes apart from others'. A partial clone lacks files that a fuller one
    /// indexed, and must count the same with the cache as without.
    pub(crate) index_scope: Option<String>,
    /// What reading the target had to leave out.
    pub(crate) not_done: Vec<NotDone>,
}

impl Change {
    /// The change that turns `base` into `head`.
    pub fn new(base: impl Snapshot + 'static, head: impl Snapshot + 'static) -> Self {
        Self::between(Arc::new(base), Arc::new(head))
    }

    pub(crate) fn between(base: Arc<dyn Snapshot>, head: Arc<dyn Snapshot>) -> Self {
        Self {
            base,
            head,
            base_commit: None,
            head_commit: None,
            compared: "two snapshots".to_owned(),
            passed_over: Vec::new(),
            title: None,
            author: None,
            description: None,
            url: None,
            pairs: None,
            index_scope: None,
            not_done: Vec::new(),
        }
    }

    /// Says what is compared, such as `pull request acme/shop#12 into main`.
    pub fn compared(mut self, compared: impl Into<String>) -> Self {
        self.compared = compared.into();
        self
    }

    /// Sets the title that the author gave.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Sets the author's name.
    pub fn author(mut self, author: impl Into<String>) -> Self {
        self.author = Some(author.into());
        self
    }

    /// Sets the description that the author gave.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// Sets the address of the change's web page.
    pub fn url(mut self, url: impl Into<String>) -> Self {
        self.url = Some(url.into());
        self
    }

    /// The heading under which linked issues list their criteria, if the base's `.second-look.toml`
    /// names one.
    pub fn criteria_heading(&self) -> Option<String> {
        Settings::of(&*self.base).0.criteria_heading().map(str::to_owned)
    }

    /// The snapshot on one side.
    pub fn snapshot(&self, side: Side) -> &dyn Snapshot {
        match side {
            Side::Base => &*self.base,
            Side::Head => &*self.head,
        }
    }
}
