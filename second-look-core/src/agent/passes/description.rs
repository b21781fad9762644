//! What the author said of a change, and what may be quoted from it.

use super::evidence::{reason, reworded, sentences};
use crate::agent::gate::{Quotable, Share, Task};
use crate::base::html_comments::html_comments;
use crate::base::text::{squeezed, words};
use crate::{Gate, Review};

/// The title with the description.
pub(crate) struct Description {
    text: String,
    /// As readers see it, so without HTML comments.
    pub seen: String,
}

impl Description {
    pub fn of(gate: &Gate, review: &Review) -> Self {
        let body = review.description.as_deref().unwrap_or_default();
        let title = review.title.as_deref().filter(|title| !body.starts_with(title)).unwrap_or_default();
        // GitHub renders the two apart, so a title must not open a block that takes in the body.
        let lead = if title.is_empty() || title.starts_with(char::is_alphabetic) { "" } else { "Title: " };
        let text = format!("{lead}{title}\n\n{body}").trim().to_owned();
        let (redacted, mut seen, mut done) = (gate.redacted(&text), String::new(), 0);
        for comment in html_comments(&redacted) {
            seen.push_str(&redacted[done..comment.start]);
            done = comment.end;
        }
        Self { text, seen: seen + &redacted[done..] }
    }

    pub fn is_empty(&self) -> bool {
        self.seen.trim().is_empty()
    }

    pub fn show(&self, task: &mut Task<'_>, share: Share) {
        match self.is_empty() {
            true => task.say("The change has no description."),
            false => task.say("The description:").page("description", share, &self.text),
        };
    }

    /// Whether readers see these words in it.
    pub fn holds(&self, quote: &str) -> bool {
        !Quotable::of(&self.seen).find(quote).is_empty()
    }

    /// `quote`, or the one sentence of it that `quote` plainly rewords.
    pub fn meant(&self, quote: &str) -> Option<String> {
        if self.holds(quote) { Some(quote.to_owned()) } else { reworded(quote, self.sentences()) }
    }

    /// A line's end may or may not end a sentence, so both readings are given.
    pub fn sentences(&self) -> Vec<String> {
        let paragraphs = self.seen.replace('\r', "").split("\n\n").map(squeezed).collect::<Vec<_>>();
        let items = self.seen.lines().filter_map(|line| line.trim_start().strip_prefix(['-', '*']));
        paragraphs.iter().map(String::as_str).chain(items).flat_map(sentences).map(squeezed).collect()
    }

    /// The report of a manual check, or why `quote` is none.
    pub fn manual_check(&self, quote: &str) -> Result<String, &'static str> {
        let places = Quotable::of(&self.seen).find(quote);
        let is_unticked =
            |line: &str| line.trim_start_matches(|c: char| c != '[' && !c.is_alphabetic()).starts_with("[ ]");
        let is_done = |first: u32| !self.seen.lines().nth(first as usize - 1).is_some_and(is_unticked);
        let is_denied = || {
            let (seen, quote) = (squeezed(&self.seen), squeezed(quote));
            let before = seen.split_once(quote.as_str()).map_or("", |(before, _)| before);
            let clause = before.rsplit(['.', '!', '?', ':', ';', ',', '-', ']']).next().unwrap_or_default();
            // The `t` is that of "haven't".
            words(&clause.to_lowercase()).any(|word| matches!(word, "not" | "never" | "t" | "nobody" | "cannot"))
        };
        match places.first() {
            None => Err("a quoted manual check is not in the description"),
            Some(_) if quote.trim().chars().count() < 8 => Err("a quoted manual check is too short to show anything"),
            Some(lines) if !is_done(*lines.start()) => Err("a quoted manual check has a box that is not ticked"),
            Some(_) if is_denied() => Err("a quoted manual check leaves out the words that deny it"),
            Some(_) => Ok(reason(quote)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Change, MemorySnapshot, SessionOptions};

    #[test]
    fn no_title_brings_a_hidden_comment_into_view() {
        let change = Change::new(MemorySnapshot::new(), MemorySnapshot::new());
        for title in ["Tidy", "~~~ tidy", "``` tidy", "1. ~~~"] {
            let description = Some("   <!-- hidden words -->".to_owned());
            let review = Review { title: Some(title.to_owned()), description, ..Review::default() };
            let said = Description::of(&Gate::new(&change, &review, &SessionOptions::new()).unwrap(), &review);
            assert!(said.seen.contains(title) && !said.holds("hidden words"), "{title}");
        }
    }
}
