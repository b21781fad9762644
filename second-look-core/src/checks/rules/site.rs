//! One side of one changed file, as a rule sees it.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use tree_sitter::Tree;

use super::Mark;
use crate::base::text::{Text, is_word_char};
use crate::checks::outcome::{Hit, Place};
use crate::lang::examined::{Examined, Trees};
use crate::lang::role::Role;
use crate::lang::syntax::{self, Item};
use crate::{Noise, Side};

/// A rule reads no more of a line than this on each side of what it found.
const NEAR_BYTES: usize = 200;

/// Literals to look for all at once. The search is built when first used.
pub(super) struct Literals {
    written: &'static [&'static str],
    search: OnceLock<Option<AhoCorasick>>,
}

impl Literals {
    pub const fn new(written: &'static [&'static str]) -> Self {
        Self { written, search: OnceLock::new() }
    }
}

/// What a byte of a file is part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Code,
    Comment,
    String,
}

/// One of some [`Literals`], on a changed row.
pub(super) struct Found<'a> {
    pub literal: &'static str,
    pub at: usize,
    pub row: u32,
    /// Its line, up to it.
    pub before: &'a str,
    /// Its line, after it.
    pub after: &'a str,
}

pub(super) struct Site<'a> {
    pub examined: &'a Examined<'a>,
    pub side: Side,
    pub text: &'a Text,
    pub tree: Option<&'a Tree>,
}

impl<'a> Site<'a> {
    /// `None` if that side has no changed row.
    pub fn new(examined: &'a Examined<'a>, trees: &'a Trees, side: Side) -> Option<Self> {
        let text = examined.file.text(side).filter(|_| examined.file.changed_count(side) > 0)?;
        Some(Self { examined, side, text, tree: trees.get(side) })
    }

    /// Whether it is the project's own code, and neither noise nor a test's data.
    pub fn is_code(&self) -> bool {
        self.examined.language.is_some() && self.examined.noise.is_none()
    }

    pub fn is_test_data(&self) -> bool {
        self.examined.noise.as_ref().is_some_and(|noise| !Noise::sinks(noise))
    }

    pub fn may_hold_tests(&self) -> bool {
        let has_tests = || self.examined.outline(self.side).items.iter().any(|item| item.test);
        self.is_code() && (self.examined.role == Role::Test || has_tests())
    }

    /// The bytes of each run of changed rows.
    pub fn changed_bytes(&self) -> impl Iterator<Item = Range<usize>> {
        let rows = self.examined.file.hunks.iter().map(|hunk| hunk.rows(self.side));
        rows.map(|rows| self.text.start_of(rows.start)..self.text.start_of(rows.end))
    }

    /// Where the changed rows hold these literals, each at the start of a word.
    pub fn find(&self, literals: &'static Literals) -> Vec<Found<'a>> {
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(literals.written).ok();
        let Some(search) = literals.search.get_or_init(build) else { return Vec::new() };
        let source = self.text.as_str();
        let matches =
            self.changed_bytes().flat_map(|bytes| search.find_iter(aho_corasick::Input::new(source).range(bytes)));
        let found = matches.map(|found| self.found(literals.written[found.pattern()], found.start()));
        found
            .filter(|found| !(found.literal.starts_with(is_word_char) && found.before.ends_with(is_word_char)))
            .collect()
    }

    pub fn found(&self, literal: &'static str, at: usize) -> Found<'a> {
        let (source, row, end) = (self.text.as_str(), self.text.row_of(at), at + literal.len());
        let start = self.text.start_of(row).max(source.ceil_char_boundary(at.saturating_sub(NEAR_BYTES)));
        let stop = self.text.start_of(row + 1).min(source.floor_char_boundary(end + NEAR_BYTES));
        Found { literal, at, row, before: &source[start..at], after: source[end..stop].trim_end() }
    }

    /// `None` if that byte was not parsed.
    pub fn within(&self, at: usize) -> Option<Within> {
        syntax::read_bytes(self.tree?, self.text.as_str().len()).iter().find(|bytes| bytes.contains(&at))?;
        let node = self.tree?.root_node().descendant_for_byte_range(at, at + 1)?;
        let around = node.parent().filter(|_| !node.kind().ends_with("identifier"));
        let is = |words: &[&str]| {
            [Some(node), around].iter().flatten().any(|node| words.iter().any(|word| node.kind().contains(word)))
        };
        Some(if is(&["comment"]) {
            Within::Comment
        } else if is(&[
            "string",
            "heredoc",
            "nowdoc",
            "regex",
            "jsx_text",
            "str_text",
            "char_literal",
            "character_literal",
        ]) {
            Within::String
        } else {
            Within::Code
        })
    }

    /// Whether it is code. Without a tree, the start of its line decides.
    pub fn runs(&self, found: &Found<'_>) -> bool {
        let looks_like_code = || !found.before.contains(['"', '\'', '`', '#']) && !found.before.contains("//");
        self.within(found.at).map_or_else(looks_like_code, |within| within == Within::Code)
    }

    /// The innermost entity around a row.
    pub fn item_at(&self, row: u32) -> Option<&'a Item> {
        let outline = self.examined.outline(self.side);
        outline.item_at(row).map(|index| &outline.items[index])
    }

    pub fn place(&self, row: u32) -> Place {
        Place::row(self.examined.index, self.side, row)
    }

    /// The same for a removed and an added row that the diff sets against each other.
    pub fn hunk_key(&self, row: u32) -> String {
        format!("{:?}", self.examined.file.hunk_at(self.side, row).map(|hunk| hunk.head.start))
    }
}

impl Found<'_> {
    /// A mark that has moved if its line is elsewhere, whatever the layout.
    pub fn mark(&self, hit: Hit, edited: impl Into<String>) -> Mark {
        Mark { hit, moved: without_layout(&[self.before, self.literal, self.after].concat()), edited: edited.into() }
    }
}

/// Text without what a formatter would change.
pub(super) fn without_layout(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !",;".contains(*c)).map(|c| if c == '\'' { '"' } else { c }).collect()
}
