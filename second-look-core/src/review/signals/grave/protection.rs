//! Protection that is taken away from code that stays: a guard, a check, a lock or an authorisation.

use super::{Seen, removed};
use crate::base::text::indent;
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::{Edit, Line, Reading};
use crate::review::signals::tokens::{has_piece, is_operand, is_word, pieces};
use crate::review::signals::traits::has_condition;
use crate::{EntityChange, Side};

/// An edit that removes more lines than this is a rewrite, in which much goes and comes.
const SMALL: usize = 6;

/// A condition is taken to be written on at most this many rows.
const CONDITION_ROWS: u32 = 4;

const CONDITIONS: &[&str] = &["if", "unless", "guard"];
const FAILURES: &[&str] = &["raise", "throw", "panic", "abort", "exit", "die", "bail", "Err", "fatalError", "goto"];
const EXITS: &[&str] = &["return", "continue", "break", "next"];
/// The first words of a call that checks.
const CHECKS: &[&str] = &[
    "check",
    "validate",
    "verify",
    "ensure",
    "assert",
    "require",
    "sanitize",
    "sanitise",
    "escape",
    "precondition",
    "invariant",
    "throw if",
    "raise for",
    "abort if",
    "abort unless",
    "bug on",
    "helmet",
];
const LOCKS: &[&str] = &[
    "lock",
    "rlock",
    "wlock",
    "mutex",
    "synchronized",
    "synchronize",
    "acquire",
    "atomic",
    "volatile",
    "transactional",
    "semaphore",
    "sem",
    "wg",
];
const AUTHORISATION: &[&str] = &[
    "auth",
    "authorize",
    "authorise",
    "authorized",
    "authorised",
    "authenticate",
    "authenticated",
    "login",
    "permission",
    "permissions",
    "role",
    "roles",
    "admin",
    "csrf",
    "secured",
    "guards",
    "forgery",
    "antiforgery",
    "staff",
];

/// The small edits of a part of product code that stays, among which the lines of a block that lost
/// its wrapper count as unchanged.
fn small_edits<'r, 'a>(
    reading: &'r Reading<'a>,
    around: &Surroundings<'_>,
) -> impl Iterator<Item = Vec<&'r Line<'a>>> + use<'r, 'a> {
    let stays = reading.examined.file.head.is_some()
        && !reading.sketch.entities.iter().any(|entity| entity.change == EntityChange::Removed);
    let is_rewrite = reading.added().filter(|line| around.times(Side::Base, line) == 0).nth(2 * SMALL).is_some()
        || reading.removed().filter(|line| !around.is_added_anywhere(line)).nth(2 * SMALL).is_some();
    let counts = stays && !is_rewrite && reading.sketch.role == Role::Code;
    let edits = reading.edits.iter().filter(move |edit| counts && edit.removed.len().max(edit.added.len()) <= 200);
    edits.filter_map(|Edit { removed, added }| {
        let is_new = |line: &Line<'_>, others: &[Line<'_>]| !others.iter().any(|other| other.tokens == line.tokens);
        let gone: Vec<&Line<'a>> = removed
            .iter()
            .filter(|line| is_new(line, added) && !reading.examined.outline(Side::Base).is_import(line.row))
            .collect();
        let come = added.iter().filter(|line| is_new(line, removed)).take(SMALL + 1).count();
        // A line that loses a word comes back shorter. Anything else that comes is a replacement.
        let is_shortened =
            |new: &Line<'_>| gone.iter().any(|old| new.tokens.iter().all(|token| old.tokens.contains(token)));
        let only_takes = || added.iter().filter(|line| is_new(line, removed)).all(is_shortened);
        (gone.len() <= SMALL && come <= gone.len() && only_takes()).then_some(gone)
    })
}

/// The lines that the change adds to the function of a removed line, in whatever part, and to the new functions of
/// its file, where the line may have gone.
fn added_near<'a>(reading: &Reading<'a>, line: &Line<'_>) -> Vec<Line<'a>> {
    let (examined, base, head) =
        (reading.examined, reading.examined.outline(Side::Base), reading.examined.outline(Side::Head));
    let around = base.item_at(line.row).into_iter().flat_map(|index| base.lineage(index));
    let own = around.filter(|&index| base.items[index].is_called()).last();
    let own = own.and_then(|index| examined.matching().counterpart(Side::Base, index));
    let is_near = |&row: &u32| {
        let mut around = head.item_at(row).into_iter().flat_map(|index| head.lineage(index));
        around.any(|index| Some(index) == own || examined.matching().counterpart(Side::Head, index).is_none())
    };
    examined
        .file
        .changed_rows(Side::Head)
        .filter(is_near)
        .filter_map(|row| Line::at(examined, Side::Head, row))
        .collect()
}

/// The first thing that `find` sees in a small edit's removed lines, unless the change adds its like nearby.
fn taken_away<'r, 'a>(
    reading: &'r Reading<'a>,
    around: &Surroundings<'_>,
    find: impl Fn(&Line<'a>) -> Option<&'a str>,
) -> Option<(&'r Line<'a>, &'a str)> {
    let mut gone = small_edits(reading, around).flatten().filter(|line| !around.is_added_anywhere(line));
    let is_back =
        |&(line, name): &(&Line<'a>, &str)| added_near(reading, line).iter().any(|near| find(near) == Some(name));
    let found = gone.find_map(|line| Some(line).zip(find(line)).filter(|found| !is_back(found)))?;
    (reading.removed().filter_map(&find).count() > reading.added().filter_map(&find).count()).then_some(found)
}

pub(super) fn guard(reading: &Reading<'_>, around: &Surroundings<'_>) -> Seen {
    let is_condition = |line: &&Line<'_>| line.has(CONDITIONS) && !line.has(&["else"]) || line.tokens[0] == "guard";
    let is_guard = |line: &&Line<'_>| {
        let inside = (line.row + 1..line.row + 4).take_while(|&row| {
            let text = reading.line(Side::Base, row);
            text.trim() == "{" || indent(text) > indent(line.text)
        });
        let inside: Vec<Line<'_>> = inside.filter_map(|row| Line::at(reading.examined, Side::Base, row)).collect();
        let is_gone = |exit: &Line<'_>| reading.examined.file.hunk_at(Side::Base, exit.row).is_some();
        let exits = line.has(FAILURES)
            || line.has(EXITS)
            || inside.iter().any(|exit| (exit.has(FAILURES) || EXITS.contains(&exit.tokens[0])) && is_gone(exit));
        // It may be tested further down, in another form, or as a clause of another condition.
        let has_moved = || {
            let test = line.tokens.split(|token| FAILURES.contains(token) || EXITS.contains(token));
            let test = test.filter(|tokens| tokens.iter().any(|token| CONDITIONS.contains(token))).flatten();
            let names: Vec<&str> = test.copied().filter(|token| is_operand(token)).collect();
            let near = added_near(reading, line);
            (0..near.len()).filter(|&at| has_condition(&near[at])).any(|at| {
                let rest = near[at..].iter().take_while(|next| next.row < near[at].row + CONDITION_ROWS);
                let own = rest.enumerate().filter(|(index, next)| *index == 0 || has_condition(next));
                names.iter().all(|name| own.clone().any(|(_, next)| next.tokens.contains(name)))
            })
        };
        exits && !around.is_added_anywhere(line) && !has_moved()
    };
    let line = small_edits(reading, around).flatten().filter(is_condition).find(is_guard)?;
    removed(line, "removes a guard")
        .filter(|_| reading.removed().filter(is_condition).count() > reading.added().filter(is_condition).count())
}

pub(super) fn check(reading: &Reading<'_>, around: &Surroundings<'_>) -> Seen {
    let (line, called) = taken_away(reading, around, |line| {
        match line.tokens[..] {
            [first @ ("assert" | "Guard"), ..] => return Some(first),
            ["set", "-", flags, ..] if flags.contains('e') || line.has(&["errexit", "pipefail"]) => {
                return Some("set -e");
            }
            _ => {}
        }
        let is_check = |call: &&[&str]| {
            // `require("a")` imports a module, and `require(a > 0)` is Kotlin's and Solidity's check.
            let imports = call[0] == "require" && (line.tokens[0] != "require" || call[2].starts_with(['"', '\'']));
            let name = pieces(call[0]);
            matches!(call[1], "(" | "!")
                && is_word(call[0])
                && !imports
                && CHECKS.iter().any(|check| check.split(' ').eq(name.iter().take(check.split(' ').count())))
        };
        line.tokens.windows(3).find(is_check).map(|call| call[0])
    })?;
    removed(line, format!("removes a check, `{called}`"))
}

pub(super) fn lock(reading: &Reading<'_>, around: &Surroundings<'_>) -> Seen {
    taken_away(reading, around, |line| {
        let is_statement = line.has(&["(", "with", "synchronized", "volatile", "@", "do", "{"]);
        // In a longer name, as `putIntVolatile`, the word is no modifier.
        let names_lock = |token: &&str| {
            is_word(token)
                && has_piece(token, LOCKS)
                && (*token == "volatile" || !has_piece(token, &["file", "version", "error", "volatile"]))
        };
        line.tokens.iter().copied().find(names_lock).filter(|_| is_statement)
    })
    .and_then(|(line, name)| removed(line, format!("removes a lock, `{name}`")))
}

pub(super) fn authorisation(reading: &Reading<'_>, around: &Surroundings<'_>) -> Seen {
    let (line, name) = taken_away(reading, around, |line| {
        let decorates = matches!(line.tokens[0], "@" | "[" | "#" | "before_action" | "protect_from_forgery");
        let routes = line.has(&["use", "Use", "middleware"])
            || line
                .tokens
                .iter()
                .any(|token| token.get(1..).is_some_and(|rest| rest.starts_with('/')) && !is_word(token));
        let demands = |token: &str| {
            has_piece(
                token,
                &[
                    "require",
                    "required",
                    "check",
                    "ensure",
                    "verify",
                    "has",
                    "is",
                    "authorize",
                    "authorise",
                    "authenticate",
                ],
            )
        };
        let mut words = line.tokens.iter().copied().filter(|token| is_word(token) && has_piece(token, AUTHORISATION));
        words.find(|token| decorates || routes || demands(token))
    })?;
    removed(line, format!("removes an authorisation check, `{name}`"))
}
