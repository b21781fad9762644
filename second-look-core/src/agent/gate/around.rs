//! The unchanged lines that make an edit understandable: its entity, and its file's imports.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::Gate;
use crate::base::text::Text;
use crate::lang::syntax::Outline;
use crate::{ExcerptLine, FileChange, FileContent, Passage, Side};

/// Of a longer entity, only its start and the lines near an edit are shown.
const ENTITY_LINES: u32 = 400;
const NEAR_LINES: u32 = 80;
/// Around an edit between the members of a class or a module, this many lines are shown on each side.
const MEMBER_LINES: u32 = 15;

/// One file's head.
pub(super) struct Around {
    text: Arc<Text>,
    outline: Outline,
    /// For each entity, the row that names it.
    name_rows: Vec<u32>,
    /// The rows that a fold stands for.
    folded: BTreeSet<u32>,
    pub is_cut: bool,
}

impl Around {
    /// `None` if the head cannot be outlined.
    pub fn new(gate: &Gate, file: &FileChange, folded: BTreeSet<u32>) -> Option<Self> {
        let raw = gate.unredacted(file, Side::Head).ok().filter(|_| file.content == FileContent::Text)?;
        let outline = gate.outline(&file.path, &raw, |_| false)?;
        let name_rows = outline.items.iter().map(|item| item.name_row(&raw)).collect();
        Some(Self { text: gate.changed_text(file, Side::Head).ok()?, outline, name_rows, folded, is_cut: false })
    }

    /// All but those of a module of tests.
    pub fn imports(&self) -> impl Iterator<Item = ExcerptLine> {
        let is_for_tests = |row| self.outline.item_at(row).is_some_and(|at| self.outline.items[at].test);
        self.outline
            .imports
            .iter()
            .filter(move |rows| !is_for_tests(rows.start))
            .cloned()
            .flatten()
            .map(|row| self.unchanged(row))
    }

    /// All lines of the entities that a passage edits, but for folded ones.
    pub fn entities(&mut self, passage: &Passage) -> Vec<ExcerptLine> {
        let (mut wanted, mut last) = (BTreeSet::new(), 0..0);
        let own = || passage.lines.iter().filter(|line| line.origin.is_none());
        let mut row = own().find_map(|line| line.head).unwrap_or(1) - 1;
        for line in own() {
            row = line.head.map_or(row, |head| head - 1);
            if line.changed().is_some() && !last.contains(&row) {
                last = self.entity_at(row, &mut wanted);
            }
        }
        wanted.difference(&self.folded).map(|&row| self.unchanged(row)).collect()
    }

    /// Adds the outermost function around a row, or else its innermost entity, and the line that names each owner.
    fn entity_at(&mut self, row: u32, wanted: &mut BTreeSet<u32>) -> Range<u32> {
        let Some(innermost) = self.outline.item_at(row) else { return 0..0 };
        let lineage = || self.outline.lineage(innermost).map(|index| &self.outline.items[index]);
        let item = lineage().filter(|item| item.is_called()).last().unwrap_or(&self.outline.items[innermost]);
        wanted.extend(self.outline.lineage(innermost).map(|index| self.name_rows[index]));
        let near = |lines: u32| row.saturating_sub(lines).max(item.rows.start)..(row + lines).min(item.rows.end);
        if item.is_container() {
            wanted.extend(near(MEMBER_LINES));
            return row..row + 1;
        }
        let is_long = item.rows.end - item.rows.start > ENTITY_LINES;
        let rows = if is_long { near(NEAR_LINES) } else { item.rows.clone() };
        self.is_cut |= is_long;
        wanted.extend(rows.clone());
        rows
    }

    fn unchanged(&self, row: u32) -> ExcerptLine {
        let (number, text) = (Some(row + 1), self.text.line(row).to_owned());
        ExcerptLine { base: number, head: number, text, elsewhere: false, folded: false, origin: None, gone: false }
    }
}
