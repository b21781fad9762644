//! Failures to inject.

use super::{Reply, Request};

/// What goes wrong, and for which requests. By default it is the next request, once.
pub struct Fault {
    effect: Effect,
    matches: Box<dyn Fn(&Request) -> bool + Send>,
    skip: usize,
    times: usize,
}

#[derive(Clone)]
pub(super) enum Effect {
    Reply(Reply),
    Cut,
    LoseReply,
    CutReply,
    Stall,
}

impl Fault {
    fn new(effect: Effect) -> Self {
        Self { effect, matches: Box::new(|_| true), skip: 0, times: 1 }
    }

    /// The request is not carried out, and gets `reply`, which is not checked against the description.
    pub fn reply(reply: Reply) -> Self {
        Self::new(Effect::Reply(reply))
    }

    /// The request is not carried out, and the connection closes.
    pub fn cut() -> Self {
        Self::new(Effect::Cut)
    }

    /// The request is carried out, and the connection closes with no reply.
    pub fn lose_reply() -> Self {
        Self::new(Effect::LoseReply)
    }

    /// The request is carried out, and the connection closes halfway through the reply's body.
    pub fn cut_reply() -> Self {
        Self::new(Effect::CutReply)
    }

    /// The request is not carried out, and nothing happens until the client gives up.
    pub fn stall() -> Self {
        Self::new(Effect::Stall)
    }

    /// Applies only to requests that pass this test.
    pub fn when(mut self, matches: impl Fn(&Request) -> bool + Send + 'static) -> Self {
        self.matches = Box::new(matches);
        self
    }

    /// Lets this many matching requests through first.
    pub fn after(mut self, requests: usize) -> Self {
        self.skip = requests;
        self
    }

    /// Applies this many times.
    pub fn times(mut self, times: usize) -> Self {
        self.times = times;
        self
    }

    /// Applies every time.
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// Counts the request, and says what happens to it.
    pub(super) fn meet(&mut self, request: &Request) -> Option<Effect> {
        if self.times == 0 || !(self.matches)(request) {
            return None;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return None;
        }
        self.times -= 1;
        Some(self.effect.clone())
    }
}
