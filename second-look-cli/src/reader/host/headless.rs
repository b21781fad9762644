//! The reader with no terminal and no threads, for the tests.

use std::collections::VecDeque;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use second_look_engine::{Control, Reviewed};

use super::Worker;
use crate::reader::{Effect, Message, Reader, Setup, draw};

/// Effects wait until [`Self::settle`], so that a caller can see the screen while they are under way.
pub struct Headless<'a> {
    pub reader: Reader,
    worker: Worker<'a>,
    /// Each with the reviews that were open when it was asked for.
    effects: VecDeque<(Effect, [Reviewed; 2])>,
}

impl<'a> Headless<'a> {
    pub fn new(setup: Setup, reviewed: Reviewed, worker: Worker<'a>, size: (u16, u16)) -> Self {
        let (reader, effects) = Reader::new(setup, reviewed, size);
        let mut headless = Self { reader, worker, effects: VecDeque::new() };
        headless.queue(effects);
        headless
    }

    fn queue(&mut self, effects: Vec<Effect>) {
        let reviews = || [self.reader.reviewed().clone(), self.reader.whole().clone()];
        self.effects.extend(effects.into_iter().map(|effect| (effect, reviews())));
    }

    pub fn tell(&mut self, message: Message) {
        let effects = self.reader.update(message);
        self.queue(effects);
    }

    /// Presses the key that a terminal sends as this character.
    pub fn press(&mut self, key: char) {
        let (code, modifiers) = match key {
            '\r' => (KeyCode::Enter, KeyModifiers::NONE),
            '\t' => (KeyCode::Tab, KeyModifiers::NONE),
            '\u{1b}' => (KeyCode::Esc, KeyModifiers::NONE),
            '\u{7f}' => (KeyCode::Backspace, KeyModifiers::NONE),
            '\u{1}'..='\u{1a}' => (KeyCode::Char((key as u8 + b'a' - 1).into()), KeyModifiers::CONTROL),
            key => (KeyCode::Char(key), KeyModifiers::NONE),
        };
        self.tell(Message::Input(Event::Key(KeyEvent::new(code, modifiers))));
    }

    /// Carries out the oldest effect, if there is one. Those that need a terminal are dropped.
    pub fn step(&mut self) -> bool {
        let Some((effect, reviews)) = self.effects.pop_front() else { return false };
        let control = Control::new();
        match effect {
            Effect::Do(job) => {
                let outcome = self.worker.perform(&job, &reviews, &control);
                self.tell(Message::Done(job, outcome));
            }
            Effect::Rows(mut wishes) if !wishes.is_empty() => {
                let wish = wishes.remove(0);
                let rows = self.worker.rows(&wish, &reviews[0], &control);
                self.effects.push_front((Effect::Rows(wishes), reviews));
                self.tell(Message::Rows(wish, rows));
            }
            Effect::Keep(typed) => self.worker.keep(typed, &reviews[0].id).into_iter().for_each(|said| self.tell(said)),
            Effect::Recover => self.tell(self.worker.recover(&reviews[0].id)),
            _ => {}
        }
        true
    }

    pub fn settle(&mut self) {
        while self.step() {}
    }

    /// As [`Self::settle`], while the agent has not answered yet.
    pub fn settle_without_agent(&mut self) {
        while let Some(at) =
            self.effects.iter().position(|(effect, _)| !matches!(effect, Effect::Do(job) if job.uses_agent()))
        {
            self.effects.make_contiguous()[..=at].rotate_right(1);
            self.step();
        }
    }

    pub fn frame(&self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.reader.size.0, self.reader.size.1));
        draw(&self.reader, &mut buffer);
        buffer
    }
}
