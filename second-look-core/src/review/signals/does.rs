//! Says in a few words what one added line does.

use super::edit::Line;
use super::tokens::{is_operand, is_word};
use super::traits::has_condition;
use crate::Side;
use crate::base::text::indent;
use crate::lang::examined::Examined;

const LOOPS: &[&str] = &["for", "foreach", "while", "loop"];
const FAILURES: &[&str] = &["raise", "throw", "panic", "bail"];
const HANDLERS: &[&str] = &["catch", "except", "rescue"];
const CHOICES: &[&str] = &["switch", "match", "case", "when"];
const ASSIGNMENTS: &[&str] = &["=", ":=", "+=", "-="];
/// Words that stand before a bracket and call nothing.
const NO_CALLS: &[&str] = &["switch", "match", "catch", "except", "foreach", "Ok", "Err", "using", "yield", "assert"];
/// How many removed lines of a hunk are searched for a line's earlier version.
const REMOVED: usize = 50;

/// What is said of a line that does nothing in particular.
pub(super) const NEW: &str = "new code";
pub(super) const CHANGED: &str = "changed code";

/// Such as `changes a condition` or ``calls `save` ``. It names nothing if the line's part `hides` a value.
pub(crate) fn does(examined: &Examined<'_>, row: u32, hides: bool) -> String {
    let Some(line) = Line::at(examined, Side::Head, row) else { return NEW.to_owned() };
    let removed = examined.file.hunk_at(Side::Head, row).into_iter().flat_map(|hunk| hunk.base.clone()).take(REMOVED);
    let returns = |line: &Line<'_>| line.tokens.first() == Some(&"return");
    let is_old_form = |old: Line<'_>| is_version_of(&old, &line) || returns(&old) && returns(&line);
    let is_edit = removed.filter_map(|row| Line::at(examined, Side::Base, row)).any(is_old_form);
    let (verb, either) = (if is_edit { "changes" } else { "adds" }, |new, old| if is_edit { old } else { new });
    let outline = examined.outline(Side::Head);
    let declared = outline.item_at(row).map(|index| &outline.items[index]).filter(|item| {
        let start = examined.file.text(Side::Head).map_or(0, |text| text.start_of(row));
        item.is_called() && start + indent(line.text) < item.declaration.end
    });
    let starts = |words: &[&str]| line.tokens.iter().find(|token| is_word(token)).is_some_and(|it| words.contains(it));
    if let Some(item) = declared.filter(|item| line.has(&[&item.name])) {
        format!("{} `{}`", either("declares", "changes the declaration of"), item.name)
    } else if starts(LOOPS) {
        format!("{verb} a loop")
    } else if starts(HANDLERS) {
        either("catches an error", "changes what is caught").to_owned()
    } else if has_condition(&line) {
        format!("{verb} a condition")
    } else if line.has(FAILURES) {
        either("raises an error", "changes an error").to_owned()
    } else if starts(CHOICES) {
        format!("{verb} a case")
    } else if starts(&["return", "yield"]) {
        either("returns a value", "changes what is returned").to_owned()
    } else if let Some(name) = assigned(&line).filter(|_| !hides) {
        format!("{} `{name}`", either("sets", "changes the value of"))
    } else if let Some(name) = called(&line).next().filter(|_| !hides) {
        format!("{} `{name}`", either("calls", "changes a call of"))
    } else {
        either(NEW, CHANGED).to_owned()
    }
}

/// Whether two lines share at least half of their words.
pub(super) fn is_version_of(old: &Line<'_>, new: &Line<'_>) -> bool {
    let words = |line: &Line<'_>| line.tokens.iter().filter(|token| is_word(token)).count();
    let shared = new.tokens.iter().filter(|token| is_word(token) && old.tokens.contains(token)).count();
    shared > 0 && shared * 2 >= words(old).max(words(new))
}

/// The names that the line calls.
pub(super) fn called<'l, 'a>(line: &'l Line<'a>) -> impl Iterator<Item = &'a str> + 'l {
    let is_call = |pair: &&[&str]| pair[1] == "(" && is_operand(pair[0]) && !NO_CALLS.contains(&pair[0]);
    line.tokens.windows(2).filter(is_call).map(|pair| pair[0])
}

/// The one name that the line gives a value.
pub(super) fn assigned<'a>(line: &Line<'a>) -> Option<&'a str> {
    let target = &line.tokens[..line.tokens.iter().position(|token| ASSIGNMENTS.contains(token))?];
    // What follows a colon is a type.
    let target = target.split(|token| *token == ":").next()?;
    let is_plain = !target.iter().any(|token| matches!(*token, "(" | "," | "{"));
    target.last().copied().filter(|name| is_plain && is_word(name) && *name != "_")
}
