//! What marks, looks and dismissals are stored under.
//!
//! An id says what a part's lines are, but not where they stand, and equal parts or findings trade
//! ids when one is added or removed. A key adds just enough to the id that neither can pass off a
//! line as read. Stored work is found by these keys, so a change to them makes it lapse.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use second_look_core::{Change, ContentId, Entry, EntryKind};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{EntityChange, FileChange, FileContent, Finding, LineRange, Part, RepoPath, Review, Side};

/// One key for each part and each finding of a review, in its order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Keys {
    pub parts: Vec<String>,
    pub findings: Vec<String>,
}

impl Keys {
    pub fn of(change: &Change, review: &Review) -> Self {
        let files = review.files.iter().map(|file| (&file.path, file)).collect();
        Self { parts: of_parts(change, review, &files), findings: of_findings(change, review, &files) }
    }
}

type Files<'a> = HashMap<&'a RepoPath, &'a FileChange>;

/// Sixteen hexadecimal digits that stand for these values.
pub(super) fn digest(values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut digest = Sha256::new();
    for value in values {
        digest.update((value.as_ref().len() as u64).to_le_bytes());
        digest.update(value);
    }
    ContentId::new(&digest.finalize()[..8]).to_string()
}

/// The id, the unchanged line above each run of lines, and the number of parts that look the same.
/// Git merges no edit of that line without a conflict, so a clean rebase leaves it alone.
fn of_parts(change: &Change, review: &Review, files: &Files<'_>) -> Vec<String> {
    let mut by_file: BTreeMap<&RepoPath, Vec<(usize, &LineRange)>> = BTreeMap::new();
    for (index, part) in review.parts.iter().enumerate() {
        part.lines.iter().for_each(|range| by_file.entry(&range.path).or_default().push((index, range)));
    }
    let mut anchors = vec![Vec::new(); review.parts.len()];
    for (path, mut ranges) in by_file {
        let is_wanted = |index: usize| place_matters(&review.parts[index]);
        let Some(file) = files.get(path).filter(|_| ranges.iter().any(|&(index, _)| is_wanted(index))) else {
            continue;
        };
        ranges.sort_by_key(|(_, range)| (range.side, range.from));
        let base = content(change, file, Side::Base);
        let mut lines: Vec<Option<&[u8]>> = base.split(|&byte| byte == b'\n').map(Some).collect();
        for (_, range) in ranges.iter().filter(|(_, range)| range.side == Side::Base) {
            lines.get_mut(range.from as usize - 1..range.to as usize).unwrap_or_default().fill(None);
        }
        let unchanged: Vec<&[u8]> = lines.into_iter().flatten().collect();
        let mut changed_above = [0, 0];
        for (index, range) in ranges {
            let changed = &mut changed_above[range.side as usize];
            let above = range.from.checked_sub(*changed + 2).and_then(|at| unchanged.get(at as usize));
            *changed += range.count();
            if is_wanted(index) {
                anchors[index].push(digest(above.map(|line| line.trim_ascii())));
            }
        }
    }
    let anchors: Vec<String> = anchors.iter().map(digest).collect();
    let looks = review.parts.iter().zip(&anchors).map(|(part, anchor)| (&part.name, part.changed_lines(), anchor));
    let keyed = review.parts.iter().zip(&anchors).zip(equals(looks.collect()));
    keyed.map(|((part, anchor), equals)| digest([&part.id, anchor, &equals.to_string()])).collect()
}

/// A statement means something else in another place. A whole entity, or a lock file's entry, does not.
fn place_matters(part: &Part) -> bool {
    let is_whole = |change| matches!(change, EntityChange::Added | EntityChange::Removed);
    part.noise.as_ref().is_none_or(|noise| noise.state != crate::NoiseState::Confirmed)
        && (part.entities.is_empty() || !part.entities.iter().all(|entity| is_whole(entity.change)))
}

/// The id, and the number of findings that say the same of an equal line in the same file.
fn of_findings(change: &Change, review: &Review, files: &Files<'_>) -> Vec<String> {
    fn said(finding: &Finding) -> (&str, &Option<RepoPath>, &str) {
        (&finding.rule, &finding.path, &finding.message)
    }
    let alike = equals(review.findings.iter().map(said).collect());
    let mut read: HashMap<(&RepoPath, Side), Vec<String>> = HashMap::new();
    let mut looks = Vec::new();
    for (finding, alike) in review.findings.iter().zip(alike) {
        let file = finding.path.as_ref().and_then(|path| files.get(path)).filter(|_| alike > 1);
        let line = file.zip(finding.side).zip(finding.line).and_then(|((file, side), line)| {
            let lines = read.entry((&file.path, side)).or_insert_with(|| {
                content(change, file, side)
                    .split(|&byte| byte == b'\n')
                    .map(|line| digest([line.trim_ascii()]))
                    .collect()
            });
            lines.get((line as usize).checked_sub(1)?).cloned()
        });
        looks.push((said(finding), line));
    }
    let keyed = review.findings.iter().zip(equals(looks));
    keyed.map(|(finding, equals)| digest([&finding.id, &equals.to_string()])).collect()
}

/// For each value, how many of them equal it.
fn equals<T: Eq + Hash>(values: Vec<T>) -> Vec<usize> {
    let mut counts: HashMap<&T, usize> = HashMap::new();
    values.iter().for_each(|value| *counts.entry(value).or_default() += 1);
    values.iter().map(|value| counts[value]).collect()
}

/// One side of a text file. What cannot be read is empty, which at worst makes a mark lapse.
fn content(change: &Change, file: &FileChange, side: Side) -> Vec<u8> {
    let (path, id) = match side {
        Side::Base => (file.old_path.as_ref().unwrap_or(&file.path), &file.base_id),
        Side::Head => (&file.path, &file.head_id),
    };
    let read = |id: &str| {
        let byte = |at: usize| u8::from_str_radix(id.get(at..at + 2)?, 16).ok();
        let id: Vec<u8> = (0..id.len()).step_by(2).map(byte).collect::<Option<_>>()?;
        change.snapshot(side).read(&Entry::new(path.clone(), EntryKind::File, ContentId::new(&id))).ok()
    };
    let is_text = matches!(file.content, FileContent::Text | FileContent::Excerpt);
    id.as_deref().filter(|_| is_text).and_then(read).unwrap_or_default()
}
