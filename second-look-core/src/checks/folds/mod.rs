//! Finds the changed lines whose text follows exactly from a rule: a repeated edit, a move or a copy.
//!
//! Heuristics propose a rule. A line is folded only if applying that rule gives the line, token for token.

mod chain;
mod copied;
mod missed;
mod moved;
mod repeated;
mod sheet;
mod sorted;
mod summary;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
mod units;

use std::collections::HashSet;

pub(crate) use self::missed::{RULE as MISSED_EDIT, find as find_missed};
use self::repeated::Rule;
use self::sheet::Sheets;
use crate::checks::outcome::{Proven, Rows};
use crate::checks::secrets::Masker;
use crate::lang::examined::Examined;
use crate::{Cancel, ExceptionKind, FoldKind, RepoPath, Result, Side};

/// A fold, before it has an id and an example.
pub(crate) struct Found<'a> {
    pub kind: FoldKind,
    /// Without the count of its `places`.
    pub summary: String,
    /// Whether a model may see the summary.
    pub is_quotable: bool,
    pub sites: Vec<Site>,
    /// The site of a repeated edit that stays in sight.
    pub example: Option<Site>,
    /// Where a repeated edit is made, also where that is in sight, or the first row of each file that is put in order.
    pub places: Vec<Rows>,
    /// Blank rows that only set its sites apart.
    pub spacing: Vec<Rows>,
    pub blocks: Vec<Block>,
    pub exceptions: Vec<Exception>,
    /// The edits that it states.
    rules: Vec<Rule<'a>>,
}

/// Rows that are folded together, or not at all.
#[derive(Debug, Clone)]
pub(crate) struct Site {
    pub base: Option<Rows>,
    pub head: Option<Rows>,
    /// Whether it shows every edit that its fold states, and no other.
    pub is_typical: bool,
}

/// Code or prose that was moved or copied.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub from: Rows,
    pub to: Rows,
    /// Each row of `from` with the row of `to` that it became, in order.
    pub same: Vec<(u32, u32)>,
}

/// A line that a fold's rule does not account for, though it is about such lines.
#[derive(Debug, Clone)]
pub(crate) struct Exception {
    pub kind: ExceptionKind,
    /// `None` for a file that is not changed.
    pub file: Option<usize>,
    pub path: RepoPath,
    /// In the head.
    pub row: u32,
    pub note: String,
    /// Whether it differs only in operators, numbers or such values as `true`.
    pub is_of_value: bool,
}

impl Found<'_> {
    fn new(kind: FoldKind, summary: String, sites: Vec<Site>) -> Self {
        let (places, spacing, blocks, exceptions, rules) = Default::default();
        Self { kind, summary, is_quotable: true, sites, example: None, places, spacing, blocks, exceptions, rules }
    }

    /// The rows that need no reading.
    pub fn rows(&self) -> impl Iterator<Item = &Rows> {
        self.sites.iter().flat_map(Site::rows).chain(&self.spacing)
    }

    /// Puts in sight each site with a row, as `(file, side, row)`, for which `is_needed` holds.
    pub fn unfold(&mut self, is_needed: impl Fn((usize, Side, u32)) -> bool) {
        let has = |rows: &Rows| rows.rows.clone().any(|row| is_needed((rows.file, rows.side, row)));
        // An import that is shown as added must be shown as removed too.
        let is_one_sided = self.kind == FoldKind::Moved && self.blocks.is_empty();
        let files: HashSet<usize> =
            self.rows().filter(|rows| is_one_sided && has(rows)).map(|rows| rows.file).collect();
        self.sites.retain(|site| !site.rows().any(|rows| has(rows) || files.contains(&rows.file)));
        self.spacing.retain(|rows| !has(rows));
    }

    /// The exceptions that may well be slips: all if there are few, or else the few that differ only in a value.
    pub fn slips(&self) -> impl Iterator<Item = &Exception> {
        let are_few = |count: usize| match self.kind {
            FoldKind::Repeated => count <= 3 && count * 2 + 2 <= self.places.len(),
            _ => count <= self.blocks.len(),
        };
        let of_value = self.exceptions.iter().filter(|odd| odd.is_of_value).count();
        let (all, values) = (are_few(self.exceptions.len()), are_few(of_value));
        self.exceptions.iter().filter(move |odd| all || values && odd.is_of_value)
    }
}

impl Site {
    pub fn rows(&self) -> impl Iterator<Item = &Rows> {
        self.base.iter().chain(&self.head)
    }

    /// Where to show it: in the head, unless it only removes.
    pub fn place(&self) -> Option<&Rows> {
        self.head.as_ref().or(self.base.as_ref())
    }
}

/// The folds of a change. No row is in two, nor in one and a proof.
pub(crate) fn find<'a>(
    files: &'a [Examined<'a>],
    proven: &[Proven],
    masker: &Masker,
    cancel: &Cancel,
) -> Result<Vec<Found<'a>>> {
    let mut sheets = Sheets::new(files, proven, masker);
    let mut found = sorted::find(&mut sheets);
    let (moves, gaps) = moved::find(&mut sheets, cancel)?;
    found.extend(moves);
    found.extend(repeated::find(&mut sheets, gaps, cancel)?);
    found.extend(copied::find(&mut sheets, cancel)?);
    for fold in &mut found {
        let rows: Vec<Rows> = fold.sites.iter().flat_map(Site::rows).cloned().collect();
        fold.spacing = rows.iter().flat_map(|rows| sheets.take_spacing(rows)).collect();
    }
    Ok(found)
}

fn one_row(file: usize, side: Side, row: u32) -> Rows {
    Rows { file, side, rows: row..row + 1 }
}
