//! What a fix must keep to, both when a pass proposes it and when it is written.

use serde::de::IgnoredAny;

use crate::base::text::Text;
use crate::lang::syntax::{self, Outline};
use crate::{Cancel, RepoPath, Review, Side};

const REPLACED_LINES: u32 = 30;
const NEW_LINES: usize = 60;
const NEW_BYTES: usize = 6_000;

pub(crate) fn is_bounded(from: u32, to: u32, lines: &[String]) -> bool {
    let bytes: usize = lines.iter().map(String::len).sum();
    from <= to && to - from < REPLACED_LINES && lines.len() <= NEW_LINES && bytes <= NEW_BYTES
}

/// Whether each of these lines of a file's head was added, or lies in a changed entity. A line of a class counts
/// only outside its unchanged members.
pub(crate) fn is_in_reach(review: &Review, path: &RepoPath, text: &Text, from: u32, to: u32) -> bool {
    if from == 0 || to > text.line_count() {
        return false;
    }
    let ranges = review.parts.iter().flat_map(|part| &part.lines);
    let added: Vec<_> = ranges.filter(|range| range.side == Side::Head && range.path == *path).collect();
    let mut others = (from..=to).filter(|line| !added.iter().any(|it| (it.from..=it.to).contains(line))).peekable();
    if others.peek().is_none() {
        return true;
    }
    let Some(language) = syntax::language_of(path, text.as_str()) else { return false };
    let Ok(tree) = syntax::parse(language, text.as_str(), &Cancel::new()) else { return false };
    let outline = Outline::of(language, &tree, text, |_| false);
    let entities: Vec<_> = review.parts.iter().flat_map(|part| &part.entities).filter(|it| it.path == *path).collect();
    others.all(|line| {
        outline.item_at(line - 1).map(|at| &outline.items[at]).is_some_and(|item| {
            let has_added = || added.iter().any(|range| range.from <= item.rows.end && item.rows.start < range.to);
            entities.iter().any(|entity| entity.name == item.qualified) || item.is_called() && has_added()
        })
    })
}

pub(crate) fn parses_no_worse(path: &RepoPath, before: &str, after: &str) -> bool {
    syntax_errors(path, before).zip(syntax_errors(path, after)).is_some_and(|(before, after)| after <= before)
}

/// `None` if parsing is past its limits. A file that we have no parser for has no errors.
fn syntax_errors(path: &RepoPath, text: &str) -> Option<usize> {
    let Some(language) = syntax::language_of(path, text) else {
        return Some(usize::from(match path.lower_name().rsplit('.').next() {
            Some("json") => serde_json::from_str::<IgnoredAny>(text).is_err(),
            Some("toml") => text.parse::<toml::Table>().is_err(),
            Some("yml" | "yaml") => serde_saphyr::from_multiple::<IgnoredAny>(text).is_err(),
            _ => false,
        }));
    };
    let tree = syntax::parse(language, text, &Cancel::new()).ok()?;
    let (mut errors, mut pending, mut cursor) = (0, vec![tree.root_node()], tree.walk());
    while let Some(node) = pending.pop() {
        let before = pending.len();
        pending.extend(node.children(&mut cursor).filter(|child| child.has_error()));
        errors += usize::from(node.is_error() || node.has_error() && pending.len() == before);
    }
    Some(errors)
}
