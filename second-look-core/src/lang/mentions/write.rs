//! Makes the index of the head, from the files just read and the index that stood for the rest.

use rayon::prelude::*;

use super::format::{self, Block, Damaged, Header, KEY_BITS, MAX_BUCKET_BITS, Row, SHARD_BITS};
use super::layout::{Layout, State};
use crate::base::limits;
use crate::{Entry, EntryKind};

const NUMBER_BITS: u32 = 64 - KEY_BITS;
const _: () = assert!(limits::MENTIONED_ENTRIES < 1 << NUMBER_BITS);

/// A bucket is about this size or less, which is what one look-up reads.
const BUCKET_BYTES: usize = 4096;

/// Which files hold which words. Each pair is one integer, a word's key above a file's number, in
/// the shard that the rest of the word's hash names.
pub(super) struct Postings(Vec<Vec<u64>>);

impl Default for Postings {
    fn default() -> Self {
        Self(vec![Vec::new(); 1 << SHARD_BITS])
    }
}

impl Postings {
    pub fn add(&mut self, number: u32, hashes: &[u64]) {
        for &hash in hashes {
            self.0[format::shard_of(hash)].push(pair(format::key_of(hash), number));
        }
    }

    /// Puts the pairs in order, which all that reads them relies on.
    pub fn sort(&mut self) {
        self.0.par_iter_mut().with_min_len(32).for_each(|pairs| {
            pairs.sort_unstable();
            pairs.dedup();
        });
    }

    /// The numbers of the files that hold a word, in order.
    pub fn files(&self, hash: u64) -> impl Iterator<Item = u32> {
        let (pairs, key) = (&self.0[format::shard_of(hash)], format::key_of(hash));
        let from = &pairs[pairs.partition_point(|pair| pair >> NUMBER_BITS < key)..];
        from.iter().take_while(move |&pair| pair >> NUMBER_BITS == key).map(|pair| (pair % (1 << NUMBER_BITS)) as u32)
    }
}

fn pair(key: u64, number: u32) -> u64 {
    key << NUMBER_BITS | u64::from(number)
}

/// The bytes of the index, or `None` if they are too many for the format.
pub(super) fn index(layout: &Layout, fresh: &Postings) -> Result<Option<Vec<u8>>, Damaged> {
    let mut file = vec![0; Header::BYTES];
    let Some(root) = put_folders(&mut file, layout)? else { return Ok(None) };

    let kept_bytes = layout.index.as_ref().map_or(0, |index| index.bytes as usize);
    let buckets = (kept_bytes + 2 * fresh.0.iter().map(Vec::len).sum::<usize>()) / BUCKET_BYTES;
    let bucket_bits = buckets.next_power_of_two().ilog2().clamp(SHARD_BITS, MAX_BUCKET_BITS);
    let mut header = Header { root, bucket_bits, buckets_at: 0 };
    let spread = bucket_bits - SHARD_BITS;

    let renumbering = layout.renumbering();
    let mut pointers = Vec::new();
    for (shard, mut pairs) in fresh.0.iter().cloned().enumerate() {
        if let Some(index) = &layout.index {
            index.each_in_shard(shard, |key, stored| pairs.extend(renumbering.get(stored).map(|to| pair(key, to))))?;
            // These are two sorted runs, which the stable sort just merges.
            pairs.sort();
        }
        let mut rest = &pairs[..];
        for within in 0..1 << spread {
            let bucket;
            (bucket, rest) = rest.split_at(rest.partition_point(|pair| pair >> 32 >> (32 - spread) <= within));
            let start = file.len();
            put_words(&mut file, bucket);
            Block::ending(&file, start, header.bucket_seed(pointers.len() / Block::BYTES)).put(&mut pointers);
        }
    }
    let Ok(buckets_at) = u32::try_from(file.len()) else { return Ok(None) };
    header.buckets_at = buckets_at;
    file.extend(pointers);
    file[..Header::BYTES].copy_from_slice(&header.to_bytes());
    Ok(Some(file))
}

fn put_words(file: &mut Vec<u8>, pairs: &[u64]) {
    let mut gaps = Vec::new();
    for word in pairs.chunk_by(|a, b| a >> NUMBER_BITS == b >> NUMBER_BITS) {
        let key = word[0] >> NUMBER_BITS;
        let mut previous = pair(key, 0);
        gaps.clear();
        for &pair in word {
            format::put_number(&mut gaps, (pair - previous) as u32);
            previous = pair;
        }
        format::put_word(file, key, &gaps);
    }
}

/// Writes a block for each folder, and returns the root's row.
fn put_folders(file: &mut Vec<u8>, layout: &Layout) -> Result<Option<Row>, Damaged> {
    let mut folders = Folders { file, open: Vec::new(), root: None };
    for node in &layout.nodes {
        folders.add(&node.entry, node.depth, !matches!(node.state, State::Missing | State::Unread));
        let Some((index, top)) = layout.index.as_ref().zip(node.row()) else { continue };
        let mut inside = vec![(index.rows(top)?, 0)];
        while let Some((rows, next)) = inside.pop() {
            let Some(row) = rows.get(next) else { continue };
            folders.add(&row.entry, node.depth + 1 + inside.len() as u32, true);
            let below = index.rows(row)?;
            inside.extend([(rows, next + 1), (below, 0)]);
        }
    }
    folders.close_to(0);
    Ok(folders.root)
}

/// Takes entries depth first, and writes each folder's block when the folder ends.
struct Folders<'a> {
    file: &'a mut Vec<u8>,
    /// The entries from the root down to the last one, each with the rows in it so far.
    open: Vec<(Row, Vec<u8>)>,
    root: Option<Row>,
}

impl Folders<'_> {
    fn add(&mut self, entry: &Entry, depth: u32, whole: bool) {
        self.close_to(depth as usize);
        self.open.push((Row { entry: entry.clone(), number: 0, span: 1, whole, block: Block::default() }, Vec::new()));
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some((mut row, rows)) = self.open.pop()
        {
            if row.entry.kind == EntryKind::Folder {
                let start = self.file.len();
                self.file.extend(rows);
                row.block = Block::ending(self.file, start, 0);
            }
            match self.open.last_mut() {
                Some((folder, rows)) => {
                    folder.span += row.span;
                    folder.whole &= row.whole;
                    row.put(rows);
                }
                None => self.root = Some(row),
            }
        }
    }
}
