//! Follows equal lines from one pair of rows, across small edits.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Block;
use super::sheet::{Sheet, State};
use super::tokens::{self, Bag};
use crate::Side;
use crate::checks::outcome::Rows;

/// An edit inside a block passes over fewer rows than this on each side.
const GAP: u32 = 12;
/// A block ends where its score has fallen this far. An equal line adds twice its weight, and a passed one takes 2.
const DROP: i32 = 16;
/// A block takes in at most this many edited lines at each end.
const EDGE: usize = 3;
/// Such a line has this much in common with its old form, of 100.
const ALIKE: u32 = 55;

/// Where rows may come from, and go to.
pub(super) struct Ends<'s, 'a> {
    pub from: &'s Sheet<'a>,
    pub to: &'s Sheet<'a>,
    pub is_origin: &'s dyn Fn(u32) -> bool,
}

/// Indentation that is taken from the start of a line, and what is put in its place.
pub(super) type Shift<'a> = (&'a str, &'a str);

/// Rows with the same text, in the same order on both sides.
pub(super) struct Chain<'a> {
    pub same: Vec<(u32, u32)>,
    pub shift: Shift<'a>,
    /// Of the equal lines.
    pub weight: u32,
    /// Higher for more equal lines, and fewer edits between them.
    pub score: i32,
}

impl<'a> Ends<'_, 'a> {
    fn is_free(&self, from: u32, to: u32) -> bool {
        self.to.is_open(to) && (self.is_origin)(from) && !self.from.has_bom(from) && !self.to.has_bom(to)
    }

    fn is_equal(&self, &(from, to): &(u32, u32)) -> bool {
        self.from.key(from) == self.to.key(to) && self.is_free(from, to) && self.from.body(from) == self.to.body(to)
    }

    /// As [`Self::is_equal`], for rows between others that are.
    fn is_equal_within(&self, &(from, to): &(u32, u32)) -> bool {
        (self.from.is_filler(from) || (self.is_origin)(from))
            && (self.to.is_filler(to) || self.to.is_open(to))
            && self.from.body(from) == self.to.body(to)
    }

    fn shift(&self, from: u32, to: u32) -> Shift<'a> {
        let (old, new) = (self.from.indent(from), self.to.indent(to));
        let kept = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
        (&old[..old.len() - kept], &new[..new.len() - kept])
    }

    /// Whether the row's indentation is what the block's `shift` makes of it, or means nothing.
    pub fn keeps_layout(&self, from: u32, to: u32, shift: Shift<'_>) -> bool {
        if self.to.starts_in_string(to) || self.from.starts_in_string(from) {
            return self.shift(from, to) == ("", "");
        }
        self.to.is_blank(to) || !self.to.indent_matters(to) || self.shift(from, to) == shift
    }

    /// The chain through these two rows, which must be equal.
    pub fn grow(&self, from: u32, to: u32) -> Option<Chain<'a>> {
        let mut same = vec![Some((from, to)).filter(|pair| self.is_equal(pair))?];
        let mut score = 2 * self.to.weight(to) as i32;
        let mut best = (score, 1);
        while let Some((next, passed)) = self.next(same[same.len() - 1]).filter(|_| score > best.0 - DROP) {
            score += 2 * self.to.weight(next.1) as i32 - 2 * passed;
            same.push(next);
            best = if score > best.0 { (score, same.len()) } else { best };
        }
        same.truncate(best.1);
        let mut same = self.filled(&same);

        let mut shifts: BTreeMap<Shift<'a>, u32> = BTreeMap::new();
        same.iter().for_each(|&(from, to)| *shifts.entry(self.shift(from, to)).or_default() += self.to.weight(to));
        let shift = shifts.into_iter().max_by_key(|&(_, weight)| weight)?.0;
        same.retain(|&(from, to)| self.keeps_layout(from, to, shift));
        let weight = same.iter().map(|&(_, to)| self.to.weight(to)).sum();
        (weight > 0).then_some(Chain { same, shift, weight, score: best.0 })
    }

    /// The nearest equal lines with words after these, and how many lines with words lie before them.
    fn next(&self, (from, to): (u32, u32)) -> Option<((u32, u32), i32)> {
        let steps = (0..2 * GAP).flat_map(|sum| (0..=sum).map(move |a| (a, sum - a))).filter(|&(a, b)| a.max(b) < GAP);
        let mut pairs = steps.map(|(a, b)| (from + 1 + a, to + 1 + b));
        let next = pairs.find(|pair| self.to.weight(pair.1) > 0 && self.is_equal(pair))?;
        let worded = |sheet: &Sheet<'_>, rows: Range<u32>| {
            rows.filter(|&row| sheet.line(row).contains(char::is_alphanumeric)).count() as i32
        };
        Some((next, worded(self.from, from + 1..next.0).max(worded(self.to, to + 1..next.1))))
    }

    /// With the equal lines next to each of these, such as brackets and blank ones.
    fn filled(&self, worded: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let mut same: Vec<(u32, u32)> = Vec::new();
        for (index, &(from, to)) in worded.iter().enumerate() {
            let floor = same.last().map_or((0, 0), |last| (last.0 + 1, last.1 + 1));
            let is_equal =
                |pair: &(u32, u32), is_within| if is_within { self.is_equal_within(pair) } else { self.is_equal(pair) };
            let above = (floor.0..from).rev().zip((floor.1..to).rev()).take_while(|pair| is_equal(pair, index > 0));
            let count = above.count() as u32;
            let next = worded.get(index + 1).copied();
            let ceiling = next.unwrap_or((self.from.len(), self.to.len()));
            let rows = (from - count..ceiling.0).zip(to - count..ceiling.1);
            same.extend(rows.take_while(|pair| pair.1 < to || is_equal(pair, next.is_some())));
        }
        same
    }

    /// The first open row with words after each gap that only unchanged lines make, such as a bracket that did not move
    /// with its block. It must stay in sight, since nothing else would show the place.
    pub fn seams(&self, block: &Block) -> Vec<u32> {
        let has = |sheet: &Sheet<'_>, mut rows: Range<u32>, state: State| {
            rows.any(|row| sheet.state(row) == state && !sheet.is_blank(row))
        };
        // What a copy leaves out of its original is quoted.
        let is_move = self.from.side == Side::Base;
        let either = |(old, new): &(Range<u32>, Range<u32>), state: State| {
            is_move && has(self.from, old.clone(), state) || has(self.to, new.clone(), state)
        };
        let unseen = block.gaps().filter(|gap| either(gap, State::Unchanged) && !either(gap, State::Open));
        let is_seen = |&row: &u32| self.to.is_open(row) && self.to.weight(row) > 0;
        unseen.filter_map(|(_, new)| (new.end..block.to.rows.end).find(is_seen)).collect()
    }

    /// The chain's rows, with the edited lines at its ends, such as a signature with a new name.
    pub fn block(&self, mut same: Vec<(u32, u32)>) -> Option<Block> {
        let is_alike = |&(from, to): &(u32, u32)| {
            let bag = |sheet: &Sheet<'a>, row| Bag::new(&tokens::of(sheet.body(row)));
            self.is_free(from, to) && bag(self.from, from).likeness(&bag(self.to, to)) >= ALIKE
        };
        let (first, last) = (*same.first()?, *same.last()?);
        let above = (0..first.0).rev().zip((0..first.1).rev()).take(EDGE).take_while(is_alike).count() as u32;
        let below = (last.0 + 1..).zip(last.1 + 1..).take(EDGE).take_while(is_alike).count() as u32;
        let rows = |sheet: &Sheet<'_>, first: u32, last: u32| Rows {
            file: sheet.file(),
            side: sheet.side,
            rows: first - above..last + 1 + below,
        };
        same.shrink_to_fit();
        Some(Block { from: rows(self.from, first.0, last.0), to: rows(self.to, first.1, last.1), same })
    }
}

impl Block {
    /// The rows of each end between the same ones.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (Range<u32>, Range<u32>)> + '_ {
        let after = self.same.iter().map(|&(from, to)| (from + 1, to + 1));
        let starts = std::iter::once((self.from.rows.start, self.to.rows.start)).chain(after);
        let ends = self.same.iter().copied().chain([(self.from.rows.end, self.to.rows.end)]);
        starts.zip(ends).filter(|(start, end)| start != end).map(|(start, end)| (start.0..end.0, start.1..end.1))
    }
}

/// The rows that have each key, as `(file, row)` in order.
#[derive(Default)]
pub(super) struct Index(foldhash::HashMap<u64, Vec<(usize, u32)>>);

impl Index {
    pub fn add(&mut self, sheet: &Sheet<'_>, row: u32) {
        self.0.entry(sheet.key(row)).or_default().push((sheet.file(), row));
    }

    /// A few of the rows with this key: those nearest to a place, and the first.
    pub fn near(&self, key: u64, place: (usize, u32)) -> Vec<(usize, u32)> {
        let all = self.0.get(&key).map_or(&[][..], Vec::as_slice);
        let at = all.partition_point(|&other| other < place);
        let (from, to) = (at.saturating_sub(6), all.len().min(at + 6));
        all[..from.min(4)].iter().chain(&all[from..to]).copied().collect()
    }
}
