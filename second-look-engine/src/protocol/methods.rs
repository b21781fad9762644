//! Every request, by its method in JSON.

use serde_json::Value;

use super::json;
use crate::host::json::NoParams;
use crate::{
    Again, AgainRequest, AgentOptions, Ask, AskRequest, Asked, CommentRequest, Comments, ContextRequest, Control,
    DefinitionsRequest, DismissRequest, Dismissed, DocLinksRequest, DraftRequest, Drafted, Egress, Engine, Excerpt,
    ExcerptsRequest, FetchRequest, Fetched, FileText, FixRequest, Fixes, HiddenTextRequest, HookRequest, Hooked,
    LibraryFile, LibraryFileRequest, LinesRequest, ListRequest, LogRead, MappedLine, MarkRequest, Marked, NamePlace,
    PassesRequest, PdbRequest, Preview, Probe, ProbeRequest, Probed, PullRequestContext, PullRequestList,
    ReadFileRequest, ReadLogRequest, Result, ReviewRequest, Reviewed, SendRequest, Sent, ShowRequest, Shown, Source,
    Stretch, Symbols, Tidied, TidyRequest, UndoRequest, Undone, UsesRequest, View, ViewRequest,
};
use crate::{Current, CurrentRequest, Typed, TypedRequest};

/// Each row is a method, its params and result, and the typed method that answers it. The JSON Schema is
/// made from the same rows.
macro_rules! methods {
    ($($(#[$doc:meta])* $method:literal $name:ident($params:ty) -> $result:ty = $answer:expr;)*) => {
        pub(crate) const METHODS: &[&str] = &[$($method),*];

        /// Anything that the engine can be asked.
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(tag = "method", content = "params"))]
        pub(crate) enum Request {
            $($(#[$doc])* #[cfg_attr(test, schemars(rename = $method))] $name($params),)*
        }

        /// The answer to the request with the same method.
        #[cfg(test)]
        #[derive(schemars::JsonSchema)]
        #[schemars(tag = "method", content = "result")]
        #[allow(dead_code, clippy::large_enum_variant, reason = "only its schema is used")]
        pub(crate) enum Response {
            $(#[schemars(rename = $method)] $name($result),)*
        }

        impl Request {
            pub fn read(method: &str, params: Value) -> Result<Self> {
                match method {
                    $($method => json::params(method, params).map(Self::$name),)*
                    _ => Err(json::unknown_method(method)),
                }
            }

            pub fn answer(&self, engine: &Engine, control: &Control) -> Result<Value> {
                match self {
                    $(Self::$name(params) => {
                        let answer: fn(&Engine, &$params, &Control) -> Result<$result> = $answer;
                        json::result(answer(engine, params, control)?)
                    })*
                }
            }
        }
    };
}

methods! {
    /// Reviews a change, plainly.
    "review" Review(ReviewRequest) -> Reviewed = Engine::review;
    /// Gives the `sha256:` id that depends only on the exact change.
    "snapshot" Snapshot(Source) -> String = Engine::snapshot;
    /// Gives the diff lines of parts of a review, in the order asked for.
    "excerpts" Excerpts(ExcerptsRequest) -> Vec<Excerpt> = Engine::excerpts;
    /// Gives what to show of a review: its sections, places and words, and the rows of the parts asked for.
    "view" View(ViewRequest) -> View = Engine::view;
    /// Reads a whole file of either snapshot of a review.
    "readFile" ReadFile(ReadFileRequest) -> FileText = Engine::read_file;
    /// Gives the lines that use a part's entities, with their code.
    "uses" Uses(UsesRequest) -> Vec<NamePlace> = Engine::uses;
    /// Says where the names on a line are defined.
    "definitions" Definitions(DefinitionsRequest) -> Vec<NamePlace> = Engine::definitions;

    /// Lists the pull requests that wait for the reviewer.
    "list" List(ListRequest) -> PullRequestList = Engine::list;
    /// Gives what surrounds a review's pull request: nothing for a local change, or if the review did not ask for it.
    "context" Context(ContextRequest) -> Option<PullRequestContext> = Engine::pull_request_context;
    /// Cuts a description or a comment where what GitHub would not show starts and ends.
    "hiddenText" HiddenText(HiddenTextRequest) -> Vec<Stretch> = |engine, request, _| Ok(engine.hidden_text(request));

    /// Opens a saved review.
    "show" Show(ShowRequest) -> Shown = Engine::show;
    /// Gives an open review with its view, its comments and its typed texts, as they stand now.
    "current" Current(CurrentRequest) -> Option<Current> = Engine::current;
    /// Marks parts as reviewed, or unmarks them.
    "mark" Mark(MarkRequest) -> Marked = Engine::mark;
    /// Sets findings aside, or raises them again.
    "dismiss" Dismiss(DismissRequest) -> Dismissed = Engine::dismiss;

    /// Changes or lists pending comments.
    "comment" Comment(CommentRequest) -> Comments = Engine::comment;
    /// As `comment`, and gives the comments as Markdown for a coding agent.
    "commentMarkdown" CommentMarkdown(CommentRequest) -> String =
        |engine, request, control| Ok(engine.comment(request, control)?.markdown());
    /// Changes or lists the texts that are not yet pending comments.
    "typed" Typed(TypedRequest) -> Vec<Typed> = Engine::typed;
    /// Says exactly what sending the pending comments would write to GitHub.
    "preview" Preview(SendRequest) -> Preview = Engine::preview;
    /// Sends the pending comments as one review.
    "send" Send(SendRequest) -> Sent = Engine::send;

    /// Has the agent work on a plain review.
    "passes" Passes(PassesRequest) -> Reviewed = Engine::passes;
    /// Lists the asks, for a menu.
    "asks" Asks(NoParams) -> Vec<Ask> = |engine, _, _| Ok(engine.asks());
    /// Has the agent answer an ask.
    "ask" Ask(AskRequest) -> Asked = Engine::ask;
    /// Reads a passing check's log, and has the agent judge a claim again.
    "readLog" ReadLog(ReadLogRequest) -> LogRead = Engine::read_log;
    /// Has the agent draft a comment from a finding.
    "draft" Draft(DraftRequest) -> Drafted = Engine::draft;

    /// Says what an agent is and supports, and calls no model.
    "agent" Agent(AgentOptions) -> Probe = Engine::agent;
    /// Says what `passes` would send to the model, and sends nothing.
    "egress" Egress(PassesRequest) -> Egress = Engine::egress;
    /// Has the model try to read some paths and URLs.
    "probe" Probe(ProbeRequest) -> Probed = Engine::probe;

    /// Fetches a pinned library, and judges a claim again with it.
    "fetch" Fetch(FetchRequest) -> Fetched = Engine::fetch;
    /// Gives a file of a fetched library.
    "libraryFile" LibraryFile(LibraryFileRequest) -> LibraryFile = Engine::library_file;
    /// Adds documentation links to a review, with no agent.
    "docLinks" DocLinks(DocLinksRequest) -> Reviewed = Engine::doc_links;
    /// Reads the portable PDBs in a file.
    "pdb" Pdb(PdbRequest) -> Symbols = Engine::pdb;

    /// Previews or applies findings' fixes.
    "fix" Fix(FixRequest) -> Fixes = Engine::fix;
    /// Takes fixes back.
    "undo" Undo(UndoRequest) -> Undone = Engine::undo;
    /// Says where reviewed lines are in another text of their file, in the order asked for.
    "lines" Lines(LinesRequest) -> Vec<MappedLine> = Engine::lines;
    /// Has the specialists look several times, with fixes in between.
    "again" Again(AgainRequest) -> Again = Engine::again;
    /// Removes the old runs of `again`.
    "tidy" Tidy(TidyRequest) -> Tidied = Engine::tidy;
    /// Adds or removes the pre-commit check.
    "hook" Hook(HookRequest) -> Hooked = Engine::hook;
}
