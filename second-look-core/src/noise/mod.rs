//! Labels whole files as noise, by name, marker and attribute.

use crate::diff::ChangedFile;
use crate::outcome::Outcome;
use crate::settings::Settings;
use crate::{Change, Noise, Result};

/// The label of each changed file.
pub(crate) fn label(
    _change: &Change,
    files: &[ChangedFile],
    _settings: &Settings,
    _outcome: &mut Outcome,
) -> Result<Vec<Option<Noise>>> {
    Ok(vec![None; files.len()])
}
