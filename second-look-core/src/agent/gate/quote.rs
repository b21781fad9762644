//! Finds a model's quote in the text that it was shown.

use std::ops::RangeInclusive;

use crate::base::text::{Text, squeezed};
use crate::{Citation, Within};

/// A shorter quote shows nothing, unless it is all of its line.
const SHORTEST_BYTES: usize = 4;
const LONGEST_BYTES: usize = 2_000;

/// How far a quote may reach from the line that is cited.
const REACH_LINES: u32 = 40;

/// A quote that stands in several places is taken to mean the nearest, if that is this near.
const SLIP_LINES: u32 = 3;

/// Lines in which a quote can be found, whatever white space either has.
pub(crate) struct Quotable {
    squeezed: String,
    /// Where each line starts in it, and that line's number.
    starts: Vec<(usize, u32)>,
}

impl Quotable {
    /// These lines, each with its number.
    pub fn new<'a>(lines: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let (mut squeezed, mut starts) = (String::new(), Vec::new());
        for (number, line) in lines {
            starts.push((squeezed.len(), number));
            line.split_whitespace().for_each(|word| squeezed.extend([word, " "]));
        }
        Self { squeezed, starts }
    }

    /// All of a text, with its lines numbered from 1.
    pub fn of(text: &str) -> Self {
        Self::new((1..).zip(text.lines()))
    }

    /// The lines of each place where `quote` stands. A quote with no letter or digit stands nowhere, and
    /// nor does one that cuts a word or a number, as `limit = 3` does in `limit = 30`.
    pub fn find(&self, quote: &str) -> Vec<RangeInclusive<u32>> {
        self.places(quote, false)
    }

    /// The same for text that a person selected, which may start or end anywhere.
    pub fn find_selected(&self, text: &str) -> Vec<RangeInclusive<u32>> {
        self.places(text, true)
    }

    fn places(&self, quote: &str, may_cut: bool) -> Vec<RangeInclusive<u32>> {
        let quote = squeezed(quote);
        if !quote.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let line = |at: usize| self.starts[self.starts.partition_point(|&(start, _)| start <= at) - 1].1;
        let cuts = |at: usize| {
            runs_on(quote.chars().next(), self.squeezed[..at].chars().rev())
                || runs_on(quote.chars().next_back(), self.squeezed[at + quote.len()..].chars())
        };
        let starts = self.squeezed.match_indices(&quote).map(|(at, _)| at).filter(|&at| may_cut || !cuts(at));
        starts.map(|at| line(at)..=line(at + quote.len() - 1)).collect()
    }
}

/// Whether the word or number at a quote's `edge` goes on beyond it. Only ASCII counts, since some scripts put
/// no space between words.
fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let Some(edge) = edge.filter(char::is_ascii_alphanumeric) else { return false };
    match (beyond.next(), beyond.next()) {
        (Some('_'), Some(next)) => next.is_ascii_alphanumeric(),
        (Some('.'), Some(next)) => edge.is_ascii_digit() && next.is_ascii_digit(),
        (next, _) => next.is_some_and(|next| next.is_ascii_alphanumeric()),
    }
}

/// The citation, if `quote` stands in `text` on or across `line`. `path` names the text.
pub(crate) fn cite(text: &Text, within: Within, path: &str, line: u32, quote: &str) -> Result<Citation, String> {
    if line == 0 || line > text.line_count() {
        return Err(format!("{path} has no such line as was cited"));
    }
    let quote = squeezed(quote);
    if quote.len() > LONGEST_BYTES || quote.len() < SHORTEST_BYTES && quote != text.line(line - 1).trim() {
        return Err(format!("a quote from {path} is too short or too long to show anything"));
    }
    let near = line.saturating_sub(REACH_LINES).max(1)..=text.line_count().min(line + REACH_LINES);
    let places = Quotable::new(near.map(|number| (number, text.line(number - 1)))).find(&quote);
    match places.into_iter().find(|lines| lines.contains(&line)) {
        Some(lines) => Ok(Citation { within, path: path.to_owned(), line: *lines.start(), to: *lines.end(), quote }),
        None => Err(format!("a quote is not at the cited line of {path}")),
    }
}

/// As [`cite`], among the lines that `is_shown` accepts. It mends a slip that has one reading: a wrong line
/// number, or a number and a sign that were copied with the line.
pub(crate) fn cite_near(
    text: &Text,
    within: Within,
    path: &str,
    line: u32,
    quote: &str,
    is_shown: impl Fn(u32) -> bool,
) -> Result<Citation, String> {
    let near = |quote: &str| {
        let why = match cite(text, within, path, line, quote) {
            Ok(citation) if (citation.line..=citation.to).any(&is_shown) => return Ok(citation),
            Ok(_) => format!("the model cited a line of {path} that it had not read"),
            Err(why) => why,
        };
        let places = Quotable::of(text.as_str()).find(quote);
        let mut starts: Vec<u32> = places.iter().map(|lines| *lines.start()).filter(|&at| is_shown(at)).collect();
        starts.dedup();
        starts.sort_by_key(|at| at.abs_diff(line));
        let is_meant = |at: u32, next: u32| at.abs_diff(line) <= SLIP_LINES && at.abs_diff(line) < next.abs_diff(line);
        match starts[..] {
            [only] => cite(text, within, path, only, quote),
            [at, next, ..] if is_meant(at, next) => cite(text, within, path, at, quote),
            _ => Err(why),
        }
    };
    let bare = quote.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    let bare = bare.strip_prefix(['+', '-']).unwrap_or(bare);
    near(quote).or_else(|why| if bare == quote.trim_start() { Err(why) } else { near(bare).map_err(|_| why) })
}

#[cfg(test)]
mod tests {
    use super::Quotable;

    #[test]
    fn a_quote_may_not_cut_a_word_or_a_number() {
        let text = Quotable::of(
            "READ_LIMIT = 30\nrate = 2.5 + 10_000\nIt is unsafe to share. _Never null_. 合計は負にならない",
        );
        for cut in ["READ_LIMIT = 3", "LIMIT = 30", "rate = 2", "5 + 10_000", "2.5 + 10", "safe to share"] {
            assert!(text.find(cut).is_empty() && !text.find_selected(cut).is_empty(), "{cut}");
        }
        for whole in ["READ_LIMIT = 30", "= 2.5", "unsafe to share", "Never null", "負にならない"] {
            assert_eq!(text.find(whole).len(), 1, "{whole}");
        }
    }
}
