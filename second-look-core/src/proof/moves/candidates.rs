//! Finds, from the outlines alone, the entities that may have moved.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::Side;
use crate::examined::Examined;
use crate::proof::code::Family;
use crate::proof::rows::Taken;
use crate::syntax::Item;

/// An entity of the base and one of the head, each by its file and its index there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub files: [usize; 2],
    pub items: [usize; 2],
}

/// Entities of each side, as their file and index, by what they are and where.
type Namesakes = BTreeMap<String, [Vec<(usize, usize)>; 2]>;

pub(super) fn find(files: &[Examined<'_>], taken: &Taken<'_>) -> Vec<Candidate> {
    let code = || files.iter().filter(|examined| Family::of(examined).is_some());
    let removed: HashSet<&str> = code().flat_map(|examined| redeclared(examined, Side::Base, taken)).collect();
    let added = code().filter(|_| !removed.is_empty()).flat_map(|examined| redeclared(examined, Side::Head, taken));
    let both: HashSet<&str> = added.filter(|name| removed.contains(name)).collect();
    let holds_one = |examined: &&Examined<'_>| {
        !both.is_empty()
            && Side::BOTH.into_iter().flat_map(|side| redeclared(examined, side, taken)).any(|n| both.contains(n))
    };

    let (mut candidates, mut one_sided) = (Vec::new(), Namesakes::new());
    for examined in code().filter(holds_one) {
        let mut namesakes = Namesakes::new();
        for side in Side::BOTH {
            for index in 0..examined.outline(side).items.len() {
                namesakes.entry(key(examined, side, index)).or_default()[side as usize].push((examined.index, index));
            }
        }
        let mut paired = Vec::new();
        for (key, mut entities) in namesakes {
            paired.extend(pair(files, &mut entities));
            let [base, head] = entities;
            if !base.is_empty() || !head.is_empty() {
                let left = one_sided.entry(key).or_default();
                left[0].extend(base);
                left[1].extend(head);
            }
        }
        candidates.extend(displaced(examined, paired, taken));
    }
    let across = one_sided.into_values().flat_map(|mut entities| pair(files, &mut entities));
    candidates.extend(across.filter(|candidate| candidate.files[0] != candidate.files[1]));
    candidates.sort_unstable();
    candidates
}

fn first_row(examined: &Examined<'_>, side: Side, item: &Item) -> u32 {
    examined.file.text(side).map_or(0, |text| text.row_of(item.declaration.start))
}

/// The names of the entities whose declarations hold a changed row.
fn redeclared<'a>(examined: &'a Examined<'_>, side: Side, taken: &Taken<'_>) -> Vec<&'a str> {
    let Some(text) = examined.file.text(side) else { return Vec::new() };
    let is_changed = |item: &&Item| {
        examined.file.touches(side, item.rows.clone())
            && (text.row_of(item.declaration.start)..=text.row_of(item.declaration.end))
                .any(|row| taken.is_free(examined.index, side, row))
    };
    examined.outline(side).items.iter().filter(is_changed).map(|item| item.qualified.as_str()).collect()
}

fn declaration(examined: &Examined<'_>, side: Side, index: usize) -> String {
    let (outline, source) = (examined.outline(side), examined.file.text(side).map_or("", |text| text.as_str()));
    outline.code_in(source, outline.items[index].declaration.clone()).flat_map(str::split_whitespace).collect()
}

fn key(examined: &Examined<'_>, side: Side, index: usize) -> String {
    let items = &examined.outline(side).items;
    let owner = items[index].parent.map_or("", |parent| &items[parent].name);
    format!("{:?} {:?} {owner} {}", Family::of(examined), items[index].kind, items[index].qualified)
}

/// Takes the pairs out of `entities`: the only one of each side, or overloads that are declared alike.
/// What has two equals on the other side was copied, or merged.
fn pair(files: &[Examined<'_>], entities: &mut [Vec<(usize, usize)>; 2]) -> Vec<Candidate> {
    let are_alone = entities.iter().all(|side| side.len() <= 1);
    let mut alike = Namesakes::new();
    for side in Side::BOTH {
        for (file, index) in entities[side as usize].drain(..) {
            let declaration = if are_alone { String::new() } else { declaration(&files[file], side, index) };
            alike.entry(declaration).or_default()[side as usize].push((file, index));
        }
    }
    let mut pairs = Vec::new();
    for [base, head] in alike.into_values() {
        if let ([base], [head]) = (&base[..], &head[..]) {
            pairs.push(Candidate { files: [base.0, head.0], items: [base.1, head.1] });
        } else {
            entities[0].extend(base);
            entities[1].extend(head);
        }
    }
    pairs
}

/// Those of a file's pairs that have changed rows, and are out of order or in two hunks.
fn displaced(examined: &Examined<'_>, mut pairs: Vec<Candidate>, taken: &Taken<'_>) -> Vec<Candidate> {
    pairs.sort_unstable();
    let mut out_of_order = BTreeSet::new();
    let (mut latest, mut earliest) = (0, usize::MAX);
    for (forward, backward) in pairs.iter().zip(pairs.iter().rev()) {
        out_of_order.extend((forward.items[1] < latest).then_some(*forward));
        out_of_order.extend((backward.items[1] > earliest).then_some(*backward));
        (latest, earliest) = (latest.max(forward.items[1]), earliest.min(backward.items[1]));
    }
    pairs.retain(|pair| {
        let item = |side: Side| &examined.outline(side).items[pair.items[side as usize]];
        let is_changed = |side: Side| item(side).rows.clone().any(|row| taken.is_free(examined.index, side, row));
        let [base, head] = Side::BOTH.map(|side| examined.file.hunk_at(side, first_row(examined, side, item(side))));
        (out_of_order.contains(pair) || base.is_some() && head.is_some() && base != head)
            && Side::BOTH.into_iter().any(is_changed)
    });
    pairs
}
