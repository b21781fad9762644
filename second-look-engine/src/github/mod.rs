//! Pull requests as targets.

use second_look_core::{Change, Repository};

use crate::context::Context;
use crate::{Result, Token};

/// The change of the pull request that `name` names, or `None` if it names none, and so is a revision.
///
/// `repository` is the reviewer's clone, if they are in one.
pub(crate) fn change(
    _name: &str,
    _repository: Option<&Repository>,
    _token: Option<&Token>,
    _context: &Context<'_>,
) -> Result<Option<Change>> {
    Ok(None)
}
