//! Runs passes side by side, each as soon as those that it builds on have ended.
//!
//! A pass with a grave finding counts as running until that finding has been challenged.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use super::{Background, Session, Stop, Work};
use crate::agent::passes::challenge::{self, Challenged};
use crate::agent::passes::{self, PASSES};
use crate::{Error, PassOutcome, PassReport, Result, Review};

/// A row of the registry.
pub(crate) struct Pass {
    pub name: &'static str,
    /// The passes whose results it builds on, if they run. Each comes before it in the registry.
    pub after: &'static [&'static str],
    pub kind: Kind,
    pub run: fn(&Work<'_>, &Input<'_>) -> Result<Done, Stop>,
}

/// What a pass is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It looks for defects.
    Specialist,
    /// It compares the change with what is said of it, which can give findings.
    Comparing,
    /// It raises no grave finding.
    Telling,
}

/// The findings of each kind are challenged together, in this order, so that one run can see which have one cause.
const ROUNDS: [Kind; 2] = [Kind::Specialist, Kind::Comparing];

/// What a pass starts from.
pub(crate) struct Input<'a> {
    /// The plain review. Prompts show its parts, so that they all start alike.
    pub plain: &'a Review,
    /// The same, with the results of just the passes that this one builds on.
    pub review: &'a Review,
    pub background: &'a Background,
    /// Whether the reviewer named this pass, or `all`.
    pub is_named: bool,
    /// All that run.
    pub passes: &'a Passes,
}

/// How a pass ended, and what it adds to a review.
pub(crate) struct Done {
    outcome: PassOutcome,
    reason: Option<String>,
    update: Box<dyn Fn(&mut Review) + Send>,
    is_late: bool,
}

impl Done {
    pub fn accepted() -> Self {
        Self { outcome: PassOutcome::Accepted, reason: None, update: Box::new(|_| {}), is_late: false }
    }

    pub fn skipped(why: impl Into<String>) -> Self {
        Self { outcome: PassOutcome::Skipped, reason: Some(why.into()), ..Self::accepted() }
    }

    pub fn fell_back(why: impl ToString) -> Self {
        Self { outcome: PassOutcome::FellBack, reason: Some(why.to_string()), ..Self::accepted() }
    }

    pub fn partial(why: impl ToString) -> Self {
        Self { outcome: PassOutcome::Partial, ..Self::fell_back(why) }
    }

    /// Accepted, partial or fallen back, as all, some or none of a pass's prompts gave an answer.
    pub fn of<T>(results: &[Result<T, Stop>]) -> Self {
        Self::of_items(results, "prompts")
    }

    /// The same for other `items`, such as claims.
    pub fn of_items<T>(results: &[Result<T, Stop>], items: &str) -> Self {
        let stops: Vec<&Stop> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        match stops[..] {
            [] => Self::accepted(),
            [first, ..] if stops.len() == results.len() => Self::fell_back(first),
            [first, ..] => {
                Self::partial(format!("{} of {} {items} got no answer: {first}", stops.len(), results.len()))
            }
        }
    }

    /// Sets what the pass adds. It is applied more than once, each time to a review that lacks it.
    pub fn with(self, update: impl Fn(&mut Review) + Send + 'static) -> Self {
        Self { update: Box::new(update), ..self }
    }

    /// Has that applied after what the other passes add.
    pub fn late(self) -> Self {
        Self { is_late: true, ..self }
    }
}

/// Which passes to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passes {
    /// Places in the registry, in order.
    chosen: Vec<usize>,
    are_named: bool,
}

impl Passes {
    /// Those that explain a change and test what it says of itself.
    pub fn reading() -> Self {
        Self::such_that(|pass| pass.kind != Kind::Specialist, false)
    }

    /// Those that look for defects.
    pub fn specialists() -> Self {
        Self::such_that(|pass| pass.kind == Kind::Specialist, false)
    }

    /// Both kinds. Unlike `all`, it names none, so a pass that waits to be named still does.
    pub fn reading_and_specialists() -> Self {
        Self::such_that(|_| true, false)
    }

    /// Just these, in any order and letter case. `all` names every one. An unknown name is [`Error::Invalid`].
    pub fn named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let names: Vec<String> = names.into_iter().map(|name| name.as_ref().trim().to_lowercase()).collect();
        let known = || PASSES.iter().map(|pass| pass.name).chain(["all"]);
        if let Some(name) = names.iter().find(|name| known().all(|known| known != *name)) {
            let known = known().collect::<Vec<_>>().join(", ");
            return Err(Error::Invalid(format!("there is no pass `{name}`. Choose from {known}")));
        }
        Ok(Self::such_that(|pass| names.iter().any(|name| name == pass.name || name == "all"), true))
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.chosen.iter().map(|&index| PASSES[index].name)
    }

    fn such_that(is_chosen: impl Fn(&Pass) -> bool, are_named: bool) -> Self {
        Self { chosen: (0..PASSES.len()).filter(|&index| is_chosen(PASSES[index])).collect(), are_named }
    }

    /// The chosen passes that one builds on, directly or not.
    fn before(&self, index: usize) -> Vec<usize> {
        let mut names: Vec<&str> = PASSES[index].after.to_vec();
        for pass in PASSES[..index].iter().rev() {
            names.extend(if names.contains(&pass.name) { pass.after } else { &[] });
        }
        self.chosen.iter().copied().filter(|&other| names.contains(&PASSES[other].name)).collect()
    }
}

/// What has ended so far.
struct Ended {
    /// By place in the registry.
    passes: Vec<Option<(PassReport, Done)>>,
    /// The passes that have raised a finding to challenge.
    raising: Vec<usize>,
    /// By place in [`ROUNDS`].
    rounds: Vec<Challenged>,
}

enum End {
    Pass(usize, PassReport, Done),
    Round(Challenged),
}

impl Ended {
    fn has(&self, passes: &[usize]) -> bool {
        passes.iter().all(|&index| self.passes[index].is_some())
    }

    fn awaits_challenge(&self, index: usize) -> bool {
        self.raising.contains(&index) && ROUNDS[self.rounds.len()..].contains(&PASSES[index].kind)
    }
}

impl Session {
    /// Runs `passes` on the plain review, and gives the review with all that they add. `on_update` hears the
    /// review as it stands, at the start and each time a pass ends before the last.
    ///
    /// A model's must-fix or should-fix finding is added only after a fresh run has tried to refute it. A pass
    /// that fails leaves the rest whole, so the only error is [`Error::Cancelled`].
    pub fn run(
        &self,
        plain: &Review,
        background: &Background,
        passes: &Passes,
        mut on_update: impl FnMut(&Review),
    ) -> Result<Review> {
        let none = PASSES.iter().map(|_| None).collect();
        let mut ended = Ended { passes: none, raising: Vec::new(), rounds: Vec::new() };
        let mut waiting = passes.chosen.clone();
        waiting.sort_by_key(|&index| priority(index));
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            let (mut running, mut is_challenging) = (0, false);
            loop {
                for index in waiting.extract_if(.., |index| ended.has(&passes.before(*index))) {
                    let (review, sender) =
                        (self.folded(plain, &passes.before(index), &ended, |_| false), sender.clone());
                    running += 1;
                    scope.spawn(move || {
                        let input = Input { plain, review: &review, background, is_named: passes.are_named, passes };
                        let _ = sender.send(self.one(index, &input));
                    });
                }
                while let Some(kinds) = ROUNDS.get(..=ended.rounds.len()).filter(|_| !is_challenging) {
                    let mut members = passes.chosen.clone();
                    members.retain(|&index| kinds.contains(&PASSES[index].kind));
                    if !ended.has(&members) {
                        break;
                    } else if !members.iter().any(|&index| ended.awaits_challenge(index)) {
                        ended.rounds.push(Challenged::default());
                        continue;
                    }
                    let (review, sender) = (self.folded(plain, &members, &ended, |_| false), sender.clone());
                    members.retain(|&index| Some(&PASSES[index].kind) == kinds.last());
                    (running, is_challenging) = (running + 1, true);
                    scope.spawn(move || {
                        let names: Vec<&str> = members.iter().map(|&index| PASSES[index].name).collect();
                        let _ = sender.send(End::Round(challenge::run(self, plain, &review, &names)));
                    });
                }
                if running == 0 {
                    return;
                }
                if !self.options.cancel.is_cancelled() {
                    let mut review = self.folded(plain, &passes.chosen, &ended, |index| ended.awaits_challenge(index));
                    let waits = |report: &&mut PassReport| waiting.iter().any(|&at| PASSES[at].name == report.name);
                    review.passes.iter_mut().filter(waits).for_each(|report| report.outcome = PassOutcome::Waiting);
                    on_update(&review);
                }
                running -= 1;
                match receiver.recv() {
                    Ok(End::Pass(index, report, done)) => {
                        ended.passes[index] = Some((report, done));
                        let own = [passes.before(index), vec![index]].concat();
                        let findings = self.folded(plain, &own, &ended, |_| false).findings;
                        let raises = findings.iter().any(|it| challenge::is_due(it, &[PASSES[index].name]));
                        ended.raising.extend(raises.then_some(index));
                    }
                    Ok(End::Round(challenged)) => {
                        ended.rounds.push(challenged);
                        is_challenging = false;
                    }
                    Err(_) => return,
                }
            }
        });
        self.options.cancel.check()?;
        Ok(self.folded(plain, &passes.chosen, &ended, |_| false))
    }

    fn one(&self, index: usize, input: &Input<'_>) -> End {
        let work = self.work(PASSES[index].name).at_priority(priority(index));
        let done = catch_unwind(AssertUnwindSafe(|| (PASSES[index].run)(&work, input)))
            .unwrap_or_else(|_| Err(Error::Internal("the pass broke off".to_owned()).into()))
            .unwrap_or_else(Done::fell_back);
        End::Pass(index, work.finish(done.outcome, done.reason.clone()), done)
    }

    /// The plain review with these passes' results, in the registry's order, whichever ended first.
    fn folded(&self, plain: &Review, which: &[usize], ended: &Ended, is_held: impl Fn(usize) -> bool) -> Review {
        let mut review = plain.clone();
        review.not_done.extend(self.gate.not_seen(plain));
        let mut updates = Vec::new();
        for &index in which {
            let Some((report, done)) = ended.passes[index].as_ref().filter(|_| !is_held(index)) else {
                review.passes.push(PassReport::running(PASSES[index].name));
                continue;
            };
            review.passes.push(report.clone());
            updates.push(done);
        }
        updates.sort_by_key(|done| done.is_late);
        updates.iter().for_each(|done| (done.update)(&mut review));
        review.usage = self.options.budget.used();
        passes::settle(&mut review);
        ended.rounds.iter().for_each(|round| round.apply(&mut review));
        passes::ranking::keep_findings_in_sight(&mut review);
        review
    }
}

/// Defects come first, and then the registry's order.
fn priority(index: usize) -> usize {
    if PASSES[index].kind == Kind::Specialist { 1 } else { index + 2 }
}
