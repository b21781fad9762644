//! What reaches the reader, and what it asks for.

use std::path::PathBuf;

use crossterm::event::Event;
use regex::Regex;
use second_look_engine::{AskRequest, CommentAction, Comments, Commit, Draft, Extent, FetchRequest, FixRequest, Fixes};
use second_look_engine::{FileText, RepoPath, SendRequest, Sent, Side, Source, UndoRequest, View, ViewOptions};
use second_look_engine::{
    NamePlace, PartView, Preview, PullRequestContext, PullRequestList, Result, ReviewRequest, Reviewed,
};

use super::keys::Way;
use super::typed::Typed;
use crate::render::Outline;

pub enum Message {
    Input(Event),
    /// A second has passed.
    Tick,
    Rows(Wish, Result<Box<PartView>>),
    /// A job has ended. Each gives exactly one of these.
    Done(Box<Job>, Result<Outcome>),
    /// A pass has added to the review.
    Grown,
    Note(String),
    /// The reviewer's editor has ended, with the comment if it was given one.
    Edited(Result<Option<String>>),
    /// The texts that the engine has, at their places in the review that is open.
    Recovered(Vec<Typed>),
    /// A text could not be stored at its place, and is as this one now.
    Displaced(Typed),
}

pub enum Effect {
    Do(Box<Job>),
    /// The rows that are wanted now, most urgent first. Those that were wanted before no longer are.
    Rows(Vec<Wish>),
    /// Stores typed text before it is drawn. An empty text is dropped.
    Keep(Typed),
    Recover,
    EditText(String),
    EditFile(PathBuf, u32),
    /// Asks the terminal to put this on the clipboard.
    Copy(String),
    StopAgent,
    Redraw,
    Suspend,
    Quit,
}

/// A request of the engine, about the review that is open when it is made.
#[derive(Clone)]
pub enum Job {
    /// Reviews a change, unless the review that is `known` of it is still open.
    Open {
        request: ReviewRequest,
        known: Option<Reviewed>,
        why: Why,
    },
    Refresh,
    Watch(Source),
    Context,
    Commits,
    Search {
        pattern: Regex,
        parts: Vec<String>,
        way: Way,
    },
    /// Reads a file, to show a line that no part has.
    Peek {
        path: RepoPath,
        side: Side,
        line: u32,
        note: String,
    },
    Uses(String),
    Definitions {
        path: RepoPath,
        side: Side,
        line: u32,
    },
    Mark {
        part: String,
        undo: bool,
    },
    Dismiss {
        finding: String,
        undo: bool,
    },
    Comment(CommentAction),
    /// Makes a comment of typed text.
    Save(Typed),
    Preview(SendRequest),
    Send(SendRequest),
    /// `is_offer` if the reviewer did not ask for it by its key.
    Pulls {
        is_offer: bool,
    },
    Passes,
    Ask(AskRequest),
    Draft(String),
    Fetch(FetchRequest),
    Fix(FixRequest),
    Unfix(UndoRequest),
}

/// Why a review is opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    /// It is the same change, as it is now.
    Again,
    /// It is the commit with this index, or with none the whole change.
    Step(Option<usize>),
    /// It is another change.
    Other,
}

pub enum Outcome {
    Loaded(Box<Loaded>),
    /// Whether the change is no longer the one reviewed, and the seconds to rest before looking again.
    Watched(bool, u64),
    Context(Option<Box<PullRequestContext>>),
    Commits(Vec<Commit>),
    Places(Vec<NamePlace>),
    /// The id of the first part with a match.
    Found(Option<String>),
    File(FileText),
    Preview(Preview),
    Sent(Sent),
    Pulls(PullRequestList),
    Answer(Outline),
    Drafted(Draft),
    Fixes(Fixes),
    Nothing,
}

/// A review as it stands.
pub struct Loaded {
    pub reviewed: Reviewed,
    pub view: View,
    /// The pending comments, once they are read, or why it can have none.
    pub comments: Result<Option<Comments>>,
}

impl Loaded {
    /// Without its comments, so that the first frame does not wait for the store.
    pub fn new(reviewed: Reviewed) -> Self {
        Self { view: View::of(&reviewed, &ViewOptions::default()), reviewed, comments: Ok(None) }
    }

    pub fn pending(&self) -> Option<&Comments> {
        self.comments.as_ref().ok()?.as_ref()
    }
}

/// Asks for the rows of a part.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wish {
    pub key: RowsKey,
    /// Whether the reviewer is waiting for them. They then come without what takes long: syntax colour, and the
    /// changed words of a very large part.
    pub is_urgent: bool,
}

/// Names the rows of a part.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowsKey {
    pub review: String,
    pub part: String,
    pub look: Look,
}

/// How much of a part is shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Look {
    pub context: u32,
    pub extent: Extent,
    pub all: bool,
    /// The ids of the folds that are open.
    pub unfold: Vec<String>,
}

impl Job {
    /// Whether it reads or writes the reviewer's stored work. Such jobs run in order, and all end before the reader does.
    pub fn is_in_turn(&self) -> bool {
        use Job::*;
        matches!(
            self,
            Refresh | Mark { .. } | Dismiss { .. } | Comment(_) | Save(_) | Preview(_) | Send(_) | Fix(_) | Unfix(_)
        )
    }

    pub fn uses_agent(&self) -> bool {
        matches!(self, Self::Passes | Self::Ask(_) | Self::Draft(_) | Self::Fetch(_))
    }

    /// What the reviewer is told while it runs.
    pub fn label(&self) -> Option<&'static str> {
        Some(match self {
            Self::Open { .. } => "reviewing",
            Self::Context | Self::Preview(_) | Self::Pulls { .. } => "reading GitHub",
            Self::Search { .. } | Self::Definitions { .. } => "searching",
            Self::Send(_) => "sending",
            Self::Passes | Self::Ask(_) | Self::Draft(_) => "the agent is at work",
            Self::Fetch(_) => "fetching",
            _ => return None,
        })
    }
}
