//! A part's diff, row by row.

use std::borrow::Cow;

use second_look_core::escape::hidden_in_code;
use second_look_core::lines::notebook_line;
use serde::{Deserialize, Serialize};

use super::folds::Folding;
use super::words::{clip, count};
use super::{Anchor, Location, PartView, Places, ViewOptions};
use crate::escape::visible;
use crate::{Excerpt, ExcerptLine, Focus, Part, Passage, Review, Side, Start};

/// A line is cut after this many characters.
const LONGEST_LINE: usize = 1000;

/// One row of a part's diff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Row {
    /// Starts the rows of a file.
    #[non_exhaustive]
    File {
        /// The part's first changed line in it.
        at: Location,
    },
    /// Starts lines that follow each other. Unless it comes right after a file's row, lines are left out before it.
    #[non_exhaustive]
    Passage {
        /// Where they start, such as `line 12`.
        text: String,
    },
    /// A line of the file.
    Line(LineRow),
    /// Stands for the part's lines of one fold. These rows come first.
    #[non_exhaustive]
    #[serde(rename_all = "camelCase")]
    Fold {
        /// The fold's id, for [`ViewOptions::unfold`].
        fold: String,
        /// How many of its lines the part has. It may have just the example.
        lines: usize,
        /// Whether those lines have rows too.
        is_open: bool,
        /// Such as `80 lines folded: fetch becomes load, in 41 places`.
        text: String,
        /// Its places and exceptions, in the one part that has its example or its first place.
        notes: Vec<String>,
    },
    /// Stands for changed lines that need no reading. [`ViewOptions::all`] gives them, as does naming their part.
    #[non_exhaustive]
    Summary {
        /// How many.
        lines: usize,
        /// What is known of them.
        text: String,
    },
}

/// A removed, added or unchanged line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LineRow {
    /// What the part does to it.
    pub change: LineKind,
    /// Its number in the base, from 1. An added line has none, nor has one that was read and has gone.
    pub base: Option<u32>,
    /// Its number in the head, from 1. A removed line has none.
    pub head: Option<u32>,
    /// Where it really is, if a closed fold has brought it here from another place. It then has neither number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Start>,
    /// What is odd about it, if it is an exception to a fold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub odd: Option<String>,
    /// Why to read it first, if it is among its part's [`Part::focus`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<String>,
    /// Its text, without its line ending, and with secrets' values hidden unless they were asked for.
    pub spans: Vec<RowSpan>,
    /// Whether that is what a notebook's JSON string holds, and so not the file's own text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_decoded: bool,
    /// How many characters are cut from its end.
    pub cut: usize,
    /// Whether it is a changed line that ends its file with no line break.
    pub lacks_break: bool,
    /// For a line that was edited, the index of its other version among the part's rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<usize>,
    /// What stands under it.
    pub anchors: Vec<Anchor>,
}

/// What a part does to a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LineKind {
    /// Nothing.
    Unchanged,
    /// It removes it.
    Removed,
    /// It adds it.
    Added,
    /// Another part adds it.
    Elsewhere,
    /// It adds it, and a closed fold accounts for it. It is given only as context.
    Folded,
    /// It is a line of a copy's original, which the copy has in another form or not at all.
    Original,
}

/// A piece of a line that is drawn in one style.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RowSpan {
    /// Its text. Of the characters that a terminal obeys, it holds only tabs.
    pub text: String,
    /// What it is.
    pub role: SpanRole,
    /// Whether it is among the words that an edit changed. A line that is wholly new or gone has none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_changed: bool,
}

/// What a [`RowSpan`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpanRole {
    /// The file's own text.
    Text,
    /// One control, bidirectional or invisible character, written as `<U+202E>`.
    Hidden,
    /// A word of the language, or a heading. This role and those below need [`ViewOptions::syntax`].
    Keyword,
    /// A string, a character or a pattern.
    String,
    /// A comment.
    Comment,
    /// A number, or the name of a constant.
    Constant,
    /// The name of a type.
    Type,
    /// The name of a function, or a key of a data file.
    Function,
}

struct Rows<'a> {
    places: Places<'a>,
    longest: usize,
    folding: &'a Folding<'a>,
}

/// The part with the lines that get rows of their own. `None` if one row stands for them all.
pub(super) fn in_sight<'a>(part: &PartView, review: &'a Review) -> Option<Cow<'a, Part>> {
    match part.is_summed_up {
        true if part.is_marked => None,
        true => part.of(review).abridged(&review.findings).map(Cow::Owned),
        false => Some(Cow::Borrowed(part.of(review))),
    }
}

/// Gives each part its rows. `excerpts` has those of the parts that are [`in_sight`], in their order.
pub(super) fn fill(
    parts: &mut [PartView],
    review: &Review,
    excerpts: &[Excerpt],
    folding: &Folding<'_>,
    options: &ViewOptions,
) {
    let rows = Rows { places: Places::of(review), longest: options.limit(LONGEST_LINE), folding };
    let mut excerpts = excerpts.iter();
    for part in parts {
        let shown = in_sight(part, review);
        let excerpt = shown.as_ref().and_then(|_| excerpts.next());
        let mut own = excerpt.map_or_else(Vec::new, |excerpt| rows.of(excerpt, &part.of(review).focus));
        own.splice(0..0, shown.as_ref().and_then(|shown| folding.news(shown)));
        own.splice(0..0, shown.iter().flat_map(|shown| folding.rows(part.number, shown)));
        let lines = part.added + part.removed - shown.as_ref().map_or(0, |shown| shown.changed_lines() as usize);
        if lines > 0 || shown.is_none() {
            let size = count(lines, if own.is_empty() { "line" } else { "more line" });
            let text = match &part.of(review).noise {
                _ if part.is_marked && !part.is_confirmed => format!("{size}: reviewed"),
                Some(_) if !part.is_confirmed => format!("{size} not shown"),
                Some(_) => format!("{size}: {}", part.noise.as_deref().unwrap_or_default()),
                None => format!("{size} of the lock file not shown"),
            };
            own.push(Row::Summary { lines, text });
        }
        part.rows = Some(own);
    }
}

impl Rows<'_> {
    fn of(&self, excerpt: &Excerpt, focus: &[Focus]) -> Vec<Row> {
        let mut rows = Vec::new();
        for of_file in excerpt.passages.chunk_by(|a, b| a.path == b.path) {
            let first = of_file[0].lines.iter().find_map(changed_at);
            rows.push(Row::File { at: self.places.at(&of_file[0].path, first) });
            of_file.iter().for_each(|passage| self.passage(passage, focus, &mut rows));
        }
        rows
    }

    fn passage(&self, Passage { path, lines, .. }: &Passage, focus: &[Focus], rows: &mut Vec<Row>) {
        let text = match lines.iter().find_map(|line| line.head) {
            Some(line) => format!("line {line}"),
            None if lines.iter().all(|line| line.gone) => "lines that you read".to_owned(),
            None => format!("line {} of the base", lines.iter().find_map(|line| line.base).unwrap_or(1)),
        };
        rows.push(Row::Passage { text });
        // A carriage return is news only beside a line that has none.
        let is_crlf = lines.iter().all(|line| line.text.ends_with("\r\n") || !line.text.ends_with('\n'));
        let why_first = |(side, line): (Side, u32)| {
            let holds = |own: &&Focus| own.side == side && (own.from..=own.to).contains(&line) && own.path == *path;
            focus.iter().find(holds).map(|own| own.why.clone())
        };
        for line in lines {
            let text = line.text.strip_suffix(if is_crlf { "\r\n" } else { "\n" }).unwrap_or(&line.text);
            let decoded = notebook_line(path, text);
            let (text, cut) = clip(decoded.as_deref().unwrap_or(text), self.longest);
            rows.push(Row::Line(LineRow {
                change: match line.changed() {
                    Some(Side::Base) => LineKind::Removed,
                    Some(Side::Head) => LineKind::Added,
                    None if line.origin.is_some() => LineKind::Original,
                    None if line.folded => LineKind::Folded,
                    None if line.elsewhere => LineKind::Elsewhere,
                    None => LineKind::Unchanged,
                },
                base: line.base.filter(|_| line.origin.is_none()),
                head: line.head,
                origin: line.origin.clone(),
                odd: line.head.filter(|_| !line.elsewhere).and_then(|line| self.folding.note(path, line)),
                focus: changed_at(line).and_then(why_first),
                spans: spans(text),
                is_decoded: decoded.is_some(),
                cut,
                lacks_break: line.changed().is_some() && !line.text.ends_with('\n'),
                pair: None,
                anchors: Vec::new(),
            }));
        }
    }
}

fn changed_at(line: &ExcerptLine) -> Option<(Side, u32)> {
    line.changed().zip(line.head.or(line.base)).filter(|_| line.origin.is_none())
}

fn spans(text: &str) -> Vec<RowSpan> {
    let own = |text: &str| {
        (!text.is_empty()).then(|| RowSpan { text: text.to_owned(), role: SpanRole::Text, is_changed: false })
    };
    let (mut spans, mut done) = (Vec::new(), 0);
    for (at, c) in hidden_in_code(text) {
        spans.extend(own(&text[done..at]));
        done = at + c.len_utf8();
        spans.push(RowSpan { text: visible(&text[at..done]).into_owned(), role: SpanRole::Hidden, is_changed: false });
    }
    spans.extend(own(&text[done..]));
    spans
}
