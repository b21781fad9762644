//! Divides a change into parts, so that every changed line is in exactly one.

mod blocks;
mod bonds;
mod coverage;
mod finish;
mod group;
mod joined;
mod moves;
mod start;
#[cfg(test)]
mod tests;

pub(crate) use bonds::{Bond, bond};
pub(crate) use coverage::check_coverage;
pub use finish::first_copies;
pub(crate) use finish::{Ids, content, finish, published};
use group::{Group, Owner};
pub(crate) use joined::{join, subject};
pub(crate) use moves::split as split_moves;

use crate::checks::outcome::{Place, Proven, Rows};
use crate::checks::secrets::Masker;
use crate::lang::examined::Examined;
use crate::lang::role::{Role, is_translation};
use crate::lang::syntax::Item;
use crate::{EntityChange, Noise, Side};

/// A part is named after at most this many entities.
const NAMED: usize = 2;

/// A part before it is ranked.
pub(crate) struct Sketch<'a> {
    pub name: String,
    /// As [`Part::subject`](crate::Part::subject).
    pub subject: Option<String>,
    /// Its changed files, by index. Only proved noise has more than one.
    pub files: Vec<usize>,
    pub rows: Vec<Rows>,
    pub entities: Vec<Touched<'a>>,
    /// The names of the entities that it is named after.
    pub titles: Vec<&'a str>,
    pub is_imports: bool,
    /// Whether it is one block of a very long function.
    pub is_block: bool,
    pub role: Role,
    pub noise: Option<Noise>,
}

/// An entity that a part touches.
#[derive(Clone, Copy)]
pub(crate) struct Touched<'a> {
    /// In the head, unless it was removed.
    pub item: &'a Item,
    /// In the base, if it is on both sides.
    pub was: Option<&'a Item>,
    pub change: EntityChange,
}

impl<'a> Sketch<'a> {
    /// A sketch of just these of its rows, with the entities that they lie in.
    fn with_rows(&self, rows: Vec<Rows>, files: &[Examined<'_>]) -> Self {
        let overlaps = |side: Side, item: &Item| {
            rows.iter().any(|own| own.side == side && own.rows.start < item.rows.end && item.rows.start < own.rows.end)
        };
        let is_kept = |entity: &Touched<'a>| match entity.change {
            EntityChange::Removed => overlaps(Side::Base, entity.item),
            _ => overlaps(Side::Head, entity.item) || entity.was.is_some_and(|was| overlaps(Side::Base, was)),
        };
        let entities: Vec<Touched<'a>> = self.entities.iter().copied().filter(is_kept).collect();
        let mut titles = self.titles.clone();
        titles.retain(|&title| entities.iter().any(|entity| entity.item.qualified == title));
        let (path, subject) = (&files[self.files[0]].file.path, subject_of(&titles));
        let name = subject.as_ref().map_or_else(|| path.to_string(), |subject| format!("{subject} in {path}"));
        let (files, noise) = (self.files.clone(), self.noise.clone());
        Self { name, subject: Some(subject.unwrap_or_default()), files, rows, entities, titles, noise, ..*self }
    }

    pub fn count(&self, side: Side) -> u32 {
        self.rows.iter().filter(|rows| rows.side == side).map(|rows| rows.rows.len() as u32).sum()
    }

    pub fn sinks(&self) -> bool {
        self.noise.as_ref().is_some_and(Noise::sinks)
    }

    pub fn holds(&self, place: Place) -> bool {
        place.row.is_some_and(|(side, row)| {
            self.rows.iter().any(|rows| rows.file == place.file && rows.side == side && rows.rows.contains(&row))
        })
    }
}

/// The part that holds proved noise.
pub(crate) fn of_proof<'a>(proven: Proven, files: &[Examined<'_>]) -> Sketch<'a> {
    let mut indexes: Vec<usize> = proven.rows.iter().map(|rows| rows.file).collect();
    indexes.sort_unstable();
    indexes.dedup();
    let role = indexes.iter().map(|&index| files[index].role).min().unwrap_or(Role::Code);
    let mut rows = proven.rows;
    rows.sort_by_key(|rows| (rows.file, rows.side, rows.rows.start));
    Sketch {
        name: proven.name,
        subject: proven.subject,
        files: indexes,
        rows,
        entities: Vec::new(),
        titles: Vec::new(),
        is_imports: false,
        is_block: false,
        role,
        noise: Some(proven.noise),
    }
}

/// The parts of one file, without the rows that are `proved` to be noise.
pub(crate) fn of_file<'a>(examined: &'a Examined<'a>, proved: &[Rows], masker: &Masker) -> Vec<Sketch<'a>> {
    let file = examined.file;
    let mut taken = Side::BOTH.map(|side| vec![false; file.text(side).map_or(0, |text| text.line_count() as usize)]);
    for rows in proved {
        taken[rows.side as usize]
            .iter_mut()
            .skip(rows.rows.start as usize)
            .take(rows.rows.len())
            .for_each(|row| *row = true);
    }
    let free = |side: Side, row: u32| taken[side as usize].get(row as usize) != Some(&true);
    let is_outlined = Side::BOTH
        .into_iter()
        .any(|side| !examined.outline(side).items.is_empty() || !examined.outline(side).imports.is_empty());
    let mut groups = if is_outlined && examined.noise.is_none() && !is_translation(&file.path) {
        group::group(examined, free)
    } else {
        let rows = Side::BOTH.map(|side| file.changed_rows(side).filter(|&row| free(side, row)).collect());
        vec![Group { rows, ..Group::default() }]
    };
    groups.retain(|group| group.rows.iter().any(|rows| !rows.is_empty()));
    // No proof about lines covers a file's mode or its path.
    let mode_changed =
        file.base.as_ref().zip(file.head.as_ref()).is_some_and(|(base, head)| base.entry.kind != head.entry.kind);
    if groups.is_empty() && (file.hunks.is_empty() || mode_changed || file.old_path().is_some()) {
        groups.push(Group::default());
    }
    let mut sketches: Vec<Sketch<'a>> = groups
        .into_iter()
        .flat_map(|group| blocks::split(examined, group, masker))
        .map(|(group, block)| sketch(examined, group, block))
        .collect();
    sketches.sort_by_key(|sketch| {
        let in_head = |rows: &Rows| {
            if rows.side == Side::Head { rows.rows.start } else { file.facing(rows.side, rows.rows.start).start }
        };
        sketch.rows.iter().map(in_head).max()
    });
    sketches
}

fn sketch<'a>(examined: &'a Examined<'a>, group: Group, block: Option<String>) -> Sketch<'a> {
    let matching = examined.matching();
    let item = |owner: &Owner| &examined.outline(owner.side).items[owner.index];
    let touched = |owner: &Owner| Touched {
        item: item(owner),
        was: matching.counterpart(owner.side, owner.index).map(|index| &examined.outline(Side::Base).items[index]),
        change: if block.is_some() { EntityChange::Body } else { matching.change(owner.side, owner.index) },
    };
    // What is in the head comes first, then what was removed.
    let in_order = |owners: &std::collections::BTreeSet<Owner>| {
        let mut owners: Vec<Owner> = owners.iter().copied().collect();
        owners.sort_by_key(|owner| owner.side == Side::Base);
        owners
    };
    let entities: Vec<Touched<'a>> = in_order(&(&group.owners | &group.titles)).iter().map(touched).collect();
    let mut titles: Vec<&str> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for title in in_order(&group.titles).iter().map(item) {
        let name = title.qualified.as_str();
        // A type and the blocks that give it methods are one thing to a reader.
        if seen.insert(if group.titles.len() > 1 && title.is_container() {
            name.rsplit(" for ").next().unwrap_or(name)
        } else {
            name
        }) {
            titles.push(name);
        }
    }
    let path = &examined.file.path;
    let has_rows = group.rows.iter().any(|rows| !rows.is_empty());
    let is_code = examined.language.is_some() && examined.not_done.is_empty() && examined.noise.is_none();
    let (is_imports, is_block) = (titles.is_empty() && is_code && has_only_imports(examined, &group), block.is_some());
    let subject = match (subject_of(&titles), block) {
        (Some(named), Some(block)) => format!("{named} at `{block}`"),
        (Some(named), None) => named,
        _ if is_imports => "imports".to_owned(),
        _ if has_rows && is_code => "top-level code".to_owned(),
        _ => String::new(),
    };
    let name = if subject.is_empty() { path.to_string() } else { format!("{subject} in {path}") };
    let rows = Side::BOTH.into_iter().flat_map(|side| {
        let runs = group.rows[side as usize].chunk_by(|a, b| a + 1 == *b);
        runs.map(move |run| Rows { file: examined.index, side, rows: run[0]..run[0] + run.len() as u32 })
    });
    let only_tests = !entities.is_empty() && entities.iter().all(|entity| entity.item.test);
    // A new path can take a file out of the program or the tests, so its old one counts too.
    let old_role = examined.file.old_path().filter(|_| !has_rows).map(Role::of);
    Sketch {
        name,
        subject: Some(subject),
        files: vec![examined.index],
        rows: rows.collect(),
        role: if only_tests { Role::Test } else { old_role.map_or(examined.role, |old| old.min(examined.role)) },
        entities,
        titles,
        is_imports,
        is_block,
        noise: examined.noise.clone(),
    }
}

/// Such as `total, checkout and 2 more`.
fn subject_of(titles: &[&str]) -> Option<String> {
    match titles {
        [] => None,
        [only] => Some((*only).to_owned()),
        [first, second] => Some(format!("{first} and {second}")),
        _ => Some(format!("{} and {} more", titles[..NAMED].join(", "), titles.len() - NAMED)),
    }
}

/// Whether a row, given as `(file, side, row)`, has a letter or a digit.
pub(crate) fn is_worded(files: &[Examined<'_>], (file, side, row): (usize, Side, u32)) -> bool {
    files[file].file.text(side).is_some_and(|text| text.line(row).contains(char::is_alphanumeric))
}

/// Whether the group has imports, and besides them only comments and blank lines.
fn has_only_imports(examined: &Examined<'_>, group: &Group) -> bool {
    let rows = Side::BOTH.into_iter().flat_map(|side| group.rows[side as usize].iter().map(move |&row| (side, row)));
    let has_code = |&(side, row): &(Side, u32)| {
        examined.file.text(side).is_some_and(|text| examined.outline(side).has_code(text, row))
    };
    let mut code = rows.filter(has_code).peekable();
    code.peek().is_some() && code.all(|(side, row)| examined.outline(side).is_import(row))
}
