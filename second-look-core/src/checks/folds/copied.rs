//! New code that nearly repeats other code of the changed files.

use std::collections::{BTreeMap, HashMap};

use super::chain::{Chain, Ends, Index, Shift};
use super::sheet::{Sheets, State};
use super::tokens::{self, is_word};
use super::{Block, Exception, Found, Site, one_row, summary};
use crate::base::text::spaced;
use crate::{Cancel, ExceptionKind, FoldKind, Result, Side};

/// The least weight of a copy's equal lines, and the fewest lines with words that it folds.
const WEIGHT: u32 = 6;
const LINES: usize = 4;
/// A line that differs in more words than this is new, and not adapted.
const ADAPTED_WORDS: usize = 3;

struct Copy {
    block: Block,
    sites: Vec<Site>,
    exceptions: Vec<Exception>,
}

pub(super) fn find<'a>(sheets: &mut Sheets<'a>, cancel: &Cancel) -> Result<Vec<Found<'a>>> {
    let heads = || sheets.files().map(|file| sheets.get(file, Side::Head));
    let wanted: foldhash::HashSet<u64> =
        heads().flat_map(|sheet| sheet.open_rows().map(|row| sheet.key(row))).collect();
    let mut index = Index::default();
    for sheet in heads() {
        let rows = (0..sheet.len()).filter(|&row| sheet.weight(row) > 0 && wanted.contains(&sheet.key(row)));
        rows.for_each(|row| index.add(sheet, row));
    }
    let mut copies: Vec<Copy> = Vec::new();
    for file in sheets.files() {
        cancel.check()?;
        let (mut done, mut floor) = (0, 0);
        for row in sheets.get(file, Side::Head).open_rows().collect::<Vec<_>>() {
            let Some(copy) = (row >= done).then(|| best(sheets, &index, file, row, floor)).flatten() else { continue };
            done = copy.block.same.last().map_or(row, |last| last.1) + 1;
            let worded = copy.sites.iter().flat_map(Site::rows).map(|rows| sheets.worded(rows)).sum::<usize>();
            if worded >= LINES && 5 * worded >= 2 * sheets.worded(&copy.block.to) {
                floor = done;
                sheets.take(&copy.sites);
                copies.push(copy);
            }
        }
    }

    // Copies of one original are one fold.
    copies.sort_by_key(|copy| (copy.block.from.file, copy.block.from.rows.start));
    let mut found: Vec<Found<'a>> = Vec::new();
    for Copy { block, sites, exceptions } in copies {
        let shares = |fold: &Found<'_>| {
            let first = &fold.blocks[0].from;
            first.file == block.from.file && block.from.rows.start < first.rows.start.midpoint(first.rows.end)
        };
        if !found.last().is_some_and(shares) {
            found.push(Found::new(FoldKind::Copied, String::new(), Vec::new()));
        }
        let last = found.len() - 1;
        found[last].blocks.push(block);
        found[last].sites.extend(sites);
        found[last].exceptions.extend(exceptions);
    }
    for fold in &mut found {
        fold.summary = summary::copied(sheets, &fold.blocks);
    }
    Ok(found)
}

/// The copy that starts at about `row`, and not before `floor`.
fn best(sheets: &Sheets<'_>, index: &Index, file: usize, row: u32, floor: u32) -> Option<Copy> {
    let to = Some(sheets.get(file, Side::Head)).filter(|to| to.weight(row) > 0 && to.is_open(row))?;
    // An origin is unchanged or comes earlier, so that no two lines are each other's.
    let is_origin = |origin: usize, at: u32| match sheets.get(origin, Side::Head).state(at) {
        State::Unchanged => true,
        State::Open | State::Folded => (origin, at) < (file, row),
        State::Closed => false,
    };
    let chains = index.near(to.key(row), (file, row)).into_iter().filter_map(|(origin, start)| {
        let from = sheets.get(origin, Side::Head);
        let mut chain = Ends { from, to, is_origin: &|at| is_origin(origin, at) }.grow(start, row)?;
        chain.same.retain(|pair| pair.1 >= floor);
        // A copy of what is in sight is easier to judge than a copy of a copy.
        let unseen = chain.same.iter().filter(|pair| from.state(pair.0) == State::Folded).count() as i32;
        (chain.weight >= WEIGHT).then_some(((chain.score - unseen, origin == file), origin, chain))
    });
    let (_, origin, Chain { same, shift, .. }) = chains.rev().max_by_key(|&(rank, ..)| rank)?;
    let ends = Ends { from: sheets.get(origin, Side::Head), to, is_origin: &|at| is_origin(origin, at) };
    let mut block = ends.block(same)?;
    let early = floor.saturating_sub(block.to.rows.start);
    (block.from.rows.start, block.to.rows.start) = (block.from.rows.start + early, block.to.rows.start + early);
    Some(adapt(&ends, block, shift))
}

/// Folds the lines that are the original's with the words replaced that earlier lines in sight replace.
fn adapt(ends: &Ends<'_, '_>, mut block: Block, shift: Shift<'_>) -> Copy {
    let (from, to) = (ends.from, ends.to);
    let level = block.gaps().filter(|(old, new)| old.len() == new.len()).flat_map(|(old, new)| old.zip(new));
    let level: Vec<(u32, u32)> = level.filter(|&(old, new)| (ends.is_origin)(old) && to.is_open(new)).collect();
    let level = level.into_iter().filter(|&(old, new)| from.is_quotable(old..old + 1) && to.is_quotable(new..new + 1));
    // Each replaced word, with its replacement and how many lines have that.
    let mut replaced: HashMap<&str, (&str, usize)> = HashMap::new();
    let (mut edited, mut adapted) = (Vec::new(), Vec::new());
    for (old, new) in level {
        let [before, after] = [from.body(old), to.body(new)].map(tokens::of);
        let differing: BTreeMap<&str, &str> =
            before.iter().zip(&after).filter(|(a, b)| a != b).map(|(a, b)| (*a, *b)).collect();
        let only_words = differing.iter().all(|(a, b)| is_word(a) && is_word(b));
        if before.len() != after.len() || !only_words || differing.len() > ADAPTED_WORDS {
            continue;
        }
        edited.push(new);
        let applied = before.iter().map(|token| replaced.get(token).map_or(*token, |known| known.0));
        if applied.eq(after.iter().copied()) && ends.keeps_layout(old, new, shift) {
            adapted.push((old, new));
        }
        for (word, by) in differing {
            let known = replaced.entry(word).or_insert((by, 0));
            known.1 += usize::from(known.0 == by);
        }
    }

    // A word that is replaced in several lines should be in `userKey` too.
    let is_stem = |word: &str, by: &str, lines: usize| lines >= 2 && word.len() >= 3 && !has_stem(by, word);
    let mut stems: Vec<&str> = replaced.iter().filter(|(word, by)| is_stem(word, by.0, by.1)).map(|it| *it.0).collect();
    stems.sort_unstable();
    let stem_in = |row: u32| {
        let longer = |stem: &&str| tokens::of(to.body(row)).iter().any(|token| token != stem && has_stem(token, stem));
        stems.iter().copied().find(longer)
    };
    let (mut sites, mut kept): (Vec<u32>, BTreeMap<&str, Vec<u32>>) = Default::default();
    for row in edited {
        stem_in(row).into_iter().for_each(|stem| kept.entry(stem).or_default().push(row));
    }
    adapted.retain(|pair| stem_in(pair.1).is_none());
    for &(_, row) in block.same.iter().filter(|pair| to.is_open(pair.1)) {
        match tokens::of(to.body(row)).into_iter().find(|token| replaced.contains_key(token)).or_else(|| stem_in(row)) {
            Some(word) => kept.entry(word).or_default().push(row),
            None => sites.push(row),
        }
    }
    let is_slip = |(word, rows): &(&str, Vec<u32>)| rows.len() == 1 && replaced[word].1 >= 2;
    let exceptions = kept.into_iter().filter(is_slip).map(|(word, rows)| Exception {
        kind: ExceptionKind::Missed,
        file: Some(to.file()),
        path: to.examined.file.path.clone(),
        row: rows[0],
        is_of_value: false,
        note: format!("still has {word}, where the rest of the copy has {}", replaced[word].0),
    });
    let exceptions = exceptions.collect();
    sites.extend(adapted.iter().map(|pair| pair.1));
    block.same.extend(adapted);
    block.same.sort_unstable();
    let seams = ends.seams(&block);
    sites.retain(|row| !seams.contains(row));
    let site = |row| Site { base: None, head: Some(one_row(to.file(), Side::Head, row)), is_typical: false };
    Copy { block, sites: sites.into_iter().map(site).collect(), exceptions }
}

/// Whether `stem` is one of the words of a name such as `userKey` or `LOAD_USER`.
fn has_stem(name: &str, stem: &str) -> bool {
    spaced(name).split(' ').any(|word| word.eq_ignore_ascii_case(stem))
}
