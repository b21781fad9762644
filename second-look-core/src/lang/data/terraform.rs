//! The blocks of a Terraform file, by the addresses that Terraform gives them.

use super::keys::{shown, with_comments_above};
use crate::EntityKind;
use crate::base::text::{Text, is_word_char};
use crate::lang::syntax::{Item, Outline};

pub(super) fn outline(text: &Text) -> Outline {
    let (source, mut outline) = (text.as_str(), Outline::default());
    // The open brackets and quotes, and where the outermost block or setting starts and has got to.
    let (mut open, mut block, mut at) = (Vec::new(), None::<(usize, usize)>, 0);
    while let Some(first) = source[at..].chars().next() {
        let (start, rest) = (at, &source[at..]);
        let until = |end: &str| rest.find(end).unwrap_or(rest.len());
        at += first.len_utf8();
        match (first, open.last()) {
            ('\\', Some('"')) => at += source[at..].chars().next().map_or(0, char::len_utf8),
            ('"' | '\n', Some('"')) | ('}' | ']' | ')', Some('{')) => _ = open.pop(),
            ('$' | '%', Some('"')) if rest[1..].starts_with(first) => at += 1,
            ('$' | '%', Some('"')) if rest[1..].starts_with('{') => {
                at += 1;
                open.push('{');
            }
            (_, Some('"')) => {}
            ('#' | '/', _) if first == '#' || rest.starts_with("//") || rest.starts_with("/*") => {
                at = start + if rest.starts_with("/*") { (until("*/") + 2).min(rest.len()) } else { until("\n") };
                outline.comments.push(start..at);
                continue;
            }
            ('"', _) => open.push('"'),
            ('{' | '[' | '(', _) => open.push('{'),
            ('<', _) if let Some(rows) = heredoc(text, start) => {
                at = text.start_of(rows.end) + text.line(rows.end).len();
                outline.strings.push(rows);
            }
            _ => {}
        }
        if !first.is_whitespace() {
            block.get_or_insert((start, at)).1 = at;
        }
        if let Some((start, end)) = block.take_if(|_| first == '\n' && open.is_empty()) {
            outline.items.push(item(text, start, end));
        }
    }
    outline.items.extend(block.map(|(start, end)| item(text, start, end)));
    with_comments_above(outline, text)
}

/// The rows inside the heredoc that opens at `at`. The next row closes it.
fn heredoc(text: &Text, at: usize) -> Option<std::ops::Range<u32>> {
    let row = text.row_of(at);
    let mark = text.as_str()[at..text.start_of(row + 1)].strip_prefix("<<")?.trim_start_matches('-').trim_end();
    (!mark.is_empty() && mark.chars().all(is_word_char)).then_some(())?;
    let last = text.line_count().saturating_sub(1).max(row);
    Some((row + 1).min(last)..(row + 1..last).find(|&row| text.line(row).trim() == mark).unwrap_or(last))
}

fn item(text: &Text, start: usize, end: usize) -> Item {
    let header = text.as_str()[start..end].split(['{', '=', '\n']).next().unwrap_or_default();
    let mut words: Vec<&str> = header.split_whitespace().map(|word| word.trim_matches('"')).collect();
    match words[..] {
        ["resource", _, ..] => _ = words.remove(0),
        ["variable", _] => words[0] = "var",
        _ => {}
    }
    Item::named(shown(&words.join(".")), EntityKind::Key, text, start..end)
}
