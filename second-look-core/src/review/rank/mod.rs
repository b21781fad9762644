//! Gives each part its place in the reading order, its importance and its reason.

mod centre;
pub mod fitting;
mod focus;
mod measure;
mod order;
mod reason;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use self::focus::focus;
pub(crate) use self::measure::{Measure, measures};
use crate::{Importance, Part, Signal};

/// What ranking made of one part.
pub(crate) struct Ranked {
    /// In the reading order, from 0.
    pub place: usize,
    pub importance: Importance,
    pub reason: String,
    pub signals: Vec<Signal>,
}

impl Ranked {
    /// The part with this rank.
    pub fn of(self, part: Part) -> Part {
        Part { importance: self.importance, reason: self.reason, signals: self.signals, ..part }
    }
}

/// Each part's rank, by the part's index.
pub(crate) fn rank(measures: &[Measure]) -> Vec<Ranked> {
    let standings = measure::standings(measures);
    let mut places: Vec<(usize, (usize, Importance))> =
        order::order(&standings, &weights::fitted()).into_iter().enumerate().collect();
    places.sort_by_key(|&(_, (index, _))| index);
    let ranked = |(place, (index, importance)): (usize, (usize, Importance))| {
        let facts = measures[index].signalled();
        Ranked {
            place,
            importance,
            reason: reason::reason(&facts, standings[index].users.len()),
            signals: facts.signals,
        }
    };
    places.into_iter().map(ranked).collect()
}
