//! The data folder: the reviewer's own work, kept between commands.
//!
//! `recent.json` lists the subjects, and each subject has a folder of named files. What a release
//! writes must open in every later one: a field is only ever added, with a default. If an older
//! release would lose work by dropping that field, [`file::VERSION`] goes up too, and `migration`
//! opens the earlier format.

mod file;
mod findings;
mod keys;
mod lineage;
mod migration;
mod names;
mod recent;
mod rekey;
mod renamed;
mod salt;
mod saved;
mod shelf;
mod subject;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::file::Lock;
pub(crate) use self::keys::{FileKeys, Gone, Keys, Unit, digest, place};
pub(crate) use self::lineage::Whereabouts;
pub(crate) use self::salt::Salt;
pub(crate) use self::saved::{Origin, Reader, Saved};
pub(crate) use self::subject::{Checkout, Home, Subject, storable};
use crate::{Error, ErrorKind, Result};

/// The names of a subject's files that hold keys.
const REVIEW: &str = "review";
const FINDINGS: &str = "findings";
pub(crate) const MARKS: &str = "marks";
pub(crate) const LOOKS: &str = "looks";
pub(crate) const COMMENTS: &str = "comments";
pub(crate) const TYPED: &str = "typed";

/// Its earlier reviews, and the versions of its files that were read.
const SHELF: &str = "shelf";
pub(crate) const VERSIONS: &str = "versions";

/// The scopes of a review of a pull request or a whole branch, of a branch with its working tree, and of each alone.
pub(crate) const WHOLE: &str = "whole";
pub(crate) const WORK: &str = "work";
pub(crate) const WORKTREE: &str = "worktree";
pub(crate) const STAGED: &str = "staged";

pub(crate) struct Store {
    root: Option<PathBuf>,
    pub salt: Arc<Salt>,
}

impl Store {
    pub fn new(root: Option<PathBuf>, cache: Option<&Path>) -> Self {
        Self { salt: Arc::new(Salt::new(root.as_deref(), cache)), root }
    }

    /// A subject's file, or the default if there is none. It takes no lock and writes nothing.
    pub fn read<T: DeserializeOwned + Default>(&self, subject: &Subject, name: &str) -> Result<T> {
        if self.root.is_none() {
            return Ok(T::default());
        }
        file::read(&self.path(subject, name)?)
    }

    /// Reads, edits and replaces a subject's file under that file's lock. If `edit` or the write fails,
    /// the file is as it was. A value that equals the default is stored as no file.
    pub fn update<T, R>(&self, subject: &Subject, name: &str, edit: impl FnOnce(&mut T) -> Result<R>) -> Result<R>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        file::update(&self.path(subject, name)?, edit)
    }

    /// It differs once a subject's marks, dismissals or comments have been written.
    pub fn stamp(&self, subject: &Subject) -> String {
        let written = |name| std::fs::metadata(self.path(subject, name).ok()?).ok();
        let state = |name| format!("{:?}", written(name).map(|file| (file.modified().ok(), file.len())));
        digest([MARKS, FINDINGS, COMMENTS].map(state))
    }

    /// As [`Self::read`], of a file that belongs to no subject.
    pub fn read_own<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.root.as_ref().map_or_else(|| Ok(T::default()), |root| file::read(&root.join(format!("{name}.json"))))
    }

    /// As [`Self::update`], of a file that belongs to no subject.
    pub fn update_own<T>(&self, name: &str, edit: impl FnOnce(&mut T) -> Result<()>) -> Result<()>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        file::update(&self.root()?.join(format!("{name}.json")), edit)
    }

    /// A lock for longer work, which ends when it is dropped or the process dies. `name` must not be
    /// that of a file that the work updates.
    pub fn lock(&self, subject: &Subject, name: &str) -> Result<Lock> {
        file::lock(&self.path(subject, name)?)
    }

    fn path(&self, subject: &Subject, name: &str) -> Result<PathBuf> {
        Ok(self.folder(subject)?.join(format!("{name}.json")))
    }

    fn folder(&self, subject: &Subject) -> Result<PathBuf> {
        Ok(self.root()?.join("subjects").join(subject.key()))
    }

    fn root(&self) -> Result<&Path> {
        let message = "there is no home folder to keep reviews in. Choose a folder with SECOND_LOOK_DATA_DIR";
        self.root.as_deref().ok_or_else(|| Error::new(ErrorKind::Io, message))
    }
}
