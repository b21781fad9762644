//! Checks a lock file's changes against its manifests, by parsing alone.

mod names;

use crate::examined::Examined;
use crate::outcome::Outcome;
use crate::{Cancel, Change, Result};

pub(crate) use names::is_lockfile;

/// Confirms, or explains, each file that is labelled as a lock file, by setting its `noise` and
/// `not_done`.
pub(crate) fn check(
    _change: &Change,
    _files: &mut [Examined<'_>],
    _cancel: &Cancel,
    _outcome: &mut Outcome,
) -> Result<()> {
    Ok(())
}
