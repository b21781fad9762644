//! Turns a message into the next state, and the effects that it calls for.

mod answers;
mod folds;
mod input;
mod layout;
mod marks;
mod menus;
mod moving;
mod names;
mod parts;
mod rows;
mod writing;

use crossterm::event::Event;
use second_look_engine::{Error, Reviewed, Target};

use super::keys::{Action, Way};
use super::layers::{Content, Layer, Prompt, Sheaf};
use super::message::{Effect, Job, Loaded, Message, Why};
use super::state::{Notice, Reader, Setup, Undo};

/// The words that a message can start with and that are known to be no path or name.
const OPENERS: &str =
    "a all an another cannot comment could it no not nothing only some that the there these this you your";

/// A message with a capital, unless it may start with a path or a name.
fn sentence(message: &str) -> String {
    let is_prose = message.split_once(' ').is_some_and(|(first, _)| OPENERS.split(' ').any(|word| word == first));
    if is_prose { crate::render::words::capital(message) } else { message.to_owned() }
}

impl Reader {
    /// A reader on the first part that is left to read.
    pub fn new(setup: Setup, reviewed: Reviewed, size: (u16, u16)) -> (Self, Vec<Effect>) {
        let mut reader = Self::empty(setup, Loaded::new(reviewed), size);
        reader.begin();
        let review = &reader.reviewed().review;
        // With nothing else to review, the default target is the last commit.
        let is_idle = review.files.is_empty() || review.head.is_some() && review.commits.is_empty();
        if reader.setup.request.source.target == Target::Auto
            && reader.setup.request.source.within.is_empty()
            && is_idle
        {
            reader.start(Job::Pulls { is_offer: true });
        }
        let effects = reader.settle();
        (reader, effects)
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Input(Event::Resize(width, height)) => {
                self.size = (width, height);
                self.refit();
            }
            Message::Input(event) => self.input(event),
            Message::Tick => self.tick(),
            Message::Rows(wish, part) => self.rows_arrived(wish, part),
            Message::Done(job, outcome) => self.done(*job, outcome),
            Message::Grown => self.refresh(),
            Message::Note(text) => self.say(text),
            Message::Edited(text) => self.edited(text),
            Message::Recovered(typed) => self.recovered(typed),
            Message::Displaced(typed) => self.displaced(typed),
        }
        self.settle()
    }

    fn settle(&mut self) -> Vec<Effect> {
        self.take_ready();
        while !self.is_loading()
            && let Some(event) = self.held.pop_front()
        {
            self.handle(event);
            self.take_ready();
        }
        if self.layer.is_none()
            && let Some(layer) = self.waiting.pop_front()
        {
            self.show(layer);
        }
        // The comments are read once the first lines are in sight.
        if !self.is_loading() && !self.reviewed().id.is_empty() && !std::mem::replace(&mut self.has_started, true) {
            self.refresh();
        }
        self.ask_for_rows();
        std::mem::take(&mut self.effects)
    }

    fn act(&mut self, action: Action) {
        let height = self.areas().body.height as usize;
        match action {
            Action::Line(way) => self.step_line(way),
            Action::HalfPage(way) => self.page(way, height / 2),
            Action::Page(way) => self.page(way, height.saturating_sub(2)),
            Action::End(way) => self.go(if way == Way::Forward { usize::MAX } else { 0 }),
            Action::Change(way) => self.step_change(way),
            Action::Focus(way) => self.step_focus(way),
            Action::Part(way) => self.step_part(way),
            Action::Remark(way) => self.step_remark(way),
            Action::Place(way) => self.step_place(way),
            Action::Exception(way) => self.step_exception(way),
            Action::OtherEnd => self.other_end(),
            Action::Uses => self.ask_for_uses(),
            Action::Definitions => self.ask_for_definitions(),
            Action::Commit(way) => self.step_commit(way),
            Action::Side(way) => self.choose_side(way),
            Action::MarkAndGo => self.mark_and_go(),
            Action::Mark => _ = self.mark(self.part().is_some_and(|part| part.is_marked)),
            Action::Undo => self.undo(),
            Action::Open => self.open_here(),
            Action::OpenAll => self.open_all(),
            Action::Context(way) => self.step_context(way),
            Action::Function | Action::File => self.widen(action == Action::File),
            Action::Layout => self.switch_layout(),
            Action::List => {
                self.wants_list = Some(self.areas().list.is_none());
                self.refit();
            }
            Action::Search => self.show(Layer::Prompt(Prompt { is_filter: false, text: String::new() })),
            Action::Again(way) => self.search_on(way),
            Action::Filter => self.show(Layer::Prompt(Prompt { is_filter: true, text: self.filter.clone() })),
            Action::Unread => self.switch_only(),
            Action::Comment => self.comment(),
            Action::CommentWidely => self.wide_comment_menu(),
            Action::Select => {
                self.sheet.iter_mut().for_each(|sheet| sheet.selected = sheet.selected.xor(Some(sheet.cursor)));
            }
            Action::Suggest => self.suggest(),
            Action::Reply | Action::Resolve => self.reply(action == Action::Resolve),
            Action::Edit => self.edit(),
            Action::Dismiss => self.dismiss(),
            Action::KeepOpen => self.keep_open(),
            Action::Copy => self.copy_comments(),
            Action::Send => self.send_menu(),
            Action::Overview => self.show(Layer::Page(Sheaf::of(Content::Overview))),
            Action::Remarks => self.remarks_menu(),
            Action::Pulls => self.start(Job::Pulls { is_offer: false }),
            Action::Editor => self.open_editor(),
            Action::Agent => self.agent_menu(),
            Action::Draft => self.draft(),
            Action::Fix => self.fix(),
            Action::Reload => self.review_again(),
            Action::Keys => self.show(Layer::Page(Sheaf::of(Content::Keys))),
            Action::Back => self.back(),
            Action::Quit => self.effects.push(Effect::Quit),
        }
    }

    /// Takes back the latest of: the selection, the lit matches, the filter.
    fn back(&mut self) {
        let was_selected = self.sheet.as_mut().and_then(|sheet| sheet.selected.take()).is_some();
        if !was_selected && !std::mem::take(&mut self.shows_matches) {
            self.filter.clear();
            self.make_list();
        }
    }

    fn undo(&mut self) {
        match self.undo.pop() {
            Some(Undo::Job(job)) => match *job {
                Job::Mark { part, undo } => {
                    let Some(index) = self.loaded.view.parts.iter().position(|own| own.id == part) else {
                        return self.say("The part that you marked has changed since.");
                    };
                    self.open_part(index, None);
                    self.set_mark(part, undo);
                }
                job => self.start(job),
            },
            Some(Undo::Typed(typed)) => self.resume(typed),
            None => self.say("There is nothing to undo."),
        }
    }

    fn tick(&mut self) {
        let source = &self.setup.request.source;
        let can_change =
            !matches!(source.target, Target::Named { .. } | Target::Patch { .. }) && !self.reviewed().id.is_empty();
        // Neither a comment's lines nor the agent's work is pulled away.
        let is_busy = self.jobs.iter().any(|job| job.uses_agent() || matches!(job, Job::Watch(_) | Job::Open { .. }));
        self.rest = self.rest.saturating_sub(1);
        if can_change && self.rest == 0 && !is_busy && self.step.is_none() && !self.is_writing() {
            self.start(Job::Watch(source.clone()));
        }
    }

    fn review_again(&mut self) {
        let why = if self.step.is_some() { Why::Step(None) } else { Why::Again };
        self.start(Job::Open { request: self.setup.request.clone(), known: None, why });
    }

    /// Reads the review as it stands. A refresh that is still waiting its turn would serve, but one that runs would not.
    fn refresh(&mut self) {
        if self.jobs.iter().filter(|job| matches!(job, Job::Refresh)).count() < 2
            || !matches!(self.jobs.last(), Some(Job::Refresh))
        {
            self.start(Job::Refresh);
        }
    }

    fn start(&mut self, job: Job) {
        let is_opening = |job: &Job| matches!(job, Job::Open { .. });
        if !(is_opening(&job) && self.jobs.iter().any(is_opening)) {
            self.jobs.push(job.clone());
            self.effects.push(Effect::Do(Box::new(job)));
        }
    }

    /// Opens a layer, or if one is open, has it wait.
    fn show(&mut self, layer: Layer) {
        match self.layer {
            Some(_) => self.waiting.push_back(layer),
            None => {
                self.layer = Some(layer);
                self.fill_page();
                if self.is_writing() {
                    self.reveal();
                }
            }
        }
    }

    fn fill_page(&mut self) {
        let Some(Layer::Page(page)) = &self.layer else { return };
        let lines = page.content.lines(self, usize::from(self.size.0.saturating_sub(2)));
        if let Some(Layer::Page(page)) = &mut self.layer {
            (page.top, page.lines) = (page.top.min(lines.len().saturating_sub(1)), lines);
        }
    }

    fn say(&mut self, text: impl Into<String>) {
        // An error stays until a key is pressed.
        if !self.notice.as_ref().is_some_and(|notice| notice.is_error) {
            self.notice = Some(Notice { text: text.into(), is_error: false });
        }
    }

    fn fail(&mut self, error: &Error) {
        let hint = error.hint.as_ref().and_then(crate::render::hint).map(|hint| format!(" ({hint})"));
        let text = sentence(&error.message) + &hint.unwrap_or_default();
        self.notice = Some(Notice { text, is_error: true });
    }
}
