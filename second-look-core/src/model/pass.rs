//! How each pass went, and who answered it.

use serde::{Deserialize, Serialize};

/// How a pass, an ask or a draft went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PassReport {
    /// Its name, such as `story`.
    pub name: String,
    /// How it ended.
    pub outcome: PassOutcome,
    /// Why, unless it was accepted.
    pub reason: Option<String>,
    /// What it cut, dropped or tried again.
    pub notes: Vec<String>,
    /// One for each prompt that was run or found in the cache.
    pub stamps: Vec<Stamp>,
    /// What the model read through the gate's tools.
    pub tool_calls: Vec<ToolCall>,
    /// The start of what a run had written when its time ran out. It is not checked, so do not show it as an answer.
    pub unfinished: Option<String>,
}

impl PassReport {
    /// Ends it as fallen back, if it has not ended.
    pub fn break_off(&mut self, why: &str) {
        if matches!(self.outcome, PassOutcome::Waiting | PassOutcome::Running) {
            (self.outcome, self.reason) = (PassOutcome::FellBack, Some(why.to_owned()));
        }
    }
}

/// How a pass ended, or that it has not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PassOutcome {
    /// It starts when the passes that it builds on have ended.
    Waiting,
    /// It has started, and not ended.
    Running,
    /// Its answers passed their check.
    Accepted,
    /// Some of its prompts gave a checked answer, and what the others cover is not checked.
    Partial,
    /// It gave no answer that passed, so the plain review stands.
    FellBack,
    /// There was nothing for it to do, so no agent was asked.
    Skipped,
}

impl PassOutcome {
    /// Whether it did all that there was to do.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Accepted | Self::Skipped)
    }
}

/// Who produced an answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stamp {
    /// The agent's name.
    pub agent: String,
    /// Its program's version.
    pub version: Option<String>,
    /// The model that answered, or else the one that was asked for.
    pub model: Option<String>,
    /// The effort that was asked for.
    pub effort: Option<String>,
    /// The reviewer's own label for the account.
    pub account: Option<String>,
    /// The kind of login that was used.
    pub login: Option<String>,
    /// When, as RFC 3339 in UTC.
    pub date: String,
    /// The prompt and its version, such as `story@1`.
    pub prompt: String,
    /// How many runs it took: 2 after a retry.
    pub runs: u32,
    /// Tokens that the model read.
    pub input_tokens: u64,
    /// Those of them that came from the vendor's cache, at a lower price.
    pub cached_tokens: u64,
    /// Tokens that the model wrote.
    pub output_tokens: u64,
    /// The cost in US dollars, where it is known.
    pub cost: Option<f64>,
    /// Whether the answer came from the cache. The rest of the stamp is then that of the first run.
    pub cached: bool,
    /// What the reviewer should know of this agent.
    pub warnings: Vec<String>,
}

/// One use of the gate's tools.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ToolCall {
    /// `read_file`, `search`, `find_uses` or `list_files`.
    pub tool: String,
    /// The path or the text that was asked for.
    pub target: String,
    /// Why it was refused, if it was.
    pub refused: Option<String>,
}
