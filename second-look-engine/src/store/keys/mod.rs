//! What marks, looks and dismissals are stored under.
//!
//! A key is made from the change's own text, paths and rule names, and never from words that we show. Stored work
//! is found by these keys, so their spelling is frozen: a test holds literal ones, and a change needs a migration.
//!
//! A plain key would confirm a guess at a value that is hidden in its file, so such a key is salted.

mod contents;
mod findings;
mod former;
mod lines;
mod outline;

use std::collections::HashMap;
use std::hash::Hash;

use second_look_core::Change;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(super) use self::contents::{Contents, Version, Versions};
pub(super) use self::findings::quoted;
pub(super) use self::former::{Former, changed};
pub(super) use self::lines::{Run, pinned, runs_by_file};
pub(super) use self::outline::{Conditions, has_word};
use super::Salt;
use crate::{FileChange, GoneLines, LineRange, Part, RepoPath, Review, Side};

/// No more lines of one review have keys of their own, since each takes some 250 bytes of memory. Past this, the files
/// with the most changed lines have a key for each range of a part.
const KEYED_LINES: u64 = 500_000;

/// The keys of a review's files and findings, in its order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Keys {
    pub files: Vec<FileKeys>,
    pub findings: Vec<String>,
    /// The changed lines whose text is that of the version that was read, whatever their neighbours are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same: Vec<LineRange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<Gone>,
    #[serde(skip)]
    pub(super) former: Former,
}

/// Lines that were read and have gone. That is one more thing to read in the nearest part, and a mark covers it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gone {
    pub lines: GoneLines,
    pub keys: Vec<String>,
}

/// Work that is stored under any one of a line's keys holds for that line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileKeys {
    /// For a part that has the file but none of its lines, as with an image or a new mode.
    pub whole: Vec<String>,
    /// The number and the keys of each changed line, in order, on the base and on the head.
    pub lines: [Vec<(u32, Vec<String>)>; 2],
    /// Whether only the first line of each part's range is listed, and stands for the rest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_range: bool,
}

/// One thing to read: a changed line, a file of which a part has no lines, or lines that have gone.
pub(crate) struct Unit<'a> {
    pub line: Option<(&'a LineRange, u32)>,
    /// How many lines it stands for, from that one on.
    count: u32,
    pub gone: Option<&'a GoneLines>,
    pub keys: &'a [String],
}

impl<'a> Unit<'a> {
    pub fn lines(&self) -> impl Iterator<Item = (&'a LineRange, u32)> + use<'a> {
        let count = self.count;
        self.line.into_iter().flat_map(move |(range, first)| (first..first + count).map(move |line| (range, line)))
    }
}

/// For each file, whether it is among the largest that take the review past [`KEYED_LINES`].
fn past_limit(files: &[FileChange]) -> Vec<bool> {
    let size = |at: &usize| u64::from(files[*at].added) + u64::from(files[*at].removed);
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(size);
    let (mut is_past, mut lines) = (vec![false; files.len()], 0);
    for at in order {
        lines += size(&at);
        is_past[at] = lines > KEYED_LINES;
    }
    is_past
}

impl Keys {
    /// `pieces` hold the review's lines, as they were cut before any parts were joined.
    pub fn of(change: &Change, review: &Review, pieces: &[Part], salt: &Salt) -> Self {
        let contents = Contents::of(change);
        let mut keys = Self::default();
        let mut sealer = Sealer::new(salt, &mut keys.former);
        let (is_past, ranges) = (past_limit(&review.files), runs_by_file(&review.files, &review.parts));
        for (at, (file, runs)) in review.files.iter().zip(runs_by_file(&review.files, pieces)).enumerate() {
            let plain = match is_past[at] {
                true => Some(lines::by_range(file, &ranges[at])),
                false => contents.versions(file).and_then(|versions| FileKeys::of(file, &versions, &runs)),
            };
            // A file that was written to a moment ago is known only by the ids that it had.
            let plain = plain.unwrap_or_else(|| pinned(file, [&file.base_id, &file.head_id], &runs));
            keys.files.push(sealer.file(contents.hides(file), plain));
        }
        keys.findings = findings::keys(&contents, review, &mut sealer);
        keys
    }

    /// Says that what was stored under `old` belongs to `new`.
    pub fn rename(&mut self, old: &str, new: &str) {
        if old != new {
            self.former.rename(old.to_owned(), new.to_owned());
        }
    }

    /// Makes the findings' keys again, for a review that has gained or lost some.
    pub fn renew_findings(&mut self, change: &Change, review: &Review, salt: &Salt) {
        self.findings = findings::keys(&Contents::of(change), review, &mut Sealer::new(salt, &mut self.former));
    }

    /// What each part holds to read. Lines keep their keys however the parts are cut or joined.
    pub fn units<'a>(&'a self, review: &'a Review) -> Vec<Vec<Unit<'a>>> {
        let files: HashMap<_, _> = review.files.iter().map(|file| &file.path).zip(&self.files).collect();
        let of_part = |part: &'a Part| {
            let mut bare: HashMap<_, _> = part.paths.iter().filter_map(|path| files.get_key_value(path)).collect();
            let mut units = Vec::new();
            for range in &part.lines {
                bare.remove(&&range.path);
                let Some(file) = files.get(&range.path) else { continue };
                let lines = file.within(range);
                let next = lines.iter().skip(1).map(|(number, _)| *number).chain([range.to + 1]);
                units.extend(lines.iter().zip(next).map(|((number, keys), next)| Unit {
                    line: Some((range, *number)),
                    count: if file.by_range { next - number } else { 1 },
                    gone: None,
                    keys,
                }));
            }
            let bare = part.paths.iter().filter_map(|path| bare.get(&path));
            units.extend(bare.map(|file| Unit { line: None, count: 0, gone: None, keys: &file.whole }));
            units
        };
        let mut units: Vec<Vec<Unit<'a>>> = review.parts.iter().map(of_part).collect();
        for Gone { lines, keys } in &self.gone {
            let gap = |range: &LineRange| {
                (lines.line.clamp(range.from, range.to + 1).abs_diff(lines.line), range.side == Side::Base)
            };
            let gaps = review.parts.iter().enumerate().filter_map(|(at, part)| {
                Some((
                    part.is_confirmed(),
                    part.lines.iter().filter(|range| range.path == lines.path).map(gap).min()?,
                    at,
                ))
            });
            // If their file has no changed lines now, the first part shows them.
            if let Some(units) = units.get_mut(gaps.min().map_or(0, |(.., part)| part)) {
                units.push(Unit { line: None, count: 0, gone: Some(lines), keys });
            }
        }
        units
    }

    /// Whether there is a key for all that the review holds.
    pub fn fits(&self, review: &Review) -> bool {
        let is_whole = |(part, units): (&Part, Vec<Unit<'_>>)| {
            let lines: u64 = part.lines.iter().map(|range| u64::from(range.count())).sum();
            !units.is_empty() && units.iter().map(|unit| u64::from(unit.count)).sum::<u64>() == lines
        };
        (self.files.len(), self.findings.len()) == (review.files.len(), review.findings.len())
            && review.parts.iter().zip(self.units(review)).all(is_whole)
    }
}

impl FileKeys {
    /// Without salt. `None` if the lines cannot be read, or are not those of these runs.
    pub(super) fn of(file: &FileChange, versions: &Versions<'_>, runs: &[Run<'_>]) -> Option<Self> {
        lines::keys(file, versions, runs)
    }

    pub fn within(&self, range: &LineRange) -> &[(u32, Vec<String>)] {
        let lines = &self.lines[range.side as usize];
        let from = &lines[lines.partition_point(|(number, _)| *number < range.from)..];
        &from[..from.partition_point(|(number, _)| *number <= range.to)]
    }

    /// The keys of the whole file, and then of each line.
    pub(super) fn lists(&self) -> impl Iterator<Item = &Vec<String>> {
        self.lines.iter().flatten().map(|(_, keys)| keys).chain([&self.whole])
    }

    pub(super) fn lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        self.lines.iter_mut().flatten().map(|(_, keys)| keys).chain([&mut self.whole])
    }
}

/// Salts the keys that need it, and notes what else each may have been stored as.
pub(super) struct Sealer<'a> {
    salt: &'a Salt,
    has_salt: bool,
    former: &'a mut Former,
}

impl<'a> Sealer<'a> {
    pub fn new(salt: &'a Salt, former: &'a mut Former) -> Self {
        Self { salt, has_salt: salt.exists(), former }
    }

    /// A file may gain or lose a hidden value away from the marked lines, so the key's other form counts too.
    pub fn key(&mut self, hides: bool, plain: String) -> String {
        if !hides && !self.has_salt {
            return plain;
        }
        let salted = self.salt.key(&plain);
        let (key, other) = if hides { (salted, plain) } else { (plain, salted) };
        self.former.rename(other, key.clone());
        key
    }

    pub fn file(&mut self, hides: bool, mut plain: FileKeys) -> FileKeys {
        plain.lists_mut().flatten().for_each(|key| *key = self.key(hides, std::mem::take(key)));
        plain
    }
}

/// The key of an entity, or with no name, of the lines of a file that are in none.
pub(crate) fn place(path: &RepoPath, entity: &str) -> String {
    digest([&b"place"[..], path.as_bytes(), entity.as_bytes()])
}

/// Sixteen hexadecimal digits that stand for these values.
pub(crate) fn digest(values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{:016x}", u64::from_be_bytes(hash(values)))
}

type Hashed = [u8; 8];

fn hash(values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Hashed {
    let mut digest = Sha256::new();
    for value in values {
        digest.update((value.as_ref().len() as u64).to_le_bytes());
        digest.update(value);
    }
    let digest = digest.finalize();
    std::array::from_fn(|at| digest[at])
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Base { "base" } else { "head" }
}

/// For each value, which of how many equal ones it is. A key holds that, so that a copy of what was read or
/// dismissed cannot pass for it.
pub(super) fn among_equals<T: Eq + Hash>(values: &[T]) -> Vec<(u32, u32)> {
    let mut counts: HashMap<&T, u32> = HashMap::new();
    let place = |value| *counts.entry(value).and_modify(|count| *count += 1).or_insert(1) - 1;
    let places: Vec<u32> = values.iter().map(place).collect();
    places.into_iter().zip(values).map(|(place, value)| (place, counts[value])).collect()
}
