//! Finds the files of the head snapshot that mention a name.
//!
//! With no cache folder, every file is read once. With one, an index of an earlier snapshot stands
//! for each folder and file whose id is unchanged, and only the rest are read. Both ways compare the
//! same hashes of the same words, so they give the same answers.

mod declared;
mod format;
mod index;
mod layout;
mod scan;
mod search;
mod store;
#[cfg(test)]
mod tests;
mod walk;
mod words;
mod write;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use self::format::Damaged;
use self::search::{Found, search};
use self::store::Store;
pub(crate) use self::words::Word;
use crate::change::diff::Known;
use crate::{Change, Entry, NotDone, Options, RepoPath, Result, Snapshot};

/// Methods that the standard types of some language have too.
const COMMON_METHODS: &str = "add all any append apply build call clear clone close contains copy count default delete each \
    empty encode decode equals error filter find first flush format from get hash id index init insert into items iter \
    join key keys kind last len length list load lock map match max message min name new next open parse path pop push \
    put read remove replace reset run send set size sort split start stop string take text to_string tostring type \
    update value values wait write as_str is_empty hashcode dispose";

/// Whether a method of this name is mentioned all over, whoever uses the one at hand.
pub(crate) fn is_common_method(name: &str) -> bool {
    COMMON_METHODS.split(' ').any(|common| common.eq_ignore_ascii_case(name))
}

/// A file with such an ending mentions nothing, so its absence lowers no count.
const BINARY_EXTENSIONS: &str =
    "png jpg jpeg gif webp avif ico bmp pdf ttf otf woff woff2 mp3 mp4 mov webm wav zip gz xz bz2 jar wasm exe dll so";

fn is_surely_binary(path: &RepoPath) -> bool {
    let name = path.lower_name();
    name.rsplit_once('.').is_some_and(|(_, extension)| BINARY_EXTENSIONS.split(' ').any(|known| known == extension))
}

/// The head's text files that hold a word. It cannot tell a call from a like-named word, so it only picks the files
/// that are worth parsing. Nothing is read until the first question.
pub(crate) struct Mentions {
    head: Arc<dyn Snapshot>,
    store: Option<Store>,
    options: Options,
    found: OnceLock<Found>,
    /// The index is read only as far as it is asked, so damage can show late. The head is then searched without it.
    found_again: OnceLock<Found>,
}

impl Mentions {
    pub fn new(change: &Change, options: &Options) -> Self {
        let store = options.cache_dir.as_ref().map(|folder| Store::new(&change.cache_folder(folder)));
        let (found, found_again) = Default::default();
        Self { head: change.head.clone(), store, options: options.clone(), found, found_again }
    }

    /// What could not be searched, if anything was asked.
    pub fn not_done(&self, change: &Change) -> Option<NotDone> {
        // The part of a changed file that was not read says why.
        let unread = change.pairs.iter().flatten().filter(|pair| matches!(pair.known, Known::Nothing(_)));
        let unread: BTreeSet<&RepoPath> = unread.filter_map(|pair| Some(&pair.head.as_ref()?.path)).collect();
        self.found.get()?.not_done(|path| unread.contains(path) || is_surely_binary(path))
    }

    /// The files that mention `name`, by path.
    pub fn files(&self, name: &str) -> Vec<Entry> {
        self.holding(&[Word::of(name)], &RepoPath::default())
    }

    /// The files under a folder that hold all these words, by path.
    pub fn holding(&self, words: &[Word], folder: &RepoPath) -> Vec<Entry> {
        let ask = |found: &Found| -> Result<Vec<Entry>, Damaged> {
            let lists = words.iter().map(|&word| found.numbers(word)).collect::<Result<Vec<_>, _>>()?;
            let mut files = Vec::new();
            let (Some(start), Some(fewest)) = (found.layout.number_of(folder)?, lists.iter().min_by_key(|it| it.len()))
            else {
                return Ok(files);
            };
            let is_in_all = |number: &&u32| **number > start && lists.iter().all(|it| it.binary_search(number).is_ok());
            for &number in fewest.iter().filter(is_in_all) {
                let entry = found.layout.entry(number)?;
                if !entry.path.is_under(folder) {
                    break;
                }
                files.push(entry);
            }
            Ok(files)
        };
        let found = self.searched(&self.found, self.store.as_ref());
        let again = |Damaged| {
            found.layout.discard_index();
            ask(self.searched(&self.found_again, None))
        };
        let mut files = ask(self.found_again.get().unwrap_or(found)).or_else(again).unwrap_or_default();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    fn searched<'a>(&self, cell: &'a OnceLock<Found>, store: Option<&Store>) -> &'a Found {
        if let Some(found) = cell.get() {
            return found;
        }
        // The search runs outside the cell's lock: a thread that waits in rayon takes on other tasks,
        // and one of those may ask again. It fails only if cancelled, which fails the review too.
        let found = search(&*self.head, store, &self.options).unwrap_or_default();
        cell.get_or_init(|| found)
    }
}
