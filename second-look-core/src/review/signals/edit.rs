//! A part's changed lines as tokens, hunk by hunk.

use std::hash::BuildHasher;

use super::tokens::{is_word, tokens};
use crate::Side;
use crate::lang::data::notebook_line;
use crate::lang::examined::Examined;
use crate::review::parts::Sketch;

/// No more of a part's lines than this are looked at on each side.
const LINES: usize = 20_000;

/// A changed line that holds code.
pub(super) struct Line<'a> {
    pub row: u32,
    /// As written, with any comment.
    pub text: &'a str,
    /// Without comments.
    pub tokens: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub fn at(examined: &'a Examined<'a>, side: Side, row: u32) -> Option<Self> {
        let text = examined.file.text(side)?;
        let line = text.line(row);
        if let Some(code) = cell_code(examined, line) {
            let tokens: Vec<&str> = tokens(code).take_while(|token| *token != "#").collect();
            return (!tokens.is_empty()).then_some(Self { row, text: line, tokens });
        }
        // Without a grammar, only a comment that has its line to itself is known for one.
        if examined.language.is_none()
            && ["#", "//", "-- ", "/*", "* "].iter().any(|marker| line.trim_start().starts_with(marker))
        {
            return None;
        }
        if examined.outline(side).is_in_string(row) {
            let words = line.trim();
            return (!words.is_empty()).then(|| Self { row, text: line, tokens: vec![words] });
        }
        let code = examined.outline(side).code_in(text.as_str(), text.start_of(row)..text.start_of(row + 1));
        let tokens: Vec<&str> = code.flat_map(tokens).collect();
        (!tokens.is_empty()).then_some(Self { row, text: line, tokens })
    }

    /// Whether it holds more than brackets and punctuation.
    pub fn says_something(&self) -> bool {
        self.tokens.iter().any(|token| token.contains(char::is_alphanumeric))
    }

    /// The same for lines that differ only in their names and strings.
    pub fn shape(&self) -> u64 {
        let blank = |token: &&'a str| match token.bytes().next() {
            _ if is_word(token) => "a",
            Some(b'"' | b'\'') => "\"",
            _ => token,
        };
        foldhash::quality::FixedState::default().hash_one(self.tokens.iter().map(blank).collect::<Vec<_>>())
    }

    pub fn has(&self, wanted: &[&str]) -> bool {
        self.tokens.iter().any(|token| wanted.contains(token))
    }
}

/// The one stretch in which two versions of a line differ.
pub(super) struct Swap<'r> {
    /// The new version.
    pub line: &'r Line<'r>,
    pub before: &'r [&'r str],
    pub old: &'r [&'r str],
    pub new: &'r [&'r str],
    pub after: &'r [&'r str],
}

impl<'r> Swap<'r> {
    pub fn of(old: &'r Line<'r>, line: &'r Line<'r>) -> Self {
        let (old, new) = (&old.tokens, &line.tokens);
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let (old_end, new_end) = (old.len() - end, new.len() - end);
        Self {
            line,
            before: &old[..start],
            old: &old[start..old_end],
            new: &new[start..new_end],
            after: &old[old_end..],
        }
    }

    pub fn line_has(&self, wanted: &[&str]) -> bool {
        self.before.iter().chain(self.after).any(|token| wanted.contains(token))
    }
}

/// What is written in a line of a notebook's cell, up to its first escape, which may open a string.
fn cell_code<'a>(examined: &Examined<'_>, line: &'a str) -> Option<&'a str> {
    notebook_line(&examined.file.path, line)?;
    line.trim_start().strip_prefix('"')?.split(['\\', '"']).next()
}

/// The lines of one hunk that are in the part.
#[derive(Default)]
pub(super) struct Edit<'a> {
    pub removed: Vec<Line<'a>>,
    pub added: Vec<Line<'a>>,
}

/// A part of one file, ready for its signals to be read.
pub(super) struct Reading<'a> {
    pub sketch: &'a Sketch<'a>,
    pub examined: &'a Examined<'a>,
    pub edits: Vec<Edit<'a>>,
}

impl<'a> Reading<'a> {
    /// Of the part's rows for which `counts` holds.
    pub fn of(sketch: &'a Sketch<'a>, examined: &'a Examined<'a>, counts: impl Fn(Side, u32) -> bool) -> Self {
        let mut edits: std::collections::BTreeMap<(u32, u32), Edit<'a>> = Default::default();
        // Noise that sinks is not ranked by what it says.
        for side in Side::BOTH.into_iter().filter(|_| !sketch.sinks()) {
            let own = sketch.rows.iter().filter(|rows| rows.side == side && rows.file == examined.index);
            for line in own
                .flat_map(|rows| rows.rows.clone())
                .filter(|&row| counts(side, row))
                .take(LINES)
                .filter_map(|row| Line::at(examined, side, row))
            {
                let Some(hunk) = examined.file.hunk_at(side, line.row) else { continue };
                let edit = edits.entry((hunk.base.start, hunk.head.start)).or_default();
                if side == Side::Base { edit.removed.push(line) } else { edit.added.push(line) }
            }
        }
        Self { sketch, examined, edits: edits.into_values().collect() }
    }

    pub fn added(&self) -> impl Iterator<Item = &Line<'a>> {
        self.edits.iter().flat_map(|edit| &edit.added)
    }

    pub fn removed(&self) -> impl Iterator<Item = &Line<'a>> {
        self.edits.iter().flat_map(|edit| &edit.removed)
    }

    /// A row as written, changed or not.
    pub fn line(&self, side: Side, row: u32) -> &'a str {
        self.examined.file.text(side).map_or("", |text| text.line(row))
    }
}
