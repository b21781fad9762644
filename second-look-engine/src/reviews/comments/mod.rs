//! Pending comments: what the reviewer has written on a change, and has not yet sent or resolved.

mod anchor;
mod following;
mod handover;
pub(crate) mod markdown;
mod messages;
mod pending;
mod suggest;
mod typed;

use self::anchor::Anchor;
pub(crate) use self::anchor::Files;
pub(crate) use self::following::take_over;
pub use self::messages::{Comment, CommentAction, CommentRequest, Comments, Place};
pub(crate) use self::pending::{Pending, PendingFile, PendingStore, Removed};
pub(crate) use self::suggest::suggest;
pub use self::typed::{Typed, TypedAction, TypedOn, TypedRequest};
use crate::store::Saved;
use crate::{Control, Engine, Error, ErrorKind, Result, Side};

/// GitHub's limit, less room for a marker and for the quote that a moved comment gets.
const COMMENT_CHARACTERS: usize = 60_000;

impl Engine {
    /// Changes or lists the pending comments of a saved review's pull request or branch. It uses no network.
    pub fn comment(&self, request: &CommentRequest, control: &Control) -> Result<Comments> {
        let context = self.context(control);
        let saved = self.saved(&request.review, control)?;
        if let CommentAction::Add { place: Place::Reply { .. }, .. } = request.action {
            saved.subject.pull_request()?;
        }
        let (files, store) = (Files::new(&saved, &context), PendingStore::new(context.store, &saved.subject));
        let file = match &request.action {
            CommentAction::List => store.read()?,
            CommentAction::Add { place, body, suggestion } => {
                let (place, anchor) = files.anchor(place.clone())?;
                add(&store, new_comment(&saved, place, body, suggestion), anchor)?
            }
            CommentAction::AddFinding { finding, body } => {
                let (comment, anchor) = of_finding(&saved, &files, finding, body.as_deref())?;
                add(&store, comment, anchor)?
            }
            CommentAction::Edit { number, body, suggestion } => edit(&store, *number, |comment| {
                body.iter().for_each(|body| comment.body.clone_from(body));
                comment.suggestion = suggestion.clone().or(comment.suggestion.take());
            })?,
            CommentAction::Remove { numbers } => {
                let _lock = store.lock()?;
                let (numbers, mut removed) = (std::collections::BTreeSet::from_iter(numbers), Vec::new());
                let file = store.update(|file| {
                    removed = numbers.iter().map(|&&number| file.withdraw(number)).collect::<Result<_>>()?;
                    Ok(())
                })?;
                self.removed.keep(&saved.subject, removed);
                file
            }
            CommentAction::Restore { number } => {
                let _lock = store.lock()?;
                let pending = self.removed.find(&saved.subject, *number)?;
                store.update(|file| if file.position(*number).is_ok() { Ok(()) } else { put_back(file, pending) })?
            }
            CommentAction::Keep { numbers } => {
                let _lock = store.lock()?;
                store.update(|file| {
                    for &number in numbers {
                        let at = file.position(number)?;
                        file.comments[at] = files.renewed(file.comments[at].clone());
                    }
                    Ok(())
                })?
            }
        };
        Ok(Comments {
            pull_request: saved.subject.to_string(),
            is_local: saved.subject.pull_request_name().is_none(),
            commit: saved.comment_commit(),
            comments: file.comments.iter().map(|pending| files.listed(pending)).collect(),
        })
    }
}

fn new_comment(saved: &Saved, place: Place, body: &str, suggestion: &Option<String>) -> Comment {
    let (commit, body, suggestion) = (saved.comment_commit(), body.to_owned(), suggestion.clone());
    Comment { number: 0, commit, place, body, suggestion, finding: None, quote: Vec::new(), since: None }
}

fn of_finding(saved: &Saved, files: &Files<'_>, name: &str, body: Option<&str>) -> Result<(Comment, Anchor)> {
    let index = saved.finding(name)?;
    let finding = &saved.review.findings[index];
    let place = match (finding.path.clone(), finding.line) {
        (Some(path), Some(line)) => {
            Place::Lines { path, side: finding.side.unwrap_or(Side::Head), from: line, to: line }
        }
        (Some(path), None) => Place::File { path },
        (None, _) => Place::Review,
    };
    let (place, anchor) = files.anchor(place)?;
    let body = body.map_or_else(|| markdown::of_finding(finding), str::to_owned);
    let comment = Comment { finding: Some(finding.id.clone()), ..new_comment(saved, place, &body, &None) };
    Ok((comment, Anchor { finding: Some(saved.keys.findings[index].clone()), ..anchor }))
}

fn add(store: &PendingStore<'_>, comment: Comment, anchor: Anchor) -> Result<PendingFile> {
    let comment = checked(comment)?;
    store.update(|file| {
        let is_same = |other: &&Pending| anchor.finding.is_some() && other.anchor.finding == anchor.finding;
        if let Some(other) = file.comments.iter().find(is_same) {
            let message = format!("comment {} is on that finding already. Edit it", other.comment.number);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        file.last_number = file.last_number.saturating_add(1);
        file.put(Comment { number: file.last_number, ..comment }, anchor, Vec::new());
        Ok(())
    })
}

fn edit(store: &PendingStore<'_>, number: u32, edit: impl FnOnce(&mut Comment)) -> Result<PendingFile> {
    let _lock = store.lock()?;
    store.update(|file| {
        let mut pending = file.withdraw(number)?;
        edit(&mut pending.comment);
        put_back(file, pending)
    })
}

/// A comment that was withdrawn comes back under a new key.
fn put_back(file: &mut PendingFile, pending: Pending) -> Result<()> {
    let Pending { comment, anchor, key, earlier_keys, is_overtaken, .. } = pending;
    let earlier_keys = if is_overtaken { vec![key] } else { [earlier_keys, vec![key]].concat() };
    file.put(checked(comment)?, anchor, earlier_keys);
    Ok(())
}

/// A comment as GitHub would take it, whatever editor its text was saved by.
fn checked(mut comment: Comment) -> Result<Comment> {
    let clean = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    comment.body = clean(&comment.body).trim_start_matches('\n').trim_end().to_owned();
    comment.suggestion = comment.suggestion.as_deref().map(clean);
    let length = markdown::in_place(&comment).chars().count();
    let invalid = |message| Err(Error::new(ErrorKind::Invalid, message));
    if length == 0 {
        return invalid("the comment is empty, so it was not stored. Write some text");
    }
    if comment.suggestion.is_some() && !matches!(comment.place, Place::Lines { side: Side::Head, .. }) {
        return invalid("a suggestion replaces lines of the head. Give it PATH:LINE or PATH:FROM-TO");
    }
    if length > COMMENT_CHARACTERS {
        let message = format!("the comment has {length} characters, and at most {COMMENT_CHARACTERS} fit. Split it");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(comment)
}
