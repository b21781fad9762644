//! Small edits that can do great harm. Mined defects cannot show these, since what is wrong with them
//! is a line that is gone or a setting, so they are not fitted: any one of them leads the order.

mod comparison;
mod install;
mod migration;
mod protection;
mod switch;
#[cfg(test)]
mod tests;
mod workflow;

use super::Surroundings;
use super::edit::{Line, Reading};
use crate::Side;
use crate::review::row_map::At;

/// What a part does, in words, and the line that shows it.
type Seen = Option<(String, Option<(Side, u32)>)>;

/// Sees whether the part does one grave thing.
type Detector = fn(&Reading<'_>, &Surroundings<'_>) -> Seen;

fn removed(line: &Line<'_>, text: impl Into<String>) -> Seen {
    Some((text.into(), Some((Side::Base, line.row))))
}

fn added(line: &Line<'_>, text: impl Into<String>) -> Seen {
    Some((text.into(), Some((Side::Head, line.row))))
}

/// By signal key, gravest first.
const DETECTORS: &[(&str, Detector)] = &[
    ("removes-authorisation", protection::authorisation),
    ("security-switch", switch::detect),
    ("destructive-migration", migration::detect),
    ("install-script", install::detect),
    ("removes-lock", protection::lock),
    ("removes-guard", protection::guard),
    ("removes-check", protection::check),
    ("removes-await", comparison::dropped_await),
    ("changes-comparison", comparison::detect),
    ("changes-workflow", workflow::detect),
    ("sensitive-path", |reading, around| {
        around
            .settings
            .is_sensitive(&reading.examined.file.path)
            .then(|| ("in a path that the repository calls sensitive".to_owned(), None))
    }),
];

/// A grave edit in a part.
#[derive(Clone)]
pub(crate) struct Grave {
    /// 0 is the gravest.
    pub level: usize,
    pub key: &'static str,
    pub text: String,
    pub at: Option<At>,
}

pub(super) fn detect(reading: &Reading<'_>, around: &Surroundings<'_>) -> Vec<Grave> {
    let found = DETECTORS.iter().enumerate().filter_map(|(level, &(key, detector))| {
        let (text, line) = detector(reading, around)?;
        Some(Grave { level, key, text, at: line.map(|(side, row)| (reading.examined.index, side, row)) })
    });
    found.collect()
}
