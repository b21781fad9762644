//! Runs the passes on a plain review.

use std::cell::Cell;

use second_look_core::{Budget, Passes};
use serde::{Deserialize, Serialize};

use crate::open::Open;
use crate::store::{Origin, Saved};
use crate::{AgentOptions, Control, Engine, Error, ErrorKind, Result, Review, Reviewed};

/// Asks the agent to work on a plain review. Each pass's result arrives as an [`Event::Reviewed`](crate::Event::Reviewed).
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct PassesRequest {
    /// The [`Reviewed::id`] that a [`ReviewRequest`](crate::ReviewRequest) to this engine gave.
    pub review: String,
    /// The agent, over the settings.
    #[serde(default)]
    pub agent: AgentOptions,
    /// The passes' names, or `all`. The default is the specialists for a staged or working-tree change, and
    /// else the reading passes.
    #[serde(default)]
    pub only: Vec<String>,
    /// Whether the default is the reading passes for a staged or working-tree change too.
    #[serde(default)]
    pub reading: bool,
}

impl PassesRequest {
    /// The default passes, by this agent.
    pub fn new(review: impl Into<String>, agent: AgentOptions) -> Self {
        Self { review: review.into(), agent, ..Self::default() }
    }

    /// Refuses a pass that does not exist.
    pub fn check(&self) -> Result<()> {
        Ok(Passes::named(&self.only).map(drop)?)
    }

    pub(super) fn passes(&self, plain: &Saved) -> Result<Passes> {
        Ok(match plain.origin {
            _ if !self.only.is_empty() => Passes::named(&self.only)?,
            Origin::Staged | Origin::Worktree if !self.reading => Passes::specialists(),
            _ => Passes::reading(),
        })
    }
}

pub(super) fn plain(open: &Open) -> Result<&Saved> {
    let message =
        "passes start from a fresh plain review, and this one was opened from the saved ones. Review the change again";
    open.held.plain.as_ref().ok_or_else(|| Error::new(ErrorKind::Stale, message))
}

impl Engine {
    /// Runs passes, and saves each result as it arrives. A pass that fails is no error: its report says why.
    pub fn passes(&self, request: &PassesRequest, control: &Control) -> Result<Reviewed> {
        let open = self.open.get(&request.review)?;
        let plain = plain(&open)?;
        let passes = request.passes(plain)?;
        let background = self.background(&open, control)?;
        let budget = Budget::new(self.agent_options(&request.agent)?.limits(), open.held.downloads.used());
        let session = self.session(&open, &request.agent, &budget, control)?;
        session.agent().iter().flat_map(|probe| &probe.warnings).for_each(|warning| control.note(warning));

        // What a request uses meanwhile is on the review, and not in this budget.
        let published = Cell::new(open.held.latest().review.usage);
        let used = |review: &Review| {
            let mut usage = budget.used();
            usage.add_between(&published.replace(usage), &review.usage);
            usage
        };
        let publish = |now: &Review| {
            self.amend(&open, control, |review| {
                let usage = used(review);
                review.replace_with(now);
                review.usage = usage;
            })
        };
        let ended = session.run(&plain.review, &background, &passes, |now| control.reviewed(publish(now)));
        match ended {
            Ok(review) => Ok(publish(&review)),
            Err(error) => {
                self.amend(&open, control, |review| {
                    review.passes.iter_mut().for_each(|pass| pass.break_off("it was cancelled"));
                    review.usage = used(review);
                });
                Err(error.into())
            }
        }
    }
}
