//! What a review did not do, with like reasons joined.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::words::grouped;
use crate::{NotDone, RepoPath, Review};

/// Work that was left out for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gap {
    /// The first case of it.
    pub first: NotDone,
    /// How many other files it holds for.
    pub other_files: usize,
}

/// The review's own gaps, then its parts'. Unless `each`, routine ones are left out, and files share a gap.
pub(super) fn of(review: &Review, each: bool) -> Vec<Gap> {
    let defects = review.defects_not_sought();
    let all = defects.iter().chain(&review.not_done).chain(review.parts.iter().flat_map(|part| &part.not_done));
    let groups = grouped(all.filter(|gap| each || !gap.routine), |&gap| match each {
        true => (&gap.what, Some(&gap.why), gap.path.as_ref()),
        // A reason that names a line is worded anew for each file.
        false => (&gap.what, gap.line.is_none().then_some(&gap.why), None),
    });
    let gap = |(_, group): (_, Vec<&NotDone>)| {
        let files: HashSet<&RepoPath> = group.iter().filter_map(|gap| gap.path.as_ref()).collect();
        Gap { first: group[0].clone(), other_files: files.len().saturating_sub(1) }
    };
    groups.into_iter().map(gap).collect()
}
