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
pub(crate) fn examine(examined: &Examined<'_>, trees: &Trees, cancel: &Cancel) -> Evidence {
    let formatting = match formatting::prove(examined, trees) {
        // A tree that took nodes from the base's could agree with it for that reason alone.
        Some(_) if trees.reuses_base => {
            trees.afresh(examined, cancel).and_then(|trees| formatting::prove(examined, &trees))
        }
        proven => proven,
    };
    Evidence { formatting: formatting.or_else(|| data::prove(examined, trees)) }
}

/// Draws the proofs from the evidence of all files. Each takes the rows that those before it left.
pub(crate) fn settle(
    files: &[Examined<'_>],
    evidence: Vec<Evidence>,
    cancel: &Cancel,
    outcome: &mut Outcome,
) -> Vec<Proven> {
    let mut proven: Vec<Proven> = evidence.into_iter().filter_map(|evidence| evidence.formatting).collect();
    let mut taken = rows::Taken::new(files, &proven);
    let mut parsed = code::Parsed::default();
    proven.extend(moves::prove(files, &mut parsed, &mut taken, cancel, outcome));
    proven.extend(renames::prove(files, &mut parsed, &mut taken, cancel, outcome));
    proven
}
