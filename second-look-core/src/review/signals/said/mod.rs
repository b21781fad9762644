//! Says what a part changes, in words for a person. Each phrase must be true of its lines, or is left unsaid.

mod branches;
mod declaration;
mod errors;
mod statements;
#[cfg(all(test, feature = "all-languages"))]
mod tests;
mod values;

use super::does::is_version_of;
use super::edit::{Line, Reading};
use super::{Facts, Novelty};
use crate::base::text::{counted, words};
use crate::lang::role::Role;

/// In a larger hunk, a line's earlier version is not looked for, and so nothing is said of it.
const PAIRED: usize = 60;
/// The longest quote of code, in bytes.
const QUOTE_BYTES: usize = 48;

/// How much a phrase tells. The most telling is the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tells {
    /// What other code relies on.
    Contract,
    Danger,
    Logic,
    Detail,
}

/// Phrases about one part.
#[derive(Default, Clone)]
pub(crate) struct Said(Vec<(Tells, String)>);

impl Said {
    fn add(&mut self, tells: Tells, text: impl Into<String>) {
        self.0.push((tells, text.into()));
    }

    /// Such as ``now calls `a`, `b` and 2 more``, if there are any names.
    fn list<'a>(&mut self, tells: Tells, lead: &str, names: impl IntoIterator<Item = &'a str>) {
        let names = distinct(names);
        match names[..] {
            [] => {}
            [only] => self.add(tells, format!("{lead} `{only}`")),
            [first, second] => self.add(tells, format!("{lead} `{first}` and `{second}`")),
            [first, second, ..] => {
                self.add(tells, format!("{lead} `{first}`, `{second}` and {} more", names.len() - 2))
            }
        }
    }

    /// As [`Self::list`], after a noun that takes an `s` for several.
    fn nouns<'a>(&mut self, tells: Tells, lead: &str, names: impl IntoIterator<Item = &'a str>) {
        let names = distinct(names);
        self.list(tells, &format!("{lead}{}", if names.len() > 1 { "s" } else { "" }), names);
    }

    /// Those of `names` that no phrase has yet.
    fn unsaid<'a>(&self, mut names: Vec<&'a str>) -> Vec<&'a str> {
        let quotes = self.0.iter().flat_map(|(_, text)| text.split('`').skip(1).step_by(2));
        let quoted: foldhash::HashSet<&str> = quotes.flat_map(words).collect();
        names.retain(|name| !quoted.contains(name));
        names
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Each once, the most telling first. Beside a grave edit, what the body does would only say that again.
    pub fn phrases(&self, is_grave: bool) -> Vec<&str> {
        let mut all: Vec<_> = self.0.iter().filter(|(tells, _)| !is_grave || *tells == Tells::Contract).collect();
        all.sort_by_key(|(tells, _)| *tells);
        let mut seen = foldhash::HashSet::default();
        all.into_iter().map(|(_, text)| text.as_str()).filter(|text| seen.insert(*text)).collect()
    }
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.into_iter().filter(|name| (1..=QUOTE_BYTES).contains(&name.len()) && seen.insert(*name)).collect()
}

/// A part's lines by what became of them. Those that only moved within it are in none.
#[derive(Default)]
struct Lines<'r> {
    new: Vec<&'r Line<'r>>,
    gone: Vec<&'r Line<'r>>,
    /// Each with its earlier version first.
    edited: Vec<[&'r Line<'r>; 2]>,
}

impl<'r> Lines<'r> {
    fn of(reading: &'r Reading<'r>) -> Self {
        let removed: foldhash::HashSet<&[&str]> = reading.removed().map(|line| &line.tokens[..]).collect();
        let added: foldhash::HashSet<&[&str]> = reading.added().map(|line| &line.tokens[..]).collect();
        let mut lines = Self::default();
        for edit in &reading.edits {
            let mut old: Vec<_> = edit.removed.iter().filter(|line| !added.contains(&line.tokens[..])).collect();
            let new: Vec<_> = edit.added.iter().filter(|line| !removed.contains(&line.tokens[..])).collect();
            if old.len().min(new.len()) > PAIRED {
                continue;
            }
            for line in new {
                match old.iter().position(|old| is_version_of(old, line)) {
                    Some(at) => lines.edited.push([old.remove(at), line]),
                    None => lines.new.push(line),
                }
            }
            lines.gone.extend(old);
        }
        lines
    }

    fn added(&self) -> impl Iterator<Item = &'r Line<'r>> {
        self.new.iter().copied().chain(self.edited.iter().map(|pair| pair[1]))
    }

    fn removed(&self) -> impl Iterator<Item = &'r Line<'r>> {
        self.gone.iter().copied().chain(self.edited.iter().map(|pair| pair[0]))
    }
}

/// These tokens of a line as they are written, if that is short.
fn quoted<'a>(line: &Line<'a>, tokens: &[&str]) -> Option<&'a str> {
    let at = |token: &str| token.as_ptr().addr().checked_sub(line.text.as_ptr().addr());
    let (first, last) = (tokens.first()?, tokens.last()?);
    line.text.get(at(first)?..at(last)? + last.len()).filter(|text| text.len() <= QUOTE_BYTES && !text.contains('`'))
}

/// The tokens between the bracket that opens at `at` and the one that closes it.
fn inside<'t, 'a>(tokens: &'t [&'a str], at: usize) -> Option<&'t [&'a str]> {
    let mut depth = 0;
    let length = tokens.get(at..)?.iter().position(|token| {
        depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
        depth == 0
    })?;
    tokens.get(at + 1..at + length)
}

/// `reading` has the part's lines that are not folded.
pub(super) fn of(reading: &Reading<'_>, facts: &Facts, has_moved: bool) -> Said {
    let (mut said, lines) = (Said::default(), Lines::of(reading));
    // One end of a move has nothing to be compared with.
    if facts.hides || facts.restates || has_moved || reading.examined.excluded || reading.edits.is_empty() {
        return said;
    }
    match (reading.sketch.role, facts.novelty) {
        (Role::Docs, _) | (Role::Test | Role::Configuration, Novelty::Removed) | (Role::Test, Novelty::New) => {}
        (Role::Test, _) => assertions(&lines, &mut said),
        (Role::Configuration, _) => values::settings(reading, &lines, &mut said),
        (Role::Code, _) if facts.only_imports => statements::imports(reading, &mut said),
        (Role::Code, novelty) => {
            declaration::say(reading, &mut said);
            if let Some(input) = &facts.input {
                said.add(Tells::Danger, format!("takes outside input{input}"));
            }
            errors::say(reading, &lines, &mut said);
            match novelty {
                Novelty::New => statements::of_new_code(reading, &lines, &mut said),
                Novelty::Removed => {}
                Novelty::Changed => {
                    values::constants(&lines, &mut said);
                    branches::say(reading, &lines, &mut said);
                    statements::say(reading, &lines, &mut said);
                }
            }
        }
    }
    said
}

fn assertions(lines: &Lines<'_>, said: &mut Said) {
    let asserts = |line: &Line<'_>| {
        let is_check = |word: &str| ["assert", "Assert", "expect"].iter().any(|start| word.starts_with(start));
        line.tokens.iter().take(3).any(|token| is_check(token) && !token.starts_with("expected"))
    };
    let count = |lines: &[&Line<'_>]| lines.iter().filter(|line| asserts(line)).count();
    let (new, gone) = (count(&lines.new), count(&lines.gone));
    let changed = lines.edited.iter().filter(|pair| pair.iter().all(|line| asserts(line))).count() + new.min(gone);
    for (verb, count) in
        [("removes", gone.saturating_sub(new)), ("changes", changed), ("adds", new.saturating_sub(gone))]
    {
        if count > 0 {
            said.add(Tells::Logic, format!("{verb} {}", counted(count, "assertion")));
        }
    }
}
