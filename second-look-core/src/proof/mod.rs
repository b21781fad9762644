//! Proves that changed lines need no reading.

mod code;
mod data;
mod formatting;
mod moves;
mod renames;
mod rows;
#[cfg(test)]
mod tests;

use crate::Cancel;
use crate::examined::{Examined, Trees};
use crate::outcome::{Outcome, Proven};

/// What one file's trees showed.
pub(crate) struct Evidence {
    formatting: Option<Proven>,
}

/// Looks at one file while its trees are at hand.
pub(crate) fn examine(examined: &Examined<'_>, trees: &Trees) -> Evidence {
    Evidence { formatting: formatting::prove(examined, trees).or_else(|| data::prove(examined, trees)) }
}

/// Draws the proofs from the evidence of all files. Each takes the rows that those before it left.
pub(crate) fn settle(files: &[Examined<'_>], evidence: Vec<Evidence>, outcome: &mut Outcome) -> Vec<Proven> {
    let mut proven: Vec<Proven> = evidence.into_iter().filter_map(|evidence| evidence.formatting).collect();
    let mut taken = rows::Taken::new(files, &proven);
    let (mut parsed, cancel) = (code::Parsed::default(), Cancel::new());
    proven.extend(moves::prove(files, &mut parsed, &mut taken, &cancel, outcome));
    proven.extend(renames::prove(files, &mut parsed, &mut taken, &cancel, outcome));
    proven
}
