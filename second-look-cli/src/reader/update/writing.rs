//! Writes, edits and removes comments. No key loses typed text, unless it is asked to.

use crossterm::event::Event;
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use second_look_engine::{Anchor, Comment, CommentAction, Draft, Finding, LineRow, Place, Result, Side, SpanRole};

use crate::reader::layers::{Compose, Layer};
use crate::reader::message::{Effect, Job};
use crate::reader::sheet::Item;
use crate::reader::state::{Reader, Undo};
use crate::reader::typed::{Purpose, Typed, text_of};
use crate::render::remarks::{Remark, with_suggestion};

impl Reader {
    pub(in crate::reader) fn is_writing(&self) -> bool {
        matches!(self.layer, Some(Layer::Compose(_)))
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
                let number = comment.number;
                let actions = [CommentAction::Remove { numbers: vec![number] }, CommentAction::Restore { number }];
                let [remove, restore] = actions.map(Job::Comment);
                Some((remove, restore, "The comment is removed. u brings it back."))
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
        Typed { name: format!("{}-{}", self.setup.run, self.typed_so_far), place, purpose, text, is_open: true }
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
            self.keep(typed.clone());
            self.start(Job::Save(typed));
        } else {
            self.keep(Typed { is_open: false, ..typed });
            self.lay_out();
            self.say("The text is kept, and is not a comment yet. L lists it.");
        }
    }

    /// A comment that could not be saved opens again.
    pub(super) fn saved(&mut self, name: &str, is_saved: bool) {
        let Some(typed) = self.typed.iter().find(|typed| typed.name == name).cloned() else { return };
        if !is_saved {
            return self.resume(typed);
        }
        self.keep(Typed { text: String::new(), ..typed });
        // The files were not watched while it was written.
        self.rest = 0;
        self.tick();
    }

    fn keep(&mut self, typed: Typed) {
        self.typed.retain(|own| own.name != typed.name);
        self.typed.extend((!typed.text.is_empty()).then(|| typed.clone()));
        self.effects.push(Effect::Keep(typed));
    }

    /// Takes the places of the texts that are put aside. The first time, it also takes the texts of earlier runs.
    pub(super) fn recovered(&mut self, mut all: Vec<Typed>) {
        for own in &mut self.typed {
            let kept = all.extract_if(.., |kept| kept.name == own.name).last();
            kept.into_iter().filter(|_| !own.is_open).for_each(|kept| own.place = kept.place);
        }
        let is_first = !std::mem::replace(&mut self.has_recovered, true);
        all.retain(|typed| is_first && !typed.text.trim().is_empty());
        self.typed.extend(all.iter().map(|typed| Typed { is_open: false, ..typed.clone() }));
        if let Some(typed) = all.iter().rfind(|typed| typed.is_open) {
            if let Place::Lines { path, side, to, .. } = &typed.place {
                self.open_line(path, *side, *to);
            }
            self.resume(typed.clone());
            return self.say("You were writing this when the reader last ended. Ctrl-S saves it; Esc puts it aside.");
        }
        if !self.typed.is_empty() {
            self.lay_out();
        }
        if !all.is_empty() {
            self.say("Text that you typed earlier is not saved as a comment yet. L lists it.");
        }
    }

    pub(super) fn displaced(&mut self, now: Typed) {
        let written = if let Some(Layer::Compose(compose)) = &mut self.layer { Some(&mut compose.typed) } else { None };
        for typed in self.typed.iter_mut().chain(written).filter(|typed| typed.name == now.name) {
            (typed.place, typed.purpose) = (now.place.clone(), now.purpose.clone());
        }
        self.lay_out();
        self.say("That place is not in the change as it is now, so the text is on the whole review.");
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
