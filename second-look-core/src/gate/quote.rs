//! Finds a model's quote in the text that it was shown.

use std::ops::RangeInclusive;

use crate::text::Text;
use crate::{Citation, Within};

/// A shorter quote shows nothing, unless it is all of its line.
const SHORTEST_BYTES: usize = 4;
const LONGEST_BYTES: usize = 2_000;

/// How far a quote may reach from the line that is cited.
const REACH_LINES: u32 = 40;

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

    /// The lines of each place where `quote` stands. A quote with no letter or digit stands nowhere.
    pub fn find(&self, quote: &str) -> Vec<RangeInclusive<u32>> {
        let quote = squeezed(quote);
        if !quote.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let line = |at: usize| self.starts[self.starts.partition_point(|&(start, _)| start <= at) - 1].1;
        self.squeezed.match_indices(&quote).map(|(at, _)| line(at)..=line(at + quote.len() - 1)).collect()
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
