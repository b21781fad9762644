//! Brings a review's pieces into agreement, after a pass or a request has changed one.

use std::collections::HashMap;

use crate::{Fold, LineRange, RepoPath, Review, Side, Span};

/// Gives each cause one finding, puts findings, claims and links on today's parts, and puts the gravest finding first.
pub(crate) fn settle(review: &mut Review) {
    super::claims::raise(review);
    super::causes::merge(review);
    let own = review.claims.iter_mut().map(|claim| &mut claim.finding);
    for id in own.chain(review.criteria.iter_mut().map(|criterion| &mut criterion.finding)).flatten() {
        review.findings.iter().find(|finding| finding.covers(id)).into_iter().for_each(|it| id.clone_from(&it.id));
    }
    let mut homes: HashMap<&str, &str> = HashMap::new();
    let mut ranges: HashMap<(&RepoPath, Side), Vec<_>> = HashMap::new();
    for part in &review.parts {
        homes.extend(part.pieces.iter().chain([&part.id]).map(|id| (id.as_str(), part.id.as_str())));
        for range in &part.lines {
            ranges.entry((&range.path, range.side)).or_default().push((range.from, range.to, part.id.as_str()));
        }
    }
    let place = |part: &mut Option<String>, path: &Option<RepoPath>, side: Option<Side>, line: Option<u32>| {
        let nearest = || {
            let (near, line) = (ranges.get(&(path.as_ref()?, side?))?, line?);
            near.iter().min_by_key(|&&(from, to, _)| line.clamp(from, to).abs_diff(line)).map(|&(_, _, id)| id)
        };
        *part = part.as_deref().and_then(|id| homes.get(id).copied()).or_else(nearest).map(str::to_owned);
    };
    for finding in review.findings.iter_mut().chain(&mut review.refuted) {
        place(&mut finding.part, &finding.path, finding.side, finding.line);
    }
    for span in &mut review.story {
        if let Span::Part { part, .. } = span
            && let Some(home) = homes.get(part.as_str())
        {
            *part = (*home).to_owned();
        }
    }
    review.claims.iter_mut().for_each(|claim| place(&mut claim.part, &claim.path, Some(Side::Head), claim.line));
    review.criteria.iter_mut().for_each(|criterion| place(&mut criterion.part, &None, None, None));
    review.answers.iter_mut().for_each(|answer| place(&mut answer.part, &None, None, None));
    review.findings.sort_by_key(|finding| finding.severity);
    unfold_findings(review);
}

/// No fold hides the line of a model's finding.
fn unfold_findings(Review { folds, findings, .. }: &mut Review) {
    for finding in findings.iter().filter(|finding| finding.pass.is_some()) {
        let (Some(path), Some(side), Some(line)) = (&finding.path, finding.side, finding.line) else { continue };
        let holds =
            |range: &LineRange| (&range.path, range.side) == (path, side) && (range.from..=range.to).contains(&line);
        for Fold { lines, .. } in folds.iter_mut() {
            let Some(at) = lines.iter().position(holds) else { continue };
            let others = (lines[at].from..=lines[at].to).filter(|&other| other != line);
            lines.splice(at..=at, LineRange::runs(path, side, others));
        }
    }
}
