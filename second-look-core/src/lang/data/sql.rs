//! The statements of an SQL file, by what they do and to what.

use std::ops::Range;

use super::keys::{shown, with_comments_above};
use crate::EntityKind;
use crate::base::text::{Text, is_word_char};
use crate::lang::syntax::{Item, Outline};

/// What a statement can make, alter or drop.
const OBJECTS: &[&str] = &[
    "TABLE",
    "INDEX",
    "VIEW",
    "FUNCTION",
    "PROCEDURE",
    "TRIGGER",
    "TYPE",
    "SEQUENCE",
    "SCHEMA",
    "DATABASE",
    "EXTENSION",
    "POLICY",
    "ROLE",
    "USER",
    "DOMAIN",
];
/// Words that may stand before an object's name.
const FILLERS: &[&str] = &["IF", "NOT", "EXISTS", "ONLY", "CONCURRENTLY", "TABLE", "ON"];
/// A statement is named from this many of its first words.
const WORDS: usize = 200;

#[derive(Default)]
struct Statement<'a> {
    bytes: Range<usize>,
    /// Those outside brackets.
    words: Vec<&'a str>,
    brackets: usize,
    /// How many `BEGIN`s and `CASE`s are open, inside which a semicolon ends nothing.
    blocks: usize,
}

fn is(word: &str, wanted: &[&str]) -> bool {
    wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(word))
}

pub(super) fn outline(text: &Text) -> Outline {
    let (source, mut outline) = (text.as_str(), Outline::default());
    let (mut open, mut at, mut previous) = (None::<Statement<'_>>, 0, "");
    loop {
        let start = source.len() - source[at..].trim_start().len();
        let Some(length) = length(&source[start..]) else { break };
        at = start + length;
        let token = &source[start..at];
        if token.starts_with("--") || token.starts_with("/*") {
            outline.comments.push(start..at);
            continue;
        }
        let own = open.get_or_insert_with(|| Statement { bytes: start..at, ..Statement::default() });
        own.bytes.end = at;
        let has_body = own.words.first().is_some_and(|first| is(first, &["CREATE", "ALTER"]));
        let follows_end = is(std::mem::replace(&mut previous, token), &["END"]);
        match token {
            "(" => own.brackets += 1,
            ")" => own.brackets = own.brackets.saturating_sub(1),
            // `END IF` closes no `BEGIN`.
            _ if has_body && follows_end && is(token, &["IF", "LOOP", "WHILE", "REPEAT"]) => own.blocks += 1,
            _ if has_body && !follows_end && is(token, &["BEGIN", "CASE"]) => own.blocks += 1,
            _ if is(token, &["END"]) => own.blocks = own.blocks.saturating_sub(1),
            _ if own.brackets == 0 && own.words.len() < WORDS && is_name(token) => own.words.push(token),
            _ => {}
        }
        let ends_batch = is(token, &["GO"]) && text.line(text.row_of(start)).trim() == token;
        if let Some(done) = open.take_if(|own| token == ";" && own.blocks == 0 || ends_batch) {
            add(&mut outline.items, text, &done);
        }
    }
    open.iter().for_each(|last| add(&mut outline.items, text, last));
    with_comments_above(outline, text)
}

/// Statements of one name that follow each other are one entity, as are those that share a row.
fn add(items: &mut Vec<Item>, text: &Text, statement: &Statement<'_>) {
    let name = name(&statement.words);
    let item = Item::named(shown(&name), EntityKind::Section, text, statement.bytes.clone());
    match items.last_mut() {
        Some(last) if last.name == item.name || last.rows.end > item.rows.start || matches!(&*name, "" | "GO") => {
            (last.rows.end, last.bytes.end) = (item.rows.end, item.bytes.end);
        }
        _ => items.push(item),
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || "_\"`[".contains(c))
}

/// Such as `ALTER TABLE users`.
fn name(words: &[&str]) -> String {
    let Some(verb) = words.first().map(|first| first.to_ascii_uppercase()) else { return String::new() };
    let leads: &[&str] = match verb.as_str() {
        "CREATE" | "ALTER" | "DROP" => OBJECTS,
        "INSERT" | "MERGE" | "REPLACE" => &["INTO"],
        "SELECT" | "DELETE" => &["FROM"],
        "GRANT" | "REVOKE" => &["ON"],
        "UPDATE" | "TRUNCATE" | "WITH" => &["UPDATE", "TRUNCATE", "WITH"],
        _ => &[],
    };
    let Some(lead) = words.iter().position(|word| is(word, leads)) else { return verb };
    let object = words[lead + 1..].iter().find(|word| !is(word, FILLERS));
    let object = object.map(|name| name.replace(['"', '`', '[', ']'], ""));
    let words = [Some(verb), (lead > 0).then(|| words[lead].to_ascii_uppercase()), object];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The length of the comment, string, name or sign that `rest` starts with. What is not closed runs to the end.
fn length(rest: &str) -> Option<usize> {
    let first = rest.chars().next()?;
    let past = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let word_end = |from: usize| rest[from..].find(|c| !is_word_char(c)).map_or(rest.len(), |at| from + at);
    Some(match first {
        '-' if rest.starts_with("--") => rest.find('\n').unwrap_or(rest.len()),
        '/' if rest.starts_with("/*") => past(2, "*/"),
        '\'' => past(1, "'"),
        '$' if rest[word_end(1)..].starts_with('$') => past(word_end(1) + 1, &rest[..=word_end(1)]),
        _ if is_name(rest) || is_word_char(first) => {
            // With the schema before it.
            let mut at = 0;
            loop {
                at = match rest[at..].chars().next() {
                    Some('"') => past(at + 1, "\""),
                    Some('`') => past(at + 1, "`"),
                    Some('[') => past(at + 1, "]"),
                    _ => word_end(at),
                };
                if !rest[at..].starts_with('.') {
                    break at.max(first.len_utf8());
                }
                at += 1;
            }
        }
        _ => first.len_utf8(),
    })
}
