//! An open review with all of the reviewer's work on it, for a front end that keeps no copy of its own.

use serde::{Deserialize, Serialize};

use super::{Anchored, View, ViewOptions};
use crate::{CommentAction, CommentRequest, Comments, Control, Engine, Result, Reviewed};
use crate::{Typed, TypedAction, TypedRequest, Which};

/// Asks how an open review stands now.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CurrentRequest {
    /// A [`Reviewed::id`] from this engine, even one from before a pass joined its parts.
    pub review: String,
    /// An earlier [`Current::stamp`]. If it still holds, there is no answer, and no file is read.
    pub unless: Option<String>,
}

impl CurrentRequest {
    /// This review, whether or not anything has changed.
    pub fn new(review: impl Into<String>) -> Self {
        Self { review: review.into(), unless: None }
    }
}

/// A review and the work on it, of one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Current {
    /// It differs once any process has changed the marks, the dismissals or the pending comments.
    pub stamp: String,
    /// The review, with all that passes and asks have added.
    pub reviewed: Reviewed,
    /// Its view. It has no rows, so each part lists all of its anchors.
    pub view: View,
    /// The pending comments, unless they cannot be read. The review's problems then say why.
    pub comments: Option<Comments>,
    /// The texts that are being written.
    pub typed: Vec<Typed>,
}

impl Engine {
    /// How an open review stands now. It uses no network.
    pub fn current(&self, request: &CurrentRequest, control: &Control) -> Result<Option<Current>> {
        let held = self.open.get(&request.review)?.held.clone();
        let subject = held.latest().subject.clone();
        let stamp = self.context(control).store.stamp(&subject);
        if request.unless.as_ref() == Some(&stamp) {
            return Ok(None);
        }
        let latest = held.latest().clone();
        let mut reviewed = Reviewed { root: held.root.clone(), ..self.recalled(latest, control) };
        let (which, memory) = (Which::open(&request.review), &mut reviewed.memory);
        memory.problems.retain(|problem| !held.problems.contains(problem));
        memory.problems.splice(..0, held.problems.iter().cloned());
        let comments = self.comment(&CommentRequest::new(which.clone(), CommentAction::List), control).ok();
        let typed = self.typed(&TypedRequest::new(which, TypedAction::List), control);
        let typed = memory.or_say("what you were typing is left out", typed);

        let mut view = View::of(&reviewed, &ViewOptions::default());
        let threads = held.reading.get().map(|reading| reading.threads()).unwrap_or_default();
        Anchored::place(&Anchored::all(&reviewed.review, &threads, comments.as_ref()), &mut view.parts);
        Ok(Some(Current { stamp, reviewed, view, comments, typed }))
    }
}
