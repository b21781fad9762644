//! Gives each part its place in the reading order, its importance and its reason.

use crate::outcome::Hit;
use crate::parts::Draft;
use crate::{Importance, Noise, Signal};

pub(crate) struct Ranked {
    pub place: usize,
    pub importance: Importance,
    pub reason: String,
    pub signals: Vec<Signal>,
}

pub(crate) fn rank(drafts: &[Draft<'_>], hits: &[Vec<&Hit>]) -> Vec<Ranked> {
    let ranked = |(index, draft): (usize, &Draft<'_>)| {
        let sinks = draft.noise.as_ref().is_some_and(Noise::sinks);
        let importance = if sinks { Importance::Context } else { Importance::WorthReviewing };
        let place = index + drafts.len() * if sinks { 2 } else { usize::from(hits[index].is_empty()) };
        Ranked { place, importance, reason: format!("{:?}", draft.role), signals: Vec::new() }
    };
    drafts.iter().enumerate().map(ranked).collect()
}
