//! What a joined part says of itself.

use second_look_engine::Part;

use crate::render::report::Report;
use crate::render::words::{count, list, split};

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
    let (named, rest) = split(part.paths.get(1..).unwrap_or_default(), report.limit(FILES));
    let more = (!rest.is_empty()).then(|| count(rest.len(), "other file"));
    let others = list(named.iter().map(|each| path(&each.to_string())).chain(more).collect());
    Some(if others.is_empty() { origin } else { format!("{origin}; also in {others}") })
}
