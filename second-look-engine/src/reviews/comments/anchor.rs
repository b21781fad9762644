//! What a comment was written on, and where that is after a push.

use std::cell::OnceCell;

use second_look_core::lines::Sources;
use second_look_core::versions::{reviewed_lines, shown_lines};
use second_look_core::{Change, FileContent};
use serde::{Deserialize, Serialize};

use super::Place;
use crate::reviews::open::Open;
use crate::sources::context::Context;
use crate::store::Saved;
use crate::{Error, ErrorKind, FileChange, RepoPath, Result, Side};

/// The lines kept on each side of a comment's own, to tell it from others with the same text.
const CONTEXT: usize = 3;

/// Lines have their secrets' values hidden, and no line endings. A comment on no lines has none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Anchor {
    /// The file's base path, if it was renamed.
    pub old_path: Option<RepoPath>,
    /// The id of the content that the lines are in.
    pub content: Option<String>,
    pub before: Vec<String>,
    pub lines: Vec<String>,
    pub after: Vec<String>,
    /// No other lines of the file had the same text.
    pub is_unique: bool,
    /// The change removed them all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_removed: bool,
    /// The stored key of the finding that it was made from.
    pub finding: Option<String>,
}

/// The files of a review, as the reviewer read them.
pub(crate) struct Files<'a> {
    pub(super) saved: &'a Saved,
    pub(super) context: &'a Context<'a>,
    /// Opened only if lines are needed, since the cache that holds them may be gone.
    change: OnceCell<Result<Change>>,
    shown: Option<&'a Sources>,
}

impl<'a> Files<'a> {
    pub fn new(saved: &'a Saved, context: &'a Context<'a>) -> Self {
        Self { saved, context, change: OnceCell::new(), shown: None }
    }

    /// With the change of an open review, and the lines that it has shown.
    pub fn of_open(self, open: &'a Open) -> Self {
        Self { change: Ok(open.change.clone()).into(), shown: Some(&open.held.sources), ..self }
    }

    /// The changed file that has or had this path.
    pub fn find(&self, path: &RepoPath) -> Option<&FileChange> {
        self.saved.file_at(path)
    }

    /// Checks a new comment's place, and notes what is there.
    pub fn anchor(&self, mut place: Place) -> Result<(Place, Anchor)> {
        let (Place::File { path } | Place::Lines { path, .. }) = &mut place else {
            return Ok((place, Anchor::default()));
        };
        let file = self.saved.file(path).ok_or_else(|| {
            let what =
                if self.saved.subject.pull_request_name().is_some() { "the pull request" } else { "what you reviewed" };
            let next = "Give a changed file's path from the repository's root, or comment on the whole review";
            Error::new(ErrorKind::NotFound, format!("{what} does not change {path}. {next}"))
        })?;
        *path = file.path.clone();
        let mut anchor = Anchor { old_path: file.old_path.clone(), ..Anchor::default() };
        if let Place::Lines { side, from, to, .. } = place {
            let all = self.lines(file, side)?;
            anchor = Anchor { content: content(file, side).cloned(), ..anchor.on(&all, &file.path, side, from, to)? };
            anchor.is_removed = side == Side::Base && (from..=to).all(|line| self.removes(&file.path, line));
        }
        Ok((place, anchor))
    }

    /// As [`Self::anchor`], in a file that need not be changed, and as it is now.
    pub(super) fn anchor_anywhere(&self, place: Place) -> Result<(Place, Anchor)> {
        let Place::Lines { path, side, from, to } = &place else { return self.anchor(place) };
        self.anchor(place.clone()).or_else(|_| {
            let all = shown_lines(self.change()?, *side, path, &self.context.control.cancel)?.unwrap_or_default();
            Ok((place.clone(), Anchor::default().on(&all, path, *side, *from, *to)?))
        })
    }

    /// The file that a comment was written on, under the name that it has now.
    pub fn follow_file(&self, path: &RepoPath, anchor: &Anchor) -> Option<&FileChange> {
        self.find(path).or_else(|| self.find(anchor.old_path.as_ref()?)).or_else(|| self.successor(path, anchor))
    }

    /// The one new file with a comment's lines, if its own is gone. No diff says that a file was added and then renamed.
    fn successor(&self, path: &RepoPath, anchor: &Anchor) -> Option<&FileChange> {
        let (change, cancel) = (self.change().ok().filter(|_| !anchor.lines.is_empty())?, &self.context.control.cancel);
        if change.snapshot(Side::Head).find(path).ok()?.is_some() {
            return None;
        }
        let has_lines = |file: &&FileChange| {
            let all = shown_lines(change, Side::Head, &file.path, cancel).ok().flatten();
            all.is_some_and(|all| anchor.find(&all).is_some())
        };
        let mut found = self.saved.review.files.iter().filter(|file| file.base_id.is_none()).filter(has_lines);
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether the change removes this line of a file's base.
    pub(super) fn removes(&self, path: &RepoPath, line: u32) -> bool {
        let mut ranges = self.saved.review.parts.iter().flat_map(|part| &part.lines);
        ranges.any(|range| range.side == Side::Base && range.path == *path && (range.from..=range.to).contains(&line))
    }

    /// Where `place` is now, unless its file or its lines are gone.
    pub fn follow(&self, place: &Place, anchor: &Anchor) -> Result<Option<Place>> {
        let (Place::File { path } | Place::Lines { path, .. }) = place else { return Ok(Some(place.clone())) };
        let Some(file) = self.follow_file(path, anchor) else { return Ok(None) };
        let path = file.path.clone();
        let &Place::Lines { side, from, to, .. } = place else { return Ok(Some(Place::File { path })) };
        let start = match self.has_content(file, side, anchor)? {
            true => Some(from),
            false => anchor.find(&self.lines(file, side)?).map(|row| row as u32 + 1),
        };
        let length = to.saturating_sub(from);
        Ok(start.map(|from| Place::Lines { path, side, from, to: from.saturating_add(length) }))
    }

    /// Whether a file is as it was when a comment was written. An older comment has the file's plain id.
    fn has_content(&self, file: &FileChange, side: Side, anchor: &Anchor) -> Result<bool> {
        if content(file, side) == anchor.content.as_ref() {
            return Ok(true);
        }
        let path = file.old_path.as_ref().filter(|_| side == Side::Base).unwrap_or(&file.path);
        Ok(self.change()?.snapshot(side).find(path)?.map(|entry| entry.id.to_string()) == anchor.content)
    }

    pub(super) fn change(&self) -> Result<&Change> {
        self.change.get_or_init(|| self.saved.change(self.context)).as_ref().map_err(Error::clone)
    }

    /// Every line of one side, as it was reviewed. Only text has any.
    fn lines(&self, file: &FileChange, side: Side) -> Result<Vec<String>> {
        if let Some(lines) = self.shown.and_then(|shown| shown.excerpted_lines(&file.path, side)) {
            return Ok(lines);
        }
        match reviewed_lines(self.change()?, side, file, &self.context.control.cancel)? {
            None if matches!(file.content, FileContent::Text | FileContent::Excerpt) => {
                let message = format!("{} is no longer the file that was reviewed. Review the change again", file.path);
                Err(second_look_core::Error::NotFound(message).into())
            }
            lines => Ok(lines.unwrap_or_default()),
        }
    }
}

fn content(file: &FileChange, side: Side) -> Option<&String> {
    if side == Side::Base { file.base_id.as_ref() } else { file.head_id.as_ref() }
}

impl Anchor {
    /// With these of a file's lines, and their neighbours.
    fn on(self, all: &[String], path: &RepoPath, side: Side, from: u32, to: u32) -> Result<Self> {
        let (start, end) = ((from as usize).wrapping_sub(1), to as usize);
        let own = all.get(start..end).filter(|own| !own.is_empty()).ok_or_else(|| {
            let side = if side == Side::Base { "base" } else { "head" };
            let next = "Give a range within them, try the other side, or comment on the file";
            let asked = if from == to { format!("line {from}") } else { format!("lines {from}-{to}") };
            let message = format!("the {side} of {path} has {} lines, and so no {asked}. {next}", all.len());
            Error::new(ErrorKind::Invalid, message)
        })?;
        Ok(Self {
            before: all[start.saturating_sub(CONTEXT)..start].to_vec(),
            after: all[end..].iter().take(CONTEXT).cloned().collect(),
            is_unique: all.windows(own.len()).filter(|lines| *lines == own).count() == 1,
            lines: own.to_vec(),
            ..self
        })
    }

    /// The row at which its lines start in `all`. A comment on the wrong line is worse than a quoted one,
    /// so they must still have half of their neighbours, and all of them if the text is or was repeated.
    fn find(&self, all: &[String]) -> Option<usize> {
        let mut rows: Vec<_> = (0..all.len()).filter(|&row| all[row..].starts_with(&self.lines)).collect();
        let is_repeated = !self.is_unique || rows.len() > 1;
        rows.retain(|&row| {
            let (before, after) = (&all[..row], &all[row + self.lines.len()..]);
            if is_repeated {
                return before.ends_with(&self.before) && after.starts_with(&self.after);
            }
            let near = [&before[row.saturating_sub(CONTEXT)..], &after[..after.len().min(CONTEXT)]];
            let (mut kept, mut lost) = (0, 0);
            for (old, new) in [&self.before, &self.after].into_iter().zip(near) {
                for line in old.iter().filter(|line| !line.trim().is_empty()) {
                    *(if new.contains(line) { &mut kept } else { &mut lost }) += 1;
                }
            }
            kept >= lost
        });
        rows.first().copied().filter(|_| rows.len() == 1)
    }
}
