//! Turns each job into the engine's requests.

use std::time::Instant;

use second_look_engine::{
    CommentAction, CommentRequest, ContextRequest, Control, DismissRequest, DraftRequest, Engine,
};
use second_look_engine::{DefinitionsRequest, Part, ReadFileRequest, Source, UsesRequest, ViewOptions, Which};
use second_look_engine::{Error, ErrorKind, ListRequest, MarkRequest, PartView, PassesRequest, Result, Reviewed, Row};
use second_look_engine::{Place, TypedAction, TypedRequest};

use crate::reader::message::{Job, Loaded, Message, Outcome, RowsKey, Wish};
use crate::reader::typed::{Purpose, Typed};
use crate::render;

/// A search reads this many parts at a time.
const SEARCHED: usize = 64;
/// A part of more lines than this shows before its changed words are found.
const LARGE: u32 = 2000;

pub struct Worker<'a> {
    pub engine: &'a Engine,
    /// The agent, and the passes that it runs.
    pub passes: PassesRequest,
    /// The repository and the token.
    pub source: Source,
    pub reveal: bool,
    pub syntax: bool,
}

impl Worker<'_> {
    fn loaded(&self, reviewed: Reviewed) -> Loaded {
        let list = CommentRequest::new(Which::Open(reviewed.id.clone()), CommentAction::List);
        Loaded { comments: self.engine.comment(&list, &Control::new()).map(Some), ..Loaded::new(reviewed) }
    }

    pub fn rows(
        &self,
        Wish { key: RowsKey { part, look, .. }, is_urgent }: &Wish,
        reviewed: &Reviewed,
        control: &Control,
    ) -> Result<Box<PartView>> {
        let mut options = self.options(vec![part.clone()]);
        (options.context, options.extent, options.all, options.syntax) =
            (look.context, look.extent, look.all, self.syntax && !is_urgent);
        let is_large = |own: &Part| own.id == *part && own.changed_lines() > LARGE;
        options.words = !(*is_urgent && reviewed.review.parts.iter().any(is_large));
        options.unfold.clone_from(&look.unfold);
        let part = self.parts(reviewed, &options, control)?.pop();
        part.map(Box::new).ok_or_else(|| Error::new(ErrorKind::NotFound, "the part is gone. Press Ctrl-R"))
    }

    fn options(&self, parts: Vec<String>) -> ViewOptions {
        let mut options = ViewOptions::default();
        (options.parts, options.rows, options.reveal) = (parts, true, self.reveal);
        options.brief = true;
        options
    }

    /// The reader puts the comments under their lines itself, so none are read for the rows. A marked part shows its lines.
    fn parts(&self, reviewed: &Reviewed, options: &ViewOptions, control: &Control) -> Result<Vec<PartView>> {
        let mut reviewed = reviewed.clone();
        (reviewed.memory.pending, reviewed.memory.marked) = (0, Vec::new());
        Ok(self.engine.view_of(&reviewed, options, control)?.parts)
    }

    fn typed(&self, review: &str, action: TypedAction) -> Result<Vec<second_look_engine::Typed>> {
        self.engine.typed(&TypedRequest::new(Which::open(review), action), &Control::new())
    }

    /// Stores a text. If its place takes none, it is stored on the whole review.
    pub(super) fn keep(&self, typed: Typed, review: &str) -> Option<Message> {
        let error = self.typed(review, typed.action()).err()?;
        let typed = Typed { place: Place::Review, purpose: Purpose::New, ..typed };
        Some(match error.kind != ErrorKind::Io && self.typed(review, typed.action()).is_ok() {
            true => Message::Displaced(typed),
            false => Message::Note(format!("What you type is not safe from a crash: {}", error.message)),
        })
    }

    pub(super) fn recover(&self, review: &str) -> Message {
        match self.typed(review, TypedAction::List) {
            Ok(all) => Message::Recovered(all.into_iter().map(Typed::from).collect()),
            Err(error) => Message::Note(format!("What you typed earlier is left out: {}", error.message)),
        }
    }

    /// The reviews are the one that is open, and that of the whole change.
    pub fn perform(&self, job: &Job, [reviewed, whole]: &[Reviewed; 2], control: &Control) -> Result<Outcome> {
        let (engine, which, agent) = (self.engine, || Which::Open(reviewed.id.clone()), || self.passes.agent.clone());
        let loaded = |reviewed: Reviewed| Outcome::Loaded(Box::new(self.loaded(reviewed)));
        let refreshed = || engine.refreshed(reviewed, control).map(loaded);
        Ok(match job {
            Job::Open { request, known, .. } => {
                match known.as_ref().and_then(|known| engine.refreshed(known, control).ok()) {
                    Some(known) => loaded(known),
                    None => {
                        // The engine closes the review that was used longest ago, which must not be the whole change's.
                        let _ = request.source.commit.as_ref().map(|_| engine.refreshed(whole, control));
                        loaded(engine.review(request, control)?)
                    }
                }
            }
            Job::Refresh => refreshed()?,
            Job::Watch(source) => {
                let started = Instant::now();
                let has_changed = engine.snapshot(source, control)? != reviewed.review.snapshot;
                // Watching takes at most a tenth of the time.
                Outcome::Watched(has_changed, (started.elapsed() * 10).as_secs())
            }
            Job::Context => {
                Outcome::Context(engine.pull_request_context(&ContextRequest::new(&whole.id), control)?.map(Box::new))
            }
            Job::Commits => Outcome::Commits(engine.commits(whole, self.source.token.as_ref(), control)?),
            Job::Search { pattern, parts, .. } => {
                let has_it = |row: &Row| matches!(row, Row::Line(line) if pattern.is_match(&line.text()));
                for some in parts.chunks(SEARCHED) {
                    let mut options = self.options(some.to_vec());
                    (options.all, options.words) = (true, false);
                    let mut found = self.parts(reviewed, &options, control)?;
                    found.retain(|part| part.rows.iter().flatten().any(has_it));
                    if let Some(id) = some.iter().find(|id| found.iter().any(|part| part.id == **id)) {
                        return Ok(Outcome::Found(Some(id.clone())));
                    }
                }
                Outcome::Found(None)
            }
            Job::Peek { path, side, .. } => {
                let request = ReadFileRequest::new(&reviewed.id, *side, path.clone()).reveal(self.reveal);
                Outcome::File(engine.read_file(&request, control)?)
            }
            Job::Uses(part) => Outcome::Places(engine.uses(&UsesRequest::new(&reviewed.id, part), control)?),
            Job::Definitions { path, side, line } => {
                let request = DefinitionsRequest::new(&reviewed.id, *side, path.clone(), *line);
                Outcome::Places(engine.definitions(&request, control)?)
            }
            Job::Mark { part, undo } => {
                let mut request = MarkRequest::new(which(), [part]);
                (request.undo, request.token) = (*undo, self.source.token.clone());
                let problems = engine.mark(&request, control)?.problems;
                let mut now = engine.refreshed(reviewed, control)?;
                now.memory.problems.extend(problems);
                loaded(now)
            }
            Job::Dismiss { finding, undo } => {
                let mut request = DismissRequest::new(which(), [finding]);
                request.undo = *undo;
                engine.dismiss(&request, control).and_then(|_| refreshed())?
            }
            Job::Comment(action) => {
                engine.comment(&CommentRequest::new(which(), action.clone()), control)?;
                refreshed().unwrap_or(Outcome::Nothing)
            }
            Job::Save(typed) => {
                self.typed(&reviewed.id, typed.action())?;
                self.typed(&reviewed.id, TypedAction::Add { name: typed.name.clone(), resolve: false })?;
                refreshed().unwrap_or(Outcome::Nothing)
            }
            Job::Preview(request) => Outcome::Preview(engine.preview(request, control)?),
            Job::Send(request) => Outcome::Sent(engine.send(request, control)?),
            Job::Pulls { .. } => {
                let mut request = ListRequest::default();
                (request.repo, request.token) = (self.source.repo.clone(), self.source.token.clone());
                Outcome::Pulls(engine.list(&request, control)?)
            }
            Job::Passes => {
                let mut request = self.passes.clone();
                request.review.clone_from(&reviewed.id);
                engine.passes(&request, control).map(|_| Outcome::Nothing)?
            }
            Job::Ask(request) => {
                let mut request = request.clone();
                request.agent = agent();
                let asked = engine.ask(&request, control)?;
                if !asked.answer.report.outcome.is_complete() {
                    let why = asked.answer.report.reason.unwrap_or_default();
                    return Err(Error::new(ErrorKind::Refused, format!("there is no answer: {why}")));
                }
                Outcome::Answer(render::passes::answers::asked(&asked))
            }
            Job::Draft(finding) => {
                let mut request = DraftRequest::new(which(), finding);
                request.agent = agent();
                Outcome::Drafted(engine.draft(&request, control)?.draft)
            }
            Job::Fetch(request) => {
                let mut request = request.clone();
                request.agent = agent();
                Outcome::Answer(render::library::outcome(
                    &engine.fetch(&request, control)?,
                    request.claim.as_deref().unwrap_or_default(),
                ))
            }
            Job::Fix(request) => Outcome::Fixes(engine.fix(request, control)?),
            Job::Unfix(request) => engine.undo(request, control).map(|_| Outcome::Nothing)?,
        })
    }
}
