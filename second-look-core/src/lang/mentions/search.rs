//! Learns which files hold which words: by an index where one stands for them, else by reading.

use super::format::Damaged;
use super::layout::{Layout, Renumbering, State};
use super::scan::{Scanned, scan};
use super::store::Store;
use super::write::Postings;
use super::{Word, walk, write};
use crate::base::limits;
use crate::{NotDone, Options, RepoPath, Result, Snapshot};

/// What [`NotDone`] calls this work.
const WHAT: &str = "the search for uses";

/// Opening a file or folder costs about as much as reading this many bytes more.
const OPEN_BYTES: u64 = 2048;

/// An index that leaves no more than this to read is never replaced.
const DRIFT_BYTES: u64 = 256 << 10;

/// The result of a search.
#[derive(Default)]
pub(super) struct Found {
    pub layout: Layout,
    renumbering: Renumbering,
    /// The words of the files that no index stands for.
    read: Postings,
    is_past_limit: bool,
}

impl Found {
    /// The numbers of the files that hold a word, in order.
    pub fn numbers(&self, word: Word) -> Result<Vec<u32>, Damaged> {
        let mut numbers: Vec<u32> = self.read.files(word.0).collect();
        if let Some(index) = &self.layout.index {
            index.each_file(word.0, |stored| numbers.extend(self.renumbering.get(stored)))?;
        }
        numbers.sort();
        Ok(numbers)
    }

    /// One note for all that was not searched, but for the files that `is_explained` holds of.
    pub fn not_done(&self, is_explained: impl Fn(&RepoPath) -> bool) -> Option<NotDone> {
        if self.is_past_limit {
            let why = format!("the head has more than {} files and folders", limits::MENTIONED_ENTRIES);
            return Some(NotDone::new(WHAT, why));
        }
        let missing = self.layout.nodes.iter().filter(|node| matches!(node.state, State::Missing));
        let mut missing = missing.map(|node| &node.entry.path).filter(|path| !is_explained(path));
        let first = missing.next()?;
        let what = match missing.count() {
            0 => format!("{first} is"),
            more => format!("{first} and {more} more of the head are"),
        };
        Some(NotDone::new(WHAT, format!("{what} missing or unreadable, as in a partial clone, so some may be missed")))
    }
}

/// Searches `head`, with the indexes in `store` if there is one, and leaves a nearer index there if
/// that is worth its cost.
pub(super) fn search(head: &dyn Snapshot, store: Option<&Store>, options: &Options) -> Result<Found> {
    let mut trusted = store;
    loop {
        let Some(mut layout) = walk::lay_out(head, trusted, &options.cancel)? else {
            return Ok(Found { is_past_limit: true, ..Found::default() });
        };
        let read = scan(head, &mut layout.nodes, options)?;
        if store.is_none_or(|store| keep(store, head, &layout, &read).is_ok()) {
            layout.index.iter().for_each(|index| index.mark_used());
            return Ok(Found { renumbering: layout.renumbering(), layout, read: read.postings, is_past_limit: false });
        }
        // Without an index nothing can be damaged, so the second round is the last.
        layout.discard_index();
        trusted = None;
    }
}

/// Stores the head's index if the one in use stood for under half of it, or left about as much to
/// read as writing a new one costs.
fn keep(store: &Store, head: &dyn Snapshot, layout: &Layout, read: &Scanned) -> Result<(), Damaged> {
    let folders = layout.nodes.iter().filter(|node| matches!(node.state, State::Opened { is_new: true })).count();
    let opened = read.files + folders as u64;
    let is_near = layout.index.as_ref().is_some_and(|index| {
        opened <= layout.kept().into() && read.bytes + opened * OPEN_BYTES <= index.bytes.max(DRIFT_BYTES)
    });
    if !is_near && let Some(bytes) = write::index(layout, &read.postings)? {
        store.put(head.root().id, &bytes);
    }
    Ok(())
}
