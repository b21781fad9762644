//! What starts a CI workflow, what it may do, and whose code it runs.

use super::Seen;
use crate::Side;
use crate::base::text::indent;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::{Line, Reading};

/// How far above a line the keys around it are looked for.
const ROWS_ABOVE: u32 = 200;

fn key(line: &str) -> &str {
    line.trim_start().trim_start_matches("- ").split(':').next().unwrap_or_default().trim_matches(['"', '\''])
}

/// The line's own key and those around it, outermost last.
fn keys<'a>(reading: &Reading<'a>, side: Side, line: &Line<'a>) -> Vec<&'a str> {
    let mut depth = usize::MAX;
    let above = (line.row.saturating_sub(ROWS_ABOVE)..=line.row).rev().map(|row| reading.line(side, row));
    let around = above.filter(|text| !text.trim().is_empty() && !text.trim_start().starts_with('#')).filter(|text| {
        let is_outer = indent(text) < depth;
        depth = depth.min(indent(text));
        is_outer
    });
    around.map(key).collect()
}

/// The action that a `uses` line names, and whether it is pinned to a commit.
fn action<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let (action, version) = line.text.split_once("uses:")?.1.split_once('@')?;
    Some((action.trim_matches([' ', '"', '\'']), version.bytes().take_while(u8::is_ascii_hexdigit).count() >= 40))
}

pub(super) fn detect(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    let file = reading.examined.file;
    let (path, name) = (file.path.lossy(), file.path.lower_name());
    let is_workflow = path.starts_with(".github/workflows/")
        || path.starts_with(".gitea/workflows/")
        || path.starts_with(".forgejo/workflows/");
    let is_known =
        is_workflow || name.starts_with("action.") || name.starts_with(".gitlab-ci.") || path.starts_with(".circleci/");
    if !is_known || !(name.ends_with(".yml") || name.ends_with(".yaml")) {
        return None;
    }
    // Another version of the same action is routine, unless it gives up a pin.
    let replaced: foldhash::HashSet<(&str, bool)> = reading.removed().filter_map(action).collect();
    let is_update = |line: &Line<'_>| {
        action(line)
            .is_some_and(|(name, is_pinned)| replaced.contains(&(name, is_pinned)) || replaced.contains(&(name, false)))
    };
    let lines = reading.removed().map(|line| (Side::Base, line)).chain(reading.added().map(|line| (Side::Head, line)));
    let changes = |side: Side, line: &Line<'_>| match keys(reading, side, line)[..] {
        ref keys if keys.contains(&"permissions") || keys.contains(&"secrets") => Some((0, "permissions")),
        [.., "on" | "workflow"] => Some((1, "triggers")),
        ["uses", ..] if side == Side::Head && !is_update(line) => Some((2, "actions")),
        [.., "include" | "orbs"] if side == Side::Head => Some((2, "actions")),
        _ => None,
    };
    let changed = lines.filter_map(|(side, line)| Some((changes(side, line)?, side == Side::Base, side, line.row)));
    changed.min().map(|((_, what), _, side, row)| (format!("changes a CI workflow's {what}"), Some((side, row))))
}
