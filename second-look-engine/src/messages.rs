//! The requests and their responses.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{DismissRequest, Dismissed, MarkRequest, Marked, Memory, ShowRequest, Shown};
use crate::{Excerpt, Review, Source};

/// Anything that the engine can be asked. Each has a typed method on [`Engine`](crate::Engine) too.
///
/// In JSON: `{"method": "review", "params": {"source": {"target": {"kind": "staged"}}}}`.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "method", content = "params", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Request {
    /// Reviews a change.
    Review(ReviewRequest),
    /// Has the agent work on a plain review.
    Passes(crate::PassesRequest),
    /// Says what that would send to the model, and sends nothing.
    Egress(crate::PassesRequest),
    /// Says what an agent is and supports, and calls no model.
    Agent(crate::AgentOptions),
    /// Has the model try to read some paths and URLs.
    Probe(crate::ProbeRequest),
    /// Fetches a pinned library, and judges a claim again with it.
    Fetch(crate::FetchRequest),
    /// Gives a file of a fetched library.
    LibraryFile(crate::LibraryFileRequest),
    /// Lists the asks, for a menu.
    Asks(crate::AsksRequest),
    /// Has the agent answer one of them.
    Ask(crate::AskRequest),
    /// Reads a passing check's log, and has the agent judge a claim again.
    ReadLog(crate::ReadLogRequest),
    /// Has the agent draft a comment from a finding.
    Draft(crate::DraftRequest),
    /// Previews or applies findings' fixes.
    Fix(crate::FixRequest),
    /// Takes fixes back.
    Undo(crate::UndoRequest),
    /// Says where reviewed lines are in another text of their file.
    Lines(crate::LinesRequest),
    /// Has the specialists look several times, with fixes in between.
    Again(crate::AgainRequest),
    /// Removes the old runs of that.
    Tidy(crate::TidyRequest),
    /// Adds or removes the pre-commit check.
    Hook(crate::HookRequest),
    /// Changes or lists pending comments.
    Comment(crate::CommentRequest),
    /// Says exactly what sending them would write to GitHub.
    Preview(crate::SendRequest),
    /// Sends them as one review.
    Send(crate::SendRequest),
    /// Opens a saved review.
    Show(ShowRequest),
    /// Marks parts as reviewed, or unmarks them.
    Mark(MarkRequest),
    /// Sets findings aside, or raises them again.
    Dismiss(DismissRequest),
    /// Gives what surrounds a review's pull request.
    Context(crate::ContextRequest),
    /// Finds what GitHub would not show of a description or a comment.
    HiddenText(crate::HiddenTextRequest),
    /// Lists the pull requests that wait for the reviewer.
    List(crate::ListRequest),
    /// Adds documentation links to a review, with no agent.
    DocLinks(crate::DocLinksRequest),
    /// Reads the portable PDBs in a file.
    Pdb(crate::PdbRequest),
    /// Reads a whole file of either snapshot of a review.
    ReadFile(crate::ReadFileRequest),
    /// Gives the id that depends only on the exact change.
    Snapshot(Source),
    /// Gives the diff lines of parts of a review.
    Excerpts(ExcerptsRequest),
}

/// The answer to the [`Request`] of the same name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "method", content = "result", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Response {
    /// The review.
    Review(Reviewed),
    /// The review, with all that the passes added.
    Passes(Reviewed),
    /// The prompts.
    Egress(crate::Egress),
    /// The agent.
    Agent(crate::Probe),
    /// What it could read.
    Probe(crate::Probed),
    /// The library, and the review.
    Fetch(Box<crate::Fetched>),
    /// The file.
    LibraryFile(crate::LibraryFile),
    /// The asks, in order.
    Asks(Vec<crate::Ask>),
    /// The answer.
    Ask(Box<crate::Asked>),
    /// The review, with the new verdict.
    ReadLog(Box<crate::LogRead>),
    /// The draft.
    Draft(Box<crate::Drafted>),
    /// The fixes.
    Fix(crate::Fixes),
    /// The files that were put back.
    Undo(crate::Undone),
    /// The lines, in the order asked for.
    Lines(Vec<crate::MappedLine>),
    /// The run.
    Again(Box<crate::Again>),
    /// The runs.
    Tidy(crate::Tidied),
    /// The hook.
    Hook(crate::Hooked),
    /// The pending comments.
    Comment(crate::Comments),
    /// What would go.
    Preview(crate::Preview),
    /// What went.
    Send(crate::Sent),
    /// The saved review.
    Show(Shown),
    /// The marks.
    Mark(Box<Marked>),
    /// The findings.
    Dismiss(Dismissed),
    /// None for a local change, or if the review did not ask for it.
    Context(Option<Box<crate::PullRequestContext>>),
    /// The whole text, in order.
    HiddenText(Vec<crate::Stretch>),
    /// The pull requests.
    List(crate::PullRequestList),
    /// The review, with its links.
    DocLinks(Reviewed),
    /// The PDBs.
    Pdb(crate::Symbols),
    /// The file.
    ReadFile(crate::FileText),
    /// The `sha256:` id.
    Snapshot(String),
    /// One excerpt for each part, in the order asked for.
    Excerpts(Vec<Excerpt>),
}

/// Asks for the review of a change.
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewRequest {
    /// The change.
    pub source: Source,
    /// If set, what surrounds a pull request is read meanwhile, for a [`ContextRequest`](crate::ContextRequest).
    /// The review does not wait for it.
    pub context: Option<crate::ContextOptions>,
    /// Gitignore patterns of files to keep from the rules, after those of the settings.
    pub exclude: Vec<String>,
    /// Whether what is new is wanted enough to fetch the reviewer's last submitted review for it, if no
    /// earlier look is recorded.
    pub new: bool,
    /// Whether to leave the data folder as it is, so that this neither is the last review nor counts as a look.
    pub no_save: bool,
}

impl ReviewRequest {
    /// A plain review of this change.
    pub fn new(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    /// Sets [`ReviewRequest::context`].
    pub fn context(mut self, options: crate::ContextOptions) -> Self {
        self.context = Some(options);
        self
    }

    /// Adds to [`ReviewRequest::exclude`].
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.exclude.push(pattern.into());
        self
    }
}

/// A review, and the id by which later requests name it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reviewed {
    /// The same for the same change divided into the same parts.
    pub id: String,
    /// The root of the working tree that the request was made in, if any.
    #[serde(serialize_with = "lossy")]
    pub root: Option<PathBuf>,
    /// What `--format json` prints. It lacks the findings that are set aside.
    pub review: Arc<Review>,
    /// The reviewer's marks, and what is new to them.
    #[serde(default)]
    pub memory: Memory,
}

/// A folder whose name is not UTF-8 must not make the whole response unwritable.
fn lossy<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

/// Asks for the diff lines of parts, with secrets' values hidden.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ExcerptsRequest {
    /// A [`Reviewed::id`] from this engine.
    pub review: String,
    /// The ids of the parts.
    pub parts: Vec<String>,
    /// The most unchanged lines to give on each side of a changed one. The default is 3.
    #[serde(default = "usual_context")]
    pub context: u32,
}

fn usual_context() -> u32 {
    3
}

impl ExcerptsRequest {
    /// These parts of a review, with three lines of context.
    pub fn new(review: impl Into<String>, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { review: review.into(), parts: parts.into_iter().map(Into::into).collect(), context: usual_context() }
    }

    /// Sets [`ExcerptsRequest::context`].
    pub fn context(mut self, lines: u32) -> Self {
        self.context = lines;
        self
    }
}
