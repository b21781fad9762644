//! What a joined part says of itself, and what the passes did to the parts' numbers.

use second_look_engine::{Part, Review};

use crate::render::fold;
use crate::render::report::Report;
use crate::render::words::count;

const FILES: usize = 4;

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
    let (named, rest) = fold::split(part.paths.get(1..).unwrap_or_default(), report.limit(FILES));
    let more = (!rest.is_empty()).then(|| count(rest.len(), "other file"));
    let others = fold::list(named.iter().map(|each| path(&each.to_string())).chain(more).collect());
    Some(if others.is_empty() { origin } else { format!("{origin}; also in {others}") })
}

/// Says which numbers hold, if those that were printed with the plain review no longer do.
pub fn renumbered(shown: &Review, review: &Review) -> Option<String> {
    let parts = !shown.parts.iter().map(|part| &part.id).eq(review.parts.iter().map(|part| &part.id));
    let findings = !keeps_findings(shown, review);
    let what = match (parts, findings) {
        (true, true) => "parts and findings",
        (true, false) => "parts",
        (false, true) => "findings",
        (false, false) => return None,
    };
    Some(format!("The {what} have new numbers. Use those below, not those above."))
}

/// Whether new findings only come after those that are printed already.
pub fn keeps_findings(shown: &Review, review: &Review) -> bool {
    let first = review.findings.iter().take(shown.findings.len());
    shown.findings.iter().map(|finding| &finding.id).eq(first.map(|finding| &finding.id))
}
