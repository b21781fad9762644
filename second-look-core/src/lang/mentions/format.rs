//! The bytes of an index file.
//!
//! A snapshot's entries are numbered depth first and by name, so a folder and all that it holds are
//! one range of numbers. The file has, in order:
//!
//! - a [`Header`];
//! - a block for each folder, with a row for each entry in it;
//! - a block for each bucket of word hashes, with the numbers of the files that hold each word;
//! - a [`Block`] pointer for each bucket.
//!
//! Every pointer carries its block's checksum, so a reader checks just what it reads.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::words::HASH_BITS;
use crate::base::limits;
use crate::{ContentId, Entry, EntryKind, RepoPath};

/// Raise this when the bytes, the hash or the meaning of a word change.
pub(super) const VERSION: u8 = 2;

const MAGIC: &[u8] = b"second-look names\n";

const KINDS: [EntryKind; 5] =
    [EntryKind::File, EntryKind::Executable, EntryKind::Link, EntryKind::Submodule, EntryKind::Folder];

/// There are at least `1 << SHARD_BITS` buckets, so a bucket stores a hash without these top bits.
pub(super) const SHARD_BITS: u32 = 8;

/// The bits of a hash that are stored.
pub(super) const KEY_BITS: u32 = HASH_BITS - SHARD_BITS;

pub(super) const MAX_BUCKET_BITS: u32 = 20;

/// The index file cannot be read, or is not what was written.
#[derive(Debug)]
pub(super) struct Damaged;

/// What two builds must agree on to share a file.
fn signature() -> Vec<u8> {
    let (major, minor, _) = char::UNICODE_VERSION;
    [MAGIC, &[VERSION, major, minor], &limits::MENTIONED_BYTES.to_le_bytes()].concat()
}

pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> KEY_BITS) as usize
}

pub(super) fn key_of(hash: u64) -> u64 {
    hash & ((1 << KEY_BITS) - 1)
}

/// Where a block lies in the file, and its checksum.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Block {
    pub offset: u32,
    pub length: u32,
    pub checksum: u64,
}

impl Block {
    pub const BYTES: usize = 16;

    /// The block from `start` to the end of `file`. Offsets wrap, so the writer checks the file's size.
    pub fn ending(file: &[u8], start: usize, seed: u64) -> Self {
        let bytes = &file[start..];
        Self { offset: start as u32, length: bytes.len() as u32, checksum: xxh3_64_with_seed(bytes, seed) }
    }

    pub fn check(&self, bytes: &[u8], seed: u64) -> Result<(), Damaged> {
        if xxh3_64_with_seed(bytes, seed) == self.checksum { Ok(()) } else { Err(Damaged) }
    }

    pub fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.offset.to_le_bytes());
        out.extend(self.length.to_le_bytes());
        out.extend(self.checksum.to_le_bytes());
    }
}

/// An entry as an index holds it.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub entry: Entry,
    /// Implied by the rows before it, and not stored.
    pub number: u32,
    /// How many entries it stands for, itself included.
    pub span: u32,
    /// Whether all of them could be read.
    pub whole: bool,
    /// A folder's rows.
    pub block: Block,
}

impl Row {
    pub fn put(&self, out: &mut Vec<u8>) {
        let kind = KINDS.iter().position(|&kind| kind == self.entry.kind).unwrap_or(KINDS.len());
        out.extend([kind as u8, u8::from(self.whole)]);
        put_bytes(out, self.entry.path.name());
        put_bytes(out, self.entry.id.as_bytes());
        if self.entry.kind == EntryKind::Folder {
            put_number(out, self.span);
            self.block.put(out);
        }
    }
}

/// The start of the file.
pub(super) struct Header {
    pub root: Row,
    /// There are `1 << bucket_bits` buckets, chosen by the top bits of a hash.
    pub bucket_bits: u32,
    /// Where the buckets' pointers start.
    pub buckets_at: u32,
}

impl Header {
    pub const BYTES: usize = 128;

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = signature();
        put_number(&mut out, self.bucket_bits);
        put_number(&mut out, self.buckets_at);
        self.root.put(&mut out);
        out.resize(Self::BYTES - 8, 0);
        out.extend(xxh3_64(&out).to_le_bytes());
        out
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Damaged> {
        let (body, checksum) = bytes.split_last_chunk().ok_or(Damaged)?;
        let body = Some(body).filter(|body| xxh3_64(body) == u64::from_le_bytes(*checksum));
        let mut reader = Reader(body.and_then(|body| body.strip_prefix(&signature()[..])).ok_or(Damaged)?);
        let (bucket_bits, buckets_at) = (reader.number()?, reader.number()?);
        let root = reader.row(&RepoPath::default(), 0)?;
        let fits = (SHARD_BITS..=MAX_BUCKET_BITS).contains(&bucket_bits) && root.span <= limits::MENTIONED_ENTRIES;
        if fits { Ok(Self { root, bucket_bits, buckets_at }) } else { Err(Damaged) }
    }

    /// Ties a bucket's checksum to its place and its file, since its pointer has no checksum itself.
    pub fn bucket_seed(&self, bucket: usize) -> u64 {
        self.root.block.checksum.wrapping_add(bucket as u64)
    }
}

/// Seven bits to a byte, low bits first.
pub(super) fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

/// A word in a bucket. `gaps` has the distance of each of its files' numbers from the one before.
pub(super) fn put_word(out: &mut Vec<u8>, key: u64, gaps: &[u8]) {
    out.extend_from_slice(&key.to_le_bytes()[..KEY_BITS as usize / 8]);
    put_bytes(out, gaps);
}

/// The bytes of a block that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Damaged> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Damaged)?;
        self.0 = rest;
        Ok(*first)
    }

    fn number(&mut self) -> Result<u32, Damaged> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let [byte] = self.fixed()?;
            number |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Damaged)
    }

    fn bytes(&mut self) -> Result<&'a [u8], Damaged> {
        let length = self.number()?;
        self.0.split_off(..length as usize).ok_or(Damaged)
    }

    pub fn block(&mut self) -> Result<Block, Damaged> {
        let (offset, length) = (u32::from_le_bytes(self.fixed()?), u32::from_le_bytes(self.fixed()?));
        Ok(Block { offset, length, checksum: u64::from_le_bytes(self.fixed()?) })
    }

    pub fn row(&mut self, folder: &RepoPath, number: u32) -> Result<Row, Damaged> {
        let [kind, whole] = self.fixed()?;
        let kind = *KINDS.get(usize::from(kind)).ok_or(Damaged)?;
        let entry = Entry::new(folder.join(self.bytes()?), kind, ContentId::new(self.bytes()?));
        let (span, block) =
            if kind == EntryKind::Folder { (self.number()?, self.block()?) } else { (1, Block::default()) };
        if span == 0 { Err(Damaged) } else { Ok(Row { entry, number, span, whole: whole == 1, block }) }
    }

    /// A word's key, and its files for [`Reader::each_file`].
    pub fn word(&mut self) -> Result<(u64, Reader<'a>), Damaged> {
        let key = self.fixed::<{ KEY_BITS as usize / 8 }>()?;
        Ok((key.iter().rev().fold(0, |key, &byte| key << 8 | u64::from(byte)), Reader(self.bytes()?)))
    }

    pub fn each_file(mut self, mut each: impl FnMut(u32)) -> Result<(), Damaged> {
        let mut number: u32 = 0;
        while !self.is_empty() {
            number = number.checked_add(self.number()?).ok_or(Damaged)?;
            each(number);
        }
        Ok(())
    }
}
