//! What is reviewed.

pub(crate) mod diff;
pub(crate) mod git;
pub(crate) mod options;
pub(crate) mod patch;
pub(crate) mod settings;
pub(crate) mod snapshot;

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::change::diff::{Body, Known, Pair, differing};
use crate::change::settings::Settings;
use crate::change::snapshot::{Edits, Overlay};
use crate::{Cancel, ContentId, Entry, EntryKind, NotDone, RepoPath, Result, Side, Snapshot};

/// Gives the salt. It is called only for a change that hides a value, so no other needs one to be made.
pub(crate) type Salt = Arc<dyn Fn() -> Vec<u8> + Send + Sync>;

/// A base snapshot, a head snapshot, and what the author said of the difference.
///
/// Every target becomes one of these, and nothing after that asks where it came from.
#[derive(Clone)]
pub struct Change {
    pub(crate) base: Arc<dyn Snapshot>,
    pub(crate) head: Arc<dyn Snapshot>,
    pub(crate) base_commit: Option<String>,
    pub(crate) head_commit: Option<String>,
    /// Whether the head is the reviewer's own index or working tree.
    pub(crate) is_uncommitted: bool,
    pub(crate) compared: String,
    pub(crate) passed_over: Vec<String>,
    pub(crate) passed_over_commits: u32,
    pub(crate) chosen: Option<crate::Target>,
    pub(crate) title: Option<String>,
    pub(crate) authors: Vec<String>,
    pub(crate) description: Option<String>,
    pub(crate) commits: Vec<crate::Commit>,
    pub(crate) url: Option<String>,
    /// The changed files, where the target names them itself, as a patch does. Otherwise they are
    /// found by comparing the snapshots.
    pub(crate) pairs: Option<Vec<Pair>>,
    /// Keeps its name indexes apart from others'. A partial clone lacks files that a fuller one
    /// indexed, and must count the same with the cache as without.
    pub(crate) index_scope: Option<String>,
    /// What is known of the working files whose lines are never compared, by their ids. They are not
    /// held in memory, and may have changed on disk since.
    pub(crate) unheld: HashMap<ContentId, Body>,
    /// The other parents of the merge commit that a hook is asked about.
    pub(crate) merged: Vec<Arc<dyn Snapshot>>,
    /// What reading the target had to leave out.
    pub(crate) not_done: Vec<NotDone>,
    pub(crate) salt: Option<Salt>,
    /// Where the scan for secrets keeps its result, once that is needed. Clones share it, so whatever alters what
    /// was scanned starts a new one.
    pub(crate) scanned: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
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
            is_uncommitted: false,
            compared: "two snapshots".to_owned(),
            passed_over: Vec::new(),
            passed_over_commits: 0,
            chosen: None,
            title: None,
            authors: Vec::new(),
            description: None,
            commits: Vec::new(),
            url: None,
            pairs: None,
            index_scope: None,
            unheld: HashMap::new(),
            merged: Vec::new(),
            not_done: Vec::new(),
            salt: None,
            scanned: Arc::default(),
        }
    }

    /// Says what is compared, such as `pull request acme/shop#12 into main`.
    pub fn compared(mut self, compared: impl Into<String>) -> Self {
        self.compared = compared.into();
        self
    }

    /// Sets the title that the author gave.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        (self.title, self.scanned) = (Some(title.into()), Arc::default());
        self
    }

    /// Sets the author's name.
    pub fn author(mut self, author: impl Into<String>) -> Self {
        self.authors = vec![author.into()];
        self
    }

    /// Sets the description that the author gave.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        (self.description, self.scanned) = (Some(description.into()), Arc::default());
        self
    }

    /// Sets the commits that it is made of, oldest first.
    pub fn commits(mut self, commits: impl IntoIterator<Item = crate::Commit>) -> Self {
        self.commits = commits.into_iter().collect();
        self
    }

    /// Whether it lists the commit with this id.
    pub fn has_commit(&self, id: &str) -> bool {
        self.commits.iter().any(|commit| commit.id == id)
    }

    /// Sets the address of the change's web page.
    pub fn url(mut self, url: impl Into<String>) -> Self {
        self.url = Some(url.into());
        self
    }

    /// Sets where the salt for its ids comes from: at least 16 random bytes, the same each time, that you keep private.
    ///
    /// A plain hash of text with a hidden value would confirm a guess at that value. With a salt, such an id changes
    /// whenever the value does. With none, it depends only on the value's length. A provider's token or a private
    /// key cannot be guessed, so `salt` is not called for a change that hides nothing else.
    pub fn salt(mut self, salt: impl Fn() -> Vec<u8> + Send + Sync + 'static) -> Self {
        self.salt = Some(Arc::new(salt));
        self.scanned = Arc::default();
        self
    }

    /// The target that [`Target::Auto`](crate::Target::Auto) came to, if the change was read with that.
    pub fn chosen(&self) -> Option<&crate::Target> {
        self.chosen.as_ref()
    }

    /// Takes the author, title and description from commits' authors and messages, oldest first.
    pub(crate) fn said(mut self, commits: &[(&str, &str)]) -> Self {
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let mut seen = HashSet::from([""]);
        self.authors =
            commits.iter().map(|commit| commit.0).filter(|author| seen.insert(author)).filter_map(filled).collect();
        if let [(_, message)] = commits {
            let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
            (self.title, self.description) = (filled(subject), filled(body));
        } else {
            self.description = filled(&commits.iter().map(|commit| commit.1.trim()).collect::<Vec<_>>().join("\n\n"));
        }
        self
    }

    /// The heading under which linked issues list their criteria, if the base's `.second-look.toml`
    /// names one.
    pub fn criteria_heading(&self) -> Option<String> {
        Settings::of(&*self.base, &[]).0.criteria_heading().map(str::to_owned)
    }

    /// This change with other content for files of its head, which is then no commit. No file is written.
    pub fn with_files(&self, files: impl IntoIterator<Item = (RepoPath, Vec<u8>)>) -> Result<Self> {
        let (mut change, mut edits) =
            (Self { head_commit: None, scanned: Arc::default(), ..self.clone() }, Edits::default());
        for (path, content) in files {
            let kind = self.head.find(&path)?.map_or(EntryKind::File, |entry| entry.kind);
            let entry = Entry::new(path, kind, ContentId::of_content(&content));
            edits.put(&entry, content);
            let Some(pairs) = &mut change.pairs else { continue };
            match pairs.iter_mut().find_map(|pair| pair.head.as_mut().filter(|head| head.path == entry.path)) {
                Some(head) => *head = entry,
                None => pairs.push(Pair { base: self.base.find(&entry.path)?, head: Some(entry), known: Known::Whole }),
            }
        }
        change.head = Arc::new(Overlay::new(change.head, edits)?);
        Ok(change)
    }

    /// The changed files' entries, by side and by their path on that side.
    pub fn changed_entries(&self, cancel: &Cancel) -> Result<HashMap<(Side, RepoPath), Entry>> {
        let pairs = self.changed_pairs(cancel)?;
        let sides = pairs.into_iter().flat_map(|pair| [(Side::Base, pair.base), (Side::Head, pair.head)]);
        Ok(sides.filter_map(|(side, entry)| entry.map(|entry| ((side, entry.path.clone()), entry))).collect())
    }

    /// The changed files, unread.
    pub(crate) fn changed_pairs(&self, cancel: &Cancel) -> Result<Vec<Pair>> {
        self.pairs.clone().map_or_else(|| differing(&*self.base, &*self.head, cancel), Ok)
    }

    /// Where in a cache folder what is learned of its files is kept.
    pub(crate) fn cache_folder(&self, cache_dir: &std::path::Path) -> std::path::PathBuf {
        cache_dir.join(self.index_scope.as_deref().unwrap_or_default())
    }

    /// The snapshot on one side.
    pub fn snapshot(&self, side: Side) -> &dyn Snapshot {
        match side {
            Side::Base => &*self.base,
            Side::Head => &*self.head,
        }
    }
}
