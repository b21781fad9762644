//! An edit with holes for what varies, and what applying it gives.

use std::fmt;
use std::ops::Range;

use crate::base::text::sentence;
use crate::checks::folds::tokens::{BOM, BREAK, END, NO_BREAK, START, closer, imbalance, is_space, is_word, nesting};

pub(super) const HOLES: usize = 4;

/// Each side of a rule is cut after this many bytes in a summary.
const SHOWN_BYTES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::checks::folds) enum Piece<'a> {
    Text(&'a str),
    /// Tokens with balanced brackets, which carry over as they are.
    Hole(usize),
}

/// `from` has each hole once, no two side by side, and some text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::checks::folds) struct Rule<'a> {
    pub from: Vec<Piece<'a>>,
    pub to: Vec<Piece<'a>>,
}

pub(in crate::checks::folds) struct Match {
    pub tokens: Range<usize>,
    holes: [Range<usize>; HOLES],
}

impl<'a> Piece<'a> {
    pub fn text(&self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl<'a> Rule<'a> {
    pub fn literal(from: &[&'a str], to: &[&'a str]) -> Self {
        let [from, to] = [from, to].map(|tokens| tokens.iter().copied().map(Piece::Text).collect());
        Self { from, to }
    }

    /// The token of `from` that is least likely to be everywhere.
    pub fn anchor(&self) -> &'a str {
        self.from.iter().filter_map(Piece::text).max_by_key(|text| (is_word(text), text.len())).unwrap_or(START)
    }

    /// Without what ties it to a line's start or end, as a summary gives it.
    pub fn anywhere(&self) -> Self {
        let is_kept = |piece: &Piece<'_>| !matches!(piece, Piece::Text(START | END));
        let [from, to] = [&self.from, &self.to].map(|side| side.iter().copied().filter(is_kept).collect());
        if self.is_one_sided() { self.clone() } else { Self { from, to } }
    }

    /// Whether it is about whole lines that it only adds, or only removes.
    pub fn is_one_sided(&self) -> bool {
        [&self.from, &self.to].iter().any(|side| side[..] == [Piece::Text(START), Piece::Text(END)])
    }

    /// Whether it reads as code on its own: each side closes its brackets, and starts with a word.
    pub fn is_clear(&self) -> bool {
        [&self.from, &self.to].into_iter().all(|side| {
            let texts: Vec<&str> = side.iter().map(|piece| piece.text().unwrap_or("_")).collect();
            let first = texts.iter().find(|text| !text.trim().is_empty() && ![START, END].contains(text));
            let is_quoted = texts.iter().filter(|text| matches!(**text, "\"" | "'")).count() % 2 == 0;
            let starts_well =
                |first: &&str| is_word(first) || texts[0] == START || ["\"", "'", "#", "@"].contains(first);
            imbalance(&texts) == (0, 0) && is_quoted && first.is_none_or(starts_well)
        })
    }

    pub fn is_of_layout(&self) -> bool {
        self.of_layout().is_some()
    }

    pub fn match_at(&self, tokens: &[&str], start: usize) -> Option<Match> {
        let (mut at, mut holes) = (start, <[Range<usize>; HOLES]>::default());
        for (index, piece) in self.from.iter().enumerate() {
            at = match *piece {
                Piece::Text(text) => (tokens.get(at) == Some(&text)).then_some(at + 1)?,
                Piece::Hole(hole) => {
                    holes[hole] = at..self.hole_end(index, tokens, at)?;
                    holes[hole].end
                }
            };
        }
        Some(Match { tokens: start..at, holes })
    }

    /// A hole takes as little as it can. At an end of the rule it takes only a name with its members and calls.
    fn hole_end(&self, index: usize, tokens: &[&str], start: usize) -> Option<usize> {
        let after = || self.from[index + 1..].iter().map_while(Piece::text);
        let before = index.checked_sub(1).and_then(|before| self.from[before].text());
        let is_last = index + 1 == self.from.len();
        let is_edge = before.is_none() || is_last;
        let is_member = |token: &str| is_word(token) || matches!(token, "." | "::" | "->" | "?.");
        if before.is_none()
            && (start.checked_sub(1).is_some_and(|at| is_member(tokens[at])) || !is_word(tokens.get(start)?))
        {
            return None;
        }
        let takes_commas =
            before.is_some_and(|text| nesting(text) > 0) && after().next().is_some_and(|text| nesting(text) < 0);
        let mut at = start;
        loop {
            if at > start && !is_last && after().zip(at..).all(|(text, at)| tokens.get(at) == Some(&text)) {
                return Some(at);
            }
            at = match tokens.get(at).copied().unwrap_or(END) {
                token if nesting(token) > 0 => closer(tokens, at)? + 1,
                token if is_edge && !is_member(token) => return (is_last && at > start).then_some(at),
                token if nesting(token) < 0 || token == END || token == BREAK || token == "," && !takes_commas => {
                    return None;
                }
                _ => at + 1,
            };
        }
    }

    /// Its matches from left to right, none inside another.
    pub fn matches<'t>(&'t self, tokens: &'t [&str]) -> impl Iterator<Item = Match> + 't {
        let mut at = 0;
        std::iter::from_fn(move || {
            let found = (at..tokens.len()).find_map(|start| self.match_at(tokens, start))?;
            at = found.tokens.end;
            Some(found)
        })
    }

    pub fn side(pieces: &[Piece<'_>]) -> String {
        let mut shown = String::new();
        for piece in pieces {
            match *piece {
                Piece::Hole(hole) => shown += &format!("${}", hole + 1),
                Piece::Text(START | END) => {}
                Piece::Text(BREAK) => shown += " ⏎ ",
                Piece::Text("\r") => shown += "<CR>",
                Piece::Text(text) => shown += text.trim_start_matches('\n'),
            }
        }
        // The cut falls between tokens, so that it leaves no part of a value that is hidden when whole.
        let shown = sentence(&shown, usize::MAX);
        let cut = shown.get(..SHOWN_BYTES).and_then(|start| start.rfind(' ')).filter(|_| shown.len() > SHOWN_BYTES);
        cut.map_or(shown.clone(), |at| format!("{} …", &shown[..at]))
    }

    /// Words for an edit that has nothing to quote.
    fn of_layout(&self) -> Option<&'static str> {
        let count = |side: &[Piece<'_>], text| side.iter().filter(|piece| piece.text() == Some(text)).count();
        let is_layout = |text: &str| is_space(text) || [BOM, NO_BREAK, BREAK, "\r"].contains(&text);
        let rest = |side: &[Piece<'a>]| {
            side.iter().copied().filter(|it| !it.text().is_some_and(is_layout)).collect::<Vec<_>>()
        };
        let named = [
            (BOM, "a byte order mark is removed", "a byte order mark is added"),
            ("\r", "a line ends in LF, not CRLF", "a line ends in CRLF, not LF"),
            (NO_BREAK, "a file gets its final line break", "a file loses its final line break"),
        ];
        let differing = named.into_iter().find(|named| count(&self.from, named.0) != count(&self.to, named.0));
        let words = differing.map(|(text, removed, added)| if count(&self.from, text) > 0 { removed } else { added });
        (rest(&self.from) == rest(&self.to)).then(|| words.unwrap_or("only white space changes"))
    }
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [&self.from, &self.to].map(|side| Self::side(side));
        // A scrap of code, or one of several words, would run into the words around it.
        let has_words = |side: &String| side.replace(", ", ",").contains(' ');
        let is_scrap = !self.is_clear() || sides.iter().any(|side| matches!(side.len(), 1..=3) || has_words(side));
        let [from, to] = sides.map(|side| if is_scrap && !side.is_empty() { format!("`{side}`") } else { side });
        match self.of_layout() {
            Some(words) => out.write_str(words),
            None if from.is_empty() => write!(out, "{to} is added"),
            None if to.is_empty() => write!(out, "{from} is removed"),
            None => write!(out, "{from} becomes {to}"),
        }
    }
}

/// `tokens` with the rules applied wherever they match, also inside holes. Where two match, the first wins.
pub(super) fn apply<'a>(rules: &[&Rule<'a>], tokens: &[&'a str]) -> Vec<&'a str> {
    let (mut applied, mut at) = (Vec::with_capacity(tokens.len()), 0);
    while at < tokens.len() {
        let Some((rule, found)) = rules.iter().find_map(|rule| Some((rule, rule.match_at(tokens, at)?))) else {
            applied.push(tokens[at]);
            at += 1;
            continue;
        };
        for piece in &rule.to {
            match *piece {
                Piece::Text(text) => applied.push(text),
                Piece::Hole(hole) => applied.extend(apply(rules, &tokens[found.holes[hole].clone()])),
            }
        }
        at = found.tokens.end;
    }
    applied
}
