//! Runs the reader: the terminal, the threads, and the loop that carries out effects.

mod headless;
mod screen;
mod work;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;
use std::time::{Duration, Instant};

use second_look_engine::{Cancel, Control, Error, ErrorKind, Event, Result, Reviewed};

pub use self::headless::Headless;
pub use self::screen::Screen;
pub use self::work::Worker;
use super::message::{Effect, Job, Message, Outcome, Wish};
use super::state::{Reader, Setup};
use super::typed::Typed;
use crate::render::words::count;
use crate::terminal::{Terminal, interrupt};

/// How long a key is waited for: while more may be typed ahead or rows are due, while jobs run, and otherwise.
const WAITS: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(10), Duration::from_millis(100)];
/// Rows that come within this time are waited for, so that no empty or colourless frame flashes up.
const PATIENCE: Duration = Duration::from_millis(10);

struct Host<'scope, 'a> {
    worker: &'a Worker<'a>,
    terminal: &'a Terminal<'a>,
    screen: Screen,
    /// The newest wording of a text, with its review's id. Keys that are typed ahead are stored as one.
    unkept: Option<(Typed, String)>,
    scope: &'scope Scope<'scope, 'a>,
    answers: Sender<Message>,
    in_turn: Sender<(Job, [Reviewed; 2])>,
    /// For the rows that are waited for, and for the others.
    rows: [Sender<(Vec<Wish>, Reviewed)>; 2],
    /// For the agent's jobs, and for all other slow ones.
    cancels: [Cancel; 2],
}

/// Reads until the reviewer leaves, and gives the review of the whole change as it then stands.
pub(crate) fn run(
    mut screen: Screen,
    setup: Setup,
    first: Reviewed,
    worker: &Worker<'_>,
    terminal: &Terminal<'_>,
) -> Result<Reviewed> {
    interrupt::during(|signal| {
        screen.enter().map_err(lost)?;
        let (mut reader, effects) = Reader::new(setup, first, screen.size());
        let (answers, arrived) = mpsc::channel();
        let ended = std::thread::scope(|scope| {
            Host::start(screen, worker, terminal, scope, answers, &signal).turn(&mut reader, effects, &arrived, &signal)
        });
        finish(&mut reader, &arrived, worker, terminal);
        let whole = reader.whole();
        ended.map(|()| worker.engine.refreshed(whole, &Control::new()).unwrap_or_else(|_| whole.clone()))
    })
}

/// Says on stderr what ended after the screen was given back.
fn finish(reader: &mut Reader, arrived: &Receiver<Message>, worker: &Worker<'_>, terminal: &Terminal<'_>) {
    for message in arrived.try_iter() {
        match &message {
            Message::Done(job, Err(error)) if job.is_in_turn() => terminal.failure(error),
            Message::Done(_, Ok(Outcome::Sent(sent))) => {
                terminal.note(&crate::render::sending::sent(sent, terminal.plain_page()))
            }
            _ => {}
        }
        for effect in reader.update(message) {
            if let Effect::Keep(typed) = effect {
                worker.keep(typed, &reader.reviewed().id);
            }
        }
    }
    if !reader.typed.is_empty() {
        // The last chance for a text that could not be stored.
        let kept =
            reader.typed.iter().filter_map(|typed| Some((typed, worker.keep(typed.clone(), &reader.reviewed().id)?)));
        let lost: Vec<_> = kept.filter(|(_, said)| matches!(said, Message::Note(_))).collect();
        lost.iter().for_each(|(typed, _)| terminal.note(&format!("this text could not be stored: {}", typed.text)));
        if lost.len() < reader.typed.len() {
            let texts = count(reader.typed.len() - lost.len(), "text");
            terminal.note(&format!("not saved as a comment: {texts}. The reader has it for you next time"));
        }
    }
}

fn lost(error: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("the terminal failed: {error}. Use `second-look review --diff`"))
}

fn perform(worker: &Worker<'_>, job: Job, reviews: &[Reviewed; 2], cancel: Cancel, answers: &Sender<Message>) {
    let heard = answers.clone();
    let control = Control::new().cancel(cancel).on_event(move |event| match event {
        Event::Note { message, .. } => _ = heard.send(Message::Note(message)),
        Event::Reviewed { .. } => _ = heard.send(Message::Grown),
        _ => {}
    });
    let outcome = worker.perform(&job, reviews, &control);
    let _ = answers.send(Message::Done(Box::new(job), outcome));
}

/// Only the newest wishes count.
fn read_rows(
    worker: &Worker<'_>,
    wanted: &Receiver<(Vec<Wish>, Reviewed)>,
    cancel: &Cancel,
    answers: &Sender<Message>,
) {
    let mut next = wanted.recv().ok();
    while let Some((mut wishes, reviewed)) = wanted.try_iter().last().or(next) {
        if wishes.is_empty() || cancel.is_cancelled() {
            next = wanted.recv().ok();
            continue;
        }
        let wish = wishes.remove(0);
        let rows = worker.rows(&wish, &reviewed, &Control::new().cancel(cancel.clone()));
        let _ = answers.send(Message::Rows(wish, rows));
        next = Some((wishes, reviewed));
    }
}

impl<'scope, 'a> Host<'scope, 'a> {
    fn start(
        screen: Screen,
        worker: &'a Worker<'a>,
        terminal: &'a Terminal<'a>,
        scope: &'scope Scope<'scope, 'a>,
        answers: Sender<Message>,
        signal: &Cancel,
    ) -> Self {
        let (in_turn, turns) = mpsc::channel::<(Job, [Reviewed; 2])>();
        let (to_turns, signal, cancels) = (answers.clone(), signal.clone(), [Cancel::new(), Cancel::new()]);
        scope.spawn(move || {
            for (job, reviews) in turns {
                // A mark or a comment is stored whatever happens.
                let may_stop = matches!(job, Job::Preview(_) | Job::Send(_));
                perform(worker, job, &reviews, if may_stop { signal.clone() } else { Cancel::new() }, &to_turns);
            }
        });
        let rows = [(); 2].map(|()| {
            let ((rows, wanted), stop, answers) = (mpsc::channel(), cancels[1].clone(), answers.clone());
            scope.spawn(move || read_rows(worker, &wanted, &stop, &answers));
            rows
        });
        Self { worker, terminal, screen, unkept: None, scope, answers, in_turn, rows, cancels }
    }

    fn turn(
        &mut self,
        reader: &mut Reader,
        first: Vec<Effect>,
        arrived: &Receiver<Message>,
        signal: &Cancel,
    ) -> Result<()> {
        let mut effects = VecDeque::from(first);
        let (mut ticked, mut dirty_since) = (Instant::now(), Some(Instant::now()));
        let mut awaited_since: Option<Instant> = None;
        while !signal.is_cancelled() && !self.screen.must_end() {
            while let Some(effect) = effects.pop_front() {
                if let Effect::Quit = effect {
                    return Ok(());
                }
                effects.extend(self.carry_out(effect, reader)?.into_iter().flat_map(|message| reader.update(message)));
            }
            awaited_since = reader.lacks_colour().then(|| awaited_since.unwrap_or_else(Instant::now));
            let is_due = awaited_since.is_some_and(|since| since.elapsed() < PATIENCE);
            let wait =
                match (dirty_since.is_some() || reader.is_loading(), reader.jobs.is_empty() && awaited_since.is_none())
                {
                    (true, _) => WAITS[0],
                    (_, false) => WAITS[1],
                    (_, true) => WAITS[2],
                };
            let message = match arrived.try_recv() {
                Ok(message) => Some(message),
                Err(_) => self.screen.event(wait).map_err(lost)?.map(Message::Input),
            };
            if dirty_since.is_some_and(|since| message.is_none() && !is_due || since.elapsed() > PATIENCE) {
                self.keep();
                self.screen.draw(reader).map_err(lost)?;
                dirty_since = None;
            }
            if let Some(message) = message {
                dirty_since.get_or_insert_with(Instant::now);
                effects.extend(reader.update(message));
            } else if ticked.elapsed().as_secs() > 0 {
                ticked = Instant::now();
                effects.extend(reader.update(Message::Tick));
            }
        }
        Ok(())
    }

    fn keep(&mut self) {
        if let Some(said) = self.unkept.take().and_then(|(typed, review)| self.worker.keep(typed, &review)) {
            let _ = self.answers.send(said);
        }
    }

    fn carry_out(&mut self, effect: Effect, reader: &Reader) -> Result<Vec<Message>> {
        if !matches!((&effect, &self.unkept), (Effect::Keep(new), Some((old, _))) if new.name == old.name) {
            self.keep();
        }
        let reviews = || [reader.reviewed().clone(), reader.whole().clone()];
        let mut messages = Vec::new();
        match effect {
            Effect::Do(job) if job.is_in_turn() => _ = self.in_turn.send((*job, reviews())),
            Effect::Do(job) => {
                let (worker, answers, reviews) = (self.worker, self.answers.clone(), reviews());
                let cancel = self.cancels[usize::from(!job.uses_agent())].clone();
                self.scope.spawn(move || perform(worker, *job, &reviews, cancel, &answers));
            }
            Effect::Rows(wishes) => {
                let (urgent, others) = wishes.into_iter().partition(|wish| wish.is_urgent);
                for (lane, wishes) in self.rows.iter().zip([urgent, others]) {
                    let _ = lane.send((wishes, reader.reviewed().clone()));
                }
            }
            Effect::Keep(typed) => self.unkept = Some((typed, reader.reviewed().id.clone())),
            Effect::Recover => messages.push(self.worker.recover(&reader.reviewed().id)),
            Effect::StopAgent => std::mem::take(&mut self.cancels[0]).cancel(),
            Effect::EditText(text) => {
                let edited = self.screen.away(|| self.terminal.edit(&text, Ok)).map_err(lost)?;
                messages.extend([self.screen.resized(), Message::Edited(edited.map(Some))]);
            }
            Effect::EditFile(path, line) => {
                let root = reader.reviewed().root.as_deref().unwrap_or(Path::new(""));
                let edited = self.screen.away(|| self.terminal.open(root, &path, line)).map_err(lost)?;
                messages.extend([self.screen.resized(), Message::Edited(edited.map(|()| None))]);
            }
            Effect::Copy(text) => self.screen.copy(&text).map_err(lost)?,
            Effect::Redraw => self.screen.forget().map_err(lost)?,
            Effect::Suspend => self.screen.suspend(),
            Effect::Quit => {}
        }
        Ok(messages)
    }
}

/// However the loop ends, the last letters are stored and the slow jobs stop.
impl Drop for Host<'_, '_> {
    fn drop(&mut self) {
        self.keep();
        self.cancels.iter().for_each(Cancel::cancel);
    }
}
