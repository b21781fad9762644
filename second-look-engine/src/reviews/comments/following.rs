//! Takes comments along: to where their lines are now, and to the branch or pull request that their work has gone to.

use second_look_core::versions::{Written, shown_lines};

use super::{Comment, Files, Pending, PendingFile, PendingStore, Place};
use crate::sources::context::Context;
use crate::store::{Saved, Subject};
use crate::{Result, Revision, RevisionState};

impl Saved {
    /// What a comment's lines count in: the head commit, or else the change's id.
    pub(super) fn comment_commit(&self) -> String {
        self.review.head.clone().unwrap_or_else(|| self.review.snapshot.clone())
    }
}

impl Files<'_> {
    /// The comment where its lines are now, with what has become of them. It is stored by now, so lines that are
    /// not at hand must not fail the request.
    pub(crate) fn listed(&self, Pending { comment, anchor, .. }: &Pending) -> Comment {
        self.placed(comment, anchor)
    }

    pub(super) fn placed(&self, comment: &Comment, anchor: &super::Anchor) -> Comment {
        let since = self.revision(comment, anchor);
        let place = match (&self.saved.subject, &comment.place) {
            // GitHub takes a comment only on the very lines that it was written on.
            (Subject::PullRequest { .. }, place) => self.follow(place, anchor).ok().flatten(),
            (_, Place::Lines { side, .. }) => since.as_ref().and_then(|(path, since)| {
                let (from, count) = (since.line?, since.lines.len().max(1) as u32);
                Some(Place::Lines { path: path.clone(), side: *side, from, to: from + count - 1 })
            }),
            (_, place) => self.follow(place, anchor).ok().flatten().or(Some(place.clone())),
        };
        let (place, commit) = match place {
            Some(place) => (place, self.saved.comment_commit()),
            None => (comment.place.clone(), comment.commit.clone()),
        };
        Comment { place, commit, quote: anchor.lines.clone(), since: since.map(|it| it.1), ..comment.clone() }
    }

    /// The file need not be a changed one: a commit takes it out of a review of the working tree.
    fn revision(&self, comment: &Comment, anchor: &super::Anchor) -> Option<(crate::RepoPath, Revision)> {
        let Place::Lines { path, side, from, .. } = &comment.place else { return None };
        let file = self.follow_file(path, anchor);
        let path = file.map_or(path, |file| &file.path);
        let on_side = file.and_then(|file| file.old_path.as_ref()).filter(|_| *side == crate::Side::Base);
        let all =
            shown_lines(self.change().ok()?, *side, on_side.unwrap_or(path), &self.context.control.cancel).ok()?;
        let mut written = Written::default();
        (written.line, written.lines) = (*from, anchor.lines.clone());
        (written.before, written.after) = (anchor.before.clone(), anchor.after.clone());
        let mut revision = written.revision(&all.unwrap_or_default());
        // The base stays the same when removed lines are put back.
        if let Some(first) = revision.line.filter(|_| anchor.is_removed && revision.lines == anchor.lines) {
            let back = (first..).zip(&revision.lines).filter(|(line, _)| !self.removes(path, *line));
            let back: Vec<String> = back.map(|(_, text)| format!("+{text}")).collect();
            if !back.is_empty() {
                (revision.state, revision.diff) = (RevisionState::Changed, back);
            }
        }
        Some((path.clone(), revision))
    }

    /// The same comment, as if it were written on its lines of today. One whose lines are gone stays as it is.
    pub(super) fn renewed(&self, pending: Pending) -> Pending {
        let Comment { place, commit, since, .. } = self.listed(&pending);
        let is_there = since.is_none_or(|since| since.state != RevisionState::Gone);
        match self.anchor_anywhere(place).ok().filter(|_| is_there) {
            Some((place, anchor)) => Pending {
                comment: Comment { place, commit, ..pending.comment },
                anchor: super::Anchor { finding: pending.anchor.finding, ..anchor },
                ..pending
            },
            None => pending,
        }
    }
}

/// Moves the comments of a local change to the subject of `to`, and says how many. Those on other files stay.
pub(crate) fn take_over(from: &Subject, to: &Saved, takes_all: bool, context: &Context<'_>) -> Result<usize> {
    let (old, new) = (PendingStore::new(context.store, from), PendingStore::new(context.store, &to.subject));
    let is_taken = |comment: &Comment| match &comment.place {
        Place::File { path } | Place::Lines { path, .. } => takes_all || to.file_at(path).is_some(),
        _ => true,
    };
    super::typed::take_over(context.store, from, &to.subject, is_taken)?;
    if !old.read()?.comments.iter().any(|pending| is_taken(&pending.comment)) {
        return Ok(0);
    }
    let mut count = 0;
    // They are under both subjects for a moment, and never under neither.
    old.update(|left| {
        let taken: Vec<Pending> = left.comments.extract_if(.., |pending| is_taken(&pending.comment)).collect();
        count = taken.len();
        new.update(|file: &mut PendingFile| {
            for mut pending in taken {
                if file.comments.iter().all(|other| other.key != pending.key) {
                    file.last_number = pending.comment.number.max(file.last_number.saturating_add(1));
                    pending.comment.number = file.last_number;
                    file.comments.push(pending);
                }
            }
            Ok(())
        })
        .map(drop)
    })?;
    Ok(count)
}
