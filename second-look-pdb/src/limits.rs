//! What one file may cost.

use std::io::Read;

use crate::{Error, Result};

/// The largest file that [`read`](crate::read) takes, and the most that one entry inflates to: 512 MiB.
pub const MOST_FILE_BYTES: u64 = 512 << 20;
/// The most that all of a file's compressed data inflates to.
const MOST_INFLATED: u64 = 2 << 30;
/// The most that a file's result takes.
const MOST_RESULT: u64 = 256 << 20;
/// Documents share the parts of their names, so a result is larger than its PDB, but never this many times.
const MOST_GROWTH: u64 = 64;

pub(crate) fn too_large(what: &str, most: u64) -> Error {
    Error::TooLarge(format!("{what} is over the limit of {} MiB", most >> 20))
}

/// What is left for one file.
pub(crate) struct Allowance {
    inflated: u64,
    result: u64,
    /// What is left of `result` for the PDB in hand.
    pdb: u64,
}

impl Allowance {
    pub fn new() -> Self {
        Self { inflated: MOST_INFLATED, result: MOST_RESULT, pdb: 0 }
    }

    pub fn start_pdb(&mut self, size: usize) {
        self.pdb = MOST_GROWTH * size as u64;
    }

    /// Counts bytes that are about to join the result.
    pub fn keep(&mut self, bytes: usize) -> Result<()> {
        let repeats = || Error::damaged("its documents repeat the same data far more than a compiler's do");
        self.pdb = self.pdb.checked_sub(bytes as u64).ok_or_else(repeats)?;
        self.result =
            self.result.checked_sub(bytes as u64).ok_or_else(|| too_large("its list of documents", MOST_RESULT))?;
        Ok(())
    }

    /// Reads compressed data that claims to inflate to `size`. Memory follows the data, not the claim.
    pub fn inflate(&mut self, reader: impl Read, size: u64, what: &str) -> Result<Vec<u8>> {
        if size > MOST_FILE_BYTES {
            return Err(too_large(what, MOST_FILE_BYTES));
        }
        self.inflated = self.inflated.checked_sub(size).ok_or_else(|| too_large("all that it holds", MOST_INFLATED))?;
        let corrupt =
            |why: &dyn std::fmt::Display| Error::Damaged(format!("the compression of {what} is corrupt: {why}"));
        let mut bytes = Vec::new();
        reader.take(size + 1).read_to_end(&mut bytes).map_err(|error| corrupt(&error))?;
        if bytes.len() as u64 != size {
            return Err(corrupt(&format_args!("it does not inflate to the {size} bytes that it claims")));
        }
        Ok(bytes)
    }
}
