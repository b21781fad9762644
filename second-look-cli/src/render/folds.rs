//! The list of a review's folds, the largest first.

use super::outline::{Entry, Outline};
use super::page::style::{FAINT, PLAIN, WARNING};
use super::report::Report;
use super::words::{self, count};

const FOLDS: usize = 4;

pub fn outline(report: &Report<'_>) -> Outline {
    let mut outline = Outline::default();
    let folds: Vec<_> = report.review.folds.iter().zip(&report.view.folds).collect();
    if folds.is_empty() {
        return outline;
    }
    let lines = folds.iter().map(|(fold, _)| fold.folded_lines() as usize).sum();
    outline.heading("Folded", &format!("{}, {}", count(folds.len(), "fold"), count(lines, "line")));
    let (largest, rest) = words::split(&folds, report.limit(FOLDS));
    // An exception is news however small its fold is.
    let odd: Vec<_> = rest.iter().filter(|(fold, _)| !fold.exceptions.is_empty()).take(FOLDS).collect();
    let rest = rest.len() - odd.len();
    for (fold, view) in largest.iter().chain(odd) {
        let part = view.part.map(|number| format!(", part {number}")).unwrap_or_default();
        let size = format!("({}{part})", count(fold.folded_lines() as usize, "line"));
        outline.entry(0, Entry::new(PLAIN, &fold.summary).and(FAINT, size));
        view.places.iter().filter(|_| report.options.all).for_each(|text| outline.entry(1, Entry::new(FAINT, text)));
        view.exceptions.iter().for_each(|text| outline.entry(1, Entry::new(WARNING, "except:").and(PLAIN, text)));
    }
    if rest > 0 {
        outline.entry(0, Entry::new(FAINT, format!("and {}; --all lists them", count(rest, "more fold"))));
    }
    outline
}
