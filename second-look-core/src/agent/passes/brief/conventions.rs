//! What a repository asks of its code. It is read from the base, so a change cannot write its own.

use std::collections::BTreeSet;

use crate::agent::gate::tokens;
use crate::{Gate, RepoPath, Side};

/// These hold for their folder and all under it.
const OF_FOLDERS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const OF_REPOSITORY: [&str; 3] = ["CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"];

/// Conventions get no more than one in this many of the tokens for context, and one file half of that.
const SHARE: usize = 4;

/// The start of each such file that holds for one of `paths`.
pub(super) fn of(gate: &Gate, paths: &[RepoPath]) -> String {
    let mut folders = BTreeSet::from([String::new()]);
    for path in paths.iter().map(RepoPath::to_string) {
        folders.extend(path.match_indices('/').map(|(at, _)| path[..=at].to_owned()));
    }
    let near = folders.iter().flat_map(|folder| OF_FOLDERS.map(|name| format!("{folder}{name}")));
    let (mut all, mut said, room) = (String::new(), Vec::new(), gate.sizes.related / SHARE);
    for path in near.chain(OF_REPOSITORY.map(str::to_owned)) {
        let Ok((path, text)) = gate.files(Side::Base).read(&path) else { continue };
        let mut left = room.saturating_sub(tokens(&all)).min(room / 2);
        let fits = |&row: &u32| left.checked_sub(tokens(text.line(row)) + 1).map(|rest| left = rest).is_some();
        let rows = (0..text.line_count()).take_while(fits).count() as u32;
        let start = text.rows(0..rows).trim().to_owned();
        if start.is_empty() || said.contains(&start) {
            continue;
        }
        let more =
            if rows < text.line_count() { format!("[more follows from line {}]\n", rows + 1) } else { String::new() };
        all += &format!("=== {path}\n{start}\n{more}");
        said.push(start);
    }
    all
}
