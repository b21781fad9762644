//! What a joined part says of itself, and what the passes did to the parts' numbers.

use std::collections::HashMap;

use second_look_engine::{Part, Review};

use crate::render::report::Report;
use crate::render::words::{count, list, split};

const FILES: usize = 4;
const RENUMBERED: usize = 12;

/// `grouped by codex from 3 parts, also in api.py and test_cart.py`. `path` writes a path.
pub fn origin(
    report: &Report<'_>,
    part: &Part,
    words: impl Fn(&str) -> String,
    path: impl Fn(&str) -> String,
) -> Option<String> {
    let grouping = part.grouping.as_ref()?;
    let (by, pieces) = (words(&grouping.by), count(part.pieces.len(), "part"));
    let origin = match grouping.left_over {
        true => format!("{pieces} that the model ({by}) put in no group"),
        false => format!("{pieces} grouped by the model ({by})"),
    };
    let (named, rest) = split(part.paths.get(1..).unwrap_or_default(), report.limit(FILES));
    let more = (!rest.is_empty()).then(|| count(rest.len(), "other file"));
    let others = list(named.iter().map(|each| path(&each.to_string())).chain(more).collect());
    Some(if others.is_empty() { origin } else { format!("{origin}; also in {others}") })
}

/// For each part, the numbers that its pieces had among those that were printed with the plain review.
fn earlier_numbers(shown: &Review, review: &Review) -> Vec<Vec<usize>> {
    let numbers: HashMap<&String, usize> = shown.parts.iter().map(|part| &part.id).zip(1..).collect();
    let of = |part: &Part| {
        let ids = if numbers.contains_key(&part.id) { std::slice::from_ref(&part.id) } else { &part.pieces };
        let mut own: Vec<usize> = ids.iter().filter_map(|id| numbers.get(id).copied()).collect();
        own.sort_unstable();
        own
    };
    review.parts.iter().map(of).collect()
}

/// Whether the passes did more to the printed parts than join some, so that only a new list can tell it.
pub fn is_reordered(shown: &Review, review: &Review) -> bool {
    let numbers = earlier_numbers(shown, review);
    let is_as_it_was = |(part, own): (&Part, &Vec<usize>)| {
        let was = own.first().map(|number| &shown.parts[number - 1]);
        was.is_some_and(|was| was.importance == part.importance && part.reason.ends_with(&was.reason))
    };
    !numbers.is_sorted() || !review.parts.iter().zip(&numbers).all(is_as_it_was)
}

/// Says which numbers hold, if the parts that were printed with the plain review have others now.
pub fn renumbered(shown: &Review, review: &Review) -> Option<String> {
    if shown.parts.iter().map(|part| &part.id).eq(review.parts.iter().map(|part| &part.id)) {
        return None;
    } else if is_reordered(shown, review) {
        return Some("The parts have new numbers. Use those below, not those above.".to_owned());
    }
    let numbered: Vec<(usize, Vec<usize>)> = (1..).zip(earlier_numbers(shown, review)).collect();
    let runs = numbered.chunk_by(|(_, a), (_, b)| matches!((&a[..], &b[..]), ([a], [b]) if a + 1 == *b));
    let told = |run: &[(usize, Vec<usize>)]| match run {
        [(now, was), ..] if was[..] == [*now] => None,
        [(now, was)] => Some(format!("{now} was {}", list(was.iter().map(usize::to_string).collect()))),
        [(first, from), .., (last, to)] => Some(format!("{first}-{last} were {}-{}", from[0], to[0])),
        [] => None,
    };
    let told: Vec<String> = runs.filter_map(told).collect();
    let (said, rest) = split(&told, RENUMBERED);
    let more = if rest.is_empty() { "" } else { "; `second-look show` lists the rest" };
    Some(format!("The model joined parts, so use these new numbers: {}{more}.", said.join("; ")))
}
