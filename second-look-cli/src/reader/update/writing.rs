//! Writes, edits and removes comments. No key loses typed text, unless it is asked to.

use crossterm::event::Event;
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use second_look_engine::{Anchor, Comment, CommentAction, Draft, Finding, LineRow, Place, Result, Side, SpanRole};

use crate::reader::layers::{Compose, Layer};
use crate::reader::message::{Effect, Job, Why};
use crate::reader::sheet::Item;
use crate::reader::state::{Reader, Undo};
use crate::reader::typed::{Purpose, Typed, text_of};
use crate::reader::written::Written;
use crate::render::remarks::{Remark, with_suggestion};

impl Reader {
    pub(in crate::reader) fn is_writing(&self) -> bool {
        matches!(self.layer, Some(Layer::Compose(_)))
    }

    pub(super) fn subject(&self) -> String {
        let folder = || self.reviewed().root.as_ref().map(|root| root.to_string_lossy().into_owned());
        self.reviewed().pull_request.clone().or_else(folder).unwrap_or_default()
    }

    /// The remark that the cursor is on, or else the first under its line that fits.
    pub(super) fn remark_here<'a, T>(&'a self, fits: impl Fn(Remark<'a>) -> Option<T>) -> Option<T> {
        let sheet = self.sheet.as_ref()?;
        let is_remark = |index: &usize| matches!(sheet.items.get(*index), Some(Item::Remark(_) | Item::Typed(_)));
        let near = match is_remark(&sheet.cursor) {
            true => sheet.cursor..sheet.cursor + 1,
            false => sheet.cursor + 1..(sheet.cursor + 1..).find(|index| !is_remark(index))?,
        };
        sheet
            .items
            .get(near)?
            .iter()
            .find_map(|item| if let Item::Remark(anchor) = item { fits(self.remarks().get(anchor)?) } else { None })
    }

    pub(super) fn finding_here(&self) -> Option<Finding> {
        self.remark_here(|remark| if let Remark::Finding(finding) = remark { Some(finding.clone()) } else { None })
    }

    fn item_here(&self) -> Option<&Item> {
        self.sheet.as_ref().and_then(|sheet| sheet.items.get(sheet.cursor))
    }

    fn typed_here(&self) -> Option<Typed> {
        let Some(Item::Typed(name)) = self.item_here() else { return None };
        self.typed.iter().find(|typed| typed.name == *name).cloned()
    }

    pub(super) fn comment(&mut self) {
        let Some(sheet) = &self.sheet else { return };
        match (self.item_here().filter(|_| sheet.selected.is_none()), sheet.chosen(), sheet.path()) {
            (Some(Item::Remark(Anchor::Thread { .. })), ..) => self.reply(false),
            (Some(Item::Remark(Anchor::Comment { .. }) | Item::Typed(_)), ..) => self.edit(),
            (Some(Item::Remark(_)), ..) if let Some(finding) = self.finding_here() => {
                self.write(place_of(&finding), Purpose::Finding(finding.id), finding.message);
            }
            (_, Some((place, _)), _) => self.write(place, Purpose::New, String::new()),
            (_, None, Some(path)) => self.write(Place::File { path: path.clone() }, Purpose::New, String::new()),
            _ => {}
        }
    }

    pub(super) fn suggest(&mut self) {
        let Some((place @ Place::Lines { side: Side::Head, from, to, .. }, lines)) =
            self.sheet.as_ref().and_then(|sheet| sheet.chosen())
        else {
            return self.say("A suggestion replaces lines of the new side. Move to one, or select some with v.");
        };
        let is_exact = |line: &&LineRow| {
            line.cut == 0 && !line.is_decoded && line.spans.iter().all(|span| span.role != SpanRole::Hidden)
        };
        if lines.len() != (to - from + 1) as usize || !lines.iter().all(is_exact) {
            return self.say("Some of those lines are not shown as they are, so a suggestion would alter them unseen.");
        }
        let text: String = lines.iter().map(|line| line.text() + "\n").collect();
        self.write(place, Purpose::New, with_suggestion("", Some(&text)));
    }

    pub(super) fn reply(&mut self, resolve: bool) {
        let thread = self.remark_here(|remark| match remark {
            Remark::Thread(thread) => Some(thread.id.clone()),
            Remark::Comment(comment) if let Place::Reply { thread, .. } = &comment.place => Some(thread.clone()),
            _ => None,
        });
        match thread {
            Some(thread) => self.write(Place::Reply { thread, resolve }, Purpose::New, String::new()),
            None if resolve && self.comment_here().is_some() && self.reviewed().pull_request.is_none() => {
                self.dismiss()
            }
            None => self.say("There is no thread here. t goes to the next one."),
        }
    }

    pub(super) fn edit(&mut self) {
        match (self.typed_here(), self.comment_here()) {
            (Some(typed), _) => self.resume(typed),
            (_, Some(comment)) => self.write(comment.place.clone(), Purpose::Edit(comment.number), text_of(&comment)),
            _ => self.say("There is no comment of yours here. o opens the file in your editor."),
        }
    }

    fn comment_here(&self) -> Option<Comment> {
        self.remark_here(|remark| if let Remark::Comment(comment) = remark { Some(comment.clone()) } else { None })
    }

    pub(super) fn keep_open(&mut self) {
        let Some(comment) = self.comment_here() else { return self.say("There is no comment of yours here.") };
        self.start(Job::Comment(CommentAction::Keep { numbers: vec![comment.number] }));
        self.say("The comment stays open, on its lines as they are now.");
    }

    pub(super) fn copy_comments(&mut self) {
        let Some(comments) = self.loaded.pending().filter(|all| !all.comments.is_empty()) else {
            return self.say("There is no comment to copy. c writes one.");
        };
        self.effects.push(Effect::Copy(comments.markdown()));
        self.say("The comments are copied, if your terminal lets programs copy.");
    }

    pub(super) fn dismiss(&mut self) {
        if let Some(typed) = self.typed_here() {
            self.keep(Typed { text: String::new(), ..typed.clone() });
            self.undo.push(Undo::Typed(typed));
            self.lay_out();
            return self.say("The text is dropped. u brings it back.");
        }
        let jobs = self.remark_here(|remark| match remark {
            Remark::Finding(finding) => {
                let job = |undo| Job::Dismiss { finding: finding.id.clone(), undo };
                Some((job(false), job(true), "The finding is dismissed. u raises it again."))
            }
            Remark::Comment(comment) => {
                let job = Job::Comment;
                let (place, body, suggestion) =
                    (comment.place.clone(), comment.body.clone(), comment.suggestion.clone());
                let remove = job(CommentAction::Remove { numbers: vec![comment.number] });
                Some((
                    remove,
                    job(CommentAction::Add { place, body, suggestion }),
                    "The comment is removed. u brings it back.",
                ))
            }
            Remark::Thread(_) => None,
        });
        let Some((job, undo, said)) = jobs else { return self.say("There is no finding or comment of yours here.") };
        self.start(job);
        self.undo.push(Undo::Job(Box::new(undo)));
        self.say(said);
    }

    pub(super) fn drafted(&mut self, draft: Draft) {
        let finding = self.reviewed().review.findings.iter().find(|finding| finding.id == draft.finding);
        match (draft.body, finding.map(place_of)) {
            (Some(body), Some(place)) => {
                // It must not take the keys of one who has read on.
                let typed = self.fresh(place, Purpose::Finding(draft.finding.clone()), body);
                if self.layer.is_none() && self.finding_here().is_some_and(|here| here.id == draft.finding) {
                    return self.resume(typed);
                }
                self.keep(Typed { is_open: false, ..typed });
                self.lay_out();
                self.say("The draft is under its finding. L lists it.");
            }
            _ => self
                .say(format!("There is no draft: {}", draft.report.reason.as_deref().unwrap_or("its finding is gone"))),
        }
    }

    fn fresh(&mut self, place: Place, purpose: Purpose, text: String) -> Typed {
        self.typed_so_far += 1;
        let (name, snapshot) =
            (format!("{}-{}", self.setup.run, self.typed_so_far), self.reviewed().review.snapshot.clone());
        let written = self.sheet.as_ref().and_then(|sheet| Written::at(&place, sheet)).map(Box::new);
        Typed { name, subject: self.subject(), snapshot, place, written, purpose, text, is_open: true }
    }

    /// Starts a comment with this text, or goes on with one that was put aside there.
    pub(super) fn write(&mut self, place: Place, purpose: Purpose, text: String) {
        if let Err(error) = self.loaded.comments.clone() {
            return self.fail(&error);
        }
        if let Some(typed) =
            self.typed.iter().find(|typed| !typed.is_open && (&typed.place, &typed.purpose) == (&place, &purpose))
        {
            return self.resume(typed.clone());
        }
        let typed = self.fresh(place, purpose, text.clone());
        self.compose(typed, Some(text));
    }

    pub(super) fn resume(&mut self, typed: Typed) {
        let typed = Typed { is_open: true, ..typed };
        self.keep(typed.clone());
        self.lay_out();
        self.compose(typed, None);
    }

    fn compose(&mut self, typed: Typed, given: Option<String>) {
        // The box opens under the last of the lines.
        if let Some(sheet) = self.sheet.as_mut().filter(|sheet| sheet.selected.is_some()) {
            let selection = sheet.selection();
            (sheet.selected, sheet.cursor) = (Some(*selection.start()), *selection.end());
        }
        self.show(Layer::Compose(Box::new(Compose { area: area(&typed.text), typed, given })));
    }

    pub(super) fn in_compose(&mut self, mut compose: Box<Compose>, name: &str, event: Event) {
        match (name, event) {
            ("^S" | "Esc", _) => return self.close(*compose, name == "^S"),
            ("^G", _) => self.effects.push(Effect::EditText(compose.typed.text.clone())),
            ("^J", _) => compose.area.insert_newline(),
            (_, Event::Paste(text)) => _ = compose.area.insert_str(text.replace("\r\n", "\n").replace('\r', "\n")),
            (_, Event::Key(key)) => _ = compose.area.input(key),
            _ => {}
        }
        self.typed_in(compose);
    }

    fn typed_in(&mut self, mut compose: Box<Compose>) {
        let text = compose.area.lines().join("\n");
        if text != compose.typed.text {
            compose.typed.text = text;
            self.keep(compose.typed.clone());
        }
        self.layer = Some(Layer::Compose(compose));
        self.reveal();
    }

    pub(super) fn edited(&mut self, text: Result<Option<String>>) {
        match text {
            Ok(Some(text))
                if let Some(Layer::Compose(mut compose)) =
                    self.layer.take_if(|layer| matches!(layer, Layer::Compose(_))) =>
            {
                compose.area = area(text.trim_start_matches('\u{feff}').trim_end());
                self.typed_in(compose);
            }
            Ok(_) => self.rest = 0,
            Err(error) => self.fail(&error),
        }
    }

    fn close(&mut self, Compose { mut typed, given, .. }: Compose, is_saved: bool) {
        self.sheet.iter_mut().for_each(|sheet| sheet.selected = None);
        if is_saved && typed.text.trim().is_empty() && matches!(typed.place, Place::Reply { resolve: true, .. }) {
            typed.text = "Resolved.".to_owned();
        }
        if typed.text.trim().is_empty() || !is_saved && given.as_ref() == Some(&typed.text) {
            self.keep(Typed { text: String::new(), ..typed });
        } else if is_saved {
            let old = self.remarks().comments.iter().find(|comment| typed.purpose == Purpose::Edit(comment.number));
            let can_move = typed.written.is_some() && self.step.is_none() && self.reviewed().pull_request.is_none();
            let again = can_move.then(|| self.setup.request.clone());
            self.start(Job::Save { typed: typed.clone(), old: old.cloned(), again });
            self.keep(typed);
        } else {
            self.keep(Typed { is_open: false, ..typed });
            self.lay_out();
            self.say("The text is kept, and is not a comment yet. L lists it.");
        }
    }

    /// A comment that could not be saved opens again.
    pub(super) fn saved(&mut self, name: &str, is_saved: bool) {
        let Some(typed) = self.typed.iter().find(|typed| typed.name == name).cloned() else { return };
        if is_saved { self.keep(Typed { text: String::new(), ..typed }) } else { self.resume(typed) }
    }

    /// Says where a comment went that was saved in a later state of the change, and opens that state.
    pub(super) fn saved_later(&mut self, typed: &Typed) {
        self.say(match &typed.place {
            Place::Lines { path, from, .. } => format!("The change has moved on. The comment is at {path}:{from}."),
            Place::File { path } => format!("The comment's lines are gone, so it is on the whole of {path}."),
            _ => "The comment's file is no longer in the change, so it is on the whole review.".to_owned(),
        });
        if typed.snapshot != self.reviewed().review.snapshot && self.step.is_none() {
            self.start(Job::Open { request: self.setup.request.clone(), known: None, why: Why::Saved });
        }
    }

    fn keep(&mut self, typed: Typed) {
        self.typed.retain(|own| own.name != typed.name);
        self.typed.extend((!typed.text.is_empty()).then(|| typed.clone()));
        self.effects.push(Effect::Keep(typed));
    }

    pub(super) fn recovered(&mut self, typed: Vec<Typed>) {
        let open = typed.iter().rfind(|typed| typed.is_open).map(|typed| typed.name.clone());
        self.typed = typed.into_iter().map(|typed| Typed { is_open: false, ..typed }).collect();
        self.follow_typed();
        if let Some(typed) = self.typed.iter().find(|typed| Some(&typed.name) == open.as_ref()).cloned() {
            if let Place::Lines { path, side, to, .. } = &typed.place {
                self.open_line(path, *side, *to);
            }
            self.resume(typed);
            self.say("You were writing this when the reader last ended. Ctrl-S saves it; Esc puts it aside.");
        } else if !self.typed.is_empty() {
            self.lay_out();
            self.say("Text that you typed earlier is not saved as a comment yet. L lists it.");
        }
    }

    /// Has text follow its lines to the review that is open. If they are not known, it moves to their file.
    pub(super) fn follow_typed(&mut self) {
        let (snapshot, mut jobs) = (&self.loaded.reviewed.review.snapshot, Vec::new());
        for typed in self.typed.iter_mut().filter(|typed| typed.snapshot != *snapshot && typed.purpose == Purpose::New)
        {
            if typed.written.is_some() {
                jobs.push(Job::Follow(typed.clone()));
            } else if let Place::Lines { path, .. } = &typed.place {
                typed.place = Place::File { path: path.clone() };
            }
        }
        jobs.into_iter().for_each(|job| self.start(job));
    }

    /// Moves text that is put aside. Text that is open finds its lines when it is saved.
    pub(super) fn followed(&mut self, Typed { name, snapshot, place, .. }: Typed) {
        let Some(typed) = self.typed.iter().find(|typed| typed.name == name && !typed.is_open).cloned() else { return };
        if snapshot != self.reviewed().review.snapshot {
            return;
        }
        if matches!(typed.place, Place::Lines { .. }) && !matches!(place, Place::Lines { .. }) {
            self.say("The lines of text that you put aside are gone. L lists it.");
        }
        self.keep(Typed { snapshot, place, ..typed });
        self.lay_out();
    }
}

fn place_of(finding: &Finding) -> Place {
    match (finding.path.clone(), finding.line) {
        (Some(path), Some(line)) => {
            Place::Lines { path, side: finding.side.unwrap_or(Side::Head), from: line, to: line }
        }
        (Some(path), None) => Place::File { path },
        (None, _) => Place::Review,
    }
}

/// The cursor is at the end, or in a suggestion at the end of its last line.
fn area(text: &str) -> TextArea<'static> {
    let mut area = TextArea::new(text.split('\n').map(|line| line.trim_end_matches('\r').to_owned()).collect());
    area.set_cursor_line_style(Style::new());
    area.set_wrap_mode(WrapMode::WordOrGlyph);
    area.move_cursor(CursorMove::Bottom);
    if text.ends_with("\n```") {
        area.move_cursor(CursorMove::Up);
    }
    area.move_cursor(CursorMove::End);
    area
}
