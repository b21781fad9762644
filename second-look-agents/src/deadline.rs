//! The two things that end a run early: its time, and its caller.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use second_look_core::{AgentError, AgentErrorKind, Cancel};

/// How often a wait looks at the cancel token.
pub(crate) const TICK: Duration = Duration::from_millis(20);

pub(crate) struct Deadline<'a> {
    start: Instant,
    timeout: Duration,
    cancel: &'a Cancel,
}

impl<'a> Deadline<'a> {
    pub(crate) fn new(timeout: Duration, cancel: &'a Cancel) -> Self {
        Self { start: Instant::now(), timeout, cancel }
    }

    pub(crate) fn left(&self) -> Duration {
        self.timeout.saturating_sub(self.start.elapsed())
    }

    pub(crate) fn check(&self) -> Result<(), AgentError> {
        if self.cancel.is_cancelled() {
            return Err(AgentError::new(AgentErrorKind::Cancelled, "cancelled"));
        }
        if self.left().is_zero() {
            let seconds = self.timeout.as_secs_f64();
            let message = format!("the agent did not finish in {seconds} s; raise the agent timeout to wait longer");
            return Err(AgentError::new(AgentErrorKind::TimedOut, message));
        }
        Ok(())
    }

    pub(crate) fn pause(&self, length: Duration) -> Result<(), AgentError> {
        let start = Instant::now();
        while let Some(left) = length.checked_sub(start.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// The next message, or `None` when its sender has gone.
    pub(crate) fn receive<T>(&self, receiver: &Receiver<T>) -> Result<Option<T>, AgentError> {
        loop {
            self.check()?;
            match receiver.recv_timeout(TICK) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}
