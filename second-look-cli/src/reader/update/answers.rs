//! Takes in what the engine answers.

use std::mem::discriminant;

use second_look_engine::{Anchored, ErrorKind, FixState, Fixes, Part, Result, ReviewRequest, UndoRequest};

use crate::reader::layers::{Content, Layer, Sheaf};
use crate::reader::message::{Effect, Job, Loaded, Outcome, Why};
use crate::reader::state::{Goal, Reader, Undo};
use crate::render::words::count;

impl Reader {
    /// Starts on a change that was not open before.
    pub(super) fn begin(&mut self) {
        (self.context, self.commits) = (None, self.reviewed().review.commits.clone());
        self.undo.clear();
        self.start_reading();
        if self.reviewed().pull_request.is_some() {
            self.start(Job::Context);
            self.start(Job::Commits);
        }
        if self.setup.asks.is_some() && !self.loaded.view.parts.is_empty() {
            self.start(Job::Passes);
        }
        (self.typed, self.has_recovered) = (Vec::new(), false);
        self.effects.extend((!self.reviewed().id.is_empty()).then_some(Effect::Recover));
    }

    fn start_reading(&mut self) {
        (self.open, self.sheet, self.goal, self.look) = (0, None, None, self.setup.look());
        self.ready.clear();
        self.anchor();
        self.make_list();
        self.open_first();
        self.tell_problems(&[]);
    }

    fn anchor(&mut self) {
        self.anchored = Anchored::all(&self.reviewed().review, self.remarks().threads, self.loaded.pending());
    }

    fn tell_problems(&mut self, known: &[String]) {
        let problems = self.reviewed().memory.problems.iter().filter(|problem| !known.contains(problem));
        let text = problems.map(|problem| super::sentence(problem)).collect::<Vec<_>>().join(". ");
        if !text.is_empty() {
            self.say(text);
        }
    }

    pub(super) fn done(&mut self, job: Job, outcome: Result<Outcome>) {
        if let Some(at) = self.jobs.iter().position(|own| discriminant(own) == discriminant(&job)) {
            self.jobs.remove(at);
        }
        if let Job::Save(typed) = &job {
            self.saved(&typed.name, outcome.is_ok());
        }
        // Even a job that failed may have stored something.
        let has_loaded = matches!(outcome, Ok(Outcome::Loaded(_)));
        if !has_loaded && !matches!(job, Job::Refresh) && (job.is_in_turn() || job.uses_agent()) {
            self.refresh();
        }
        match (job, outcome) {
            (Job::Watch(_) | Job::Commits, Err(_)) => {}
            (Job::Pulls { is_offer: true }, Err(_)) if !self.reviewed().id.is_empty() => {}
            (_, Err(error)) if error.kind == ErrorKind::Cancelled => {}
            (_, Err(error)) => self.fail(&error),
            (Job::Open { request, why, .. }, Ok(Outcome::Loaded(loaded))) => self.opened(request, why, *loaded),
            (_, Ok(Outcome::Loaded(loaded))) => {
                let (own, other) = (&self.reviewed().review, &loaded.reviewed.review);
                if (&own.snapshot, &own.head) == (&other.snapshot, &other.head) {
                    self.replace(*loaded);
                }
            }
            (_, Ok(Outcome::Watched(has_changed, rest))) => {
                self.rest = rest;
                if has_changed && self.step.is_none() && self.reviewed().pull_request.is_none() && !self.is_writing() {
                    self.review_again();
                }
            }
            (_, Ok(Outcome::Context(context))) => {
                self.context = context;
                self.anchor();
                self.lay_out();
            }
            (_, Ok(Outcome::Commits(commits))) if self.step.is_none() => {
                self.commits = commits;
                self.fill_page();
            }
            (Job::Search { way, .. }, Ok(Outcome::Found(part))) if self.layer.is_none() => {
                match self.loaded.view.parts.iter().position(|own| Some(&own.id) == part.as_ref()) {
                    Some(index) => self.open_part(index, Some(Goal::Match(way))),
                    None => self.say("No line of the listed parts has that."),
                }
            }
            (Job::Peek { line, note, .. }, Ok(Outcome::File(file))) if self.layer.is_none() => {
                self.show(Layer::Page(Sheaf::of(Content::Line(file, line))));
                self.say(note);
            }
            (job, Ok(Outcome::Places(places))) if self.layer.is_none() => {
                self.offer_places(if matches!(job, Job::Uses(_)) { "Uses" } else { "Definitions" }, places);
            }
            (Job::Preview(request), Ok(Outcome::Preview(preview))) => {
                let send = (!preview.is_empty()).then(|| ("sends it", Box::new(Job::Send(request.agreed(&preview)))));
                self.show(Layer::Page(Sheaf { agreed: send, ..Sheaf::of(Content::Preview(preview)) }));
            }
            (_, Ok(Outcome::Sent(sent))) => {
                self.undo.clear();
                self.start(Job::Context);
                self.show(Layer::Page(Sheaf::of(Content::Sent(sent))));
            }
            (Job::Pulls { is_offer }, Ok(Outcome::Pulls(list))) => self.pulls_menu(list, is_offer),
            (_, Ok(Outcome::Answer(outline))) => self.show(Layer::Page(Sheaf::of(Content::Outline(outline)))),
            (_, Ok(Outcome::Drafted(draft))) => self.drafted(draft),
            (Job::Fix(request), Ok(Outcome::Fixes(fixes))) if request.agreed.is_none() => {
                let is_ready = fixes.fixes.iter().any(|fix| fix.state == FixState::Ready);
                let word = if fixes.pull_request.is_some() { "suggests it" } else { "applies it" };
                let apply = is_ready.then(|| (word, Box::new(Job::Fix(request.agreed(&fixes)))));
                self.tell_refusal(&fixes);
                self.show(Layer::Page(Sheaf { agreed: apply, ..Sheaf::of(Content::Fixes(fixes)) }));
            }
            (_, Ok(Outcome::Fixes(fixes))) => self.fixed(&fixes),
            (Job::Passes, Ok(_)) => self.say("The agent is done. i shows what it said."),
            (Job::Unfix(_), Ok(_)) => self.say("The fix is taken back."),
            _ => {}
        }
    }

    fn tell_refusal(&mut self, fixes: &Fixes) {
        if let Some(refusal) = fixes.fixes.iter().find_map(|fix| fix.refusal.as_ref()) {
            self.say(format!("The fix is refused: {}", refusal.message));
        }
    }

    fn fixed(&mut self, fixes: &Fixes) {
        if let Some(name) = &fixes.undo {
            let mut request = UndoRequest::default();
            (request.repo, request.name) = (fixes.root.clone(), Some(name.clone()));
            self.undo.push(Undo::Job(Box::new(Job::Unfix(request))));
            self.say("The fix is in the working tree, and is not staged. u takes it back.");
        } else if fixes.fixes.iter().any(|fix| fix.comment.is_some()) {
            self.say("The fix is a pending suggestion.");
        }
        self.tell_refusal(fixes);
    }

    fn opened(&mut self, request: ReviewRequest, why: Why, loaded: Loaded) {
        // The comment's lines count in the review that is open.
        if self.is_writing() {
            return;
        }
        match why {
            Why::Again => {
                let is_same = loaded.reviewed.review.snapshot == self.reviewed().review.snapshot;
                self.replace(loaded);
                let new = self.loaded.view.parts.iter().filter(|part| part.is_new).count();
                match (is_same, new) {
                    (true, _) => self.say("The change is as it was."),
                    (_, 0) => self.say("The change has moved on."),
                    _ => self.say(format!("The change has moved on: {}.", count(new, "new part"))),
                }
            }
            Why::Step(index) => {
                self.step = index.map(|index| (index, self.whole().clone()));
                self.loaded = loaded;
                self.undo.clear();
                self.start_reading();
            }
            Why::Other => {
                self.effects.push(Effect::StopAgent);
                (self.setup.request, self.loaded, self.step) = (request, loaded, None);
                self.filter.clear();
                return self.begin();
            }
        }
        self.effects.push(Effect::Recover);
        match &self.reviewed().pull_request {
            _ if self.step.is_some() => {}
            Some(_) => [Job::Context, Job::Commits].into_iter().for_each(|job| self.start(job)),
            None => self.commits = self.reviewed().review.commits.clone(),
        }
    }

    /// Takes a later state of the same change. The cursor stays on its line, whichever part that is now in.
    fn replace(&mut self, loaded: Loaded) {
        let is_same = loaded.reviewed.id == self.reviewed().id;
        if !is_same {
            self.stay();
        }
        let old = std::mem::replace(&mut self.loaded, loaded);
        self.show_marks();
        self.tell_problems(&old.reviewed.memory.problems);
        let (was, now) = (&old.reviewed.review, self.reviewed().review.clone());
        if !is_same {
            self.ready.clear();
            let found = was.parts.get(self.open).and_then(|part| successor(part, &now.parts));
            self.open = found.unwrap_or(self.open.min(now.parts.len().saturating_sub(1)));
            if found.is_none() {
                (self.goal, self.sheet, self.look) = (None, None, self.setup.look());
            }
            if self.context.is_some() && self.step.is_none() {
                self.start(Job::Context);
            }
        }
        self.make_list();
        if !is_same || was.findings != now.findings || old.pending() != self.loaded.pending() {
            self.anchor();
            self.lay_out();
        } else {
            self.fill_page();
        }
    }
}

/// What a part has become: itself, the part that it was joined into, or the one that most resembles it.
fn successor(old: &Part, parts: &[Part]) -> Option<usize> {
    let overlaps = |part: &Part| {
        let mut pairs = part.lines.iter().flat_map(|own| old.lines.iter().map(move |other| (own, other)));
        pairs.any(|(own, other)| {
            own.side == other.side && own.from <= other.to && other.from <= own.to && own.path == other.path
        })
    };
    let find = |fits: &dyn Fn(&Part) -> bool| parts.iter().position(fits);
    let shares_file = |part: &Part| part.paths.iter().any(|path| old.paths.contains(path));
    find(&|part| part.id == old.id || part.pieces.contains(&old.id))
        .or_else(|| {
            find(&|part| {
                shares_file(part)
                    && part.entities.iter().any(|own| old.entities.iter().any(|other| own.name == other.name))
            })
        })
        .or_else(|| find(&|part| shares_file(part) && overlaps(part)))
        .or_else(|| find(&shares_file))
}
