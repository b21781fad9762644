//! What does the model work, as the passes see it.

pub(crate) mod asks;
pub(crate) mod budget;
pub(crate) mod draft;
pub(crate) mod gate;
pub(crate) mod passes;
pub(crate) mod session;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Cancel, Prompt, Tools};

/// A coding-agent CLI, a model API, or an embedder's own way to a model.
///
/// An agent is handed a [`Prompt`] and [`Tools`], which only the gate can make, and must give its
/// model nothing else. It does not check the answer: the pass does.
pub trait Agent: Send + Sync {
    /// Says who will answer, and fails if the agent cannot be run safely. It calls no model.
    fn probe(&self, cancel: &Cancel) -> Result<Probe, AgentError>;

    /// Runs one prompt to its answer, in a fresh context. It may be called from several threads at once.
    fn run(&self, run: &Run) -> Result<Reply, AgentError>;
}

/// One prompt to run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Run {
    /// What to send.
    pub prompt: Prompt,
    /// All that the model may read beyond the prompt.
    pub tools: Tools,
    /// How long the whole run may take, its tool calls and waits included.
    pub timeout: Duration,
    /// Ends the run, and all that it started.
    pub cancel: Cancel,
}

/// What an agent is, and what it supports.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Probe {
    /// Its name, such as `claude-code`.
    pub agent: String,
    /// Its program's version.
    pub version: Option<String>,
    /// The model that was chosen. `None` leaves the choice to the agent.
    pub model: Option<String>,
    /// The effort that was chosen.
    pub effort: Option<String>,
    /// The kind of login that it will use, such as `API key`.
    pub login: Option<String>,
    /// The server that it talks to, where that is ours to choose.
    pub address: Option<String>,
    /// The efforts that it takes.
    pub efforts: Vec<String>,
    /// What it supports, and how it is locked down, a line each.
    pub supports: Vec<String>,
    /// What the reviewer should know before it runs.
    pub warnings: Vec<String>,
    /// Its recorded evaluation with this model and effort, if there is one. The engine fills it in.
    pub evaluation: Option<Evaluation>,
}

/// What a run of the recorded cases showed of one agent, model and effort.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evaluation {
    /// When it ran, as RFC 3339 in UTC.
    pub date: String,
    /// Whether it matched or beat the plain rank with today's prompt, so that `ranking` runs unasked.
    pub may_rank: bool,
    /// Whether the prompt of `ranking` has changed since.
    pub lapsed: bool,
}

impl Probe {
    /// An agent of this name, of which nothing else is known.
    pub fn new(agent: impl Into<String>) -> Self {
        Self { agent: agent.into(), ..Self::default() }
    }
}

/// What a run gave, not yet checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reply {
    /// The answer, which should be JSON that fits [`Prompt::schema`].
    pub text: String,
    /// The model that answered, if the agent says.
    pub model: Option<String>,
    /// The kind of login that was used, if the run shows it.
    pub login: Option<String>,
    /// Tokens read, over all turns.
    pub input_tokens: u64,
    /// Those of them that came from the vendor's cache, at a lower price.
    pub cached_tokens: u64,
    /// Tokens written, over all turns.
    pub output_tokens: u64,
    /// The cost in US dollars, where the agent says.
    pub cost: Option<f64>,
}

impl Reply {
    /// This answer, with nothing known of its cost.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Why a probe or a run failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct AgentError {
    /// What follows from it.
    pub kind: AgentErrorKind,
    /// The cause and the next step. It must hold no key.
    pub message: String,
    /// What the run had written and spent by then.
    pub so_far: Box<Reply>,
}

/// One kind of [`AgentError`] for each thing that follows from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AgentErrorKind {
    /// It is not installed, not signed in, out of credit, wrongly set up, or used a tool that is not
    /// ours. No further run starts.
    Unusable,
    /// The reply was empty or cut off. The run counts as a bad answer, and is tried once more.
    BadReply,
    /// The time ran out. What it wrote by then is checked, and kept.
    TimedOut,
    /// The caller cancelled it.
    Cancelled,
    /// Anything else, such as a refusal or a server that stays overloaded. Its pass falls back.
    Failed,
}

impl AgentError {
    /// An error of this kind, with nothing written or spent.
    pub fn new(kind: AgentErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), so_far: Box::default() }
    }

    /// Sets [`AgentError::so_far`].
    pub fn so_far(mut self, reply: Reply) -> Self {
        *self.so_far = reply;
        self
    }
}
