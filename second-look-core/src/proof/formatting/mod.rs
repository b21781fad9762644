//! Proves that changed lines differ only in layout.

use crate::examined::{Examined, Trees};
use crate::outcome::Proven;

/// The changed rows of a source file that differ only in layout.
pub(crate) fn prove(_examined: &Examined<'_>, _trees: &Trees) -> Option<Proven> {
    None
}
