//! Runs the passes on a plain review.

use std::sync::{Mutex, PoisonError};

use second_look_core::Passes;
use serde::{Deserialize, Serialize};

use crate::reviews::open::Open;
use crate::store::Origin;
use crate::{AgentOptions, Control, DocLinks, Engine, Result, Review, Reviewed, Usage};

/// Asks the agent to work on a plain review. Each pass's result arrives as an [`Event::Reviewed`](crate::Event::Reviewed).
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct PassesRequest {
    /// The [`Reviewed::id`] of a review that this engine made or showed.
    pub review: String,
    /// The agent, over the settings.
    #[serde(default)]
    pub agent: AgentOptions,
    /// The passes' names, or `all`. The default is the specialists for a staged or working-tree change, and
    /// else those and the reading passes.
    #[serde(default)]
    pub only: Vec<String>,
    /// Whether the default is the reading passes, whatever the change.
    #[serde(default)]
    pub reading: bool,
    /// Whether the default is the specialists, whatever the change. With `reading`, it is both.
    #[serde(default)]
    pub specialists: bool,
    /// Whether to find the documentation links meanwhile, which downloads inventories. The default is the
    /// `doc-links` setting, or no if `only` names passes.
    #[serde(default)]
    pub doc_links: Option<bool>,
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

    pub(super) fn passes(&self, open: &Open) -> Result<Passes> {
        Ok(match open.held.latest().origin {
            _ if !self.only.is_empty() => Passes::named(&self.only)?,
            _ if self.reading && self.specialists => Passes::reading_and_specialists(),
            _ if self.specialists => Passes::specialists(),
            _ if self.reading => Passes::reading(),
            Origin::Staged | Origin::Worktree | Origin::Work => Passes::specialists(),
            _ => Passes::reading_and_specialists(),
        })
    }
}

impl Engine {
    /// Whether these passes can join the parts or put them in another order, so that their numbers do not hold yet.
    pub fn renumbers(&self, request: &PassesRequest) -> Result<bool> {
        let passes = request.passes(&*self.open.get(&request.review)?)?;
        Ok(passes.names().any(|name| matches!(name, "grouping" | "ranking")))
    }

    /// Runs passes, and saves each result as it arrives. A pass that fails is no error: its report says why.
    pub fn passes(&self, request: &PassesRequest, control: &Control) -> Result<Reviewed> {
        let open = self.open.get(&request.review)?;
        let passes = request.passes(&open)?;
        let plain = self.plain(&open, control)?;
        let background = self.background(&open, control)?;
        let budget = self.agent_options(&request.agent)?.budget(open.held.downloads.used());
        let session = self.session(&open, &request.agent, &budget, control)?;
        session.agent().iter().flat_map(|probe| &probe.warnings).for_each(|warning| control.note(warning));

        let mut first = open.held.latest().clone();
        first.keep_numbers();
        if self.agent_options(&request.agent)?.fresh {
            let is_asked_again = |pass: &String| passes.names().any(|name| name == pass);
            self.amend(&open, control, |saved| {
                for findings in [&mut saved.review.findings, &mut saved.review.refuted] {
                    findings.retain(|it| !it.pass.as_ref().is_some_and(is_asked_again));
                }
            });
        }

        // The passes and the links each publish as they go, and this lock keeps their events in order.
        let publishing = Mutex::new(());
        let publish = |is_event: bool, edit: &dyn Fn(&mut Review)| {
            let _in_turn = publishing.lock().unwrap_or_else(PoisonError::into_inner);
            let reviewed = self.amend(&open, control, |saved| {
                edit(&mut saved.review);
                // Only the findings from before have their numbers yet, so it does not matter which pass ends first.
                saved.numbered.clone_from(&first.numbered);
                saved.review.usage = budget.used();
                saved.review.usage.add_between(&Usage::default(), &open.held.requested());
            });
            if is_event {
                control.reviewed(reviewed.clone());
            }
            reviewed
        };
        let link = || {
            let Ok(mut links) = self.find_doc_links(&open, &budget, control) else { return };
            let show = |links: &DocLinks| {
                publish(*links != DocLinks::default(), &|review| review.doc_links = Some(links.clone()));
            };
            show(&links);
            session.suggest_doc_links(&mut links);
            if links.report.is_some() {
                show(&links);
            }
        };
        let wants_links = request.doc_links.unwrap_or(self.settings().doc_links && request.only.is_empty());
        let ended = std::thread::scope(|scope| {
            let linking = wants_links.then(|| scope.spawn(link));
            let show = |now: &Review| _ = publish(true, &|review| review.replace_with(now));
            let ended = session.run(plain, &background, &passes, show);
            if linking.is_some_and(|thread| !thread.is_finished()) {
                ended.iter().for_each(show);
            }
            ended
        });
        match ended {
            Ok(ended) => {
                let finished = control.check();
                let reviewed = publish(finished.is_err(), &|review| review.replace_with(&ended));
                finished.map(|()| reviewed)
            }
            Err(error) => {
                publish(true, &|review| review.passes.iter_mut().for_each(|pass| pass.break_off("it was cancelled")));
                Err(error.into())
            }
        }
    }
}
