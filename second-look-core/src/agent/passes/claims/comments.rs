//! The comments and docstrings that a change adds.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::agent::gate::Quotable;
use crate::agent::session::{Stop, Work};
use crate::base::text::{Text, squeezed};
use crate::lang::role::Role;
use crate::{FileChange, Part, RepoPath, Review, Side};

/// Longer ones come before those that they start with.
const OPENERS: &[&str] = &[
    "<!--", "r\"\"\"", "\"\"\"", "'''", "///", "//!", "//", "/**", "/*!", "/*", "(*", "{-", "--", "#", ";", "%", "* ",
];
const CLOSERS: &[&str] = &["-->", "\"\"\"", "'''", "*/", "*)", "-}"];

/// Whether a line starts as a comment does, in any language.
pub(crate) fn has_marker(line: &str) -> bool {
    OPENERS.iter().any(|marker| line.trim_start().starts_with(marker))
}

/// The words of `text` on one line, without the comment markers that start and end its lines.
pub(crate) fn without_markers(text: &str) -> String {
    let bare = |line: &str| {
        let line = line.trim();
        let line = CLOSERS.iter().find_map(|marker| line.strip_suffix(marker)).unwrap_or(line);
        match OPENERS.iter().find(|marker| line.starts_with(**marker)) {
            Some(marker) if marker.len() == 1 => line.trim_start_matches(marker).to_owned(),
            Some(marker) => line[marker.len()..].to_owned(),
            None => if line == "*" { "" } else { line }.to_owned(),
        }
    };
    squeezed(&text.lines().map(bare).collect::<Vec<_>>().join(" "))
}

/// Comment lines that follow each other, of which the change adds some.
pub(super) struct Comment<'r> {
    pub path: &'r RepoPath,
    /// Each added line, with its part.
    pub added: Vec<(u32, &'r Part)>,
    /// Its words, on one line.
    pub text: String,
    words: Quotable,
}

impl<'r> Comment<'r> {
    /// The line at which `quote` starts, and its part, if it stands here and is at least partly added.
    pub fn find(&self, quote: &str) -> Option<(u32, &'r Part)> {
        let added = |lines: RangeInclusive<u32>| {
            self.added.iter().find(|(line, _)| lines.contains(line)).map(|&(_, part)| (*lines.start(), part))
        };
        self.words.find(quote).into_iter().find_map(added)
    }
}

/// The comments that `parts` add, by file and line.
pub(super) fn added<'r>(work: &Work<'_>, review: &'r Review, parts: &[&'r Part]) -> Result<Vec<Comment<'r>>, Stop> {
    let mut by_file: BTreeMap<&RepoPath, BTreeMap<u32, &Part>> = BTreeMap::new();
    for &part in parts {
        for range in part.lines.iter().filter(|range| range.side == Side::Head) {
            by_file.entry(&range.path).or_default().extend((range.from..=range.to).map(|line| (line, part)));
        }
    }
    let mut comments = Vec::new();
    for file in &review.files {
        let Some(added) = by_file.get(&file.path) else { continue };
        work.session.options.cancel.check()?;
        let text = work.gate.changed_text(file, Side::Head)?;
        let lines: Vec<(u32, String)> = lines(work, file, &text, added).into_iter().collect();
        for block in lines.chunk_by(|(above, _), (below, _)| above + 1 == *below) {
            let worded = block.iter().filter(|(_, words)| words.contains(char::is_alphabetic));
            let added: Vec<_> = worded.filter_map(|(line, _)| Some((*line, *added.get(line)?))).collect();
            if !added.is_empty() {
                let words = Quotable::new(block.iter().map(|(line, words)| (*line, words.as_str())));
                let text = squeezed(&block.iter().map(|(_, words)| format!("{words} ")).collect::<String>());
                comments.push(Comment { path: &file.path, added, text, words });
            }
        }
    }
    Ok(comments)
}

/// The words of each line that has a comment. Without a grammar, only a line that starts with a marker counts.
fn lines(work: &Work<'_>, file: &FileChange, text: &Text, added: &BTreeMap<u32, &Part>) -> BTreeMap<u32, String> {
    let touched = |rows: Range<u32>| added.range(rows.start + 1..rows.end.max(rows.start) + 1).next().is_some();
    let mut lines: BTreeMap<u32, String> = BTreeMap::new();
    match work.gate.outline(&file.path, text, touched) {
        Some(outline) => {
            for comment in outline.comments {
                let written = text.as_str().get(comment.clone()).unwrap_or_default();
                for (line, words) in (text.row_of(comment.start) + 1..).zip(written.lines()) {
                    lines.entry(line).or_default().extend([without_markers(words).as_str(), " "]);
                }
            }
        }
        None if Role::of(&file.path) == Role::Docs => {}
        None => {
            let marked = (0..text.line_count()).filter(|&row| has_marker(text.line(row)));
            lines.extend(marked.map(|row| (row + 1, without_markers(text.line(row)))));
        }
    }
    lines
}
