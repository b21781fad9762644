//! The model's findings that did not survive their second look.

use crate::render::outline::{Entry, Outline};
use crate::render::page::style::{FAINT, PLACE, PLAIN};
use crate::render::report::{Report, place};

pub(super) fn write(outline: &mut Outline, report: &Report<'_>) {
    if report.view.refuted.is_empty() {
        return;
    }
    outline.heading("Refuted findings", "a model's, which count for nothing");
    for (shown, finding) in report.view.refuted.iter().zip(&report.review.refuted) {
        let at = shown.at.as_ref().map(|at| place(at, |path| path)).unwrap_or_default();
        outline.entry(0, Entry::new(FAINT, &finding.rule).and(PLACE, at).and(PLAIN, &finding.message));
        shown.challenge.iter().for_each(|why| outline.entry(1, Entry::new(FAINT, "Refuted:").and(PLAIN, why)));
    }
}
