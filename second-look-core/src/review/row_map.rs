//! Finds what a changed row belongs to.

use std::collections::BTreeMap;

use crate::Side;
use crate::checks::outcome::Rows;

/// One row of one side of a changed file, as `(file, side, row)`.
pub(crate) type At = (usize, Side, u32);

/// An index for each of some runs of rows, which must not overlap.
#[derive(Default)]
pub(crate) struct RowMap(BTreeMap<(usize, Side, u32), (u32, usize)>);

impl RowMap {
    /// The rows of each item, with the item's index.
    pub fn of<'r, R: IntoIterator<Item = &'r Rows>>(items: impl IntoIterator<Item = R>) -> Self {
        let entry = |index: usize, rows: &Rows| ((rows.file, rows.side, rows.rows.start), (rows.rows.end, index));
        let each = items.into_iter().enumerate();
        Self(each.flat_map(|(index, all)| all.into_iter().map(move |rows| entry(index, rows))).collect())
    }

    pub fn get(&self, file: usize, side: Side, row: u32) -> Option<usize> {
        let (start, &(end, index)) = self.0.range(..=(file, side, row)).next_back()?;
        ((start.0, start.1) == (file, side) && row < end).then_some(index)
    }

    /// What the first of these rows belongs to.
    pub fn at(&self, rows: &Rows) -> Option<usize> {
        self.get(rows.file, rows.side, rows.rows.start)
    }
}

/// Each row alone, as `(file, side, row)`.
pub(crate) fn each_row<'r>(all: impl IntoIterator<Item = &'r Rows>) -> impl Iterator<Item = (usize, Side, u32)> {
    all.into_iter().flat_map(|rows| rows.rows.clone().map(|row| (rows.file, rows.side, row)))
}

/// The rows in order, with those that follow each other as one run.
pub(crate) fn runs(rows: impl IntoIterator<Item = (usize, Side, u32)>) -> Vec<Rows> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_unstable();
    let run = |run: &[(usize, Side, u32)]| Rows {
        file: run[0].0,
        side: run[0].1,
        rows: run[0].2..run[0].2 + run.len() as u32,
    };
    rows.chunk_by(|a, b| (a.0, a.1, a.2 + 1) == *b).map(run).collect()
}
