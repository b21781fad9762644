//! Errors that a part catches.

use super::{Lines, Said, Tells};
use crate::Side;
use crate::base::text::indent;
use crate::review::signals::edit::{Line, Reading};
use crate::review::signals::tokens::is_word;

const EVERYTHING: &[&str] = &["Exception", "BaseException", "Throwable", "StandardError"];
/// How many rows of comments may stand before a handler's first statement.
const ROWS_BELOW: u32 = 12;

pub(super) fn say(reading: &Reading<'_>, lines: &Lines<'_>, said: &mut Said) {
    for line in lines.added() {
        if let Some((what, is_ignored)) = handler(reading, line) {
            match is_ignored {
                true => said.add(Tells::Danger, format!("catches {what} and ignores it")),
                false => said.add(Tells::Logic, format!("catches {what}")),
            }
        }
    }
    // A handler that stays can lose its body.
    let hunks = lines.removed().filter_map(|line| reading.examined.file.hunk_at(Side::Base, line.row));
    let above = hunks.filter_map(|hunk| Line::at(reading.examined, Side::Head, hunk.head.start.checked_sub(1)?));
    for (what, _) in above.filter_map(|line| handler(reading, &line)).filter(|(_, is_ignored)| *is_ignored) {
        said.add(Tells::Danger, format!("catches {what} and ignores it"));
    }
}

/// What a line of the head catches, and whether nothing is done about it.
fn handler(reading: &Reading<'_>, line: &Line<'_>) -> Option<(String, bool)> {
    let language = reading.examined.language?.name;
    let at = line.tokens.iter().position(|token| matches!(*token, "catch" | "except" | "rescue"))?;
    let (before, after) = (line.tokens[..at].last(), &line.tokens[at + 1..]);
    if before == Some(&".") {
        let is_empty = after.windows(4).any(|tokens| tokens == ["=>", "{", "}", ")"]);
        return (line.tokens[at] == "catch" && is_empty).then(|| ("every error".to_owned(), true));
    }
    before.is_none_or(|token| *token == "}").then_some(())?;
    let opens = |token: &&str| *token == if language == "python" { ":" } else { "{" };
    let (caught, body) = after.split_at(after.iter().position(opens).unwrap_or(after.len()));
    let is_untyped = matches!(language, "javascript" | "typescript" | "tsx");
    let is_type = |token: &&&str| is_word(token) && token.starts_with(char::is_uppercase) && **token != "System";
    let what = match caught.iter().find(is_type).filter(|_| !is_untyped) {
        _ if caught.iter().any(|token| matches!(*token, "when" | "where")) => "some errors".to_owned(),
        Some(name) if EVERYTHING.contains(name) => "every error".to_owned(),
        Some(name) => format!("`{name}`"),
        None if is_untyped || matches!(caught, [] | ["(", "..", ".", ")"] | ["=>", _]) => "every error".to_owned(),
        None => "some errors".to_owned(),
    };
    let below: Vec<Line<'_>> =
        (line.row + 1..line.row + ROWS_BELOW).filter_map(|row| Line::at(reading.examined, Side::Head, row)).collect();
    let rest = body.iter().chain(below.iter().flat_map(|line| &line.tokens));
    let is_alone = |statement: &[&str], next: Option<&Line<'_>>| {
        matches!(statement, ["pass"] | ["..", "."]) && next.is_none_or(|next| indent(next.text) <= indent(line.text))
    };
    let is_ignored = match language {
        "python" if body.len() > 1 => is_alone(&body[1..], None),
        "python" => below.first().is_some_and(|first| is_alone(&first.tokens, below.get(1))),
        "ruby" => rest.take(1).eq(&["end"]),
        _ => rest.take(2).eq(&["{", "}"]),
    };
    Some((what, is_ignored))
}
