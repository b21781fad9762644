//! How each pass went. Those with nothing to say share a line with the tally of the claims.

use std::collections::HashSet;

use second_look_engine::PassOutcome;

use super::claims;
use crate::render::agent;
use crate::render::outline::{Entry, Outline};
use crate::render::page::style::{ADDED, FAINT, PLAIN, STRONG, WARNING};
use crate::render::report::Report;
use crate::render::words::count;

/// Without `--all`, no more of a pass's notes are shown.
const NOTES: usize = 3;

pub(super) fn write(outline: &mut Outline, report: &Report<'_>) {
    let passes = &report.review.passes;
    if passes.is_empty() {
        return;
    }
    let first = passes.iter().find_map(|pass| pass.stamps.first());
    outline.heading("Passes", &first.map(agent::who).unwrap_or_default());
    let named = |outcome| passes.iter().filter(|pass| pass.outcome == outcome).map(|pass| pass.name.clone()).collect();
    let (accepted, skipped): (Vec<String>, Vec<String>) = (named(PassOutcome::Accepted), named(PassOutcome::Skipped));
    let is_summed_up = !report.options.all && !accepted.is_empty();
    if is_summed_up {
        let mut said = vec![format!("accepted: {}", accepted.len())];
        said.extend((!skipped.is_empty()).then(|| format!("skipped: {}", skipped.join(", "))));
        said.extend(claims::tallies(report));
        let refuted = report.review.refuted.len();
        said.extend((refuted > 0).then(|| format!("{} refuted by a second look", count(refuted, "finding"))));
        outline.entry(0, Entry::new(FAINT, said.join("; ")));
    }
    let mut said = HashSet::new();
    for pass in passes {
        // Passes that read the same text have the same notes on it.
        let notes: Vec<&String> = pass.notes.iter().filter(|&note| said.insert(note) || report.options.all).collect();
        if is_summed_up && pass.outcome.is_complete() && notes.is_empty() {
            continue;
        }
        let (style, outcome) = match pass.outcome {
            PassOutcome::Accepted => (ADDED, "accepted"),
            PassOutcome::Skipped => (FAINT, "skipped"),
            PassOutcome::Partial => (WARNING, "partly done"),
            PassOutcome::Waiting | PassOutcome::Running => (WARNING, "not finished"),
            _ => (WARNING, "fell back"),
        };
        let is_cached = !pass.stamps.is_empty() && pass.stamps.iter().all(|stamp| stamp.cached);
        let outcome = format!("{outcome}{}", if pass.reason.is_some() { ":" } else { "" });
        let entry =
            Entry::new(STRONG, &pass.name).and(style, outcome).and(PLAIN, pass.reason.clone().unwrap_or_default());
        outline.entry(0, entry.and(FAINT, if is_cached { "(from the cache)" } else { "" }));
        let shown = if report.options.all { notes.len() } else { notes.len().min(NOTES) };
        notes[..shown].iter().for_each(|&note| outline.entry(1, Entry::new(FAINT, note)));
        if shown < notes.len() {
            outline.entry(1, Entry::new(FAINT, format!("and {}", count(notes.len() - shown, "more note"))));
        }
        pass.stamps
            .iter()
            .filter(|_| report.options.all)
            .for_each(|stamp| outline.entry(1, Entry::new(FAINT, agent::stamp(stamp))));
    }
}
