//! The plain rules on tests, code and text.

use crate::examined::{Examined, Trees};
use crate::mentions::Mentions;
use crate::outcome::{Outcome, Proven};
use crate::{Cancel, Change, Result};

/// What one file showed.
pub(crate) struct Evidence {}

impl Evidence {
    /// The names whose mentions [`settle`] will ask for.
    pub fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// Looks at one file while its trees are at hand.
pub(crate) fn examine(_examined: &Examined<'_>, _trees: &Trees) -> Evidence {
    Evidence {}
}

/// Draws the findings from the evidence of all files.
pub(crate) fn settle(
    _change: &Change,
    _files: &[Examined<'_>],
    _evidence: Vec<Evidence>,
    _proven: &[Proven],
    _mentions: &Mentions,
    _cancel: &Cancel,
    _outcome: &mut Outcome,
) -> Result<()> {
    Ok(())
}

/// The names of the plain rules, but for those on lock files.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    crate::noise::RULES.iter().map(|rule| rule.name)
}
