//! Puts threads, annotations and claims on their parts.

use std::collections::HashMap;

use second_look_core::{LineRange, Part, RepoPath, Review, Side};

use super::PullRequestContext;

/// What a tool says of a line this near a part's is about that part.
const NEAR: u32 = 3;

/// Each file's parts, by its head path and by its base path.
struct Parts<'a>(HashMap<&'a RepoPath, (&'a RepoPath, Vec<&'a Part>)>);

impl PullRequestContext {
    /// Sets the `part` of each thread, annotation and claim, from the review of the same commit.
    pub fn place(&mut self, review: &Review) {
        let parts = Parts::of(review);
        for thread in self.conversation.iter_mut().flat_map(|conversation| &mut conversation.threads) {
            let lines = thread.line.map(|line| (thread.start_line.unwrap_or(line), line));
            thread.part = parts.nearest(&thread.path, thread.side, lines, None);
        }
        for annotation in self.ci.iter_mut().flat_map(|ci| &mut ci.checks).flat_map(|check| &mut check.annotations) {
            let lines = Some((annotation.start_line, annotation.line)).filter(|_| annotation.line > 0);
            annotation.part = parts.nearest(&annotation.path, Side::Head, lines, Some(NEAR));
        }
        for claim in &mut self.claims {
            let lines = claim.line.map(|line| (line, line));
            claim.part = claim.path.as_ref().and_then(|path| parts.nearest(path, Side::Head, lines, None));
        }
    }
}

impl<'a> Parts<'a> {
    fn of(review: &'a Review) -> Self {
        let mut files = HashMap::new();
        for part in &review.parts {
            for path in &part.paths {
                files.entry(path).or_insert((path, Vec::new())).1.push(part);
            }
        }
        for file in &review.files {
            if let (Some(old), Some(parts)) = (&file.old_path, files.get(&file.path).cloned()) {
                files.entry(old).or_insert(parts);
            }
        }
        Self(files)
    }

    /// The part nearest to these lines, if it is within `reach` on their side. With no lines, the file's first.
    fn nearest(&self, path: &str, side: Side, lines: Option<(u32, u32)>, reach: Option<u32>) -> Option<String> {
        let (path, parts) = self.0.get(&RepoPath::from(path.strip_prefix("./").unwrap_or(path)))?;
        let Some((from, to)) = lines else { return Some(parts.first()?.id.clone()) };
        let gap = |range: &LineRange| range.from.saturating_sub(to).max(from.saturating_sub(range.to));
        let is_near = |range: &LineRange| range.side == side && gap(range) <= reach.unwrap_or(NEAR);
        let ranges = parts.iter().flat_map(|part| part.lines.iter().map(move |range| (part, range)));
        let ranges = ranges.filter(|(_, range)| range.path == **path && (reach.is_none() || is_near(range)));
        let nearest = ranges.min_by_key(|(_, range)| (!is_near(range), gap(range))).map(|(part, _)| part);
        Some(nearest.or(parts.first().filter(|_| reach.is_none()))?.id.clone())
    }
}
