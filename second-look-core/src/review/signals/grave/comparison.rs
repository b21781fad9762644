//! A line that stays the same but for a comparison, a bound or an `await`.

use super::{Seen, added};
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::{Reading, Swap};
use crate::review::signals::tokens::{has_piece, is_number, is_operand, is_word};

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "===", "!==", "lt", "le", "gt", "ge", "eq", "ne"];
const CONNECTIVES: &[&str] = &["&&", "||", "and", "or"];
const RANGES: &[&str] = &["..", "..=", "..<", "until"];
const CONDITIONS: &[&str] = &["if", "elif", "elsif", "while", "unless", "guard", "for"];
const BOUNDS: &[&str] = &["max", "min", "maximum", "minimum", "limit", "threshold", "timeout"];

/// Each removed line of a small edit, against each added one.
fn swaps<'r>(reading: &'r Reading<'r>) -> impl Iterator<Item = Swap<'r>> {
    let small = reading
        .edits
        .iter()
        .filter(|edit| reading.sketch.role == Role::Code && edit.removed.len() <= 4 && edit.added.len() <= 40);
    small.flat_map(|edit| {
        let gone = edit.removed.iter().filter(|old| edit.added.iter().all(|new| new.tokens != old.tokens));
        // A line that was there before is no version of another.
        let come = || edit.added.iter().filter(|new| edit.removed.iter().all(|old| old.tokens != new.tokens));
        gone.flat_map(move |old| come().map(move |new| Swap::of(old, new)))
    })
}

pub(super) fn dropped_await(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    // Returning a promise, or keeping one to wait for later, is no lapse.
    let awaited_later = reading.added().any(|line| line.has(&["await"]));
    let dropped = |swap: &Swap<'_>| {
        matches!(swap.old, ["await"] | [".", "await"] | [".", "await", "?"])
            && swap.new.is_empty()
            && swap.before.last() != Some(&"return")
            && !(awaited_later && swap.line_has(&["="]))
    };
    // A function that is no longer asynchronous has nothing to wait for.
    let made_plain =
        reading.removed().any(|line| line.has(&["async"])) && !reading.added().any(|line| line.has(&["async"]));
    added(swaps(reading).find(dropped).filter(|_| !made_plain)?.line, "removes an `await`")
}

pub(super) fn detect(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    swaps(reading).find_map(|swap| {
        let both_in = |kinds: &[&str], old: &str, new: &str| kinds.contains(&old) && kinds.contains(&new);
        let compares = swap.line_has(&COMPARISONS[..8]) && swap.line_has(CONDITIONS) || swap.line_has(&["<=", ">="]);
        let is_bound = || {
            compares
                || swap.line_has(RANGES)
                || swap.line_has(&["range"])
                || swap.after.first().is_some_and(|next| matches!(*next, "]" | ":")) && swap.before.contains(&"[")
        };
        let names_bound = || {
            swap.before.ends_with(&["="]) && swap.before.iter().any(|token| is_word(token) && has_piece(token, BOUNDS))
        };
        // The clause may have become a condition of its own.
        let is_tested_elsewhere = || {
            let mut others = reading.added().filter(|line| line.row != swap.line.row && line.has(CONDITIONS));
            others.any(|line| swap.old.iter().filter(|it| is_operand(it)).all(|word| line.tokens.contains(word)))
        };
        // A chain of calls that goes on below may turn the condition round again.
        let is_whole = || {
            let next = reading.added().find(|line| line.row > swap.line.row && line.row < swap.line.row + 6);
            next.is_none_or(|line| !matches!(line.tokens[0], "." | "?."))
        };
        let text = match (swap.old, swap.new) {
            // A linter asks for these.
            (["=="], ["==="]) | (["!="], ["!=="]) => None,
            ([old], [new]) if both_in(COMPARISONS, old, new) || both_in(CONNECTIVES, old, new) => {
                Some(format!("changes a comparison from `{old}` to `{new}`"))
            }
            ([old], [new]) if both_in(RANGES, old, new) => Some(format!("changes a range from `{old}` to `{new}`")),
            ([old], [new]) if is_number(old) && is_number(new) && (compares || names_bound()) => {
                Some("changes a bound".to_owned())
            }
            (["+" | "-", "1"], []) | ([], ["+" | "-", "1"]) if is_bound() => Some("moves a bound by one".to_owned()),
            (["!" | "not"], []) | ([], ["!" | "not"])
                if swap.line_has(CONDITIONS)
                    && is_whole()
                    && swap.before.last().is_some_and(|last| {
                        !is_word(last) || CONDITIONS.contains(last) || CONNECTIVES.contains(last) || *last == "is"
                    }) =>
            {
                Some("inverts a condition".to_owned())
            }
            (["&&" | "and", ..] | [.., "&&" | "and"], []) if swap.line_has(CONDITIONS) && !is_tested_elsewhere() => {
                Some("drops a clause from a condition".to_owned())
            }
            _ => None,
        };
        added(swap.line, text?)
    })
}
