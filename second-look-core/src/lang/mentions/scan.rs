//! Reads the files that no index stands for.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::layout::{Node, State};
use super::write::Postings;
use super::{declared, words};
use crate::base::{limits, text};
use crate::{Options, Result, Snapshot, Stage};

const BLOBS_PER_REPORT: usize = 256;

/// Fewer blobs are not worth handing to another thread.
const BLOBS_PER_TASK: usize = 8;

#[derive(Default)]
pub(super) struct Scanned {
    pub postings: Postings,
    pub files: u64,
    pub bytes: u64,
}

/// The files that have one content id.
struct Blob<'a, 'n> {
    copies: &'a mut [&'n mut Node],
    size: Option<u64>,
}

/// Reads the unread among `nodes`, and marks each as known or missing.
pub(super) fn scan(head: &dyn Snapshot, nodes: &mut [Node], options: &Options) -> Result<Scanned> {
    let mut unread: Vec<&mut Node> = nodes.iter_mut().filter(|node| matches!(node.state, State::Unread)).collect();
    unread.sort_by_cached_key(|node| node.entry.id);
    let mut blobs: Vec<Blob<'_, '_>> =
        unread.chunk_by_mut(|a, b| a.entry.id == b.entry.id).map(|copies| Blob { copies, size: None }).collect();
    blobs.par_iter_mut().with_min_len(BLOBS_PER_TASK).try_for_each(|blob| {
        blob.size = head.size(&blob.copies[0].entry);
        options.cancel.check()
    })?;
    // Git stores a blob as a delta of a larger one with a like name. Read in that order, a delta's
    // base is often in memory already.
    blobs.sort_by_cached_key(|blob| (blob.copies[0].entry.path.name().to_vec(), Reverse(blob.size)));

    let (total, done) = (blobs.len(), AtomicUsize::new(0));
    let scanned = Mutex::new(Scanned::default());
    blobs.into_par_iter().with_min_len(BLOBS_PER_TASK).try_for_each(|blob| {
        options.cancel.check()?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of(BLOBS_PER_REPORT) {
            options.report(Stage::Counting, done, total);
        }
        let Some((hashes, bytes)) = blob.words(head) else {
            blob.copies.iter_mut().for_each(|node| node.state = State::Missing);
            return Ok(());
        };
        let mut scanned = scanned.lock().unwrap_or_else(PoisonError::into_inner);
        scanned.bytes += bytes;
        for node in blob.copies {
            node.state = State::Known;
            scanned.files += 1;
            scanned.postings.add(node.number, &hashes);
        }
        Ok(())
    })?;
    let mut scanned = scanned.into_inner().unwrap_or_else(PoisonError::into_inner);
    scanned.postings.sort();
    Ok(scanned)
}

impl Blob<'_, '_> {
    /// Its words and how many bytes were read for them, or `None` if it cannot be read.
    fn words(&self, head: &dyn Snapshot) -> Option<(Vec<u64>, u64)> {
        if self.size.is_some_and(|size| size > limits::MENTIONED_BYTES) {
            return Some((Vec::new(), 0));
        }
        let bytes = self.copies.iter().find_map(|node| head.read(&node.entry).ok())?;
        let size = bytes.len() as u64;
        let text = (size <= limits::MENTIONED_BYTES).then(|| text::decode(&bytes)).flatten();
        let Some((text, _)) = text else { return Some((Vec::new(), size)) };
        let mut hashes = words::hashes(&text);
        hashes.extend(declared::words(&text).map(|word| word.0));
        Some((hashes, size))
    }
}
