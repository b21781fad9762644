//! What surrounds a pull request's change: its issues, CI, pipeline report and threads.
//!
//! All of their text is others', so a renderer must escape it. Secrets in it are masked as it is read.

mod ci;
mod conversation;
mod criteria;
mod hidden;
mod issues;
mod log;
mod pipeline;
mod place;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::ci::{Annotation, AnnotationLevel, Check, CheckState, Ci, RanOn};
pub use self::conversation::{Conversation, SubmittedReview, Thread, ThreadComment};
pub use self::criteria::IssueCriterion;
pub use self::hidden::{Stretch, hidden_text};
pub use self::issues::{IssueLink, LinkedIssue, LinkedIssues};
pub use self::log::JobLog;
pub use self::pipeline::{Freshness, PipelineFinding, PipelineReport, PipelineStep, ReportedClaim};
use crate::token::redact;
use crate::{Client, PullRequest, PullRequestName, Result};

const USUAL_HEADING: &str = "Acceptance criteria";

/// GitHub allows 100 requests at once, and each worker makes up to three.
const WORKERS: usize = 30;

/// How to read a [`PullRequestContext`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextOptions {
    /// The heading under which an issue lists its criteria. The default is "Acceptance criteria".
    pub criteria_heading: Option<String>,
    /// The names of Actions jobs whose logs are read even if they passed.
    pub logs: Vec<String>,
    #[serde(skip)]
    log_folder: Option<PathBuf>,
}

impl ContextOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`ContextOptions::criteria_heading`].
    pub fn criteria_heading(mut self, heading: impl Into<String>) -> Self {
        self.criteria_heading = Some(heading.into());
        self
    }

    /// Adds to [`ContextOptions::logs`].
    pub fn log(mut self, job: impl Into<String>) -> Self {
        self.logs.push(job.into());
        self
    }

    /// Keeps each finished job's cut and masked log in this folder, so that it is downloaded once.
    pub fn log_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.log_folder = Some(folder.into());
        self
    }
}

/// What surrounds a pull request's change. What could not be read is `None`, with its reason in
/// [`PullRequestContext::not_read`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PullRequestContext {
    /// The issues that it closes, or that refer to it.
    pub linked_issues: Option<LinkedIssues>,
    /// The checks of its head commit.
    pub ci: Option<Ci>,
    /// What the no-mistakes tool wrote into its description.
    pub pipeline_report: PipelineReport,
    /// The open findings of a fresh pipeline report. They come ahead of all other claims.
    pub claims: Vec<ReportedClaim>,
    /// Its threads, and the reviewer's last review.
    pub conversation: Option<Conversation>,
    /// What could not be read, and why.
    pub not_read: Vec<NotRead>,
}

/// Something that could not be read from GitHub, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct NotRead {
    /// Such as `linked issues`.
    pub what: String,
    /// The cause and the next step.
    pub why: String,
}

impl NotRead {
    pub(crate) fn new(what: impl Into<String>, why: impl ToString) -> Self {
        Self { what: what.into(), why: why.to_string() }
    }
}

impl Client {
    /// Reads all that surrounds a pull request, side by side. It never fails, and waits for no rate limit.
    pub fn context(&self, pull: &PullRequest, options: &ContextOptions) -> PullRequestContext {
        let client = self.clone().patience(Duration::ZERO);
        let heading = options.criteria_heading.as_deref().filter(|text| !text.trim().is_empty());
        let (mut not_read, mut of_ci) = (Vec::new(), Vec::new());
        let ((issues, conversation), ci) = both(
            || {
                both(
                    || client.linked_issues(pull, heading.unwrap_or(USUAL_HEADING), &mut not_read),
                    || client.conversation(&pull.name),
                )
            },
            || client.ci(pull, options, &mut of_ci),
        );
        let linked_issues = noted(issues, "linked issues", &mut not_read);
        let conversation = noted(conversation, "threads", &mut not_read);
        not_read.append(&mut of_ci);
        let pipeline_report = PipelineReport::read(&pull.description, &pull.head, |text| self.masked(text));
        let claims = pipeline_report.claims();
        PullRequestContext { linked_issues, ci, pipeline_report, claims, conversation, not_read }
    }

    /// Others' text without this client's token, or any other secret.
    pub(crate) fn masked(&self, text: &str) -> String {
        second_look_core::mask_secrets(&redact(self.token.as_ref(), text)).into_owned()
    }
}

/// The value, or else a note of why there is none.
fn noted<T>(read: Result<T>, what: &str, not_read: &mut Vec<NotRead>) -> Option<T> {
    read.map_err(|error| not_read.push(NotRead::new(what, error))).ok()
}

/// Runs two pieces of work side by side.
pub(crate) fn both<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let (one, other) = (scope.spawn(one), other());
        (joined(one), other)
    })
}

/// Runs `work` on each item side by side, and gives the results in the items' order.
fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indexes.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..items.len().min(WORKERS)).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(joined).collect()
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

fn joined<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The variables that name a pull request in a query.
fn naming(name: &PullRequestName) -> Value {
    json!({ "owner": name.repository().owner(), "name": name.repository().name(), "number": name.number() })
}

/// One page of a GraphQL connection. A node that the token may not see is null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Connection<T> {
    #[serde(default, alias = "issueCount")]
    pub(crate) total_count: u32,
    #[serde(default)]
    page_info: PageInfo,
    nodes: Vec<Option<T>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    has_previous_page: bool,
    end_cursor: Option<String>,
}

impl<T> Connection<T> {
    pub(crate) fn items(self) -> impl DoubleEndedIterator<Item = T> {
        self.nodes.into_iter().flatten()
    }
}

/// The `data` of a query about one pull request.
#[derive(Deserialize)]
struct About<T> {
    viewer: Option<Actor>,
    repository: InRepository<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InRepository<T> {
    default_branch_ref: Option<Named>,
    pull_request: T,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
pub(crate) struct Actor {
    login: String,
}

/// A deleted account is `ghost`.
pub(crate) fn login(actor: Option<Actor>) -> String {
    actor.map_or("ghost".to_owned(), |actor| actor.login)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RepositoryNode {
    pub(crate) name_with_owner: String,
}

/// A submitted review, by anyone.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ReviewNode {
    viewer_did_author: bool,
    state: String,
    body: String,
    commit: Option<Commit>,
    comments: Connection<ReviewComment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReviewComment {
    reply_to: Option<serde::de::IgnoredAny>,
}

impl ReviewNode {
    /// GitHub wraps a reply in a review at the current head, which its author may not have read.
    fn is_only_replies(&self) -> bool {
        let mut comments = self.comments.nodes.iter().flatten().peekable();
        (self.state == "COMMENTED" && self.body.trim().is_empty())
            && comments.peek().is_some()
            && comments.all(|comment| comment.reply_to.is_some())
    }
}

#[derive(Deserialize)]
struct Commit {
    oid: String,
}

impl Connection<ReviewNode> {
    pub(crate) fn last_own(self) -> Option<SubmittedReview> {
        let review = self.items().rfind(|review| review.viewer_did_author && !review.is_only_replies())?;
        Some(SubmittedReview { commit: review.commit.map(|commit| commit.oid) })
    }
}

/// `text` with no byte order mark, and with `\n` at the end of each line.
fn with_plain_endings(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
