//! Proves that changed lines need no reading.
//!
//! A proof rests on the rules of a language alone. What a path, an order or a name outside a function
//! means is up to tools and frameworks, so no move and no such rename is proved.

mod data;
mod formatting;
mod locals;
mod macros;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use macros::Crates;
use serde::{Deserialize, Serialize};

use crate::checks::outcome::{Note, Outcome, Proven, Rows};
use crate::lang::examined::{Examined, Trees};
use crate::lang::syntax;
use crate::{Cancel, Side};

/// What one file's trees showed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    proven: Vec<Proven>,
    notes: Vec<Note>,
    /// The standard macros that the rest of its Rust crate left alone, if the proofs depend on that.
    standard: Option<Vec<String>>,
}

impl Evidence {
    /// What an earlier review found, in which the file may have had another index. `None` if it no longer holds.
    pub fn recalled(mut self, examined: &Examined<'_>, crates: &Crates<'_>) -> Option<Self> {
        self.proven.iter_mut().flat_map(|proven| &mut proven.rows).for_each(|rows| rows.file = examined.index);
        self.notes.iter_mut().for_each(|note| note.place.file = examined.index);
        self.standard.as_ref().is_none_or(|then| *then == crates.standard_macros(&examined.file.path)).then_some(self)
    }

    /// `standard` are the Rust macros that are taken to be the standard library's.
    fn of(examined: &Examined<'_>, trees: &Trees, standard: &[&'static str]) -> Self {
        let formatting = formatting::prove(examined, trees, standard);
        let taken = formatting.as_ref().map_or(&[][..], |proven| &proven.rows);
        let (renames, notes) = locals::prove(examined, trees, standard, taken);
        Self { proven: formatting.into_iter().chain(renames).collect(), notes, standard: None }
    }

    /// Without the rows that the trees do not hold whole: a component's template, and a function with a syntax error.
    fn within(mut self, examined: &Examined<'_>, trees: &Trees) -> Self {
        if examined.broken.is_empty() && examined.language.is_none_or(|language| language.component.is_none()) {
            return self;
        }
        let sides = Side::BOTH.map(|side| {
            let (tree, text) = trees.get(side).zip(examined.file.text(side))?;
            // Nothing has checked the indentation of the line that follows a broken function.
            let with_next = |rows: Range<u32>| {
                let next = (rows.end..text.line_count()).find(|&row| examined.outline(side).has_code(text, row));
                rows.start..next.filter(|_| !rows.is_empty()).map_or(rows.end, |row| row + 1)
            };
            let broken: Vec<_> = examined.broken.iter().map(|it| with_next(examined.rows_of(it, side))).collect();
            Some((text, syntax::read_bytes(tree, text.as_str().len()), broken))
        });
        let is_read = |side: Side, row: u32| {
            sides[side as usize].as_ref().is_some_and(|(text, read, broken)| {
                let holds =
                    |bytes: &Range<usize>| bytes.start <= text.start_of(row) && text.start_of(row + 1) <= bytes.end;
                read.iter().any(holds) && !broken.iter().any(|rows| rows.contains(&row))
            })
        };
        for proven in &mut self.proven {
            let kept =
                |own: &Rows| runs(own.file, own.side, own.rows.clone().filter(|&row| is_read(own.side, row)).collect());
            proven.rows = proven.rows.iter().flat_map(kept).collect();
        }
        self.proven.retain(|proven| !proven.rows.is_empty());
        self
    }

    fn rows(&self) -> impl Iterator<Item = (Side, u32, u32)> {
        self.proven.iter().flat_map(|proven| &proven.rows).map(|rows| (rows.side, rows.rows.start, rows.rows.end))
    }
}

/// Looks at one file while its trees are at hand.
pub(crate) fn examine(examined: &Examined<'_>, trees: &Trees, crates: &Crates<'_>, cancel: &Cancel) -> Evidence {
    let sound = trees.sound();
    let trees = sound.as_ref().unwrap_or(trees);
    gather(examined, trees, crates, cancel).within(examined, trees)
}

fn gather(examined: &Examined<'_>, trees: &Trees, crates: &Crates<'_>, cancel: &Cancel) -> Evidence {
    if let Some(proven) = data::prove(examined, trees) {
        return Evidence { proven: vec![proven], ..Evidence::default() };
    }
    let hoped = Evidence::of(examined, trees, macros::STANDARD);
    let is_rust = examined.language.is_some_and(|language| language.name == "rust");
    if hoped.proven.is_empty() || !is_rust && !trees.reuses_base {
        return hoped;
    }
    // A tree that took nodes from the base's could agree with it for that reason alone.
    let fresh = trees.reuses_base.then(|| trees.afresh(examined, cancel));
    let Some(trees) = fresh.as_ref().map_or(Some(trees), Option::as_ref) else { return Evidence::default() };
    let sure = Evidence::of(examined, trees, &[]);
    // The rest of the crate is read only if the answer depends on it.
    if !is_rust || sure.rows().eq(hoped.rows()) {
        return sure;
    }
    let standard = crates.standard_macros(&examined.file.path);
    let is_as_hoped = fresh.is_none() && standard == macros::STANDARD;
    let evidence = if is_as_hoped { hoped } else { Evidence::of(examined, trees, &standard) };
    Evidence { standard: Some(standard.into_iter().map(str::to_owned).collect()), ..evidence }
}

/// The proofs of all files. Their notes go to `outcome`.
pub(crate) fn settle(evidence: Vec<Evidence>, outcome: &mut Outcome) -> Vec<Proven> {
    let mut proven = Vec::new();
    for evidence in evidence {
        outcome.notes.extend(evidence.notes);
        proven.extend(evidence.proven);
    }
    proven
}

/// Ascending rows of one side of a file, as runs.
fn runs(file: usize, side: Side, rows: Vec<u32>) -> Vec<Rows> {
    rows.chunk_by(|a, b| a + 1 == *b).map(|run| Rows { file, side, rows: run[0]..run[0] + run.len() as u32 }).collect()
}
