//! A subject's last review.

use std::collections::HashMap;

use second_look_core::Change;
use serde::{Deserialize, Serialize};

use super::{Checkout, Keys, REVIEW, SHELF, Store, Subject};
use crate::{Error, ErrorKind, RepoPath, Result, Review};

/// A review as it was shown. Of the change it holds only the lines that were read and have gone.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub subject: Subject,
    /// The working tree that it was made in, or else the folder.
    pub folder: String,
    pub origin: Origin,
    /// Which of the subject's changes it is of, such as the index or the whole branch.
    pub scope: String,
    /// With every finding, even those that are set aside.
    pub review: Review,
    pub keys: Keys,
    /// The patterns that the request excluded, which later requests keep from the model too.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// The only paths that were reviewed, if it was narrowed to some.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<RepoPath>,
    /// The ids of the findings that keep their list numbers, from 1, even once they are gone. Any other follows
    /// them, in the review's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub numbered: Vec<String>,
}

/// Gives the change of a saved review, as it can be read now.
pub(crate) type Reader<'a> = &'a dyn Fn(&Saved) -> Result<Change>;

/// Where a saved review's lines are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Origin {
    /// The review's base and head commits, in the reviewer's repository or in the cache.
    Commits {
        repository: String,
    },
    Staged,
    Worktree,
    /// The review's base commit, and the working tree.
    Work,
    Paths {
        paths: Vec<String>,
    },
    PatchFile {
        path: String,
    },
    /// A patch that was handed over. It is not kept, since it may hold a secret.
    Patch,
}

impl Saved {
    /// Whether both are reviews of the same state of the same change.
    pub fn is_same_look(&self, other: &Self) -> bool {
        let look = |saved: &Self| {
            (saved.scope.clone(), saved.review.snapshot.clone(), saved.review.head.clone(), saved.exclude.clone())
        };
        look(self) == look(other)
    }

    /// Edits the review, and gives the findings that it gains their keys. Lines keep theirs however they are grouped.
    pub fn edit(&mut self, change: &Change, store: &Store, edit: impl FnOnce(&mut Self)) {
        let plain = self.review.findings.iter().zip(&self.keys.findings).filter(|(finding, _)| finding.pass.is_none());
        let mut known: HashMap<_, _> = plain.map(|(finding, key)| (finding.id.clone(), key.clone())).collect();
        edit(self);
        self.keys.renew_findings(change, &self.review, &store.salt);
        // Another release may have found other lines in the same change.
        if !self.keys.fits(&self.review) {
            self.keys = Keys::of(change, &self.review, &self.review.parts, &store.salt);
        }
        for (finding, key) in self.review.findings.iter().zip(&mut self.keys.findings) {
            known.remove(&finding.id).into_iter().for_each(|known| *key = known);
        }
        store.adopt_findings(self, change);
    }
}

impl Store {
    /// A subject's last review.
    pub fn saved(&self, subject: &Subject) -> Result<Option<Saved>> {
        let saved: Option<Saved> = self.read(subject, REVIEW)?;
        if saved.as_ref().is_some_and(|saved| !saved.keys.fits(&saved.review)) {
            let message = format!("{} is damaged. Review the change again", self.path(subject, REVIEW)?.display());
            return Err(Error::new(ErrorKind::Io, message));
        }
        Ok(saved)
    }

    /// Edits a subject's last review, if it has one.
    pub fn amend(&self, subject: &Subject, edit: impl FnOnce(&mut Saved)) -> Result<()> {
        self.update(subject, REVIEW, |file: &mut Option<Saved>| {
            if let Some(saved) = file {
                edit(saved);
                saved.review.timings = Default::default();
            }
            Ok(())
        })
    }

    /// Edits the stored review of the same look as `saved`, whether it is the last or shelved. Says if there is one.
    pub fn amend_same(&self, saved: &Saved, mut edit: impl FnMut(&mut Saved)) -> Result<bool> {
        let mut is_found = false;
        let mut if_same = |stored: &mut Saved| {
            if !is_found && stored.is_same_look(saved) {
                edit(stored);
                (is_found, stored.review.timings) = (true, Default::default());
            }
            is_found
        };
        let mut is_last = false;
        self.amend(&saved.subject, |stored| is_last = if_same(stored))?;
        let on_shelf = |all: &mut Vec<Saved>| Ok(all.iter_mut().any(&mut if_same));
        Ok(is_last || self.update(&saved.subject, SHELF, on_shelf)?)
    }

    /// Makes this the last review, of its subject and of the repository that it was made from.
    pub fn save(&self, saved: &Saved, from: Option<Checkout>, named: Option<String>) -> Result<()> {
        self.salt.keep()?;
        let mut timeless = saved.clone();
        // Without its timings, the review of an unchanged change needs no write.
        timeless.review.timings = Default::default();
        self.update(&saved.subject, REVIEW, |file: &mut Option<Saved>| {
            *file = Some(timeless);
            Ok(())
        })?;
        self.put_first(&saved.subject, from, named)
    }
}
