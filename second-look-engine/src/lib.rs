//! Second Look behind one typed set of requests, responses and events.
//!
//! An [`Engine`] is made from an [`Environment`] and the caller's [`Overrides`]. Each request is one of its
//! methods, and a [`Control`] hears the request's [`Event`]s and can cancel it. [`Engine::handle_json`] and
//! [`Connection`] carry the same requests as JSON, so every front end can do the same things.
//!
//! Make a request's params with `new` or `default`, and then set its other fields.
//!
//! ```
//! use second_look_engine::{Control, Engine, Environment, Overrides, ReviewRequest, Source, Target};
//!
//! let patch = "--- /dev/null\n+++ b/cart.py\n@@ -0,0 +1,2 @@\n+def total(items):\n+    return sum(items)\n";
//! let engine = Engine::new(Environment::empty(std::env::temp_dir()), Overrides::new())?;
//! let request = ReviewRequest::new(Source::new(Target::patch(patch)));
//! let reviewed = engine.review(&request, &Control::new())?;
//! assert_eq!(reviewed.review.files[0].added, 2);
//! # Ok::<(), second_look_engine::Error>(())
//! ```

// Each layer imports only those before it.
mod host;

mod model;

mod store;

mod sources;

mod reviews;

mod github;

mod agent;

mod author;

mod view;

mod protocol;

#[cfg(test)]
mod tests;

pub use agent::asks::{AskRequest, Asked, DraftRequest, Drafted, LogRead, ReadLogRequest};
pub use agent::doc_links::DocLinksRequest;
pub use agent::libraries::{FetchRequest, Fetched, LibraryFile, LibraryFileRequest};
pub use agent::pdb::PdbRequest;
pub use agent::{Egress, EgressPrompt, PassesRequest, ProbeRequest};
pub use author::again::{Again, AgainRequest, Tidied, TidyRequest};
pub use author::fix::{Buffer, BufferEdit, FixRequest, FixState, Fixes, LinesRequest, PlannedFix, UndoRequest, Undone};
pub use author::hook::{HookAction, HookRequest, Hooked};
pub use github::context::ContextRequest;
pub use github::hidden_text::HiddenTextRequest;
pub use github::list::ListRequest;
pub use github::send::{Outgoing, Preview, SendRequest, Sent, SubmitAs};
pub use host::environment::Environment;
pub use host::error::{Error, ErrorKind, Hint, Result};
pub use host::settings::{AgentOptions, Overrides, Settings, Tier};
pub use host::token::Token;
pub use model::control::{Control, Event};
pub use model::memory::{Listed, Look, Memory, Reread, SetAside, SetAsideAs, Since};
pub use model::reviewed::Reviewed;
pub use model::run::{AgainFix, AgainPass, AgainRun, Ended};
pub use protocol::connection::Connection;
pub use reviews::comments::{Comment, CommentAction, CommentRequest, Comments, Place};
pub use reviews::comments::{Typed, TypedAction, TypedOn, TypedRequest};
pub use reviews::engine::Engine;
pub use reviews::messages::{ExcerptsRequest, ReviewRequest};
pub use reviews::places::{DefinitionsRequest, NamePlace, UsesRequest};
pub use reviews::read_file::ReadFileRequest;
pub use reviews::remember::{DismissRequest, Dismissed, MarkRequest, Marked, ShowRequest, Shown};
pub use reviews::which::Which;
pub use sources::source::{Source, Target};
pub use view::{
    Anchor, Anchored, Extent, FindingView, FoldView, Gap, LineKind, LineRow, LineTally, Location, News, Opening,
    PartView, Row, RowSpan, Section, SectionKind, Share, SpanRole, Title, View, ViewOptions, ViewRequest, words,
};
pub use view::{Current, CurrentRequest};

// All that the signatures above name, so that a program needs this crate alone.
pub use second_look_core::fix::{Confidence, FixPreview, MappedLine, MergedFinding, MergedState, Refusal, RefusalKind};
pub use second_look_core::{
    Access, Agent, AgentError, AgentErrorKind, ApiUse, Ask, AskAnswer, Cancel, Challenge, ChallengeState, Citation,
    Claim, ClaimSource, Commit, Criterion, CriterionState, DocLink, DocLinks, Draft, EgressRule, Entity, EntityChange,
    EntityKind, Evaluation, Evidence, Excerpt, ExcerptLine, FetchedLibrary, FileChange, FileContent, FileStatus,
    Finding, Fix, Grouping, Importance, Library, LibraryApi, LibraryOffer, LineRange, LinkOrigin, Needs, Noise,
    NoiseLabel, NoiseState, NotDone, Part, PassOutcome, PassReport, Passage, Probe, Progress, Prompt, Reply, RepoPath,
    Review, Run, SameCause, Selection, Severity, Side, Signal, Span, Stage, Stamp, Start, Timings, ToolCall,
    ToolDefinition, ToolResult, Tools, UnlinkedApi, UnreadFile, Usage, Verdict, VerdictState, Within, escape,
    mask_secrets,
};
pub use second_look_core::{ExceptionKind, Focus, Fold, FoldBlock, FoldException, FoldKind, SameLines};
pub use second_look_core::{FileText, ProbeAnswer, Probed};
pub use second_look_core::{GoneLines, Revision, RevisionState, Use};
pub use second_look_github::{
    Annotation, AnnotationLevel, Check, CheckState, Ci, ContextOptions, Conversation, Freshness, IssueCriterion,
    IssueLink, JobLog, LinkedIssue, LinkedIssues, ListGroup, ListedPullRequest, NotRead, PipelineFinding,
    PipelineReport, PipelineStep, PullRequestContext, PullRequestList, RanOn, ReportedClaim, Stretch, SubmittedReview,
    Thread, ThreadComment,
};
pub use second_look_pdb::{Assembly, Document as PdbDocument, Pdb, Symbols};

// For the project's own measurements. No promise covers it.
#[doc(hidden)]
pub use agent::EvaluationRun;
