//! Counts round trips: how many requests had to be answered, one after another, before each was made.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A round that never fills is let go after this, and the depths then show why.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Depths {
    state: Mutex<State>,
    arrival: Condvar,
}

#[derive(Default)]
struct State {
    arrived: usize,
    deepest_answered: usize,
    /// How many requests have arrived by the end of each round.
    round_ends: Vec<usize>,
}

impl Depths {
    pub(super) fn restart(&self, rounds: &[usize]) {
        let round_ends = (1..=rounds.len()).map(|count| rounds[..count].iter().sum()).collect();
        *self.state.lock().unwrap() = State { round_ends, ..State::default() };
    }

    /// The depth of a request that has just arrived. It returns once the request's round is full.
    pub(super) fn arrive(&self) -> usize {
        let mut state = self.state.lock().unwrap();
        state.arrived += 1;
        let depth = state.deepest_answered + 1;
        let end = state.round_ends.iter().copied().find(|&end| end >= state.arrived).unwrap_or(0);
        self.arrival.notify_all();
        drop(self.arrival.wait_timeout_while(state, PATIENCE, |state| state.arrived < end));
        depth
    }

    pub(super) fn answered(&self, depth: usize) {
        let mut state = self.state.lock().unwrap();
        state.deepest_answered = depth.max(state.deepest_answered);
    }
}
