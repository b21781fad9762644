//! Tells what a change brings in from what it only moves or reformats.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Side;
use crate::checks::outcome::Hit;

/// A file has at most this many findings of one rule. The last counts the rest.
const SHOWN_PER_FILE: usize = 5;

/// Something that a rule objects to, on a removed or an added row.
#[derive(Serialize, Deserialize)]
pub(super) struct Mark {
    pub hit: Hit,
    /// A removed mark with the same text here, in any file, is this one moved.
    pub moved: String,
    /// A removed mark with the same text here, in the same file, is this one edited.
    pub edited: String,
}

/// What two marks must share to be the same: perhaps their file, and a text.
type Likeness = fn(&Mark) -> (Option<usize>, String);

/// The hits of the added marks that no removed one accounts for. `marks` are one rule's, by file.
pub(super) fn new_hits(marks: Vec<Mark>) -> Vec<Hit> {
    let (mut removed, mut added): (Vec<Mark>, Vec<Mark>) =
        marks.into_iter().partition(|mark| matches!(mark.hit.place.row, Some((Side::Base, _))));
    let likenesses: [Likeness; 3] = [
        |mark| (Some(mark.hit.place.file), mark.moved.clone()),
        |mark| (None, mark.moved.clone()),
        |mark| (Some(mark.hit.place.file), mark.edited.clone()),
    ];
    for likeness in likenesses {
        let mut waiting: HashMap<_, Vec<Mark>> = HashMap::new();
        removed.into_iter().for_each(|mark| waiting.entry(likeness(&mark)).or_default().push(mark));
        added.retain(|mark| waiting.get_mut(&likeness(mark)).and_then(Vec::pop).is_none());
        removed = waiting.into_values().flatten().collect();
        removed.sort_by_key(|mark| (mark.hit.place.file, mark.hit.place.row));
    }
    added.into_iter().map(|mark| Hit { is_one_of_many: true, ..mark.hit }).collect()
}

/// Keeps the first few of a rule's marks in each file, and counts the others.
pub(crate) fn cap(hits: &mut Vec<Hit>) {
    let key = |hit: &Hit| (hit.place.file, hit.rule.name);
    hits.sort_by_key(|hit| (hit.severity, hit.place.file, hit.place.row));
    let mut counts: HashMap<_, (usize, usize)> = HashMap::new();
    hits.iter().filter(|hit| hit.is_one_of_many).for_each(|hit| counts.entry(key(hit)).or_default().1 += 1);
    hits.retain_mut(|hit| {
        let Some((seen, all)) = counts.get_mut(&key(hit)).filter(|_| hit.is_one_of_many) else { return true };
        *seen += 1;
        if *seen == SHOWN_PER_FILE && *all > SHOWN_PER_FILE {
            hit.message += &format!(" (and {} more in this file)", *all - SHOWN_PER_FILE);
        }
        *seen <= SHOWN_PER_FILE
    });
}
