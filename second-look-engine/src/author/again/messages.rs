//! What can be asked of `again`.

use serde::{Deserialize, Serialize};

use crate::{AgainRun, AgentOptions, Error, ErrorKind, Hint, Result, Reviewed, Source, Tier};

/// The format of a run's files.
pub(super) const VERSION: u32 = 1;

const MOST_PASSES: u32 = 50;

/// Has the specialists look at a change several times, each time afresh.
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct AgainRequest {
    /// The change. The default target is the staged one, and a name that is no revision may be a path.
    pub source: Source,
    /// The agent, over the settings. Its limits cover the whole run.
    pub agent: AgentOptions,
    /// Gitignore patterns of files to keep from the rules and the model.
    pub exclude: Vec<String>,
    /// The least number of passes. The default is 3.
    pub passes: Option<u32>,
    /// The most, while must-fix findings remain. The default is 7.
    pub max_passes: Option<u32>,
    /// Whether to only review, with the passes side by side.
    pub no_fix: bool,
    /// Whether to leave the last saved review as it is. The run is saved either way.
    pub no_save: bool,
    /// Picks the model, unless `agent` names one. The default is [`Tier::Thorough`].
    pub tier: Option<Tier>,
    /// Whether [`Again::reviewed`] also keeps the findings that were fixed. The index still has those defects.
    pub keep_fixed: bool,
}

impl AgainRequest {
    /// Three passes over this change, with fixes between them.
    pub fn new(source: Source, agent: AgentOptions) -> Self {
        Self { source, agent, ..Self::default() }
    }

    /// Refuses numbers of passes that cannot be met.
    pub fn check(&self) -> Result<()> {
        self.counts().map(drop)
    }

    /// The least and the most passes.
    pub(super) fn counts(&self) -> Result<(u32, u32)> {
        let least = self.passes.unwrap_or(self.max_passes.map_or(3, |most| most.min(3)));
        let most = self.max_passes.unwrap_or(least.max(7));
        if (1..=most).contains(&least) && most <= MOST_PASSES {
            return Ok((least, most));
        }
        let message = format!(
            "the number of passes must be from 1 to {MOST_PASSES}, and the minimum cannot be above the maximum"
        );
        Err(Error::new(ErrorKind::Invalid, message).with_hint(Hint::ChoosePasses))
    }
}

/// The answer to an [`AgainRequest`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Again {
    /// The run.
    pub run: AgainRun,
    /// The saved review of the change before any fix, with the findings that are still open, at its own lines.
    pub reviewed: Reviewed,
}
