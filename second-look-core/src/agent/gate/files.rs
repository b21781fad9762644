//! One snapshot's files, as a model sees them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::policy::{IS_A_COPY, IS_AN_ENVIRONMENT};
use super::{Policy, Redactor};
use crate::base::limits;
use crate::base::text::Text;
use crate::change::snapshot::files_under;
use crate::{Access, Entry, EntryKind, RepoPath, Result, Snapshot};

/// Past this many bytes of kept text, a file is redacted anew each time.
const KEPT_BYTES: usize = 64 << 20;

/// A snapshot behind the policy and the redactor. A file is redacted whole, so that a read that starts
/// inside a secret shows none of it.
pub(crate) struct Files {
    pub(super) snapshot: Arc<dyn Snapshot>,
    pub(super) policy: Arc<Policy>,
    pub(super) redactor: Arc<Redactor>,
    kept: Mutex<(HashMap<RepoPath, Arc<Text>>, usize)>,
}

impl Files {
    pub(super) fn new(snapshot: Arc<dyn Snapshot>, policy: Arc<Policy>, redactor: Arc<Redactor>) -> Self {
        Self { snapshot, policy, redactor, kept: Mutex::default() }
    }

    /// The file at a path that a model gave, or why it cannot be read. The reason does not repeat the path.
    pub fn read(&self, path: &str) -> Result<(RepoPath, Arc<Text>), String> {
        let path = inside(path)?;
        // The policy comes first, so that a refusal does not tell whether the file is there.
        self.access(&path)?;
        let entry = self.entry(&path)?;
        Ok((path, self.text(&entry)?))
    }

    /// Those of `names` that no path has, and no file that a model may read. `holds` says whether a text has a name.
    /// It gives none if the files are too many to search.
    pub fn lacking(&self, mut names: Vec<String>, holds: fn(&str, &str) -> bool) -> Vec<String> {
        if names.is_empty() {
            return names;
        }
        let Ok(all) = files_under(&*self.snapshot, self.snapshot.root()) else { return Vec::new() };
        all.iter().for_each(|entry| names.retain(|name| !holds(&entry.path.lossy(), name)));
        let mut bytes = 0;
        for entry in all.iter().filter(|entry| self.access(&entry.path).is_ok()) {
            if names.is_empty() || bytes > limits::SEARCHED_BYTES {
                return Vec::new();
            }
            let Ok(raw) = self.unredacted(entry) else { continue };
            bytes += raw.as_str().len();
            // Only the redacted text counts, so that no answer can test a guess at a hidden value.
            if names.iter().any(|name| raw.as_str().contains(name))
                && let Ok(text) = self.prepared(&entry.path, || Ok::<_, ()>(raw))
            {
                names.retain(|name| !holds(text.as_str(), name));
            }
        }
        names
    }

    /// A listed file's text, or why it cannot be read.
    pub fn text(&self, entry: &Entry) -> Result<Arc<Text>, String> {
        self.access(&entry.path)?;
        self.prepared(&entry.path, || self.unredacted(entry))
    }

    pub(super) fn entry(&self, path: &RepoPath) -> Result<Entry, String> {
        self.snapshot.find(path).map_err(|error| error.to_string())?.ok_or_else(|| "nothing has that path".to_owned())
    }

    pub(super) fn access(&self, path: &RepoPath) -> Result<Access, String> {
        self.policy.judge(path).map_err(|why| format!("it is withheld, since {why}"))
    }

    /// Why a model may not see a file, if it may not.
    pub fn denial(&self, path: &RepoPath) -> Option<&'static str> {
        self.policy.judge(path).err()
    }

    /// Whether a model may see all of a file.
    pub fn is_plainly_shown(&self, path: &RepoPath) -> bool {
        self.policy.judge(path) == Ok(Access::Allow)
    }

    pub fn hides_values(&self, path: &RepoPath) -> bool {
        self.policy.judge(path) == Ok(Access::Redact)
    }

    pub(super) fn unredacted(&self, entry: &Entry) -> Result<Text, String> {
        match entry.kind {
            EntryKind::Folder => return Err("it is a folder".to_owned()),
            EntryKind::Link => return Err("it is a link, and links are not followed".to_owned()),
            EntryKind::Submodule => return Err("it is a submodule".to_owned()),
            EntryKind::File | EntryKind::Executable => {}
        }
        let too_large = || format!("it is larger than {} MiB", limits::GATE_FILE_BYTES >> 20);
        if self.snapshot.size(entry).is_some_and(|size| size > limits::GATE_FILE_BYTES) {
            return Err(too_large());
        }
        let bytes = self.snapshot.read(entry).map_err(|_| "its content is not at hand")?;
        if bytes.len() as u64 > limits::GATE_FILE_BYTES {
            return Err(too_large());
        }
        if self.policy.originals.has(&bytes) {
            return Err(format!("it is withheld, since {IS_A_COPY}"));
        }
        let text = Text::decode(&bytes).ok_or("it is binary")?;
        match self.policy.is_environment(&entry.path, text.as_str()) {
            true => Err(format!("it is withheld, since {IS_AN_ENVIRONMENT}")),
            false => Ok(text),
        }
    }

    /// The redacted form of what `read` gives, made once for each path.
    pub(super) fn prepared<E>(&self, path: &RepoPath, read: impl FnOnce() -> Result<Text, E>) -> Result<Arc<Text>, E> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = kept().0.get(path) {
            return Ok(text.clone());
        }
        let raw = read()?;
        let access = self.policy.judge(path).unwrap_or(Access::Deny);
        let mut redacted = self.redactor.file(path, access, raw.as_str());
        // A last line that was all invisible is still a line.
        if raw.line_count() > 0 && !raw.as_str().ends_with('\n') && (redacted.is_empty() || redacted.ends_with('\n')) {
            redacted.push('\n');
        }
        let text = Arc::new(Text::from(redacted));
        let (texts, bytes) = &mut *kept();
        if *bytes < KEPT_BYTES && text.line_count() > 0 {
            *bytes += text.as_str().len();
            texts.insert(path.clone(), text.clone());
        }
        Ok(text)
    }
}

/// A path from the root. Nothing here touches a file system, so this only gives a clearer refusal.
pub(super) fn inside(path: &str) -> Result<RepoPath, String> {
    let path = path.trim();
    if path.contains("://") || path.starts_with("file:") {
        return Err("it is a URL, and only the given files can be read".to_owned());
    }
    let has_drive = matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if path.starts_with(['/', '\\'])
        || path.starts_with("~/")
        || has_drive
        || path.split(['/', '\\']).any(|name| name == "..")
    {
        return Err("it is outside the given files; give a path from their root".to_owned());
    }
    let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    Ok(RepoPath::from_text(&names.join("/")))
}
