//! Says what the passes would send, and sends nothing.

use std::sync::{Arc, Mutex, PoisonError};

use second_look_core::{Agent, AgentError, AgentErrorKind, Probe, Reply, Run, Session};
use serde::{Deserialize, Serialize};

use super::PassesRequest;
use crate::{Cancel, Control, Engine, NotDone, Result};

/// What a model would be sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Egress {
    /// Each prompt of the passes, as it is when no earlier answer came.
    pub prompts: Vec<EgressPrompt>,
    /// The changed files that a model would not see, or not whole.
    pub withheld: Vec<NotDone>,
}

/// One prompt.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct EgressPrompt {
    /// Its name, such as `story`.
    pub name: String,
    /// Our instructions.
    pub system: String,
    /// The user's turn.
    pub task: String,
    /// The tools through which the model could read more of the repository, under the same rules.
    pub tools: Vec<String>,
}

/// An agent that only writes down what it is handed.
#[derive(Default)]
struct Recorder(Mutex<Vec<EgressPrompt>>);

impl Agent for Recorder {
    fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> {
        Ok(Probe::new("none"))
    }

    fn run(&self, run: &Run) -> Result<Reply, AgentError> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(EgressPrompt {
            name: run.prompt.name().to_owned(),
            system: run.prompt.system().to_owned(),
            task: run.prompt.task().to_owned(),
            tools: run.tools.definitions().iter().map(|tool| tool.name.to_owned()).collect(),
        });
        Err(AgentError::new(AgentErrorKind::Failed, "nothing is sent"))
    }
}

impl Engine {
    /// The prompts that this request would send. It needs no agent, and starts none.
    pub fn egress(&self, request: &PassesRequest, control: &Control) -> Result<Egress> {
        let open = self.open.get(&request.review)?;
        let plain = self.plain(&open, control)?;
        // Whether `ranking` would run is known only by starting the agent, so its prompt is shown if it might.
        let chosen = self.agent_options(&request.agent)?;
        let options =
            self.gate_options(&open, &chosen, control).concurrency(1).may_rank(self.might_rank(&chosen, control));
        let recorder = Arc::new(Recorder::default());
        let session = Session::new(&open.change, plain, recorder.clone(), options)?;
        let (passes, mut background) = (request.passes(&open)?, self.background(&open, control)?);
        // With no claim there would be no prompt of `verdicts`, which is the one that holds the CI logs.
        if passes.names().any(|name| name == "claims") {
            background = background.reported("(This stands for the claims that the model finds.)", None, None);
        }
        let mut review = session.run(plain, &background, &passes, |_| {})?;
        let mut prompts = std::mem::take(&mut *recorder.0.lock().unwrap_or_else(PoisonError::into_inner));
        prompts.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Egress { prompts, withheld: review.not_done.split_off(plain.not_done.len()) })
    }
}
