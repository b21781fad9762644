//! A part's signals, as a review lists them.

use super::edit::Reading;
use super::moved::Moved;
use super::traits::TRAITS;
use super::{Facts, Novelty, Surface};
use crate::change::diff::Version;
use crate::lang::role::{Role, is_translation};
use crate::review::parts::Touched;
use crate::review::row_map::{At, each_row};
use crate::review::uses::Used;
use crate::{EntityChange, FileContent, FileStatus, Side, Signal};

fn plural(count: u32) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// The gravest thing that the part does to public entities, and how widely its entities are used.
pub(super) fn surface(reading: &Reading<'_>, moved: Option<&Moved<'_>>, used: &Used) -> Surface {
    let entities = reading.sketch.entities.iter().filter(|_| reading.sketch.role == Role::Code);
    let all_public = entities.clone().filter(|entity| entity.item.public || entity.was.is_some_and(|was| was.public));
    let public = || all_public.clone().filter(|entity| !has_moved(entity, moved));
    let arrives = |entity: &&Touched<'_>| has_moved(entity, moved) && entity.change == EntityChange::Added;
    let count = |change: EntityChange| public().filter(|entity| entity.change == change).count() as u32;
    Surface {
        added: count(EntityChange::Added),
        removed: count(EntityChange::Removed),
        redeclared: count(EntityChange::Declaration),
        moved: all_public.clone().filter(arrives).count() as u32,
        breaks_callers: public().any(|entity| {
            entity.change == EntityChange::Removed
                || entity.change == EntityChange::Declaration && entity.item.is_called()
        }),
        mentions: used.other_files(&reading.examined.file.path),
    }
}

/// How many rows of comments the part adds to the bodies of functions.
pub(super) fn comments(reading: &Reading<'_>, is_shown: impl Fn(Side, u32) -> bool) -> u32 {
    let Some(text) = reading.examined.file.text(Side::Head) else { return 0 };
    let outline = reading.examined.outline(Side::Head);
    let is_comment = |&(_, side, row): &At| {
        let item = outline.item_at(row).map(|index| &outline.items[index]).filter(|_| side == Side::Head);
        item.is_some_and(|item| item.is_called() && item.declaration.end <= text.start_of(row + 1))
            && !text.line(row).trim().is_empty()
            && !outline.has_code(text, row)
            && is_shown(side, row)
    };
    each_row(&reading.sketch.rows).filter(is_comment).count() as u32
}

fn has_moved(entity: &Touched<'_>, moved: Option<&Moved<'_>>) -> bool {
    matches!(entity.change, EntityChange::Added | EntityChange::Removed)
        && moved.is_some_and(|moved| moved.names.contains(entity.item.name.as_str()))
}

/// What the part is, such as `new code` or `changed tests`.
pub(super) fn novelty(reading: &Reading<'_>, moved: Option<&Moved<'_>>, facts: &Facts) -> (Novelty, String) {
    let (sketch, file) = (reading.sketch, reading.examined.file);
    let (_, mut what) = role(sketch.role);
    let all = |change: EntityChange| {
        !sketch.entities.is_empty() && sketch.entities.iter().all(|entity| entity.change == change)
    };
    let is_same = |(base, head): (&Version, &Version)| (base.digest, base.entry.kind) == (head.digest, head.entry.kind);
    let is_only_renamed = file.old_path().is_some() && file.base.as_ref().zip(file.head.as_ref()).is_some_and(is_same);
    let is_mostly_folded = 2 * facts.folded > sketch.count(Side::Base) + sketch.count(Side::Head);
    let are_all_moved = !sketch.entities.is_empty() && sketch.entities.iter().all(|entity| has_moved(entity, moved));
    match file.content {
        FileContent::Text | FileContent::Excerpt | FileContent::Binary | FileContent::LfsPointer if is_only_renamed => {
            return (Novelty::Changed, "renamed file, with the same content".to_owned());
        }
        FileContent::Binary => what = "binary file",
        FileContent::Link => what = "symbolic link",
        FileContent::Submodule => what = "submodule",
        FileContent::LfsPointer => what = "Git LFS file",
        FileContent::NotCompared => what = "file that was not compared",
        _ if sketch.rows.is_empty() && file.status() == FileStatus::Renamed => {
            return (Novelty::Changed, "renamed file".to_owned());
        }
        _ if sketch.rows.is_empty() => {
            what = match file.base.as_ref().zip(file.head.as_ref()) {
                Some((base, head)) if base.entry.kind != head.entry.kind => "file mode",
                Some(_) => "encoding",
                None => "empty file",
            }
        }
        _ if let Some(moved) = moved.filter(|_| is_mostly_folded || are_all_moved) => {
            return (Novelty::Changed, format!("moved {}", moved.way));
        }
        _ if sketch.role == Role::Docs && is_translation(&file.path) => what = "translations",
        _ if sketch.noise.is_some() || sketch.role == Role::Docs => {}
        _ if reading.edits.is_empty() => return (Novelty::Changed, "only comments or blank lines".to_owned()),
        _ if facts.only_imports && facts.restates => {
            return (Novelty::Changed, "the same imports, in another order".to_owned());
        }
        _ if facts.restates => what = "prototype, whose definition is in another part",
        _ if facts.only_imports => what = "imports",
        _ => {}
    }
    let novelty = if file.status() == FileStatus::Added || all(EntityChange::Added) {
        Novelty::New
    } else if file.status() == FileStatus::Deleted || all(EntityChange::Removed) {
        Novelty::Removed
    } else {
        Novelty::Changed
    };
    (novelty, format!("{} {what}", novelty.key()))
}

fn role(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Code => ("code", "code"),
        Role::Configuration => ("configuration", "configuration"),
        Role::Test => ("test", "test code"),
        Role::Docs => ("docs", "docs"),
    }
}

/// Every signal of the part. The first says `what` it is, and the second what it is for.
pub(super) fn signals(reading: &Reading<'_>, facts: &Facts, what: String) -> Vec<Signal> {
    let (sketch, (key, text)) = (reading.sketch, role(reading.sketch.role));
    let kinds = [(facts.novelty.key(), what), (key, text.to_owned())];
    let kinds = kinds.map(|(key, text)| Signal { key: key.to_owned(), text, value: None });
    counted(kinds.into(), facts, sketch.count(Side::Base) + sketch.count(Side::Head), sketch.role)
}

/// `signals`, and then those that put `facts` into words.
pub(super) fn counted(mut signals: Vec<Signal>, facts: &Facts, changed: u32, role: Role) -> Vec<Signal> {
    let mut add =
        |key: &str, value: Option<u32>, text: String| signals.push(Signal { key: key.to_owned(), text, value });
    add("changed-lines", Some(changed), format!("{changed} changed line{}", plural(changed)));
    if facts.folded > 0 {
        add("folded-lines", Some(facts.folded), format!("{} folded line{}", facts.folded, plural(facts.folded)));
    }
    facts.grave.iter().for_each(|grave| add(grave.key, None, grave.text.clone()));

    let Surface { added, removed, redeclared, moved, mentions, .. } = facts.surface;
    for (key, count, verb) in [
        ("public-removed", removed, "removes"),
        ("public-redeclared", redeclared, "changes the declaration of"),
        ("public-added", added, "adds"),
        ("public-moved", moved, "moves"),
    ] {
        match count {
            0 => {}
            1 => add(key, Some(1), format!("{verb} a public entity")),
            _ => add(key, Some(count), format!("{verb} {count} public entities")),
        }
    }
    facts.used.signals(mentions).into_iter().for_each(|signal| add(&signal.key, signal.value, signal.text));
    for (index, one) in TRAITS.iter().enumerate().filter(|_| role == Role::Code) {
        let Some((sum, text)) = one.signal else { continue };
        let count = sum(&mut facts.lines.iter().map(|line| line.values[index]));
        if count > 0 {
            add(one.key, Some(count), text(count, plural(count)));
        }
    }
    signals
}
