//! The terminal's one owner. It draws on the terminal itself, so that stdin and stdout stay free.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use crate::reader::{Message, Reader, draw};
use crate::terminal::own_terminal;

/// Whether the terminal is ours, and whether a thread has panicked.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

/// The wait for input sleeps only for whole milliseconds, and spins for the rest. With this, it does not fall just short.
const SLACK: Duration = Duration::from_micros(50);

pub struct Screen {
    terminal: ratatui::Terminal<CrosstermBackend<BufWriter<File>>>,
    /// Whether the terminal is another program's, so that signals act as usual.
    is_away: Arc<AtomicBool>,
    must_stop: Arc<AtomicBool>,
    must_end: Arc<AtomicBool>,
}

/// Gives the terminal back as it was found, if it is ours.
fn leave() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = own_terminal().and_then(|mut out| {
            execute!(out, DisableMouseCapture, DisableBracketedPaste, LeaveAlternateScreen, cursor::Show)
        });
        let _ = terminal::disable_raw_mode();
    }
}

impl Screen {
    /// `None` if the process has no terminal. It changes nothing yet.
    pub fn find() -> Option<Self> {
        let terminal =
            ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, own_terminal().ok()?)))
                .ok()?;
        let [is_away, must_stop, must_end] = [true, false, false].map(|value| Arc::new(AtomicBool::new(value)));
        #[cfg(unix)]
        for (signal, flag) in [(signal_hook::consts::SIGTSTP, &must_stop), (signal_hook::consts::SIGQUIT, &must_end)] {
            let _ = signal_hook::flag::register_conditional_default(signal, is_away.clone())
                .and_then(|_| signal_hook::flag::register(signal, flag.clone()));
        }
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            HAS_PANICKED.store(true, Ordering::SeqCst);
            leave();
            report(panic);
        }));
        // The theme has taken NO_COLOR and --color into account.
        crossterm::style::force_color_output(true);
        Some(Self { terminal, is_away, must_stop, must_end })
    }

    /// A terminal that does not know its size is taken to have the usual one.
    pub(super) fn size(&self) -> (u16, u16) {
        terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0).unwrap_or((80, 24))
    }

    pub(super) fn resized(&self) -> Message {
        let (width, height) = self.size();
        Message::Input(Event::Resize(width, height))
    }

    pub fn enter(&mut self) -> io::Result<()> {
        self.is_away.store(false, Ordering::SeqCst);
        self.must_stop.store(false, Ordering::SeqCst);
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(self.terminal.backend_mut(), EnterAlternateScreen, cursor::Hide, EnableMouseCapture)?;
        // Windows' older console has no such mode.
        let _ = execute!(self.terminal.backend_mut(), EnableBracketedPaste);
        self.forget()
    }

    /// Has the next frame drawn whole.
    pub(super) fn forget(&mut self) -> io::Result<()> {
        let (width, height) = self.size();
        self.terminal.resize(Rect::new(0, 0, width, height))
    }

    /// Lends the terminal to another program.
    pub(super) fn away<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        leave();
        self.is_away.store(true, Ordering::SeqCst);
        let result = work();
        self.enter().map(|()| result)
    }

    pub(super) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(text))
    }

    pub(super) fn suspend(&self) {
        self.must_stop.store(cfg!(unix), Ordering::SeqCst);
    }

    pub fn must_end(&self) -> bool {
        self.must_end.load(Ordering::SeqCst) || HAS_PANICKED.load(Ordering::SeqCst)
    }

    pub(super) fn event(&mut self, wait: Duration) -> io::Result<Option<Event>> {
        if self.must_stop.load(Ordering::SeqCst) {
            // As after Ctrl-Z in any program, the whole pipeline stops. This thread stops before it goes on.
            #[cfg(unix)]
            self.away(|| rustix::process::kill_current_process_group(rustix::process::Signal::STOP))?
                .map_err(io::Error::from)?;
            let (width, height) = self.size();
            return Ok(Some(Event::Resize(width, height)));
        }
        Ok(match event::poll(wait + SLACK)?.then(event::read).transpose()? {
            Some(event @ Event::Resize(..)) => self.forget().map(|()| Some(event))?,
            event => event,
        })
    }

    pub(super) fn draw(&mut self, reader: &Reader) -> io::Result<()> {
        draw(reader, self.terminal.current_buffer_mut());
        queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate)?;
        self.terminal.flush()?;
        self.terminal.swap_buffers();
        queue!(self.terminal.backend_mut(), EndSynchronizedUpdate)?;
        self.terminal.backend_mut().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        leave();
    }
}
