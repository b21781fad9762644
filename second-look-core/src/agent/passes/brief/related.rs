//! The code around a diff: the definitions that its added lines use, and the callers and tests of what it changes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::agent::gate::{Batch, tokens};
use crate::base::text::Text;
use crate::lang::role::Role;
use crate::lang::syntax::Outline;
use crate::{EntityKind, Gate, RepoPath, Review, Side};

/// Of a longer definition, only the start is shown. Of a type, less.
const DEFINITION_LINES: u32 = 50;
const TYPE_LINES: u32 = 15;
/// Of a longer caller, only the lines near its call are shown.
const CALLER_LINES: u32 = 25;
const NEAR_LINES: u32 = 6;
/// For each changed entity, no more callers are shown, and no more tests.
const USES: usize = 3;
/// No more places of each kind are looked at.
const PLACES: usize = 40;
/// It may be as long as the diff, or else have this many tokens.
const LEAST_TOKENS: usize = 2_500;

/// Some rows of each file, from 0.
pub(super) type Related = BTreeMap<RepoPath, BTreeSet<u32>>;

/// A definition, a caller and a test in turn, those of the most important parts first, for as long as there is room.
pub(super) fn of(gate: &Gate, review: &Review, batch: &Batch) -> Related {
    let mut places = batch.parts.clone();
    places.sort_unstable();
    let (mut definitions, mut callers, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    let is_new = |(path, row): &(RepoPath, u32)| !batch.shown.has(Side::Head, path, row + 1);
    for part in places.into_iter().map(|at| &review.parts[at]) {
        for path in part.paths.iter().filter(|path| Role::of(path) != Role::Test) {
            let added = || part.lines.iter().filter(|range| range.side == Side::Head && range.path == *path);
            let is_added = |row: u32| {
                added().any(|range| (range.from..=range.to).contains(&(row + 1)))
                    && batch.shown.has(Side::Head, path, row + 1)
            };
            if definitions.len() < PLACES {
                definitions.extend(gate.lookup.definitions(path, is_added).into_iter().filter(is_new));
            }
        }
        let mut counts: HashMap<(&str, bool), usize> = HashMap::new();
        // Most uses of a type are its own methods, and say nothing of what changed in it.
        let is_type = |name: &str| {
            part.entities.iter().any(|it| it.name == name && matches!(it.kind, EntityKind::Class | EntityKind::Type))
        };
        for used in
            part.uses.iter().filter(|used| !is_type(&used.entity) && is_new(&(used.path.clone(), used.line - 1)))
        {
            if *counts.entry((&used.entity, used.test)).and_modify(|count| *count += 1).or_default() < USES {
                if used.test { &mut tests } else { &mut callers }.push((used.path.clone(), used.line - 1));
            }
        }
    }

    let (mut related, mut files) = (Related::new(), HashMap::new());
    let mut room = tokens(batch.text()).max(LEAST_TOKENS).min(gate.sizes.related / 2);
    let kinds: [(_, Extent); 3] = [(definitions, definition), (callers, caller), (tests, caller)];
    for turn in 0..PLACES {
        for ((path, row), extent) in kinds.iter().filter_map(|(places, extent)| Some((places.get(turn)?, extent))) {
            let Some((text, outline)) = files.entry(path).or_insert_with(|| read(gate, path)) else { continue };
            let is_there =
                |row: &u32| related.get(path).is_some_and(|rows| rows.contains(row)) || !is_new(&(path.clone(), *row));
            let rows = extent(outline, text, *row).into_iter().flatten().filter(|&row| row < text.line_count());
            let rows: Vec<u32> = rows.filter(|row| !is_there(row)).collect();
            if let Some(left) = room.checked_sub(rows.iter().map(|&row| tokens(text.line(row)) + 3).sum()) {
                room = left;
                related.entry(path.clone()).or_default().extend(rows);
            }
        }
    }
    related.retain(|_, rows| !rows.is_empty());
    related
}

fn read(gate: &Gate, path: &RepoPath) -> Option<(Arc<Text>, Outline)> {
    let (_, text) = gate.files(Side::Head).read(&path.to_string()).ok()?;
    let outline = gate.outline(path, &text, |_| false)?;
    Some((text, outline))
}

/// The rows to show for a place.
type Extent = fn(&Outline, &Text, u32) -> [Range<u32>; 2];

fn definition(outline: &Outline, _: &Text, row: u32) -> [Range<u32>; 2] {
    let item = outline.item_at(row).map(|at| &outline.items[at]);
    match item {
        // A field that the outline does not list.
        Some(item) if item.is_container() && row > item.rows.start + TYPE_LINES => [0..0, row..row + 1],
        Some(item) => {
            let most = if item.is_container() { TYPE_LINES } else { DEFINITION_LINES };
            [item.rows.start.max(row.saturating_sub(NEAR_LINES))..row, row..item.rows.end.min(row + most)]
        }
        None => [0..0, row..row + 1],
    }
}

fn caller(outline: &Outline, text: &Text, row: u32) -> [Range<u32>; 2] {
    let near = row.saturating_sub(NEAR_LINES)..row + NEAR_LINES + 1;
    match outline.item_at(row).map(|at| (outline.items[at].name_row(text), outline.items[at].rows.clone())) {
        Some((_, rows)) if rows.end - rows.start <= CALLER_LINES => [0..0, rows],
        Some((named, rows)) => [named..named + 1, near.start.max(named + 1)..near.end.min(rows.end)],
        None => [0..0, near],
    }
}
