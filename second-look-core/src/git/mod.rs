//! Local git repositories, read with gix.

mod bases;
mod fallback;
mod flat;
mod history;
mod index;
mod objects;
mod packs;
mod repository;
mod target;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod uncommitted;
mod worktree;

use std::fmt::Display;

pub use fallback::Fallback;
pub use packs::discard_damaged_packs;
pub use repository::{Repository, RepositoryOptions};
pub use target::Target;

use crate::Error;

/// Turns a failure to read `what` into an error.
fn unreadable<E: std::error::Error>(what: impl Display) -> impl FnOnce(E) -> Error {
    move |error| {
        let (mut causes, mut next) = (vec![error.to_string()], error.source());
        while let Some(cause) = next {
            causes.push(cause.to_string());
            next = cause.source();
        }
        causes.dedup();
        Error::Unreadable(format!(
            "cannot read {what}: {}. Check its permissions, or run `git fsck`",
            causes.join(": ")
        ))
    }
}
