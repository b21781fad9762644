//! The methods of a [`Change`] that need the scan for secrets.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::{Masker, mask};
use crate::change::diff::{ChangedFile, changed_files};
use crate::{Cancel, Change, Entry, Error, RepoPath, Repository, Result};

impl Change {
    /// The change that a unified diff, a `git format-patch` mail or a series of them makes.
    ///
    /// A file is read whole, and so has entities, if it is new or deleted or if `repository` has the
    /// version that the patch starts from. Of any other, only the patch's own lines are known.
    ///
    /// ```
    /// use second_look_core::{Change, Options, review};
    ///
    /// let patch = b"--- a/notes.txt\n+++ b/notes.txt\n@@ -7 +7 @@\n-old\n+new\n";
    /// let review = review(&Change::from_patch(patch, None)?, &Options::new())?;
    /// assert_eq!(review.parts[0].lines[0].from, 7);
    /// # Ok::<(), second_look_core::Error>(())
    /// ```
    pub fn from_patch(patch: &[u8], repository: Option<&Repository>) -> Result<Self> {
        Self::of_patch(patch, repository, |text| mask(None, text))
    }

    /// `text` without the values that the change hides. It looks for no others.
    pub fn without_values<'a>(&self, text: &'a str, cancel: &Cancel) -> Result<Cow<'a, str>> {
        Ok(self.masker(cancel)?.repeats(text))
    }

    /// The paths of the changed files that hold a hidden value, on either side.
    pub fn hiding_files(&self, cancel: &Cancel) -> Result<HashSet<RepoPath>> {
        Ok(self.masker(cancel)?.hiding_files().cloned().collect())
    }

    /// Whether `id`, the `base_id` or `head_id` of a review's file, is that of this entry. It may be the plain id, as
    /// in an older saved review.
    pub fn has_id(&self, entry: &Entry, id: &str, cancel: &Cancel) -> Result<bool> {
        Ok(entry.id.to_string() == id || self.masker(cancel)?.is_sealed_id(id, entry))
    }

    /// What hides this change's values.
    pub(crate) fn masker(&self, cancel: &Cancel) -> Result<&Arc<Masker>> {
        match self.scanned.get() {
            Some(_) => self.masker_of(&[], cancel),
            None => self.masker_of(&changed_files(self, cancel, &mut Vec::new())?, cancel),
        }
    }

    /// The same, for a caller that has read the changed files.
    pub(crate) fn masker_of(&self, files: &[ChangedFile], cancel: &Cancel) -> Result<&Arc<Masker>> {
        self.masker_knowing(files, &[], cancel)
    }

    /// The same, where `clean` says by index which files an earlier scan found nothing in.
    pub(crate) fn masker_knowing(
        &self,
        files: &[ChangedFile],
        clean: &[bool],
        cancel: &Cancel,
    ) -> Result<&Arc<Masker>> {
        let scanned = match self.scanned.get() {
            Some(scanned) => scanned,
            None => {
                // It is made outside the lock, since a rayon thread that waits there may be one that the maker needs.
                let made = Arc::new(Masker::of(self, files, clean, cancel)?);
                self.scanned.get_or_init(|| Box::new(made))
            }
        };
        scanned.downcast_ref().ok_or_else(|| Error::Internal("the change's scan for secrets was lost".into()))
    }
}
