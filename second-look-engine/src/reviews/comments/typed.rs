//! Text that is being written. It follows its lines as a comment does, and is never sent.

use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::markdown::without_suggestion;
use super::{Comment, Files, Pending, PendingStore, Place, add, edit, new_comment, of_finding};
use crate::store::{Store, Subject, TYPED};
use crate::{Control, Engine, Result, Side, Which};

/// Asks to change or list the texts that are not yet pending comments.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TypedRequest {
    /// The saved review.
    #[serde(default)]
    pub review: Which,
    /// What to do.
    pub action: TypedAction,
}

impl TypedRequest {
    /// This action, on the typed texts of this saved review.
    pub fn new(review: Which, action: TypedAction) -> Self {
        Self { review, action }
    }
}

/// What to do with typed texts. To add or drop one that is gone does nothing, so either can be repeated.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum TypedAction {
    /// Changes nothing.
    #[serde(deserialize_with = "crate::host::json::no_fields")]
    List,
    /// Stores a text in place of the one with its name.
    Write {
        /// Any name of the caller's choice.
        name: String,
        /// What it is for. Only the first write under a name settles that.
        on: TypedOn,
        /// Its Markdown so far, with its suggestion as a fenced `suggestion` block.
        text: String,
        /// Whether the reviewer has put it aside, and is not writing it now.
        #[serde(default)]
        aside: bool,
    },
    /// Makes a text a pending comment, or the new wording of the one that it edits.
    Add {
        /// Its name.
        name: String,
        /// For a reply, whether to resolve the thread once it is sent.
        #[serde(default)]
        resolve: bool,
    },
    /// Forgets a text.
    Drop {
        /// Its name.
        name: String,
    },
}

/// What a typed text is for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum TypedOn {
    /// A new comment.
    Place {
        /// Where it goes.
        place: Place,
    },
    /// A new comment on a finding.
    Finding {
        /// The finding's short id or number.
        finding: String,
    },
    /// A new wording of a pending comment.
    Comment {
        /// Its [`Comment::number`].
        number: u32,
    },
}

/// A text that is not yet a pending comment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Typed {
    /// The name that it was written under.
    pub name: String,
    /// Its Markdown so far.
    pub text: String,
    /// Where its lines are now, or where they were.
    pub place: Place,
    /// Whether the reviewer has put it aside.
    pub is_aside: bool,
    /// Whether its lines or its file are no longer in the review.
    pub is_outdated: bool,
    /// The id of the finding that it is on.
    pub finding: Option<String>,
    /// The number of the pending comment that it edits.
    pub edits: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    name: String,
    /// Its number is that of the comment that it edits, or 0.
    comment: Comment,
    anchor: Anchor,
    #[serde(default)]
    aside: bool,
}

impl Engine {
    /// Changes or lists the typed texts of a saved review's pull request or branch, oldest first.
    pub fn typed(&self, request: &TypedRequest, control: &Control) -> Result<Vec<Typed>> {
        let context = self.context(control);
        let saved = self.saved(&request.review, control)?;
        let open = if let Which::Open(id) = &request.review { Some(self.open.get(id)?) } else { None };
        let files = open.iter().fold(Files::new(&saved, &context), |files, open| files.of_open(open));
        let comments = PendingStore::new(context.store, &saved.subject);
        let change = |edit: &dyn Fn(&mut Vec<Kept>) -> Result<()>| {
            context.store.update(&saved.subject, TYPED, |all: &mut Vec<Kept>| edit(all).map(|()| all.clone()))
        };
        let all = match &request.action {
            TypedAction::List => context.store.read(&saved.subject, TYPED)?,
            TypedAction::Write { name, on, text, aside } => change(&|all| {
                if all.iter().all(|kept| kept.name != *name) {
                    let (comment, anchor) = start(on, &files, &comments)?;
                    all.push(Kept {
                        name: name.clone(),
                        comment: Comment { suggestion: None, ..comment },
                        anchor,
                        aside: false,
                    });
                }
                for kept in all.iter_mut().filter(|kept| kept.name == *name) {
                    (kept.comment.body, kept.aside) = (text.clone(), *aside);
                }
                Ok(())
            })?,
            TypedAction::Add { name, resolve } => change(&|all| {
                all.extract_if(.., |kept| kept.name == *name).try_for_each(|kept| kept.add(*resolve, &comments))
            })?,
            TypedAction::Drop { name } => change(&|all| {
                all.retain(|kept| kept.name != *name);
                Ok(())
            })?,
        };
        Ok(all.into_iter().map(|kept| kept.listed(&files)).collect())
    }
}

fn start(on: &TypedOn, files: &Files<'_>, comments: &PendingStore<'_>) -> Result<(Comment, Anchor)> {
    match on {
        TypedOn::Place { place } => {
            if let Place::Reply { .. } = place {
                files.saved.subject.pull_request()?;
            }
            let (place, anchor) = files.anchor(place.clone())?;
            Ok((new_comment(files.saved, place, "", &None), anchor))
        }
        TypedOn::Finding { finding } => of_finding(files.saved, files, finding, None),
        TypedOn::Comment { number } => {
            let mut file = comments.read()?;
            let Pending { comment, anchor, .. } = file.comments.swap_remove(file.position(*number)?);
            Ok((comment, anchor))
        }
    }
}

impl Kept {
    /// An edit of a comment that was sent or removed meanwhile becomes a new comment in its place.
    fn add(mut self, resolve: bool, comments: &PendingStore<'_>) -> Result<()> {
        if let Place::Lines { side: Side::Head, .. } = self.comment.place
            && let Some((body, suggestion)) = without_suggestion(&self.comment.body)
        {
            (self.comment.body, self.comment.suggestion) = (body, Some(suggestion));
        }
        if comments.read()?.position(self.comment.number).is_ok() {
            let Comment { number, body, suggestion, .. } = self.comment;
            return edit(comments, number, |old| (old.body, old.suggestion) = (body, suggestion)).map(drop);
        }
        if let Place::Reply { resolve: own, .. } = &mut self.comment.place {
            *own |= resolve;
        }
        add(comments, self.comment, self.anchor).map(drop)
    }

    fn listed(self, files: &Files<'_>) -> Typed {
        // Each letter is answered with this list, so no file is read for a text on the head in hand.
        let is_in_place = self.comment.commit == files.saved.comment_commit()
            && !matches!(self.comment.place, Place::Lines { side: Side::Base, .. });
        let Comment { number, commit, place, body, finding, .. } =
            if is_in_place { self.comment } else { files.placed(&self.comment, &self.anchor) };
        let (is_outdated, edits) = (commit != files.saved.comment_commit(), (number > 0).then_some(number));
        Typed { name: self.name, text: body, place, is_aside: self.aside, is_outdated, finding, edits }
    }
}

/// Moves texts along with their subject's comments. Those get new numbers, so an edit becomes a text of its own.
pub(super) fn take_over(
    store: &Store,
    from: &Subject,
    to: &Subject,
    is_taken: impl Fn(&Comment) -> bool,
) -> Result<()> {
    if !store.read::<Vec<Kept>>(from, TYPED)?.iter().any(|kept| is_taken(&kept.comment)) {
        return Ok(());
    }
    store.update(from, TYPED, |left: &mut Vec<Kept>| {
        store.update(to, TYPED, |all: &mut Vec<Kept>| {
            for mut kept in left.extract_if(.., |kept| is_taken(&kept.comment)) {
                kept.comment.number = 0;
                while all.iter().any(|other| other.name == kept.name) {
                    kept.name.push('+');
                }
                all.push(kept);
            }
            Ok(())
        })
    })
}
