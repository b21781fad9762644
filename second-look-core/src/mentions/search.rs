//! Finds the files that hold some words: by an index where one stands for them, else by reading.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::format::Damaged;
use super::layout::{Layout, Node, State};
use super::store::Store;
use super::write::{self, Postings};
use super::{walk, words};
use crate::{Entry, NotDone, Options, Result, Snapshot, Stage, limits, text};

/// What [`NotDone`] calls this work.
const WHAT: &str = "counts by name";

/// Opening a file or folder costs about as much as reading this many bytes more.
const OPEN_BYTES: u64 = 2048;

/// An index that leaves no more than this to read is never replaced.
const DRIFT_BYTES: u64 = 256 << 10;

const FILES_PER_REPORT: usize = 256;

/// The hashes of the words to find.
pub(super) type Wanted = foldhash::HashSet<u64>;

/// The result of a search.
#[derive(Default)]
pub(super) struct Found {
    pub layout: Layout,
    /// For a word's hash, the numbers of its files, in order.
    files: foldhash::HashMap<u64, Vec<u32>>,
    pub not_done: Option<NotDone>,
}

impl Found {
    pub fn numbers(&self, name: &str) -> &[u32] {
        self.files.get(&words::hash(name)).map_or(&[], Vec::as_slice)
    }
}

/// Searches `head`, with the indexes in `store` if there is one, and leaves a nearer index there if
/// that is worth its cost.
pub(super) fn search(head: &dyn Snapshot, wanted: &Wanted, store: Option<&Store>, options: &Options) -> Result<Found> {
    let mut trusted = store;
    loop {
        let Some(layout) = walk::lay_out(head, trusted, &options.cancel)? else {
            let why = format!("the head has more than {} files and folders", limits::MENTIONED_ENTRIES);
            return Ok(Found { not_done: Some(NotDone::new(WHAT, why)), ..Found::default() });
        };
        let mut found = Found { layout, ..Found::default() };
        let outcome = match look_up(&mut found, wanted) {
            Ok(()) => {
                let read = read_files(head, &mut found, wanted, store.is_some(), options)?;
                store.map_or(Ok(()), |store| keep(store, head, &found.layout, read))
            }
            damaged => damaged,
        };
        if outcome.is_ok() {
            found.files.values_mut().for_each(|numbers| numbers.sort());
            found.not_done = missing(&found.layout);
            return Ok(found);
        }
        // Without an index nothing can be damaged, so the second round is the last.
        found.layout.discard_index();
        trusted = None;
    }
}

/// Adds the files that the index stands for.
fn look_up(found: &mut Found, wanted: &Wanted) -> Result<(), Damaged> {
    let Some(index) = &found.layout.index else { return Ok(()) };
    let renumbering = found.layout.renumbering();
    for &hash in wanted {
        let numbers = found.files.entry(hash).or_default();
        index.each_file(hash, |stored| numbers.extend(renumbering.get(stored)))?;
    }
    index.mark_used();
    Ok(())
}

/// What reading the other files gave, beside the wanted words.
#[derive(Default)]
struct Read {
    postings: Postings,
    files: u64,
    bytes: u64,
}

/// Adds the files that no index stands for. With `gather`, it keeps all of their words.
fn read_files(
    head: &dyn Snapshot,
    found: &mut Found,
    wanted: &Wanted,
    gather: bool,
    options: &Options,
) -> Result<Read> {
    let unread: Vec<&mut Node> =
        found.layout.nodes.iter_mut().filter(|node| matches!(node.state, State::Unread)).collect();
    let (total, done) = (unread.len(), AtomicUsize::new(0));
    let shared = Mutex::new((Read::default(), &mut found.files));
    // A small change is not worth waking other threads for.
    unread.into_par_iter().with_min_len(8).try_for_each(|node| {
        options.cancel.check()?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done % FILES_PER_REPORT == 0 {
            options.report(Stage::Counting, done, total);
        }
        let Some((hashes, bytes)) = words_of(head, &node.entry) else {
            node.state = State::Missing;
            return Ok(());
        };
        node.state = State::Known;
        let hits: Wanted = hashes.iter().copied().filter(|hash| wanted.contains(hash)).collect();
        let (read, files) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        hits.into_iter().for_each(|hash| files.entry(hash).or_default().push(node.number));
        if gather {
            read.postings.add(node.number, &hashes);
        }
        read.files += 1;
        read.bytes += bytes;
        Ok(())
    })?;
    Ok(shared.into_inner().unwrap_or_else(PoisonError::into_inner).0)
}

/// A file's words and how many bytes were read for them, or `None` if it cannot be read.
fn words_of(head: &dyn Snapshot, file: &Entry) -> Option<(Vec<u64>, u64)> {
    if head.size(file).is_some_and(|size| size > limits::MENTIONED_BYTES) {
        return Some((Vec::new(), 0));
    }
    let bytes = head.read(file).ok()?;
    let size = bytes.len() as u64;
    let text = (size <= limits::MENTIONED_BYTES).then(|| text::decode(&bytes)).flatten();
    Some((text.map(|(text, _)| words::hashes(&text)).unwrap_or_default(), size))
}

/// Stores the head's index if the one in use stood for under half of it, or left about as much to
/// read as writing a new one costs.
fn keep(store: &Store, head: &dyn Snapshot, layout: &Layout, read: Read) -> Result<(), Damaged> {
    let folders = layout.nodes.iter().filter(|node| matches!(node.state, State::Opened { is_new: true })).count();
    let opened = read.files + folders as u64;
    let is_near = layout.index.as_ref().is_some_and(|index| {
        opened <= layout.kept().into() && read.bytes + opened * OPEN_BYTES <= index.bytes.max(DRIFT_BYTES)
    });
    if !is_near && let Some(bytes) = write::index(layout, read.postings)? {
        store.put(head.root().id, &bytes);
    }
    Ok(())
}

/// One note for all that could not be read.
fn missing(layout: &Layout) -> Option<NotDone> {
    let mut missing = layout.nodes.iter().filter(|node| matches!(node.state, State::Missing));
    let first = &missing.next()?.entry.path;
    let what = match missing.count() {
        0 => format!("{first} is"),
        more => format!("{first} and {more} more of the head are"),
    };
    Some(NotDone::new(WHAT, format!("{what} missing or unreadable, as in a partial clone, so counts may be low")))
}
