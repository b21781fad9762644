//! The chosen agent, and the sessions in which it works on a review.

pub(crate) mod asks;
pub(crate) mod doc_links;
pub(crate) mod libraries;
pub(crate) mod pdb;

pub(crate) mod background;
mod egress;
mod evaluation;
mod passes;
mod probe;

use std::sync::Arc;
use std::time::Duration;

use second_look_agents::AgentConfig;
use second_look_core::{Agent, AgentError, AgentErrorKind, Budget, Session, SessionOptions, Usage};

pub use self::egress::{Egress, EgressPrompt};
pub use self::evaluation::EvaluationRun;
pub use self::passes::PassesRequest;
pub use self::probe::ProbeRequest;
use crate::host::cache::Area;
use crate::reviews::open::Open;
use crate::{AgentOptions, Control, Engine, Error, ErrorKind, Hint, Result, Review, Reviewed};

impl Engine {
    /// Adds the embedder's own agent, which [`AgentOptions::name`] then chooses by `name`.
    pub fn with_agent(mut self, name: &str, agent: Arc<dyn Agent>) -> Self {
        self.own_agents.insert(name.to_lowercase(), agent);
        self
    }

    /// A request's options over the settings'.
    pub(crate) fn agent_options(&self, asked: &AgentOptions) -> Result<AgentOptions> {
        let mut options = asked.over(&self.settings().agent);
        options.egress = asked.over(&self.settings_now()?.agent).egress;
        options.check().map(|()| options)
    }

    /// The agent that these options, from [`Self::agent_options`], choose. It starts nothing.
    pub(crate) fn agent_for(&self, options: &AgentOptions, control: &Control) -> Result<Arc<dyn Agent>> {
        let name = options.chosen().ok_or_else(|| {
            let names = second_look_agents::NAMES.join(", ");
            Error::new(ErrorKind::Invalid, format!("no agent is chosen. Choose one of {names}"))
                .with_hint(Hint::ChooseAgent)
        })?;
        if let Some(own) = self.own_agents.get(name) {
            return Ok(own.clone());
        }
        let mut config = AgentConfig::new(name).environment(self.context(control).environment.variables());
        config = options.model.iter().fold(config, AgentConfig::model);
        config = options.effort.iter().fold(config, AgentConfig::effort);
        config = options.paths.get(name).into_iter().fold(config, AgentConfig::program);
        Ok(second_look_agents::agent(config)?)
    }

    /// How the gate and a session work on this review, but for the budget and the cache.
    pub(crate) fn gate_options(&self, open: &Open, options: &AgentOptions, control: &Control) -> SessionOptions {
        let mut asked = self.settings_now().map(|now| now.exclude).unwrap_or_default();
        asked.extend(open.held.latest().exclude.iter().cloned());
        let mut session =
            self.settings().exclude.iter().chain(&asked).fold(SessionOptions::new(), SessionOptions::exclude);
        session = options.egress.iter().cloned().fold(session, SessionOptions::egress);
        session = open.held.root.iter().fold(session, SessionOptions::root);
        session = self.context(control).cache.area(Area::Index).into_iter().fold(session, SessionOptions::index_dir);
        session = options.account.iter().fold(session, SessionOptions::account);
        session = options.timeout.into_iter().map(Duration::from_secs).fold(session, SessionOptions::timeout);
        session = options.concurrency.iter().fold(session, |session, &runs| session.concurrency(runs as usize));
        session = options.prompt_tokens.iter().fold(session, |session, &tokens| session.prompt_tokens(tokens as usize));
        session.fresh(options.fresh).cancel(control.cancel.clone())
    }

    /// A session of the chosen agent on an open review, with the answer cache. `asked` is a request's options.
    pub(crate) fn session(
        &self,
        open: &Open,
        asked: &AgentOptions,
        budget: &Budget,
        control: &Control,
    ) -> Result<Session> {
        let options = self.agent_options(asked)?;
        let mut session = self.gate_options(open, &options, control).budget(budget.clone());
        if let Ok(folder) = self.context(control).cache.area(Area::Answers) {
            session = session.cache_dir(folder);
        }
        let agent = self.agent_for(&options, control)?;
        session = session.may_rank(self.may_rank(&options, &*agent, control));
        Ok(Session::new(&open.change, &open.review, agent, session)?)
    }

    /// What is left of a review's budget, for a later fetch, log read, ask or draft.
    pub(crate) fn spending(&self, open: &Open, asked: &AgentOptions) -> Result<Spending> {
        let before = open.held.latest().review.usage;
        Ok(Spending { budget: self.agent_options(asked)?.budget(before), before })
    }

    /// Edits the review for a later request, and adds what was spent. Call it after a failure too: the listener
    /// hears of any use, which an error cannot tell.
    pub(crate) fn spent(
        &self,
        open: &Open,
        spending: &Spending,
        control: &Control,
        edit: impl FnOnce(&mut Review),
    ) -> Reviewed {
        let (before, after) = (&spending.before, &spending.budget.used());
        let reviewed = self.amend(open, control, |saved| {
            saved.keep_numbers();
            edit(&mut saved.review);
            saved.review.usage.add_between(before, after);
            open.held.requested().add_between(before, after);
        });
        if before != after {
            control.reviewed(reviewed.clone());
        }
        reviewed
    }
}

/// A review's budget during one later request.
pub(crate) struct Spending {
    pub budget: Budget,
    before: Usage,
}

impl From<AgentError> for Error {
    fn from(error: AgentError) -> Self {
        let kind = match error.kind {
            AgentErrorKind::Unusable => ErrorKind::Invalid,
            AgentErrorKind::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Network,
        };
        Self::new(kind, error.message)
    }
}
