//! Turns each job into the engine's requests.

use std::time::Instant;

use second_look_engine::{Comment, Place, ReviewRequest};
use second_look_engine::{
    CommentAction, CommentRequest, ContextRequest, Control, DismissRequest, DraftRequest, Engine,
};
use second_look_engine::{DefinitionsRequest, Part, ReadFileRequest, Source, UsesRequest, ViewOptions, Which};
use second_look_engine::{Error, ErrorKind, ListRequest, MarkRequest, PartView, PassesRequest, Result, Reviewed, Row};

use super::Kept;
use crate::reader::message::{Job, Loaded, Outcome, RowsKey, Wish};
use crate::reader::typed::{Purpose, Typed};
use crate::render;

/// A search reads this many parts at a time.
const SEARCHED: usize = 64;
/// A part of more lines than this shows before its changed words are found.
const LARGE: u32 = 2000;
/// To save a comment, a change that keeps moving is reviewed again at most so often.
const RETRIES: usize = 5;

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
    pub(super) fn kept(&self) -> Kept {
        Kept::in_folder(self.engine.settings().data_dir.as_deref())
    }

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

    /// The text on its lines in this review. If they are gone it is on their file, or failing that on the review.
    fn follow(&self, typed: &Typed, reviewed: &Reviewed, control: &Control) -> Result<Typed> {
        let review = &reviewed.review;
        let Some(written) = typed.written.as_ref().filter(|_| typed.snapshot != review.snapshot) else {
            return Ok(typed.clone());
        };
        let (files, path, side) = (|| review.files.iter(), &written.path, written.side);
        let file = files().find(|file| file.path == *path);
        let place = match file.or_else(|| files().find(|file| file.old_path.as_ref() == Some(path))) {
            Some(file) => {
                let request = ReadFileRequest::new(&reviewed.id, side, file.path.clone()).reveal(self.reveal);
                let text = match self.engine.read_file(&request, control) {
                    Err(error) if error.kind == ErrorKind::NotFound => String::new(),
                    read => read?.text.unwrap_or_default(),
                };
                let path = file.path.clone();
                match written.find(&text.lines().collect::<Vec<_>>()) {
                    Some(rows) => Place::Lines { path, side, from: rows.start as u32 + 1, to: rows.end as u32 },
                    None => Place::File { path },
                }
            }
            None => Place::Review,
        };
        // A finding's id counts in its own review.
        let purpose = if let Purpose::Finding(_) = typed.purpose { Purpose::New } else { typed.purpose.clone() };
        Ok(Typed { snapshot: review.snapshot.clone(), place, purpose, ..typed.clone() })
    }

    /// Gives the text with the place that it was saved at.
    fn save(
        &self,
        typed: &Typed,
        old: Option<&Comment>,
        again: Option<&ReviewRequest>,
        reviewed: &Reviewed,
        control: &Control,
    ) -> Result<Typed> {
        // An edit leaves its comment where it is.
        let stays = matches!(typed.actions(old)[..], [CommentAction::Edit { .. }]);
        let save_in = |reviewed: &Reviewed| -> Result<Typed> {
            let typed = if stays { typed.clone() } else { self.follow(typed, reviewed, control)? };
            for action in typed.actions(old) {
                self.engine.comment(&CommentRequest::new(Which::Open(reviewed.id.clone()), action), control)?;
            }
            Ok(typed)
        };
        let mut saved = save_in(reviewed);
        for request in again.into_iter().cycle().take(RETRIES) {
            if !saved.as_ref().is_err_and(|error| matches!(error.kind, ErrorKind::Stale | ErrorKind::NotFound)) {
                break;
            }
            saved = self.engine.review(request, control).and_then(|now| save_in(&now));
        }
        saved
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
            Job::Save { typed, old, again } => {
                match self.save(typed, old.as_ref(), again.as_ref(), reviewed, control)? {
                    saved if saved.snapshot == typed.snapshot => refreshed().unwrap_or(Outcome::Nothing),
                    saved => Outcome::Followed(Box::new(saved)),
                }
            }
            Job::Follow(typed) => Outcome::Followed(Box::new(self.follow(typed, reviewed, control)?)),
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
