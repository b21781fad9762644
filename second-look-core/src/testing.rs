//! What this crate's tests share.

use crate::{Change, MemorySnapshot, Options, Review, review};

pub fn snapshot(files: &[(&str, &str)]) -> MemorySnapshot {
    files.iter().fold(MemorySnapshot::new(), |snapshot, &(path, content)| snapshot.file(path, content))
}

/// The review of a change between two sets of files.
pub fn reviewed(base: &[(&str, &str)], head: &[(&str, &str)]) -> Review {
    review(&Change::new(snapshot(base), snapshot(head)), &Options::new()).unwrap()
}

/// The review of a change to one file.
pub fn edited(path: &str, base: &str, head: &str) -> Review {
    reviewed(&[(path, base)], &[(path, head)])
}

/// The review of a change written as a diff: a line that starts with `-` is only in the base, one
/// with `+` only in the head. The first character of every line is dropped.
pub fn diffed(files: &[(&str, &str)]) -> Review {
    review(&changed(files), &Options::new()).unwrap()
}

/// The change itself that [`diffed`] reviews.
pub fn changed(files: &[(&str, &str)]) -> Change {
    let side = |other: char| {
        files.iter().fold(MemorySnapshot::new(), |snapshot, &(path, diff)| {
            let lines = diff.strip_prefix('\n').unwrap_or(diff).lines().filter(|line| !line.starts_with(other));
            let content: String = lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect();
            if content.is_empty() { snapshot } else { snapshot.file(path, content) }
        })
    };
    Change::new(side('+'), side('-'))
}
