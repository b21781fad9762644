//! The subjects in the order that they were reviewed: how a command finds one, and which are forgotten.

use std::fs;
use std::path::PathBuf;

use second_look_github::{PullRequestName, Server};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::subject::stands_for;
use super::{Checkout, Home, LOOKS, REVIEW, Reader, SHELF, Saved, Store, Subject, VERSIONS, file};
use crate::{Error, ErrorKind, Hint, Result};

/// Subjects that were reviewed longer ago than this many others are forgotten, if they hold no work.
const SUBJECTS: usize = 300;

/// A commit is named by at least this many digits, as git prints it. Fewer may be a pull request's number.
const SHORT_COMMIT: usize = 7;

/// The files that go with a forgotten subject. Any other, such as marks or comments, keeps all of it.
const FORGETTABLE: [&str; 5] = [REVIEW, SHELF, VERSIONS, LOOKS, "context"];

#[derive(Serialize, Deserialize)]
struct Recent {
    subject: Subject,
    /// The repository that the review was made from.
    from: Option<Home>,
    /// The git folder of the worktree that it was made in. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tree: Option<Home>,
    /// The revision or range as it was given, but for its secrets, or the former name of a pull request's repository.
    named: Option<String>,
}

impl Store {
    /// The last saved review of the target `of`, or of any, for a request from the checkout `at`. If that has
    /// none, `any_will_do` allows the last of all.
    pub fn last(&self, of: Option<&str>, at: Option<Checkout>, any_will_do: bool, read: Reader<'_>) -> Result<Saved> {
        let (here, tree) = at.map(|at| (at.home, at.own)).unzip();
        let mut all: Vec<Recent> = file::read(&self.recent()?)?;
        let is_commit = |recent: &Recent, of: &str| {
            let head = || self.saved(&recent.subject).ok().flatten()?.review.head;
            of.len() >= SHORT_COMMIT && recent.from == here && head().is_some_and(|head| head.starts_with(of))
        };
        let is_hex = |of: &str| of.bytes().all(|byte| byte.is_ascii_hexdigit());
        all.retain(|recent| {
            of.is_none_or(|of| recent.answers_to(of, here.as_ref()) || is_hex(of) && is_commit(recent, of))
        });
        let of_repository = || all.iter().filter(|recent| here.is_some() && recent.from == here);
        let own = of_repository().find(|recent| recent.is_in(&tree));
        let own = own.or_else(|| of_repository().next().filter(|_| of.is_some()));
        if let (None, Some(own @ Recent { subject: Subject::Local { .. }, .. }), false) = (of, own, any_will_do)
            && all.iter().find(|recent| recent.subject == own.subject).is_some_and(|latest| !latest.is_in(&tree))
        {
            let message = format!("{} has been reviewed in another worktree since. Review it here again", own.subject);
            return Err(Error::new(ErrorKind::Stale, message).with_hint(Hint::ReviewFirst { of: None }));
        }
        if let (Some(of), None, [first, others @ ..]) = (of, own, &all[..])
            && let Some(other) = others.iter().find(|other| other.subject.key() != first.subject.key())
        {
            let message = format!("{of} could be {} or {}. Give the pull request's URL", first.subject, other.subject);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        if let (None, None, Some(_), Some(last), false) = (of, own, &here, all.first(), any_will_do) {
            let message = "no review is saved for this repository. Review a change first, or name another review";
            let hint = Hint::NameReview { example: last.subject.pull_request_name() };
            return Err(Error::new(ErrorKind::NotFound, message).with_hint(hint));
        }
        let saved = own.or(all.first()).map(|recent| self.saved(&recent.subject)).transpose()?.flatten();
        // A look at a commit or a patch is the last review, but not the branch's.
        let is_aside = |saved: &Saved| {
            let Some((of, own)) = of.zip(own) else { return false };
            !saved.is_of_branch()
                && saved.subject.is_branch(of)
                && own.named.as_deref().is_none_or(|named| !named.ends_with(of) && !stands_for(named, of))
        };
        let shelved =
            saved.as_ref().filter(|saved| is_aside(saved)).and_then(|saved| self.shelved(&saved.subject).ok());
        let saved = shelved.and_then(|all| all.into_iter().find(Saved::is_of_branch)).or(saved);
        saved.map(|saved| self.upgrade(saved, read)).ok_or_else(|| {
            let message = match of {
                Some(of) => {
                    format!("no review of {of} is saved. A branch keeps only its latest review, so review it first")
                }
                None => "no review is saved. Review a change first".to_owned(),
            };
            Error::new(ErrorKind::NotFound, message).with_hint(Hint::ReviewFirst { of: of.map(str::to_owned) })
        })
    }

    /// The last reviewed comes first.
    pub(super) fn subjects(&self) -> Result<Vec<Subject>> {
        Ok(file::read::<Vec<Recent>>(&self.recent()?)?.into_iter().map(|recent| recent.subject).collect())
    }

    pub(super) fn put_first(&self, subject: &Subject, from: Option<Checkout>, named: Option<String>) -> Result<()> {
        let (from, tree) = from.map(|from| (from.home, from.own)).unzip();
        file::update(&self.recent()?, |all: &mut Vec<Recent>| {
            all.retain(|recent| !subject.is_same(&recent.subject) || recent.from != from || !recent.is_in(&tree));
            all.insert(0, Recent { subject: subject.clone(), from, tree, named });
            for old in all.split_off(all.len().min(SUBJECTS)) {
                let key = old.subject.key();
                if all.iter().all(|recent| recent.subject.key() != key) && !self.forget(&old.subject) {
                    all.push(old);
                }
            }
            Ok(())
        })
    }

    /// Takes a subject off the list, and deletes its folder if nothing in it is to be kept.
    pub(super) fn unlist(&self, subject: &Subject) -> Result<()> {
        file::update(&self.recent()?, |all: &mut Vec<Recent>| {
            all.retain(|recent| recent.subject.key() != subject.key());
            Ok(())
        })?;
        self.forget(subject);
        Ok(())
    }

    /// Deletes a subject's folder, unless it holds the reviewer's work or a file that this release cannot read.
    fn forget(&self, subject: &Subject) -> bool {
        let Ok(folder) = self.folder(subject) else { return false };
        let Ok(entries) = fs::read_dir(&folder) else { return !folder.exists() };
        let can_go = |path: PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
            Some("lock" | "draft") => true,
            Some("json") => {
                FORGETTABLE.iter().any(|name| path.file_stem() == Some(name.as_ref()))
                    && file::read::<IgnoredAny>(&path).is_ok()
            }
            _ => false,
        };
        entries.into_iter().all(|entry| entry.is_ok_and(|entry| can_go(entry.path())))
            && fs::remove_dir_all(folder).is_ok()
    }

    fn recent(&self) -> Result<PathBuf> {
        Ok(self.root()?.join("recent.json"))
    }
}

impl Recent {
    fn is_in(&self, tree: &Option<Home>) -> bool {
        self.tree.is_none() || self.tree == *tree
    }

    fn answers_to(&self, of: &str, here: Option<&Home>) -> bool {
        match &self.subject {
            Subject::Local { .. } => {
                self.from.as_ref() == here
                    && (self.subject.is_branch(of) || self.named.as_ref().is_some_and(|named| stands_for(named, of)))
            }
            Subject::PullRequest { api, repository, number } => match of.parse::<PullRequestName>() {
                Ok(name) => {
                    // As in a review, a server on loopback takes the place of any other.
                    let is_ours =
                        |named| Server::at_api(api).is_ok_and(|ours| ours.is_loopback() || ours.is_same_as(named));
                    name.number() == *number
                        && self
                            .named
                            .iter()
                            .chain([repository])
                            .any(|ours| name.repository().to_string().eq_ignore_ascii_case(ours))
                        && name.repository().server().is_none_or(is_ours)
                }
                Err(_) => of.strip_prefix('#').unwrap_or(of) == number.to_string(),
            },
        }
    }
}
