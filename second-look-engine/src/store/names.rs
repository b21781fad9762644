//! Finds a saved review's parts, findings and claims by their list numbers or short ids.

use super::Saved;
use crate::{Error, ErrorKind, Result};

/// Fewer digits than a short id has are a list number.
const SHORT_ID: usize = 7;
const SHORTEST_ID: usize = 4;

impl Saved {
    /// The index of the part that `3`, or the start of an id, names.
    pub fn part(&self, name: &str) -> Result<usize> {
        find(name, name.trim(), "part", "", self.review.parts.iter().map(|part| part.id.as_str()).collect())
    }

    /// The index of the finding that `F3`, `3`, or the start of an id, names.
    pub fn finding(&self, name: &str) -> Result<usize> {
        lettered(name, "finding", "F", self.review.findings.iter().map(|finding| finding.id.as_str()).collect())
    }

    /// The index of the claim that `C3`, `3`, or the start of an id, names.
    pub fn claim(&self, name: &str) -> Result<usize> {
        lettered(name, "claim", "C", self.review.claims.iter().map(|claim| claim.id.as_str()).collect())
    }
}

fn lettered(name: &str, noun: &str, letter: &str, ids: Vec<&str>) -> Result<usize> {
    let listed = name.trim().split_at_checked(1).filter(|(first, _)| first.eq_ignore_ascii_case(letter));
    let listed = listed.map(|(_, digits)| digits).filter(|digits| digits.len() < SHORT_ID - 1);
    let listed = listed.filter(|digits| number(digits).is_some_and(|number| number <= ids.len()));
    find(name, listed.unwrap_or(name.trim()), noun, letter, ids)
}

fn number(text: &str) -> Option<usize> {
    let digits = text.strip_suffix('.').unwrap_or(text);
    (digits.len() < SHORT_ID && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().ok())?
}

fn find(given: &str, name: &str, noun: &str, letter: &str, ids: Vec<&str>) -> Result<usize> {
    let start = name.to_ascii_lowercase();
    let found: Vec<usize> = match number(name) {
        Some(number) => number.checked_sub(1).filter(|&index| index < ids.len()).into_iter().collect(),
        None => (0..ids.len()).filter(|&index| start.len() >= SHORTEST_ID && ids[index].starts_with(&start)).collect(),
    };
    let (kind, message) = match (&found[..], ids.len()) {
        (&[index], _) => return Ok(index),
        ([], 0) => (ErrorKind::NotFound, format!("the saved review has no {noun}s. Name another review with --of")),
        ([], last) => (
            ErrorKind::NotFound,
            format!(
                "the saved review has no {noun} `{given}`. Give a number from {letter}1 to {letter}{last}, or an id"
            ),
        ),
        _ => (ErrorKind::Invalid, format!("the ids of {} {noun}s start with `{given}`. Give more of it", found.len())),
    };
    Err(Error::new(kind, message))
}
