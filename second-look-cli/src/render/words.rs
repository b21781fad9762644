//! Numbers and names, as every format writes them.

use second_look_engine::{Importance, Noise, NoiseState, Severity};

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

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::MustFix => "must fix",
        Severity::ShouldFix => "should fix",
        _ => "suggestion",
    }
}

pub fn importance(importance: Importance) -> &'static str {
    match importance {
        Importance::MustReview => "Must review",
        Importance::WorthReviewing => "Worth reviewing",
        _ => "Context",
    }
}

/// `formatting, confirmed`.
pub fn noise(noise: &Noise) -> String {
    let label = noise.label;
    format!("{label}, {}", if noise.state == NoiseState::Confirmed { "confirmed" } else { "claimed" })
}

/// The first `most` characters of `text`, and how many more it has.
pub fn clip(text: &str, most: usize) -> (&str, usize) {
    let (kept, rest) = text.split_at(text.char_indices().nth(most).map_or(text.len(), |(at, _)| at));
    (kept, rest.chars().count())
}
