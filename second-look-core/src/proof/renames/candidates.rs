//! Finds, from the hunks' text alone, the rows that may differ only in a name.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::Side;
use crate::diff::{self, ChangedFile, Hunk};
use crate::examined::Examined;
use crate::proof::code::Family;
use crate::proof::rows::Taken;
use crate::text::words;

/// For each file that may hold a rename, its pairs of a base row and a head row.
pub(super) fn find(files: &[Examined<'_>], taken: &Taken<'_>) -> BTreeMap<usize, Vec<[u32; 2]>> {
    let edited = || files.iter().filter(|e| Family::of(e).is_some() && e.file.base.is_some() && e.file.head.is_some());
    let mut pairs: BTreeMap<usize, Vec<[u32; 2]>> = BTreeMap::new();
    let mut replaced: HashMap<&str, HashSet<&str>> = HashMap::new();
    for examined in edited() {
        let own = pairs.entry(examined.index).or_default();
        for rows in examined.file.hunks.iter().flat_map(|hunk| aligned(examined.file, hunk)) {
            let [base, head] = Side::BOTH.map(|side| line(examined.file, side, rows[side as usize]));
            let is_free = Side::BOTH.into_iter().all(|side| taken.is_free(examined.index, side, rows[side as usize]));
            if is_free && base != head && skeleton(base).eq(skeleton(head)) {
                own.push(rows);
                let names =
                    words(base).zip(words(head)).filter(|(old, new)| old != new && !old.starts_with(char::is_numeric));
                for (old, new) in names {
                    replaced.entry(old).or_default().insert(new);
                }
            }
        }
    }
    if replaced.is_empty() {
        return BTreeMap::new();
    }
    // A rename has a declaration and a use, so its old name is on two removed rows at least.
    let mut rows_of: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    for examined in edited() {
        for hunk in &examined.file.hunks {
            let in_row = |side: Side, row: u32| words(line(examined.file, side, row));
            let added: HashSet<&str> = hunk.head.clone().flat_map(|row| in_row(Side::Head, row)).collect();
            for row in hunk.base.clone() {
                for old in in_row(Side::Base, row).collect::<HashSet<_>>() {
                    let news = replaced.get(old).filter(|news| news.len() <= MOST_REPLACEMENTS).into_iter().flatten();
                    let news = news.filter(|new| added.contains(*new));
                    news.for_each(|new| rows_of.entry((old, *new)).or_default().push(examined.index));
                }
            }
        }
    }
    let wanted: HashSet<usize> = rows_of.into_values().filter(|files| files.len() > 1).flatten().collect();
    pairs.retain(|file, _| wanted.contains(file));
    pairs
}

/// A word that gives way to more names than this is in rows that merely look alike.
const MOST_REPLACEMENTS: usize = 16;

fn line(file: &ChangedFile, side: Side, row: u32) -> &str {
    file.text(side).map_or("", |text| text.rows(row..row + 1).trim_end_matches('\n'))
}

/// What stands between a line's words. A formatter realigns the spaces when a name changes length.
fn skeleton(line: &str) -> impl Iterator<Item = &str> {
    let indent = &line[..line.len() - line.trim_start().len()];
    let between = line.split(|c: char| c.is_alphanumeric() || c == '_').filter(|between| !between.is_empty());
    std::iter::once(indent).chain(between.map(|between| between.trim_matches(' ')))
}

/// The rows of a hunk that stand in each other's place.
fn aligned(file: &ChangedFile, hunk: &Hunk) -> Vec<[u32; 2]> {
    let mut unlike = Vec::new();
    if hunk.base.len() != hunk.head.len() && !hunk.base.is_empty() && !hunk.head.is_empty() {
        let [base, head] = Side::BOTH.map(|side| -> String {
            hunk.rows(side)
                .flat_map(|row| skeleton(line(file, side, row)).flat_map(|s| [s, "w"]).chain(["\n"]))
                .collect()
        });
        unlike = diff::hunks(base.as_bytes(), head.as_bytes());
    }
    let [base, head] = Side::BOTH.map(|side| {
        let skipped: HashSet<u32> = unlike.iter().flat_map(|unlike| unlike.rows(side)).collect();
        let rows = hunk.rows(side);
        rows.clone().filter(move |row| !skipped.contains(&(row - rows.start)))
    });
    base.zip(head).map(<[u32; 2]>::from).collect()
}
