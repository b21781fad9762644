//! Conditions that come, go or change.

use super::statements::is_telling;
use super::{Lines, Said, Tells, inside, quoted};
use crate::Side;
use crate::base::text::indent;
use crate::review::signals::edit::{Line, Reading};
use crate::review::signals::tokens::is_operand;
use crate::review::signals::traits::has_condition;

/// No more than this many of a part's new branches are spoken of.
const BRANCHES: usize = 2;

pub(super) fn say(reading: &Reading<'_>, lines: &Lines<'_>, said: &mut Said) {
    // Go says this after every call.
    let is_branch = |line: &&&Line<'_>| keyword(line).is_some() && !line.tokens.ends_with(&["err", "!=", "nil", "{"]);
    let (new, gone): (Vec<_>, Vec<_>) =
        (lines.new.iter().filter(is_branch).collect(), lines.gone.iter().filter(is_branch).collect());
    let mut described: Vec<(&str, &str)> = Vec::new();
    for line in new.iter().take(50) {
        let Some((test, rest)) = condition(line) else { continue };
        described.extend(quoted(line, test).map(|test| (outcome(reading, line, rest), test)));
    }
    described.sort_by_key(|(outcome, _)| outcome.starts_with("adds"));
    for (outcome, test) in described.iter().take(BRANCHES) {
        said.add(Tells::Logic, format!("{outcome} `{test}`"));
    }
    let dropped = gone.iter().filter_map(|line| quoted(line, condition(line)?.0));
    said.list(Tells::Logic, "drops the branch for", dropped.filter(|_| new.is_empty()));

    let operands = |side: Side| -> foldhash::HashSet<&str> {
        let own: Vec<_> = if side == Side::Base { reading.removed().collect() } else { reading.added().collect() };
        own.into_iter().flat_map(|line| line.tokens.iter().copied()).collect()
    };
    let (before, after) = (operands(Side::Base), operands(Side::Head));
    let edited = || lines.edited.iter().filter(|pair| pair.iter().all(|line| has_condition(line)));
    let unquoted = new.iter().filter(|_| described.is_empty()).map(|line| **line);
    let come = edited().map(|pair| pair[1]).chain(unquoted).flat_map(|line| tested(line));
    let come = said.unsaid(come.filter(|word| !before.contains(word) && is_telling(word)).collect());
    let went: Vec<&str> =
        edited().flat_map(|pair| tested(pair[0])).filter(|word| !after.contains(word) && is_telling(word)).collect();
    match (&come[..], &went[..]) {
        ([], []) => {}
        ([], _) => said.list(Tells::Logic, "a condition no longer tests", went),
        _ => said.list(Tells::Logic, "a condition now tests", come),
    }
}

/// Where the line's `if` is, if it starts with one.
fn keyword(line: &Line<'_>) -> Option<usize> {
    let at = line.tokens.iter().position(|token| !matches!(*token, "}" | "else"))?;
    matches!(line.tokens[at], "if" | "elif" | "elsif").then_some(at)
}

/// A condition that is all on the line, and what follows it there.
fn condition<'l, 'a>(line: &'l Line<'a>) -> Option<(&'l [&'a str], &'l [&'a str])> {
    let after = &line.tokens[keyword(line)? + 1..];
    if let Some(test) = inside(after, 0).filter(|_| after[0] == "(") {
        let rest = &after[test.len() + 2..];
        if rest.first().is_none_or(|next| matches!(*next, "{" | "return" | "throw" | "continue" | "break")) {
            return Some((test, rest));
        }
    }
    let (last, test) = after.split_last()?;
    (matches!(*last, "{" | ":") && !test.contains(&";")).then_some((test, &[][..]))
}

/// The names in the condition of an `if`, or in a line that is part of a longer condition.
fn tested<'l, 'a>(line: &'l Line<'a>) -> impl Iterator<Item = &'a str> + 'l {
    let is_clause = |token: Option<&&str>| token.is_some_and(|token| matches!(*token, "&&" | "||" | "and" | "or"));
    let is_all = keyword(line).is_some() || is_clause(line.tokens.first()) || is_clause(line.tokens.last());
    let tokens = condition(line).map_or(if is_all { &line.tokens[..] } else { &[] }, |(test, _)| test);
    // Of `order.total`, the last name says most.
    let is_last = |&at: &usize| tokens.get(at + 1).is_none_or(|next| !matches!(*next, "." | "?." | "::" | "->"));
    (0..tokens.len()).filter(is_last).map(|at| tokens[at]).filter(|token| is_operand(token))
}

/// What a new branch does at once, as the words before its condition.
fn outcome(reading: &Reading<'_>, line: &Line<'_>, rest: &[&str]) -> &'static str {
    let mut below = (line.row + 1..line.row + 6).filter_map(|row| Line::at(reading.examined, Side::Head, row));
    let first = below.find(|next| next.tokens != ["{"]).filter(|next| indent(next.text) > indent(line.text));
    let rest = rest.strip_prefix(&["{"]).unwrap_or(rest);
    match if rest.is_empty() { first.as_ref().map_or(rest, |first| &first.tokens) } else { rest } {
        ["raise" | "throw" | "panic" | "bail", ..] | ["return", "Err", ..] => "fails if",
        ["return", ..] => "returns early if",
        ["continue", ..] => "skips an item if",
        _ => "adds a branch for",
    }
}
