//! One agent at work on one change.

mod answer;
mod background;
mod cache;
mod doc_links;
mod options;
mod probe;
mod schedule;
mod slots;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod work;

use std::sync::{Arc, OnceLock};

pub use background::Background;
pub use options::SessionOptions;
pub use probe::{ProbeAnswer, Probed};
pub use schedule::Passes;
pub(crate) use schedule::{Done, Input, Kind, Pass};
use slots::Slots;
pub(crate) use work::{Checked, Problems, Question, Stop, Work};

use crate::agent::passes::brief::Briefs;
use crate::{Agent, AgentError, Change, Gate, Probe, Result, Review};

/// Runs passes on one change, through the gate, under one budget and one limit on concurrency.
///
/// ```
/// use std::sync::Arc;
/// use second_look_core::*;
///
/// struct Silent;
/// impl Agent for Silent {
///     fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> { Ok(Probe::new("silent")) }
///     fn run(&self, _: &Run) -> Result<Reply, AgentError> { Ok(Reply::new("no JSON")) }
/// }
///
/// let change = Change::new(MemorySnapshot::new(), MemorySnapshot::new().file("a.py", "print(1)\n"));
/// let plain = review(&change, &Options::new())?;
/// let session = Session::new(&change, &plain, Arc::new(Silent), SessionOptions::new())?;
/// let reviewed = session.run(&plain, &Background::new(), &Passes::named(["correctness"])?, |_| {})?;
/// assert_eq!(reviewed.passes[0].outcome, PassOutcome::FellBack);
/// assert_eq!(reviewed.parts, plain.parts);
/// # Ok::<(), Error>(())
/// ```
pub struct Session {
    pub(crate) gate: Gate,
    pub(crate) options: SessionOptions,
    pub(crate) briefs: Briefs,
    agent: Arc<dyn Agent>,
    probed: OnceLock<Result<Probe, AgentError>>,
    /// Why no further run starts.
    unusable: OnceLock<String>,
    slots: Slots,
}

impl Session {
    /// A session on `change`, of which `review` must be a review. It starts nothing.
    pub fn new(change: &Change, review: &Review, agent: Arc<dyn Agent>, options: SessionOptions) -> Result<Self> {
        Ok(Self {
            gate: Gate::new(change, review, &options)?,
            slots: Slots::new(options.concurrency),
            options,
            briefs: Briefs::default(),
            agent,
            probed: OnceLock::new(),
            unusable: OnceLock::new(),
        })
    }

    /// What the agent is. It is asked once.
    pub fn agent(&self) -> Result<&Probe, &AgentError> {
        self.probed.get_or_init(|| self.agent.probe(&self.options.cancel)).as_ref()
    }
}
