//! Local git repositories, read with gix.

mod bases;
mod fallback;
mod flat;
mod history;
mod index;
mod objects;
mod repository;
mod target;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod uncommitted;
mod worktree;

use std::fmt::Display;

pub use fallback::Fallback;
pub use repository::{Repository, RepositoryOptions};
pub use target::Target;

use crate::Error;

/// Turns a failure to read `what` into an error.
fn unreadable<E: Display>(what: impl Display) -> impl FnOnce(E) -> Error {
    move |cause| Error::Unreadable(format!("cannot read {what}: {cause:#}. Check its permissions, or run `git fsck`"))
}
