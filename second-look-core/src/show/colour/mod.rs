//! What each piece of a file is, so that it can be given a colour.

mod lexical;
#[cfg(all(test, feature = "all-languages"))]
mod tests;
mod tree;

use std::ops::Range;

use crate::base::text::Text;
use crate::lang::syntax::{self, Outline};
use crate::{Cancel, EntityKind, RepoPath};

/// What a piece of code is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// A word of the language, or a heading.
    Keyword,
    /// A string, a character or a pattern.
    String,
    /// A comment.
    Comment,
    /// A number, or a name in capitals or of the language's own, such as `true`.
    Constant,
    /// The name of a type.
    Type,
    /// The name of a function, or a key of a data file.
    Function,
}

/// Bytes of a text with what they are, in order and without overlap.
type Pieces = Vec<(Range<usize>, Syntax)>;

/// What is kept of one version of a file for showing it. A file that cannot be read has nothing.
#[derive(Default)]
pub(super) struct Parsed {
    pieces: Pieces,
    /// The rows of each function, outer ones first.
    functions: Vec<Range<u32>>,
}

impl Parsed {
    pub fn of(path: &RepoPath, text: &Text, cancel: &Cancel) -> Self {
        let Some(language) = syntax::language_of(path, text.as_str()) else {
            return Self { pieces: lexical::pieces(path, text), functions: Vec::new() };
        };
        let Ok(tree) = syntax::parse(language, text.as_str(), cancel) else { return Self::default() };
        let items = Outline::of(language, &tree, text, |_| true).items.into_iter();
        let functions = items.filter(|item| item.is_called() || item.kind == EntityKind::Test).map(|item| item.rows);
        let mut pieces = tree::pieces(&tree, text.as_str());
        if language.component.is_some() {
            let scripts = syntax::read_bytes(&tree, text.as_str().len());
            pieces
                .retain(|(piece, _)| scripts.iter().any(|bytes| bytes.start <= piece.start && piece.end <= bytes.end));
            let is_markup =
                |piece: &Range<usize>| scripts.iter().all(|it| piece.end <= it.start || it.end <= piece.start);
            pieces.extend(lexical::pieces(path, text).into_iter().filter(|(piece, _)| is_markup(piece)));
            pieces.sort_by_key(|(piece, _)| piece.start);
        }
        Self { pieces, functions: functions.collect() }
    }

    /// The pieces within `bytes`, counted from their start.
    pub fn pieces_in(&self, bytes: Range<usize>) -> Pieces {
        let first = self.pieces.partition_point(|(piece, _)| piece.end <= bytes.start);
        let within = |at: usize| at.clamp(bytes.start, bytes.end) - bytes.start;
        let pieces = self.pieces[first..].iter().take_while(|(piece, _)| piece.start < bytes.end);
        pieces.map(|(piece, syntax)| (within(piece.start)..within(piece.end), *syntax)).collect()
    }

    /// The rows of the innermost function that holds `row`.
    pub fn function_at(&self, row: u32) -> Option<Range<u32>> {
        let started = self.functions.partition_point(|rows| rows.start <= row);
        self.functions[..started].iter().rev().find(|rows| rows.contains(&row)).cloned()
    }
}
