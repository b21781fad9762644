//! Runs one prompt to a checked answer.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Session, answer, cache};
use crate::agent::gate::{Shown, Task};
use crate::base::text::counted;
use crate::{AgentErrorKind, Gate, PassOutcome, PassReport, Probe, Reply, Run, Stamp};

/// Every system prompt starts with this.
const GROUND_RULES: &str = include_str!("ground-rules.md");

const RETRY: &str = "An earlier answer to this task failed a plain check, for the reasons below. Answer the whole question, \
                     and avoid each of those faults.";

/// No more problems than this are named in a retry.
const NAMED_PROBLEMS: usize = 12;
const PROBLEM_BYTES: usize = 300;
const UNFINISHED_BYTES: usize = 4_000;

/// A versioned prompt. Raise the version whenever its words or its answer type change.
pub(crate) struct Question {
    pub name: &'static str,
    pub version: u32,
    pub instructions: &'static str,
}

/// What is wrong with an answer, a sentence each. The model hears them all. The reviewer hears each only
/// up to its first `: `, so put whatever the model made up after that.
pub(crate) type Problems = Vec<String>;

/// An answer that passed its check.
pub(crate) struct Checked<T> {
    pub value: T,
    pub stamp: Stamp,
    /// What the model searched and read on the way.
    pub calls: Vec<crate::ToolCall>,
    /// The lines that its task and its tools showed it.
    pub shown: Shown,
}

/// Why there is no answer, in words for the reviewer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stop(pub String);

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

/// One pass, ask or draft while it runs.
pub(crate) struct Work<'a> {
    pub session: &'a Session,
    pub gate: &'a Gate,
    priority: usize,
    report: Mutex<PassReport>,
}

impl PassReport {
    pub(crate) fn running(name: &str) -> Self {
        let (notes, stamps, tool_calls) = Default::default();
        Self {
            name: name.to_owned(),
            outcome: PassOutcome::Running,
            reason: None,
            notes,
            stamps,
            tool_calls,
            unfinished: None,
        }
    }
}

impl Session {
    /// Starts work that will be reported under `name`.
    pub(crate) fn work(&self, name: &str) -> Work<'_> {
        Work { session: self, gate: &self.gate, priority: 0, report: Mutex::new(PassReport::running(name)) }
    }
}

impl Work<'_> {
    pub(super) fn at_priority(self, priority: usize) -> Self {
        Self { priority, ..self }
    }

    /// Tells the reviewer of something that was cut or dropped.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut report) = (note.into(), self.report());
        if !report.notes.contains(&note) {
            report.notes.push(note);
        }
    }

    /// Tells the reviewer what was wrong with the items that were dropped from an answer.
    pub fn note_slips(&self, slips: &Problems) {
        if !slips.is_empty() {
            self.note(format!("some of an answer was dropped: {}", told(slips)));
        }
    }

    /// The record of this work.
    pub fn finish(self, outcome: PassOutcome, reason: Option<String>) -> PassReport {
        let mut report = self.report.into_inner().unwrap_or_else(PoisonError::into_inner);
        report.notes.sort();
        PassReport { outcome, reason, ..report }
    }

    /// `one` of each item, side by side as far as the session's limit allows, in the items' order.
    pub fn each<I: Sync, R: Send>(&self, items: &[I], one: impl Fn(&I) -> R + Sync) -> Vec<R> {
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let worker = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(result) = items.get(index).map(&one) else { return };
                done.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
            }
        };
        std::thread::scope(|scope| {
            (1..self.session.options.concurrency.min(items.len())).for_each(|_| _ = scope.spawn(worker));
            worker();
        });
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Asks `question` of `task`. The answer must fit `A`'s schema and then pass `check`; a bad one is tried
    /// once more, with its problems named. `check` also runs on a cached answer, so it must have no effects.
    pub fn ask<A: DeserializeOwned + JsonSchema, T>(
        &self,
        question: &Question,
        task: &Task<'_>,
        check: impl Fn(A) -> Result<T, Problems>,
    ) -> Result<Checked<T>, Stop> {
        self.ask_citing(question, task, |answer, _| check(answer))
    }

    /// As [`Self::ask`], with a `check` that is told which lines the run was shown.
    pub fn ask_citing<A: DeserializeOwned + JsonSchema, T>(
        &self,
        question: &Question,
        task: &Task<'_>,
        check: impl Fn(A, &Shown) -> Result<T, Problems>,
    ) -> Result<Checked<T>, Stop> {
        let (session, options) = (self.session, &self.session.options);
        let probe = session.agent().map_err(|error| Stop(self.gate.cleaned(&error.message)))?;
        let schema = answer::schema::<A>();
        let checked = |mut value: Value, read: &Shown| {
            let dropped = answer::mend(&mut value, &schema);
            let problems = answer::departures(&value, &schema, "answer");
            if !problems.is_empty() {
                return Err(problems);
            }
            let mut shown = task.shown.clone();
            shown.extend(read);
            let unfit = |error| vec![format!("the answer does not fit its schema: {error}")];
            let value = check(A::deserialize(value).map_err(unfit)?, &shown)?;
            if dropped > 0 {
                self.note(format!("dropped from an answer, for not fitting its schema: {}", counted(dropped, "item")));
            }
            Ok((value, shown))
        };
        let Question { name, version, instructions } = *question;
        let asked = format!("Second Look pass: {name}@{version}\n\n{}", instructions.trim_end());
        let mut prompt = task.finish(name, GROUND_RULES, &asked, schema.clone());
        task.notes.iter().for_each(|note| self.note(note));

        let entry = options.cache_dir.as_deref().map(|folder| cache::Entry::new(folder, probe, &prompt, &task.tools));
        if let Some(kept) = entry.as_ref().filter(|_| !options.fresh).and_then(cache::Entry::read)
            && let Ok((value, shown)) = checked(kept.answer, &kept.read)
        {
            options.budget.add_cached();
            let stamp = Stamp { cached: true, ..kept.stamp };
            self.report().stamps.push(stamp.clone());
            self.report().tool_calls.extend(kept.tool_calls.iter().cloned());
            return Ok(Checked { value, stamp, calls: kept.tool_calls, shown });
        }

        let _slot = session.slots.take(self.priority);
        let (mut stamp, mut calls) = (self.stamp(probe, question), Vec::new());
        let mut failed: Option<String> = None;
        let result = loop {
            if let Err(Stop(why)) = self.may_start() {
                break Err(failed
                    .as_ref()
                    .map_or(why.clone(), |failed| format!("the answer failed its check ({failed}), and {why}")));
            }
            let timeout = options.timeout_at(probe.effort.as_deref());
            let run = Run { prompt, tools: task.tools.anew(), timeout, cancel: options.cancel.clone() };
            let (reply, error) = match session.agent.run(&run) {
                Ok(reply) => (reply, None),
                Err(error) => (*error.so_far, Some((error.kind, self.gate.cleaned(&error.message)))),
            };
            options.budget.add_reply(&reply);
            self.add(&mut stamp, &reply);
            calls.extend(run.tools.calls());
            let read = || {
                let mut answer = answer::parse(&reply.text)?;
                answer::map_strings(&mut answer, &|text| self.gate.cleaned(text));
                let read = run.tools.shown();
                checked(answer.clone(), &read).map(|value| (value, answer, read))
            };
            let problems = match error {
                None => match read() {
                    Ok(accepted) => break Ok(accepted),
                    Err(problems) => problems,
                },
                Some((AgentErrorKind::BadReply, why)) => vec![why],
                Some((AgentErrorKind::TimedOut, why)) => break read().map_err(|_| self.keep_unfinished(&reply, why)),
                Some((AgentErrorKind::Unusable, why)) => break Err(session.unusable.get_or_init(|| why).clone()),
                Some((_, why)) => break Err(why),
            };
            if failed.replace(told(&problems)).is_some() {
                break Err(format!("the answer failed its check twice: {}", told(&problems)));
            }
            let named = problems.iter().take(NAMED_PROBLEMS);
            let named: String = named
                .map(|problem| format!("- {}\n", &problem[..problem.floor_char_boundary(PROBLEM_BYTES)]))
                .collect();
            prompt = task.clone().say(RETRY).problems(&named).finish(name, GROUND_RULES, &asked, schema.clone());
        };

        self.report().stamps.extend((stamp.runs > 0).then(|| stamp.clone()));
        self.report().tool_calls.extend(calls.iter().cloned());
        let ((value, shown), answer, read) = result.map_err(Stop)?;
        if let Some(failed) = failed {
            self.note(format!("a first answer failed its check, and was asked for again: {failed}"));
        }
        let _ = entry.map(|entry| entry.write(answer, stamp.clone(), calls.clone(), read));
        Ok(Checked { value, stamp, calls, shown })
    }

    fn may_start(&self) -> Result<(), Stop> {
        self.session.options.cancel.check()?;
        match self.session.unusable.get() {
            Some(why) => Err(Stop(why.clone())),
            None => self.session.options.budget.start_run().map_err(|over| Stop(over.to_string())),
        }
    }

    fn stamp(&self, probe: &Probe, question: &Question) -> Stamp {
        Stamp {
            agent: probe.agent.clone(),
            version: probe.version.clone(),
            model: probe.model.clone(),
            effort: probe.effort.clone(),
            account: self.session.options.account.clone(),
            login: probe.login.clone(),
            date: format!("{:.0}", jiff::Timestamp::now()),
            prompt: format!("{}@{}", question.name, question.version),
            warnings: probe.warnings.clone(),
            ..Stamp::default()
        }
    }

    fn add(&self, stamp: &mut Stamp, reply: &Reply) {
        let said = |text: &Option<String>| {
            text.as_deref().map(|text| self.gate.cleaned(&text[..text.floor_char_boundary(100)]))
        };
        stamp.runs += 1;
        stamp.model = said(&reply.model).or(stamp.model.take());
        stamp.login = said(&reply.login).or(stamp.login.take());
        stamp.input_tokens = stamp.input_tokens.saturating_add(reply.input_tokens);
        stamp.cached_tokens = stamp.cached_tokens.saturating_add(reply.cached_tokens);
        stamp.output_tokens = stamp.output_tokens.saturating_add(reply.output_tokens);
        stamp.cost =
            reply.cost.filter(|cost| cost.is_finite()).map(|cost| cost + stamp.cost.unwrap_or(0.0)).or(stamp.cost);
    }

    fn keep_unfinished(&self, reply: &Reply, why: String) -> String {
        let mut written = self.gate.cleaned(reply.text.trim());
        written.truncate(written.floor_char_boundary(UNFINISHED_BYTES));
        if !written.is_empty() {
            self.report().unfinished = Some(written);
        }
        why
    }

    fn report(&self) -> MutexGuard<'_, PassReport> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The first few problems, without what the model made up.
fn told(problems: &Problems) -> String {
    let mut kinds: Vec<&str> = Vec::new();
    for kind in problems.iter().filter_map(|problem| problem.split(": ").next()) {
        kinds.extend((!kinds.contains(&kind) && kinds.len() < 3).then_some(kind));
    }
    kinds.join("; ")
}
