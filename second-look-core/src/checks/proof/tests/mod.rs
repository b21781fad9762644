mod data;
mod mutants;
mod partial;
mod renames;

use crate::testing::reviewed;
use crate::{NoiseLabel, NoiseState, Review, Side};

type Files<'a> = &'a [(&'a str, &'a str)];

/// A review, with the files that it is of.
struct Case<'a> {
    review: Review,
    files: [Files<'a>; 2],
}

impl<'a> Case<'a> {
    fn new(base: Files<'a>, head: Files<'a>) -> Self {
        let review = reviewed(base, head);
        let skipped: Vec<_> = review.parts.iter().flat_map(|part| &part.not_done).collect();
        assert!(skipped.is_empty(), "{skipped:?} in {head:?}");
        Self { review, files: [base, head] }
    }

    /// The lines that are confirmed with this label, or with `None` those left to read: sorted, each
    /// trimmed and after its `-` or `+`, without the blank ones.
    fn lines(&self, label: Option<NoiseLabel>) -> Vec<String> {
        let parts = self.review.parts.iter().filter(|part| {
            part.noise.as_ref().filter(|noise| noise.state == NoiseState::Confirmed).map(|noise| noise.label) == label
        });
        let mut lines = Vec::new();
        for range in parts.flat_map(|part| &part.lines) {
            let file = self.review.files.iter().find(|file| file.path == range.path).unwrap();
            let path = file.old_path.as_ref().filter(|_| range.side == Side::Base).unwrap_or(&file.path).to_string();
            let text = self.files[range.side as usize].iter().find(|(own, _)| *own == path).unwrap().1;
            let own = text.lines().take(range.to as usize).skip(range.from as usize - 1).map(str::trim);
            let sign = if range.side == Side::Base { '-' } else { '+' };
            lines.extend(own.filter(|line| !line.is_empty()).map(|line| format!("{sign}{line}")));
        }
        lines.sort();
        lines
    }
}

/// [`Case::lines`] of a change to one file.
fn lines(path: &str, base: &str, head: &str, label: Option<NoiseLabel>) -> Vec<String> {
    Case::new(&[(path, base)], &[(path, head)]).lines(label)
}

/// Fails with every case for which `fault` has something to say.
fn check_all<T>(cases: impl IntoIterator<Item = T>, fault: impl Fn(T) -> Option<String>) {
    let faults: Vec<String> = cases.into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
