//! Proves that changed lines need no reading.

mod data;
mod formatting;
mod rows;
#[cfg(test)]
mod tests;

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

/// Draws the proofs from the evidence of all files.
pub(crate) fn settle(_files: &[Examined<'_>], evidence: Vec<Evidence>, _outcome: &mut Outcome) -> Vec<Proven> {
    evidence.into_iter().filter_map(|evidence| evidence.formatting).collect()
}
