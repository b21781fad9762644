//! A line that stays the same but for a comparison, a bound or an `await`.

use super::{Seen, added};
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::{Line, Reading};
use crate::review::signals::tokens::{has_piece, is_number, is_word};

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "===", "!==", "lt", "le", "gt", "ge", "eq", "ne"];
const CONNECTIVES: &[&str] = &["&&", "||", "and", "or"];
const RANGES: &[&str] = &["..", "..=", "..<", "until"];
const CONDITIONS: &[&str] = &["if", "elif", "elsif", "while", "unless", "guard", "for"];
const BOUNDS: &[&str] = &["max", "min", "maximum", "minimum", "limit", "threshold", "timeout"];

/// The one stretch in which two versions of a line differ.
struct Swap<'r> {
    /// The new version.
    line: &'r Line<'r>,
    before: &'r [&'r str],
    old: &'r [&'r str],
    new: &'r [&'r str],
    after: &'r [&'r str],
}

impl Swap<'_> {
    fn line_has(&self, wanted: &[&str]) -> bool {
        self.before.iter().chain(self.after).any(|token| wanted.contains(token))
    }
}

/// Each removed line of a small edit, against each added one.
fn swaps<'r>(reading: &'r Reading<'r>) -> impl Iterator<Item = Swap<'r>> {
    let small = reading
        .edits
        .iter()
        .filter(|edit| reading.sketch.role == Role::Code && edit.removed.len() <= 4 && edit.added.len() <= 40);
    let pairs = small.flat_map(|edit| {
        let gone = edit.removed.iter().filter(|old| edit.added.iter().all(|new| new.tokens != old.tokens));
        gone.flat_map(|old| edit.added.iter().map(|new| (&old.tokens, new)))
    });
    pairs.map(|(old, line)| {
        let new = &line.tokens;
        let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let same_end =
            old[same_start..].iter().rev().zip(new[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
        Swap {
            line,
            before: &old[..same_start],
            old: &old[same_start..old_end],
            new: &new[same_start..new_end],
            after: &old[old_end..],
        }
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
                    && swap.before.last().is_some_and(|last| {
                        !is_word(last) || CONDITIONS.contains(last) || CONNECTIVES.contains(last) || *last == "is"
                    }) =>
            {
                Some("inverts a condition".to_owned())
            }
            (["&&" | "and", ..] | [.., "&&" | "and"], []) if swap.line_has(CONDITIONS) => {
                Some("drops a clause from a condition".to_owned())
            }
            _ => None,
        };
        added(swap.line, text?)
    })
}
