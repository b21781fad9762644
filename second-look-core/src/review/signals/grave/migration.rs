//! A migration that destroys data.

use super::{Seen, added};
use crate::Side;
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::Reading;
use crate::review::signals::tokens::pieces;

/// As words in a row, so that `DROP TABLE`, `drop_table` and `dropTable` read alike.
const DESTRUCTIVE: &[&[&str]] = &[
    &["drop", "table"],
    &["drop", "column"],
    &["drop", "database"],
    &["drop", "schema"],
    &["drop", "collection"],
    &["drop", "if", "exists"],
    &["remove", "column"],
    &["remove", "columns"],
    &["remove", "field"],
    &["delete", "model"],
    &["truncate"],
    &["delete", "from"],
];

pub(super) fn detect(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    let path = reading.examined.file.path.lossy().to_ascii_lowercase();
    let is_migration = path.ends_with(".sql") || ["migrat", "alembic"].iter().any(|word| path.contains(word));
    if !is_migration || path.ends_with("down.sql") || matches!(reading.sketch.role, Role::Test | Role::Docs) {
        return None;
    }
    // The way back drops what the way forward made.
    let outline = reading.examined.outline(Side::Head);
    let is_way_back = |row: u32| {
        let mut around = outline.item_at(row).into_iter().flat_map(|index| outline.lineage(index));
        around.any(|index| {
            matches!(
                outline.items[index].name.to_ascii_lowercase().as_str(),
                "down" | "downgrade" | "backwards" | "rollback"
            )
        })
    };
    let (line, found) = reading.added().filter(|line| !is_way_back(line.row)).find_map(|line| {
        let words: Vec<String> = line.tokens.iter().flat_map(|token| pieces(token)).collect();
        let is_narrowed =
            || (line.row..line.row + 3).any(|row| reading.line(Side::Head, row).to_ascii_lowercase().contains("where"));
        let phrase = DESTRUCTIVE.iter().find(|phrase| {
            words.windows(phrase.len()).any(|window| window == **phrase)
                && !(phrase.ends_with(&["from"]) && is_narrowed())
        });
        Some(line).zip(phrase)
    })?;
    added(line, format!("a migration that destroys data ({})", found.join(" ")))
}
