//! Makes others' text harmless in a terminal and in GitHub's Markdown.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a terminal or a browser would obey `c`, or hide it.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e0fff}')
}

/// Whether a model reads a character that a person does not see, or that reorders what a person sees.
pub(crate) fn is_invisible(c: char) -> bool {
    !matches!(c, ' '..='~' | '\n' | '\t' | '\r') && is_hidden(c)
}

/// `text` on one line, with each control, bidirectional or invisible character written `<U+202E>`.
pub fn visible(text: &str) -> Cow<'_, str> {
    shown(text, false)
}

/// Like [`visible`], but tabs stay.
pub fn visible_code(text: &str) -> Cow<'_, str> {
    shown(text, true)
}

/// Where the characters are that [`visible_code`] writes out.
pub fn hidden_in_code(text: &str) -> impl Iterator<Item = (usize, char)> {
    hidden(text, true)
}

fn hidden(text: &str, keep_tabs: bool) -> impl Iterator<Item = (usize, char)> {
    let mut last = ' ';
    text.char_indices().filter(move |&(_, c)| {
        let before = std::mem::replace(&mut last, c);
        // Emoji, Persian and Indic scripts are spelled with one of these after a visible character.
        let joins = matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}');
        let is_spelling =
            joins && !before.is_ascii() && (!is_hidden(before) || (before, c) == ('\u{fe0f}', '\u{200d}'));
        is_hidden(c) && !(keep_tabs && c == '\t') && !is_spelling
    })
}

fn shown(text: &str, keep_tabs: bool) -> Cow<'_, str> {
    let (mut out, mut done) = (String::new(), 0);
    for (at, c) in hidden(text, keep_tabs) {
        let _ = write!(out, "{}<U+{:04X}>", &text[done..at], u32::from(c));
        done = at + c.len_utf8();
    }
    if done == 0 { text.into() } else { (out + &text[done..]).into() }
}

/// `text` as a Markdown code span, in which nothing takes effect.
pub fn code(text: &str) -> String {
    let text = visible(text);
    let fence = fence(&text, 1);
    let pad = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A run of at least `least` backticks that is longer than any in `text`.
pub fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

/// `text` as Markdown prose, for anywhere but the start of a line.
///
/// A backslash does not stop GitHub from making a mention, an issue link or an emoji, so each word
/// that could mean something goes into a code span.
pub fn prose(text: &str) -> String {
    let text = visible(text);
    let mut out = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (opening, bare) = rest.split_at(rest.len() - rest.trim_start_matches(['(', '"']).len());
        let quoted = bare.strip_prefix('`').and_then(|after| after.split_once('`')).filter(|(inner, after)| {
            !inner.is_empty() && after.split(' ').next().is_some_and(|tail| tail.chars().all(is_closing))
        });
        let (shown, after) = match quoted {
            Some((inner, after)) => (code(inner), after),
            None => {
                let word = bare.split(' ').next().unwrap_or(bare);
                let (word, after) = bare.split_at(word.trim_end_matches(is_closing).len());
                (if is_plain(word) { word.to_owned() } else { code(word) }, after)
            }
        };
        let (tail, after) = after.split_once(' ').unwrap_or((after, ""));
        out.push(format!("{opening}{shown}{tail}"));
        rest = after.trim_start();
    }
    out.join(" ")
}

fn is_closing(c: char) -> bool {
    matches!(c, '.' | ',' | ';' | ':' | ')' | '?' | '"' | '…')
}

fn is_plain(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    !word.contains(['@', '#', ':', '<', '>', '&', '[', ']', '`', '*', '_', '~', '|', '$', '\\'])
        && !lower.contains("www.")
        && !lower.split("gh-").skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()))
}

pub(crate) fn without_invisible(text: &str) -> Cow<'_, str> {
    if text.contains(is_invisible) { text.replace(is_invisible, "").into() } else { text.into() }
}
