//! Carries local work on to where it continues: a new or renamed branch, a renamed folder, or a pull request.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value};

use super::{Checkout, FINDINGS, LOOKS, MARKS, Origin, Reader, Saved, Store, Subject, VERSIONS};
use crate::Result;

/// The first review of a subject looks for its past among this many that were left behind.
const ORPHANS: usize = 20;

/// The last review of a subject in which the same work was reviewed before.
pub(crate) struct Forerunner {
    pub saved: Saved,
    /// Whether the work has left it, and is not just on both.
    pub is_left: bool,
}

/// What is known of the repository that a review is made from.
pub(crate) struct Whereabouts<'a> {
    pub checkout: &'a Checkout,
    pub has_branch: &'a dyn Fn(&str) -> bool,
    /// The branch that a pull request comes from.
    pub pull_branch: Option<&'a str>,
}

impl Store {
    /// The subjects that were reviewed since `fresh`'s own, and hold the same work. The last reviewed comes first.
    pub fn forerunners(&self, fresh: &Saved, at: &Whereabouts<'_>, read: Reader<'_>) -> Vec<Forerunner> {
        let all = self.subjects().unwrap_or_default();
        let own = all.iter().position(|subject| subject.key() == fresh.subject.key());
        let (mut found, mut is_first, mut orphans) = (Vec::new(), true, 0..ORPHANS);
        for subject in &all[..own.unwrap_or(all.len())] {
            let Subject::Local { repository, .. } = subject else { continue };
            let is_here = *repository == at.checkout.home.0 || *repository == at.checkout.own.0;
            let is_orphan = match is_here {
                true => subject.is_gone(at.has_branch),
                false => own.is_none() && !Path::new(repository).exists(),
            };
            let is_wanted = match &fresh.subject {
                Subject::PullRequest { .. } => is_here && at.pull_branch.is_some_and(|name| subject.is_branch(name)),
                Subject::Local { .. } => {
                    is_here && std::mem::take(&mut is_first) || is_orphan && orphans.next().is_some()
                }
            };
            let Some(saved) = is_wanted.then(|| self.saved(subject).ok().flatten()).flatten() else { continue };
            let saved = self.upgrade(saved, read);
            let is_detached = |subject: &Subject| matches!(subject, Subject::Local { branch: None, .. });
            let is_same_tree =
                [&saved, fresh].iter().all(|it| it.origin.is_uncommitted()) && saved.folder == fresh.folder;
            let shares_file = saved.review.files.iter().any(|file| fresh.file_at(&file.path).is_some());
            // Uncommitted edits go along to any branch that is checked out, however much they have changed.
            let is_carried = is_same_tree && saved.review.base == fresh.review.base && own.is_none();
            if at.pull_branch.is_some()
                || shares_file && (is_carried || is_here && is_orphan)
                || self.shares_lines(&saved, fresh)
            {
                let is_left = own.is_none() || is_orphan || is_same_tree || at.pull_branch.is_some();
                found.push(Forerunner {
                    is_left: is_left || is_detached(subject) || is_detached(&fresh.subject),
                    saved,
                });
            }
        }
        found
    }

    /// Whether a line of `fresh` was in the other review, or is marked in its subject.
    fn shares_lines(&self, other: &Saved, fresh: &Saved) -> bool {
        let marks: Value = self.read(&other.subject, MARKS).unwrap_or_default();
        let reviewed = other.keys.files.iter().flat_map(|file| file.lists()).flatten().map(String::as_str);
        let known: HashSet<&str> = super::rekey::keys_in(&marks["lines"]).chain(reviewed).collect();
        fresh.keys.files.iter().flat_map(|file| file.lists()).flatten().any(|key| known.contains(key.as_str()))
    }

    /// Gives `to` the marks, dismissals, looks and read versions of `from`, which is the later of the two and keeps its own.
    pub fn copy_work(&self, from: &Subject, to: &Subject) -> Result<()> {
        // Each file holds one list, and this tells its items apart.
        let files = [(MARKS, ""), (FINDINGS, "/0"), (LOOKS, "/name"), (VERSIONS, "/path")];
        for (name, identity) in files {
            let later: Map<String, Value> = self.read(from, name)?;
            for (field, items) in later.iter().filter_map(|(field, items)| Some((field, items.as_array()?))) {
                let of = |item: &Value| item.pointer(identity).map(Value::to_string);
                let replaced: HashSet<_> = items.iter().map(of).collect();
                self.update(to, name, |file: &mut Map<String, Value>| {
                    let mut own = file.get(field).and_then(Value::as_array).cloned().unwrap_or_default();
                    own.retain(|item| !replaced.contains(&of(item)));
                    // Looks are kept with the latest first, and all else with the latest last.
                    let at = if name == LOOKS { 0 } else { own.len() };
                    own.splice(at..at, items.iter().cloned());
                    file.insert(field.clone(), own.into());
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}

impl Origin {
    pub fn is_uncommitted(&self) -> bool {
        matches!(self, Self::Staged | Self::Worktree | Self::Work)
    }
}
