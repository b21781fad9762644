//! Opens the reviewer's repository, and reads changes from it.

use std::path::Path;

use second_look_core::{Change, Repository, Target};

use crate::Result;
use crate::context::Context;

/// The repository around `folder`, which is `--repo` as it was given, or around the current folder.
pub(crate) fn open(folder: Option<&Path>, context: &Context<'_>) -> Result<Repository> {
    let folder = folder.map_or(context.environment.current_dir().to_owned(), |path| context.environment.resolve(path));
    Ok(Repository::open(folder)?)
}

/// The root of the working tree, if there is one.
pub(crate) fn root(repository: &Repository) -> Option<&Path> {
    repository.work_dir()
}

/// The change that a local target names.
pub(crate) fn change(repository: &Repository, target: &Target, _context: &Context<'_>) -> Result<Change> {
    Ok(repository.change(target)?)
}

/// The change in a patch, with whole files where the repository has their base.
pub(crate) fn patch(content: &[u8], repository: Option<&Repository>) -> Result<Change> {
    Ok(Change::from_patch(content, repository)?)
}
