//! Numbers, lists and the standing of a finding, as every front end writes them.

use std::collections::HashMap;
use std::hash::Hash;

pub use second_look_core::text::squeezed;

use crate::{ChallengeState, Finding, SameCause, Within};

/// `1,840`.
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 part`, `1,840 parts`.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// `Must review`, `Should fix`.
pub fn capital(words: impl std::fmt::Display) -> String {
    let words = words.to_string();
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first `most` characters of `text`, and how many more it has.
pub fn clip(text: &str, most: usize) -> (&str, usize) {
    let (kept, rest) = text.split_at(text.char_indices().nth(most).map_or(text.len(), |(at, _)| at));
    (kept, rest.chars().count())
}

/// `text`, or about its first `most` characters and an ellipsis. It is cut between words where it can be.
pub fn shortened(text: &str, most: usize) -> String {
    match clip(text, most) {
        (whole, 0) => whole.to_owned(),
        (kept, _) => {
            let words = kept.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() * 2 > kept.len());
            format!("{}…", words.unwrap_or(kept))
        }
    }
}

/// `Reviewed 12 of 40 lines (30%)`. It rounds down, so 100% is all of them.
pub fn progress(marked: usize, lines: usize) -> String {
    let share = (marked * 100).checked_div(lines).map(|share| format!(" ({share}%)")).unwrap_or_default();
    format!("Reviewed {} of {}{share}", number(marked), count(lines, "line"))
}

/// The first `most` items and the rest. One alone is not left out, since saying so takes as much room.
pub fn split<T>(items: &[T], most: usize) -> (&[T], &[T]) {
    items.split_at(if items.len() > most.saturating_add(1) { most } else { items.len() })
}

/// `a, b and c`.
pub fn list(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// Items by key, with the keys in the order that they first appear.
pub fn grouped<T, K: Eq + Hash + Clone>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<(K, Vec<T>)> {
    let mut places: HashMap<K, usize> = HashMap::new();
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let at = *places.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[at].1.push(item);
    }
    groups
}

/// Says that a finding is a model's, and how its second look went.
pub fn origin(finding: &Finding) -> Option<&'static str> {
    finding.pass.as_ref().map(|_| match finding.challenge.as_ref().map(|challenge| challenge.state) {
        Some(ChallengeState::Upheld) => "a model's finding, upheld",
        Some(ChallengeState::Refuted) => "a model's finding, refuted",
        _ => "a model's finding, unchecked",
    })
}

/// The reason that a finding's second look gave, and the places that it cites.
pub fn challenge(finding: &Finding) -> Option<String> {
    let challenge = finding.challenge.as_ref()?;
    let places = challenge.citations.iter().map(|cited| {
        format!("{}:{}{}", cited.path, cited.line, if cited.within == Within::Base { " in the base" } else { "" })
    });
    let places = Some(list(places.collect())).filter(|list| !list.is_empty()).map(|list| format!(" It read {list}."));
    Some(format!("{}.{}", capital(challenge.reason.trim_end_matches('.')), places.unwrap_or_default()))
}

/// `The same cause refutes 2 claims. security/injection: Input is run as code.`
pub fn also(finding: &Finding) -> Option<String> {
    let is_claim = |other: &&SameCause| other.rule == "claim/refuted";
    let (claims, others): (Vec<_>, Vec<_>) = finding.same_cause.iter().partition(is_claim);
    let claims = (!claims.is_empty()).then(|| format!("The same cause refutes {}.", count(claims.len(), "claim")));
    let others = others.iter().map(|other| format!("{}: {}.", other.rule, other.message.trim_end_matches('.')));
    Some(claims.into_iter().chain(others).collect::<Vec<_>>().join(" ")).filter(|said| !said.is_empty())
}
