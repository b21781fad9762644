//! Looking through a snapshot for the file that pins a library.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use second_look_core::libraries::{LockedPackage, locked_packages};
use second_look_core::text::decode_text;
use second_look_core::{Entry, EntryKind, RepoPath, Snapshot};

use crate::ecosystems::{self, Ecosystem, Found, Pin};
use crate::{Error, Result, client, limits};

/// A lock file's packages, or why it cannot be read.
type Locked = Result<Rc<Vec<LockedPackage>>, String>;

/// The files in which pins are looked for. It remembers what it has read, so keep it for many libraries.
pub struct Project<'a> {
    head: &'a dyn Snapshot,
    base: Option<&'a dyn Snapshot>,
    listed: RefCell<HashMap<RepoPath, Rc<Vec<Entry>>>>,
    locks: RefCell<HashMap<RepoPath, Locked>>,
}

impl std::fmt::Debug for Project<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Project").finish_non_exhaustive()
    }
}

impl<'a> Project<'a> {
    /// The project whose files are `head`.
    pub fn new(head: &'a dyn Snapshot) -> Self {
        Self { head, base: None, listed: RefCell::default(), locks: RefCell::default() }
    }

    /// The files before the change. An address that only the head's lock file has is then flagged.
    #[must_use]
    pub fn base(mut self, base: &'a dyn Snapshot) -> Self {
        self.base = Some(base);
        self
    }

    /// The pin of `name`. The folders above `near` come first, nearest first, and then the others of its
    /// project. In each folder the ecosystems that `near` could use are asked in their order.
    pub(crate) fn pin(&self, name: &str, near: Option<&RepoPath>) -> Result<(&'static Ecosystem, Pin)> {
        let ecosystems = ecosystems::of_file(near);
        let (mut search, above) = (self.search(), self.down_to(near)?);
        // The ecosystems in which the file's own project has the library, but not at one version.
        let mut loose: Vec<&str> = Vec::new();
        let mut ask = |search: &mut Search<'_>, folder: &Entry, is_above: bool| -> Result<_> {
            let folder = self.folder(folder)?;
            for &ecosystem in ecosystems {
                if loose.contains(&ecosystem.name) && !(is_above && ecosystem.inherits) {
                    continue;
                }
                match (ecosystem.find)(search, &folder, name) {
                    Found::Pin(pin) => return Ok(Some((ecosystem, pin))),
                    Found::Loose(why) => {
                        search.reasons.push(why);
                        loose.extend((is_above && near.is_some()).then_some(ecosystem.name));
                    }
                    Found::Nothing => {}
                }
            }
            Ok(None)
        };
        // The depth of the file's own project. What another project pins says nothing of this one.
        let mut own = None;
        for (depth, folder) in above.iter().enumerate().rev() {
            if let Some(found) = ask(&mut search, folder, true)? {
                return Ok(found);
            }
            own = own.or((!search.read.is_empty()).then_some(depth));
        }
        let mut left = limits::SEARCHED_FOLDERS;
        for start in above[own.unwrap_or(0)..].iter().rev() {
            let is_other = |entry: &&Entry| is_searched(entry) && !above.contains(entry);
            let mut pending: VecDeque<Entry> = self.list(start)?.iter().filter(is_other).cloned().collect();
            while let Some(folder) = pending.pop_front().filter(|_| left > 0) {
                left -= 1;
                if let Some(found) = ask(&mut search, &folder, false)? {
                    return Ok(found);
                }
                pending.extend(self.list(&folder)?.iter().filter(is_other).cloned());
            }
        }
        search.reasons.extend((left == 0).then(|| format!("only {} folders were searched", limits::SEARCHED_FOLDERS)));
        Err(search.failure(name))
    }

    pub(crate) fn search(&self) -> Search<'_> {
        Search { project: self, read: Vec::new(), reasons: Vec::new() }
    }

    /// The folders that hold `file`, nearest first.
    pub(crate) fn above(&self, file: &RepoPath) -> Vec<Folder> {
        self.down_to(Some(file)).iter().flatten().rev().filter_map(|folder| self.folder(folder).ok()).collect()
    }

    /// The folders from the root down to the one that holds `file`, as far as they exist.
    fn down_to(&self, file: Option<&RepoPath>) -> Result<Vec<Entry>> {
        let mut folders = vec![self.head.root()];
        for step in file.and_then(RepoPath::parent).unwrap_or_default().as_bytes().split(|&byte| byte == b'/') {
            let entries = self.list(&folders[folders.len() - 1])?;
            let Some(next) = entries.iter().find(|one| one.kind == EntryKind::Folder && one.path.name() == step) else {
                break;
            };
            folders.push(next.clone());
        }
        Ok(folders)
    }

    /// Whether there is a base, and its version of `file` has no address on the host of `address`.
    pub(crate) fn is_new_host(&self, file: &RepoPath, address: &str) -> bool {
        let Some(base) = self.base else { return false };
        let origin = |address: &str| client::parse(address).ok().map(|url| url.origin());
        let text = base.find(file).ok().flatten().and_then(|entry| text_of(base, &entry).ok()).unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || "\"'=+,{}".contains(c));
        let wanted = origin(address);
        !words.filter(|word| word.starts_with("http")).any(|word| origin(word) == wanted)
    }

    /// In order of their names.
    fn list(&self, folder: &Entry) -> Result<Rc<Vec<Entry>>> {
        if let Some(entries) = self.listed.borrow().get(&folder.path) {
            return Ok(entries.clone());
        }
        let mut entries = self.head.list(folder)?;
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(self.listed.borrow_mut().entry(folder.path.clone()).or_insert(Rc::new(entries)).clone())
    }

    fn folder(&self, folder: &Entry) -> Result<Folder> {
        Ok(Folder { path: folder.path.clone(), entries: self.list(folder)? })
    }
}

fn is_searched(entry: &Entry) -> bool {
    let name = entry.path.name();
    entry.kind == EntryKind::Folder && !name.starts_with(b".") && name != b"node_modules"
}

fn is_file(entry: &Entry) -> bool {
    matches!(entry.kind, EntryKind::File | EntryKind::Executable)
}

fn content_of(snapshot: &dyn Snapshot, file: &Entry) -> Result<Vec<u8>, String> {
    let too_large = || format!("it is larger than {} MiB", limits::PINNING_BYTES >> 20);
    if snapshot.size(file).is_some_and(|size| size > limits::PINNING_BYTES) {
        return Err(too_large());
    }
    let bytes = snapshot.read(file).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limits::PINNING_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn text_of(snapshot: &dyn Snapshot, file: &Entry) -> Result<String, String> {
    Ok(decode_text(&content_of(snapshot, file)?).ok_or("it is not text")?.into_owned())
}

/// One folder of the head.
pub(crate) struct Folder {
    pub path: RepoPath,
    entries: Rc<Vec<Entry>>,
}

impl Folder {
    /// Its regular files, each with its name in lower case.
    pub fn files(&self) -> impl Iterator<Item = (String, &Entry)> {
        let files = self.entries.iter().filter(|entry| is_file(entry));
        files.map(|entry| (String::from_utf8_lossy(entry.path.name()).to_ascii_lowercase(), entry))
    }

    pub fn folders(&self) -> impl Iterator<Item = &RepoPath> {
        self.entries.iter().filter(|entry| entry.kind == EntryKind::Folder).map(|entry| &entry.path)
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.kind == EntryKind::Folder && entry.path.name() == name.as_bytes())
    }

    /// The regular file with this name, in any letter case.
    pub fn file(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| is_file(entry) && entry.path.name().eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// One search for a pin. It notes each file that is read, and each that cannot be.
pub(crate) struct Search<'a> {
    project: &'a Project<'a>,
    read: Vec<RepoPath>,
    reasons: Vec<String>,
}

impl Search<'_> {
    /// A file's text, however it was saved.
    pub fn text(&mut self, file: &Entry) -> Option<String> {
        self.read.push(file.path.clone());
        text_of(self.project.head, file).map_err(|why| self.unreadable(file, why)).ok()
    }

    /// The packages of a lock file that core has a parser for. None if it cannot be read.
    pub fn locked(&mut self, file: &Entry) -> Rc<Vec<LockedPackage>> {
        self.read.push(file.path.clone());
        let project = self.project;
        let parse = || {
            let content = content_of(project.head, file)?;
            locked_packages(&file.path, &content).map(Rc::new).map_err(|error| error.to_string())
        };
        let parsed = project.locks.borrow_mut().entry(file.path.clone()).or_insert_with(parse).clone();
        parsed.map_err(|why| self.unreadable(file, why)).unwrap_or_default()
    }

    /// Another folder of the head.
    pub fn folder(&self, path: &RepoPath) -> Option<Folder> {
        let entry = self.project.head.find(path).ok()?.filter(|entry| entry.kind == EntryKind::Folder)?;
        self.project.folder(&entry).ok()
    }

    /// Adds to what is said if no pin is found.
    pub fn note(&mut self, why: String) {
        self.reasons.push(why);
    }

    pub fn unreadable(&mut self, file: &Entry, why: impl std::fmt::Display) {
        self.reasons.push(format!("{} cannot be read: {why}", file.path));
    }

    fn failure(self, name: &str) -> Error {
        let some = |all: Vec<String>, between: &str| {
            let mut seen = std::collections::HashSet::new();
            let all: Vec<String> = all.into_iter().filter(|one| seen.insert(one.clone())).collect();
            let more = if all.len() > 20 { format!(" and {} more", all.len() - 20) } else { String::new() };
            all[..all.len().min(20)].join(between) + &more
        };
        let reasons = if self.reasons.is_empty() { String::new() } else { format!(": {}", some(self.reasons, "; ")) };
        let read = match self.read.is_empty() {
            true => "The head has no lock file or project file that could pin it".to_owned(),
            false => format!("Looked in {}", some(self.read.iter().map(RepoPath::to_string).collect(), ", ")),
        };
        Error::NotPinned(second_look_core::mask_secrets(&format!("nothing pins `{name}`{reasons}. {read}")).to_string())
    }
}
