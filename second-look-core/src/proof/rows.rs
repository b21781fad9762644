//! Keeps each changed row in at most one proof.

use crate::Side;
use crate::examined::Examined;
use crate::outcome::{Proven, Rows};

/// Ascending rows of one side of a file, as runs.
pub(super) fn runs(file: usize, side: Side, rows: Vec<u32>) -> Vec<Rows> {
    rows.chunk_by(|a, b| a + 1 == *b).map(|run| Rows { file, side, rows: run[0]..run[0] + run.len() as u32 }).collect()
}

/// The rows that proofs hold so far.
pub(super) struct Taken<'a> {
    files: &'a [Examined<'a>],
    rows: Vec<[Vec<bool>; 2]>,
}

impl<'a> Taken<'a> {
    pub fn new(files: &'a [Examined<'a>], proven: &[Proven]) -> Self {
        let mut taken = Self { files, rows: vec![Default::default(); files.len()] };
        for rows in proven.iter().flat_map(|proven| &proven.rows) {
            rows.rows.clone().for_each(|row| taken.mark(rows.file, rows.side, row));
        }
        taken
    }

    /// Whether a row is changed, and in no proof.
    pub fn is_free(&self, file: usize, side: Side, row: u32) -> bool {
        self.rows[file][side as usize].get(row as usize) != Some(&true)
            && self.files[file].file.hunk_at(side, row).is_some()
    }

    /// Takes those of `rows` that are free.
    pub fn take(&mut self, file: usize, side: Side, rows: impl IntoIterator<Item = u32>) -> Vec<Rows> {
        let mut rows: Vec<u32> = rows.into_iter().filter(|&row| self.is_free(file, side, row)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows.iter().for_each(|&row| self.mark(file, side, row));
        runs(file, side, rows)
    }

    fn mark(&mut self, file: usize, side: Side, row: u32) {
        let rows = &mut self.rows[file][side as usize];
        rows.resize(rows.len().max(row as usize + 1), false);
        rows[row as usize] = true;
    }
}
