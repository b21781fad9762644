//! Passes that look for defects. Each is a [`Specialist`], and all else is shared.

pub(super) mod correctness;
mod fix;
mod invented;
mod merge;
mod place;
pub(super) mod security;
#[cfg(test)]
pub(super) mod tests;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{brief, facts, grounds};
use crate::agent::gate::{Batch, Task};
use crate::agent::session::{Done, Input, Question, Stop, Work};
use crate::lang::role::Role;
use crate::{Gate, Part, Result, Review};

static SPECIALISTS: [&Specialist; 2] = [&correctness::SPECIALIST, &security::SPECIALIST];

/// All that sets one specialist apart.
struct Specialist {
    /// Its name is the specialist's id, and the family of its findings' rules.
    question: Question,
    /// The categories in its scope.
    categories: &'static [&'static str],
    /// Adds to a batch's task what only this specialist is given.
    add: fn(&mut Task<'_>, &Gate, &Review, &Batch) -> Result<()>,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    findings: Vec<Reported>,
}

#[derive(Deserialize, JsonSchema)]
struct Reported {
    category: String,
    severity: Gravity,
    path: String,
    line: u32,
    quote: String,
    message: String,
    // Anthropic refuses, and bills, a request whose schema seems to ask for the model's own reasoning.
    trigger: String,
    consequence: String,
    verify: String,
    action: String,
    fix: Option<fix::Proposed>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Gravity {
    MustFix,
    ShouldFix,
    Suggestion,
}

impl Specialist {
    fn run(&self, work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
        let review = input.plain;
        let parts: Vec<&Part> = review.parts.iter().filter(|part| is_eligible(part) && work.gate.shows(part)).collect();
        if parts.is_empty() {
            return Ok(Done::skipped("the change has no code or configuration that a model may see, other than noise"));
        }
        let pages = brief::pages(work, review, &parts)?;
        let placer = place::Placer::new(self, work.gate, review);
        let results = work.each(&pages, |page| {
            let mut task = page.task(work, review);
            (self.add)(&mut task, work.gate, review, &page.batch)?;
            work.ask_citing(&self.question, &task, |answer, shown| {
                placer.check(answer, shown, &grounds::seen_in_change(work, &task, shown, &[]))
            })
        });
        let done = Done::of(&results);
        let mut findings = Vec::new();
        for placed in results.into_iter().flatten() {
            placed.value.notes.into_iter().for_each(|note| work.note(note));
            findings.extend(placed.value.findings);
        }
        findings.iter_mut().for_each(|finding| finding.challenge = facts::overrule(work.gate, finding));
        let (refuted, findings): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| it.challenge.is_some());
        Ok(done.with(move |review| {
            merge::add(&mut review.findings, findings.iter().cloned());
            merge::add(&mut review.refuted, refuted.iter().cloned());
        }))
    }
}

/// An example in a docs folder is code all the same.
fn is_eligible(part: &Part) -> bool {
    let is_prose = |path| Role::of(path) == Role::Docs && crate::lang::syntax::language_of(path, "").is_none();
    !part.lines.is_empty() && !super::overview::sinks(part) && !part.paths.iter().all(is_prose)
}
