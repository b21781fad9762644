//! A comment that is being written.

use second_look_engine::{Comment, Place, Side, TypedAction, TypedOn};

use crate::render::remarks::with_suggestion;

/// Text that is not yet a pending comment. The engine has it from its first letter, and follows its lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Typed {
    pub name: String,
    pub place: Place,
    pub purpose: Purpose,
    pub text: String,
    /// Whether the reviewer is still writing, and has not put it aside.
    pub is_open: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Purpose {
    New,
    /// It is on the finding with this id.
    Finding(String),
    /// It replaces the pending comment with this number.
    Edit(u32),
}

impl Typed {
    pub fn title(&self) -> String {
        let verb = if let Purpose::Edit(_) = self.purpose { "Edit the comment" } else { "Comment" };
        let on = self.place.in_file().unwrap_or_else(|| "the whole review".to_owned());
        match &self.place {
            Place::Reply { resolve: true, .. } => "Reply, and resolve the thread".to_owned(),
            Place::Reply { .. } => "Reply".to_owned(),
            Place::Lines { side: Side::Base, .. } => format!("{verb} on {on} (old side)"),
            _ => format!("{verb} on {on}"),
        }
    }

    /// What stores it. An empty text is dropped.
    pub fn action(&self) -> TypedAction {
        let (name, text) = (self.name.clone(), self.text.clone());
        let on = match &self.purpose {
            _ if text.is_empty() => return TypedAction::Drop { name },
            Purpose::New => TypedOn::Place { place: self.place.clone() },
            Purpose::Finding(id) => TypedOn::Finding { finding: id.clone() },
            &Purpose::Edit(number) => TypedOn::Comment { number },
        };
        TypedAction::Write { name, on, text, aside: !self.is_open }
    }
}

impl From<second_look_engine::Typed> for Typed {
    fn from(kept: second_look_engine::Typed) -> Self {
        let place = match kept.place {
            // Other lines have those numbers now.
            Place::Lines { path, .. } if kept.is_outdated => Place::File { path },
            place => place,
        };
        let purpose = kept.edits.map(Purpose::Edit).or(kept.finding.map(Purpose::Finding)).unwrap_or(Purpose::New);
        Self { name: kept.name, place, purpose, text: kept.text, is_open: !kept.is_aside }
    }
}

/// A pending comment as it is edited.
pub fn text_of(comment: &Comment) -> String {
    with_suggestion(&comment.body, comment.suggestion.as_deref())
}
