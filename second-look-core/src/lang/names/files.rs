//! The files that the resolver has read, and the folders and words by which it finds more.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::store::Store;
use super::symbols::{Family, Symbols};
use super::{Resolver, read};
use crate::base::limits;
use crate::base::text::Text;
use crate::change::diff::ChangedFile;
use crate::lang::mentions::{Mentions, Word};
use crate::lang::syntax;
use crate::{Cancel, Change, ContentId, Entry, EntryKind, FileContent, Options, RepoPath, Side, Snapshot};

/// This many files are parsed side by side before the limit is looked at again.
const BATCH: usize = 8;

pub(crate) struct File {
    /// Tells it from every other file and version that was read.
    pub number: u32,
    pub path: RepoPath,
    symbols: Symbols,
}

impl Deref for File {
    type Target = Symbols;

    fn deref(&self) -> &Symbols {
        &self.symbols
    }
}

type Listed = Arc<[Entry]>;

/// What has been looked up so far.
type Known<Key, Value> = RefCell<HashMap<Key, Value>>;

pub(super) struct Files {
    pub mentions: Mentions,
    snapshots: [Arc<dyn Snapshot>; 2],
    store: Store,
    cancel: Cancel,
    read: Known<(RepoPath, ContentId), Option<Arc<File>>>,
    folders: [Known<RepoPath, Listed>; 2],
    /// The entries of each folder, by their stem and their ending.
    by_stem: [Known<RepoPath, HashMap<Word, Entry>>; 2],
    holding: Known<(Family, [Word; 2], RepoPath), Listed>,
    /// The changed files that were read beforehand, on each side.
    changed: [Vec<(Entry, Arc<File>)>; 2],
    /// Those of the base by each name that they declare, and those of the head by each that they refer to.
    by_word: [OnceCell<HashMap<Word, Vec<Entry>>>; 2],
    /// For each changed file of the head, the file of the base that the index's words can stand for.
    in_base: HashMap<RepoPath, Option<Entry>>,
    bytes_left: Cell<usize>,
}

impl Files {
    pub fn new(change: &Change, versions: Vec<(&ChangedFile, [Option<Symbols>; 2])>, options: &Options) -> Self {
        let (read, folders, by_stem, holding, changed, by_word, in_base) = Default::default();
        let mut files = Self {
            mentions: Mentions::new(change, options),
            snapshots: [change.base.clone(), change.head.clone()],
            store: Store::new(change, options),
            cancel: options.cancel.clone(),
            read,
            folders,
            by_stem,
            holding,
            changed,
            by_word,
            in_base,
            bytes_left: Cell::new(limits::NAME_BYTES),
        };
        for (file, symbols) in versions {
            let unread = file.base.as_ref().filter(|_| symbols[0].is_none()).map(|base| base.entry.clone());
            files.in_base.extend(file.head.as_ref().map(|head| (head.entry.path.clone(), unread)));
            for (side, symbols) in Side::BOTH.into_iter().zip(symbols) {
                // A file of which only some lines are known would mislead.
                let is_settled = symbols.is_some() || file.content != FileContent::Text;
                let Some(entry) = file.version(side).map(|version| &version.entry).filter(|_| is_settled) else {
                    continue;
                };
                files.keep(entry, symbols);
                let kept = files.known(entry).flatten();
                files.changed[side as usize].extend(kept.map(|kept| (entry.clone(), kept)));
            }
        }
        files.changed.iter_mut().for_each(|changed| changed.sort_by(|a, b| a.0.path.cmp(&b.0.path)));
        files
    }

    /// By path, the changed files of the base that declare a word, or those of the head that refer to it.
    pub fn changed_with(&self, side: Side, word: Word) -> &[Entry] {
        let index = || {
            let mut by_word: HashMap<Word, Vec<Entry>> = HashMap::default();
            for (entry, file) in &self.changed[side as usize] {
                let words: HashSet<Word> = match side {
                    Side::Base => {
                        file.defs.iter().filter(|def| !file.is_local(def)).map(|def| def.name.declared()).collect()
                    }
                    Side::Head => file.refs.iter().map(|reference| reference.name).collect(),
                };
                words.into_iter().for_each(|word| by_word.entry(word).or_default().push(entry.clone()));
            }
            by_word
        };
        self.by_word[side as usize].get_or_init(index).get(&word).map_or(&[], Vec::as_slice)
    }

    pub fn renew(&self) {
        self.bytes_left.set(limits::NAME_BYTES);
    }

    fn keep(&self, entry: &Entry, symbols: Option<Symbols>) {
        let mut read = self.read.borrow_mut();
        let file =
            symbols.map(|symbols| Arc::new(File { number: read.len() as u32, path: entry.path.clone(), symbols }));
        read.entry((entry.path.clone(), entry.id)).or_insert(file);
    }

    /// `None` if it was never read, and `Some(None)` if it cannot be.
    fn known(&self, entry: &Entry) -> Option<Option<Arc<File>>> {
        self.read.borrow().get(&(entry.path.clone(), entry.id)).cloned()
    }
}

fn parse(snapshot: &dyn Snapshot, entry: &Entry, store: &Store, cancel: &Cancel) -> Option<Symbols> {
    // A changed file is stored whatever its size, and the cache must not decide what is read.
    let is_small = |symbols: &Symbols| symbols.bytes as usize <= limits::NAMED_FILE_BYTES;
    let fresh = || {
        snapshot.size(entry).is_none_or(|size| size <= 4 * limits::NAMED_FILE_BYTES as u64).then_some(())?;
        let text =
            Text::decode(&snapshot.read(entry).ok()?).filter(|it| it.as_str().len() <= limits::NAMED_FILE_BYTES)?;
        let language = syntax::language_of(&entry.path, text.as_str())?;
        Some(read(language, &syntax::parse(language, text.as_str(), cancel).ok()?, &text))
    };
    store.get_or_put(entry, fresh).filter(is_small)
}

pub(crate) fn family_of(path: &RepoPath) -> Option<Family> {
    syntax::language_of(path, "").map(Family::of)
}

impl Resolver<'_> {
    /// The file at a path, unless it cannot be parsed or too much has been.
    pub fn file(self, path: &RepoPath) -> Option<Arc<File>> {
        self.load(&self.entry(path)?)
    }

    /// A changed file that was read beforehand, or one that has been needed since.
    pub fn already_read(self, entry: &Entry) -> Option<Arc<File>> {
        self.names.files.known(entry).flatten()
    }

    pub(super) fn load(self, entry: &Entry) -> Option<Arc<File>> {
        self.names.files.known(entry).unwrap_or_else(|| self.load_all(std::slice::from_ref(entry)).0.pop())
    }

    /// Those of the files that can be read, and whether that is all of them.
    pub(super) fn load_all(self, entries: &[Entry]) -> (Vec<Arc<File>>, bool) {
        let files = &self.names.files;
        let new: Vec<&Entry> = entries.iter().filter(|it| it.kind.is_file() && files.known(it).is_none()).collect();
        let (snapshot, store, cancel) = (&*files.snapshots[self.side as usize], &files.store, &files.cancel);
        for batch in new.chunks(BATCH).take_while(|_| files.bytes_left.get() > 0 && !cancel.is_cancelled()) {
            let parsed: Vec<_> = batch.par_iter().map(|entry| parse(snapshot, entry, store, cancel)).collect();
            for (entry, symbols) in batch.iter().zip(parsed) {
                // Opening even an empty file has its cost.
                let cost = symbols.as_ref().map_or(0, |symbols| symbols.bytes as usize) + 1024;
                files.bytes_left.set(files.bytes_left.get().saturating_sub(cost));
                files.keep(entry, symbols);
            }
        }
        let loaded: Vec<Arc<File>> = entries.iter().filter_map(|entry| files.known(entry).flatten()).collect();
        let is_all = loaded.len() == entries.len();
        (loaded, is_all)
    }

    /// What is directly in a folder, by path.
    pub(super) fn list(self, folder: &RepoPath) -> Listed {
        let (known, snapshot) = (&self.names.files.folders[self.side as usize], self.snapshot());
        if let Some(listed) = known.borrow().get(folder) {
            return listed.clone();
        }
        let entry = if folder.parent().is_some() { self.entry(folder) } else { Some(snapshot.root()) };
        let entry = entry.filter(|entry| entry.kind == EntryKind::Folder);
        let mut entries = entry.and_then(|entry| snapshot.list(&entry).ok()).unwrap_or_default();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        known.borrow_mut().entry(folder.clone()).or_insert(entries.into()).clone()
    }

    fn snapshot(&self) -> &dyn Snapshot {
        &*self.names.files.snapshots[self.side as usize]
    }

    pub fn entry(self, path: &RepoPath) -> Option<Entry> {
        let listed = self.list(&path.parent()?);
        listed.binary_search_by(|entry| entry.path.cmp(path)).ok().map(|at| listed[at].clone())
    }

    /// The entry of a folder that is named by a word and one of these endings, the first that there is.
    pub(super) fn entry_named(self, folder: &RepoPath, name: Word, endings: &[&str]) -> Option<Entry> {
        let key = |stem: Word, ending: &str| stem.then(Word::of(ending));
        let keyed = |entry: &Entry| {
            let name = str::from_utf8(entry.path.name()).ok()?;
            let at = if entry.kind == EntryKind::Folder { name.len() } else { name.rfind('.')? };
            Some((key(Word::of(&name[..at]), &name[at..]), entry.clone()))
        };
        let mut known = self.names.files.by_stem[self.side as usize].borrow_mut();
        let entries =
            known.entry(folder.clone()).or_insert_with(|| self.list(folder).iter().filter_map(keyed).collect());
        endings.iter().find_map(|ending| entries.get(&key(name, ending)).cloned())
    }

    /// The text of a manifest or a settings file.
    pub fn text(self, path: &RepoPath) -> Option<String> {
        let bytes = self.snapshot().read(&self.entry(path).filter(|entry| entry.kind.is_file())?).ok()?;
        crate::base::text::decode_text(&bytes).map(Into::into)
    }

    /// The files of one family under a folder that hold both words, by path. In the base, a changed file is among
    /// them only if it defines the first.
    pub(super) fn holding(self, family: Family, words: [Word; 2], folder: &RepoPath) -> Listed {
        let (files, key) = (&self.names.files, (family, words, folder.clone()));
        let is_own = |entry: &Entry| family_of(&entry.path) == Some(family);
        let known = files.holding.borrow().get(&key).cloned();
        let in_head = known.unwrap_or_else(|| {
            let found = files.mentions.holding(&words[..if words[0] == words[1] { 1 } else { 2 }], folder);
            files.holding.borrow_mut().entry(key).or_insert(found.into_iter().filter(is_own).collect()).clone()
        });
        // Some callers go through all of them.
        self.names.steps_left.update(|left| left.saturating_sub(in_head.len() / 256));
        if self.side == Side::Head {
            return in_head;
        }
        let old = [words[0], words[0].declared()].into_iter().flat_map(|word| files.changed_with(Side::Base, word));
        let same =
            in_head.iter().filter_map(|entry| files.in_base.get(&entry.path).map_or(Some(entry), Option::as_ref));
        let mut entries: Vec<Entry> =
            same.chain(old.filter(|it| is_own(it) && it.path.is_under(folder))).cloned().collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.into()
    }

    /// The nearest files that hold a word, and whether those are all.
    pub fn holding_near(self, family: Family, word: Word, home: &RepoPath) -> (Vec<Arc<File>>, bool) {
        self.nearest(&self.holding(family, [word; 2], &RepoPath::default()), home, limits::FILES_PER_NAME)
    }

    /// Up to `count` of those files, the nearest to `home`, and whether they are all.
    pub(super) fn nearest(self, entries: &[Entry], home: &RepoPath, count: usize) -> (Vec<Arc<File>>, bool) {
        let shared =
            |entry: &Entry| entry.path.as_bytes().iter().zip(home.as_bytes()).take_while(|(a, b)| a == b).count();
        let at = entries.partition_point(|entry| entry.path < *home);
        let mut near = entries[at.saturating_sub(count)..entries.len().min(at.saturating_add(count))].to_vec();
        near.sort_by_key(|entry| std::cmp::Reverse(shared(entry)));
        near.truncate(count);
        let (files, is_all) = self.load_all(&near);
        (files, is_all && near.len() == entries.len())
    }
}
