//! Versions, numbers and switches that get another value.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::{Lines, Said, Tells};
use crate::base::text::is_word_char;
use crate::review::signals::does::assigned;
use crate::review::signals::edit::{Line, Reading};
use crate::review::signals::tokens::{is_number, is_word};

/// Words beside a version that do not say whose it is.
const NO_NAMES: &[&str] = &["version", "v", "rev", "tag", "ref"];
/// No more than this many values are named.
const NAMED: usize = 3;

/// The first number of a line that is no part of a name.
struct Number<'a> {
    /// What stands before it, without the signs of a range.
    lead: &'a str,
    digits: &'a str,
    /// The letters right after it.
    unit: &'a str,
    is_version: bool,
}

impl<'a> Number<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let stands_alone = |&at: &usize| {
            let before = &line[..at];
            !before.strip_suffix('v').unwrap_or(before).ends_with(|c| is_word_char(c) || "-./".contains(c))
        };
        let start = line.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).find(stands_alone)?;
        let (lead, rest) = line.split_at(start);
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let dots = digits.trim_end_matches('.').matches('.').count();
        // More dots make an address.
        (dots < 3).then(|| Self {
            lead: lead.trim_end_matches(['^', '~', '=', '>', '<', 'v']).trim(),
            digits: digits.trim_end_matches('.'),
            unit: &rest[..rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())],
            is_version: dots == 2
                || lead.ends_with(['^', '~', 'v', '@'])
                || lead.ends_with("==")
                || lead.ends_with(">="),
        })
    }

    /// Such as `raises typescript from 5 to 6`. A version is given only as far as it differs.
    fn becomes(&self, new: &Self, name: &str) -> Option<String> {
        let parts = |it: &Self| it.digits.split('.').map(str::parse).collect::<Result<Vec<u64>, _>>().ok();
        let (from, to) = parts(self).zip(parts(new)).filter(|_| self.unit == new.unit)?;
        let is_version = self.is_version || new.is_version;
        let as_decimals = || self.digits.parse::<f64>().ok()?.partial_cmp(&new.digits.parse().ok()?);
        let verb = match from.cmp(&to) {
            Ordering::Equal => return None,
            // `3.9` to `3.10` may be either.
            order if !is_version && as_decimals() != Some(order) => "changes",
            Ordering::Less => "raises",
            Ordering::Greater => "lowers",
        };
        let shown = if is_version { from.iter().zip(&to).take_while(|(a, b)| a == b).count() + 1 } else { usize::MAX };
        let [from, to] = [self, new].map(|it| it.digits.split('.').take(shown).collect::<Vec<_>>().join("."));
        Some(format!("{verb} {name} from {from}{0} to {to}{0}", self.unit))
    }

    fn name(&self) -> Option<&'a str> {
        let names = self.lead.split(|c: char| !is_word_char(c) && !"-./@".contains(c));
        let mut names = names.map(|name| name.trim_end_matches('@')).filter(|name| name.contains(char::is_alphabetic));
        let own = names.clone().rfind(|name| !NO_NAMES.contains(&name.to_ascii_lowercase().as_str()));
        own.or_else(|| names.next().map(|_| "the version")).filter(|name| name.len() <= super::QUOTE_BYTES)
    }
}

/// The key of a line of settings.
fn key<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.text.trim_start().trim_start_matches("- ");
    let (key, value) = text.split_once([':', '='])?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = key.chars().all(|c| is_word_char(c) || "-./@".contains(c)) && !value.starts_with(['/', '=']);
    is_key.then_some(key)
}

pub(super) fn settings(reading: &Reading<'_>, lines: &Lines<'_>, said: &mut Said) {
    fn value<'a>(line: &Line<'a>) -> Option<&'a str> {
        Some(line.text.split_once([':', '='])?.1.trim().trim_end_matches(','))
    }
    let mut told = Vec::new();
    for edit in &reading.edits {
        let old: HashMap<&str, Number<'_>> =
            edit.removed.iter().filter_map(|line| Number::of(line.text)).map(|it| (it.lead, it)).collect();
        for (line, new) in edit.added.iter().filter_map(|line| Some(line).zip(Number::of(line.text))) {
            if let Some(text) = old.get(new.lead).and_then(|old| old.becomes(&new, new.name()?)) {
                told.push((key(line), text));
            }
        }
    }
    told.iter().take(NAMED).for_each(|(_, text)| said.add(Tells::Logic, text));
    let told: foldhash::HashSet<&str> = told.iter().filter_map(|(key, _)| *key).collect();
    let by_key = |line| Some((key(line).filter(|key| !told.contains(key))?, value(line)?));
    let (old, new): (Vec<_>, Vec<_>) =
        (lines.removed().filter_map(by_key).collect(), lines.added().filter_map(by_key).collect());
    let (before, after): (HashMap<_, _>, HashMap<_, _>) =
        (old.iter().copied().collect(), new.iter().copied().collect());
    let changed = || new.iter().filter(|(key, value)| before.get(key).is_some_and(|old| old != value));
    for (lead, wanted) in [("turns on", "true"), ("turns off", "false")] {
        said.list(Tells::Logic, lead, changed().filter(|(_, value)| *value == wanted).map(|(key, _)| *key));
    }
    said.list(Tells::Detail, "removes", old.iter().map(|(key, _)| *key).filter(|key| !after.contains_key(key)));
    said.list(Tells::Detail, "adds", new.iter().map(|(key, _)| *key).filter(|key| !before.contains_key(key)));
    said.list(
        Tells::Detail,
        "changes",
        changed().filter(|(_, it)| !matches!(*it, "true" | "false")).map(|(key, _)| *key),
    );
}

/// Names in code that are given just another number.
pub(super) fn constants(lines: &Lines<'_>, said: &mut Said) {
    let number = |line: &Line<'_>| {
        let value = line.tokens.split(|token| *token == "=").nth(1)?;
        let is_plain = value.first().is_some_and(|first| is_number(first))
            && value.iter().all(|token| is_number(token) || matches!(*token, "." | ";" | ","));
        (is_plain && line.tokens.iter().any(|token| is_word(token))).then_some(())
    };
    let phrase = |&[old, new]: &[&Line<'_>; 2]| {
        let name = assigned(new).filter(|&name| assigned(old) == Some(name))?;
        number(old).zip(number(new))?;
        let [old, new] = [old, new].map(|line| Number::of(line.text.split_once('=')?.1));
        old?.becomes(&new?, &format!("`{name}`"))
    };
    lines.edited.iter().filter_map(phrase).take(NAMED).for_each(|text| said.add(Tells::Logic, text));
}
