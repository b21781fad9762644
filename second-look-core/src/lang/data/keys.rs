//! Chooses the keys that a reader would name a part after.

use std::collections::HashSet;
use std::ops::Range;

use super::document::{Document, Key};
use crate::base::text::Text;
use crate::change::diff::ChangedFile;
use crate::lang::syntax::{Item, Outline, shortened};
use crate::{EntityKind, Side};

/// No name has more keys than this.
const DEEPEST: usize = 4;
/// Below the second level, keys are named only inside a value of more rows than this.
const LONG: usize = 60;
/// A change that touches more keys than this is named after their parents, or at last the file.
const MOST_TOUCHED: usize = 30;
const NAME_CHARS: usize = 60;

struct Placed<'a> {
    key: &'a Key,
    path: String,
    depth: usize,
    rows: Range<u32>,
}

/// Outlines both sides together, so that a key that is named on one is named on the other.
pub(super) fn outlines(file: &ChangedFile, documents: &[Option<Document>; 2]) -> [Outline; 2] {
    let sides = Side::BOTH.map(|side| documents[side as usize].as_ref().zip(file.text(side)));
    let placed = sides.map(|side| side.map(|(document, text)| place(document, text)).unwrap_or_default());
    let mut named: HashSet<&str> = HashSet::new();
    let mut touched: [HashSet<&str>; DEEPEST + 1] = Default::default();
    for (side, keys) in Side::BOTH.into_iter().zip(&placed) {
        for key in keys.iter().filter(|key| is_named(key, keys)) {
            named.insert(&key.path);
            touched[key.depth].extend(file.touches(side, key.rows.clone()).then_some(key.path.as_str()));
        }
    }
    let shares_rows = placed.iter().any(|keys| {
        let top: Vec<&Placed<'_>> = keys.iter().filter(|key| key.depth == 1).collect();
        top.windows(2).any(|pair| pair[0].rows.end > pair[1].rows.start)
    });
    let deepest = (1..=DEEPEST).take_while(|&depth| !shares_rows && touched[depth].len() <= MOST_TOUCHED).count();
    Side::BOTH.map(|side| {
        let Some((document, text)) = sides[side as usize] else { return Outline::default() };
        outline(document, text, &placed[side as usize], |key| key.depth <= deepest && named.contains(key.path.as_str()))
    })
}

fn place<'a>(document: &'a Document, text: &Text) -> Vec<Placed<'a>> {
    let mut placed: Vec<Placed<'a>> = Vec::with_capacity(document.keys.len());
    for key in &document.keys {
        let parent = key.parent.map(|parent| &placed[parent]);
        let depth = parent.map_or(1, |parent| parent.depth + 1);
        let path = match parent {
            _ if depth > DEEPEST => String::new(),
            Some(parent) => format!("{}.{}", parent.path, shown(&key.name)),
            None => shown(&key.name),
        };
        let first = text.row_of(key.written.start);
        let rows = first..text.row_of(key.end.saturating_sub(1)).max(first) + 1;
        placed.push(Placed { key, path, depth, rows });
    }
    placed
}

/// A key or heading as a name: on one line, and not too long.
pub(super) fn shown(name: &str) -> String {
    if name.trim().is_empty() { "\"\"".to_owned() } else { shortened(name, NAME_CHARS) }
}

fn is_named(placed: &Placed<'_>, all: &[Placed<'_>]) -> bool {
    let Some(parent) = placed.key.parent else { return true };
    let is_block = placed.key.has_children && placed.rows.len() > 1;
    is_block && placed.depth <= DEEPEST && (placed.depth == 2 || all[parent].rows.len() > LONG)
}

fn outline(document: &Document, text: &Text, placed: &[Placed<'_>], keep: impl Fn(&Placed<'_>) -> bool) -> Outline {
    let mut outline = Outline { comments: document.comments.clone(), ..Outline::default() };
    let mut items: Vec<Option<usize>> = vec![None; placed.len()];
    for (index, placed) in placed.iter().enumerate().filter(|(_, placed)| keep(placed)) {
        let parent = match placed.key.parent.map(|parent| items[parent]) {
            Some(None) => continue,
            parent => parent.flatten(),
        };
        // The comments right above a key speak of it.
        let floor = outline.items.last().map_or(0, |last| match parent {
            Some(parent) if parent + 1 == outline.items.len() => last.rows.start,
            _ => last.rows.end,
        });
        let is_comment = |&row: &u32| !text.line(row).trim().is_empty() && !outline.has_code(text, row);
        let first = (floor..placed.rows.start).rev().take_while(is_comment).last().unwrap_or(placed.rows.start);
        items[index] = Some(outline.items.len());
        outline.items.push(Item {
            name: shown(&placed.key.name),
            qualified: placed.path.clone(),
            kind: EntityKind::Key,
            public: false,
            test: false,
            parent,
            rows: first..placed.rows.end,
            bytes: text.start_of(first)..placed.key.end,
            declaration: placed.key.written.clone(),
        });
    }
    outline
}

/// Gives each entity of a flat outline the comments right above it.
pub(super) fn with_comments_above(mut outline: Outline, text: &Text) -> Outline {
    for index in 0..outline.items.len() {
        let floor = index.checked_sub(1).map_or(0, |last| outline.items[last].rows.end);
        let is_comment = |&row: &u32| !text.line(row).trim().is_empty() && !outline.has_code(text, row);
        if let Some(first) = (floor..outline.items[index].rows.start).rev().take_while(is_comment).last() {
            (outline.items[index].rows.start, outline.items[index].bytes.start) = (first, text.start_of(first));
        }
    }
    outline
}
