//! The words that a text seems to declare, by the keyword before them. It finds every type, and every function of
//! Go and Rust, among some words that only look so.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::Word;
use crate::base::text::is_word_char;

/// What starts a C# extension method's parameters.
const EXTENDS: &str = "(this ";

#[rustfmt::skip]
const KEYWORDS: [&str; 13] = [
    "class ", "struct ", "interface ", "enum ", "record ", "trait ", "type ", "fn ", "func ", "mod ", "macro_rules! ",
    "delegate ", EXTENDS,
];

/// No more than this stands between a keyword and its name.
const REACH: usize = 200;

static SEARCH: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| AhoCorasick::new(KEYWORDS).ok());

pub(super) fn words(text: &str) -> impl Iterator<Item = Word> {
    SEARCH.iter().flat_map(move |search| search.find_iter(text)).filter_map(move |found| {
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        let after = &after[..after.floor_char_boundary(REACH)];
        let name = match KEYWORDS[found.pattern()] {
            EXTENDS => last_word(&before[before.floor_char_boundary(before.len().saturating_sub(REACH))..]),
            _ if before.ends_with(is_word_char) => return None,
            "delegate " => last_word(after.split('(').next()?),
            "func " if after.starts_with('(') => first_word(after.split_once(')')?.1),
            _ => first_word(after),
        };
        (!name.is_empty()).then(|| Word::of(name).declared())
    })
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start().trim_start_matches("r#");
    &text[..text.len() - text.trim_start_matches(is_word_char).len()]
}

/// The last word before any type parameters.
fn last_word(text: &str) -> &str {
    let text = if text.ends_with('>') { text.rsplit_once('<').map_or(text, |(name, _)| name) } else { text };
    &text[text.trim_end_matches(is_word_char).len()..]
}
