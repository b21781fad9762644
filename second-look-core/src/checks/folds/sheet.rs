//! The rows that folds are made of, and which of them are still free.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;

use super::{Site, one_row};
use crate::base::limits;
use crate::base::text::{Encoding, Text, indent};
use crate::checks::outcome::{Proven, Rows};
use crate::checks::secrets::{Masker, Reader};
use crate::lang::examined::Examined;
use crate::lang::syntax::{Item, Outline};
use crate::{FileContent, Side};

/// A line of fewer bytes than this is too common to say much about where it came from.
const TELLING_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unchanged,
    /// Changed, and in no fold yet.
    Open,
    Folded,
    /// It is proved noise, or holds a hidden value: a fold would tell that two such values are equal.
    Closed,
}

#[derive(Clone, Copy)]
struct Row {
    state: State,
    /// A hash of its body.
    key: u64,
    /// 0 with no letter or digit, 1 if it is short or an import, and else 2.
    weight: u8,
}

/// One side of one changed file. It has no rows if the file cannot be folded.
pub(super) struct Sheet<'a> {
    pub examined: &'a Examined<'a>,
    pub side: Side,
    text: Option<&'a Text>,
    rows: Vec<Row>,
    /// The rows that a model is not shown as they are, in order.
    masked: Vec<u32>,
}

impl<'a> Sheet<'a> {
    fn new(examined: &'a Examined<'a>, side: Side, masker: &Masker) -> Self {
        let file = examined.file;
        let mut sheet = Self { examined, side, text: file.text(side), rows: Vec::new(), masked: Vec::new() };
        let is_text = matches!(file.content, FileContent::Text | FileContent::Excerpt);
        let is_foldable = is_text && examined.noise.is_none() && !examined.excluded;
        let fits = |text: &Text| text.as_str().len() <= limits::FOLDED_BYTES;
        let Some(version) = file.version(side).filter(|version| is_foldable && fits(&version.text)) else {
            return sheet;
        };
        sheet.rows = vec![Row { state: State::Unchanged, key: 0, weight: 0 }; version.text.line_count() as usize];
        file.changed_rows(side).for_each(|row| sheet.set(row..row + 1, State::Open));
        for row in 0..sheet.len() {
            // Only the head's unchanged lines are ever an origin.
            if side == Side::Head || sheet.is_open(row) {
                let body = sheet.body(row);
                let is_telling = body.len() >= TELLING_BYTES && !sheet.is_import(row);
                let weight = if body.contains(char::is_alphanumeric) { 1 + u8::from(is_telling) } else { 0 };
                let key = foldhash::fast::FixedState::default().hash_one(body);
                sheet.rows[row as usize] = Row { key, weight, ..sheet.rows[row as usize] };
            }
        }
        masker.hidden_rows(version, Reader::Person).for_each(|rows| sheet.set(rows, State::Closed));
        sheet.masked = masker.hidden_rows(version, Reader::Model).flatten().collect();
        sheet
    }

    pub fn file(&self) -> usize {
        self.examined.index
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn state(&self, row: u32) -> State {
        self.rows.get(row as usize).map_or(State::Closed, |row| row.state)
    }

    pub fn is_open(&self, row: u32) -> bool {
        self.state(row) == State::Open
    }

    /// Whether it is an unchanged line with no words. A diff matches such lines by chance, also inside a block that moved.
    pub fn is_filler(&self, row: u32) -> bool {
        self.state(row) == State::Unchanged && !self.line(row).contains(char::is_alphanumeric)
    }

    pub fn open_rows(&self) -> impl Iterator<Item = u32> + '_ {
        self.examined.file.changed_rows(self.side).filter(|&row| self.is_open(row))
    }

    pub fn key(&self, row: u32) -> u64 {
        self.rows.get(row as usize).map_or(0, |row| row.key)
    }

    pub fn weight(&self, row: u32) -> u32 {
        self.rows.get(row as usize).map_or(0, |row| row.weight.into())
    }

    /// With its line ending.
    pub fn line(&self, row: u32) -> &'a str {
        self.text.map_or("", |text| text.rows(row..row + 1))
    }

    /// The line after its indentation, with its ending.
    pub fn body(&self, row: u32) -> &'a str {
        &self.line(row)[self.indent(row).len()..]
    }

    pub fn indent(&self, row: u32) -> &'a str {
        let line = self.line(row);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn is_blank(&self, row: u32) -> bool {
        self.line(row).trim_ascii().is_empty()
    }

    pub fn has_bom(&self, row: u32) -> bool {
        row == 0 && self.text.is_some_and(|text| text.encoding == Encoding::Utf8WithBom)
    }

    pub fn outline(&self) -> &'a Outline {
        self.examined.outline(self.side)
    }

    pub fn is_import(&self, row: u32) -> bool {
        self.outline().is_import(row)
    }

    /// Its language, if all of it was parsed.
    pub fn grammar(&self) -> Option<&'static str> {
        self.examined
            .language
            .filter(|it| it.component.is_none() && self.examined.file.content == FileContent::Text)
            .map(|it| it.name)
    }

    /// Whether the row's indentation is part of a string's value.
    pub fn starts_in_string(&self, row: u32) -> bool {
        self.outline().starts_in_string(row) && self.has_code(row)
    }

    pub fn indent_matters(&self, row: u32) -> bool {
        matches!(self.grammar(), None | Some("python")) || self.starts_in_string(row)
    }

    pub fn has_code(&self, row: u32) -> bool {
        self.text.is_some_and(|text| self.outline().has_code(text, row))
    }

    pub fn has_comment(&self, row: u32) -> bool {
        let Some(text) = self.text else { return false };
        let comments = &self.outline().comments;
        let next = comments.get(comments.partition_point(|comment| comment.end <= text.start_of(row)));
        next.is_some_and(|comment| comment.start < text.start_of(row + 1))
    }

    /// The innermost entity that holds all these rows, and starts before them.
    pub fn around(&self, rows: &Range<u32>) -> Option<&'a Item> {
        let outline = self.outline();
        let mut items = outline.lineage(outline.item_at(rows.start)?).map(|index| &outline.items[index]);
        let last = rows.clone().rfind(|&row| self.weight(row) > 0).unwrap_or(rows.start);
        let declared = |item: &Item| self.text.map_or(0, |text| text.row_of(item.declaration.start));
        items.find(|item| declared(item) < rows.start && last < item.rows.end)
    }

    /// The line that these rows are indented under, if a summary may quote it.
    pub fn header(&self, rows: &Range<u32>) -> Option<(u32, &'a str)> {
        let worded = rows.clone().filter(|&row| self.weight(row) > 0);
        let depth = worded.map(|row| self.indent(row).len()).min()?;
        let is_outer = |&row: &u32| {
            self.line(row).contains(char::is_alphabetic)
                && indent(self.line(row)) < depth
                && !self.body(row).starts_with(')')
        };
        let row = (0..rows.start).rev().take(200).find(is_outer)?;
        self.is_quotable(row..row + 1).then(|| (row, self.line(row).trim()))
    }

    /// Whether a name or a reason, which a model is shown, may quote pieces of these rows.
    pub fn is_quotable(&self, mut rows: Range<u32>) -> bool {
        rows.all(|row| self.masked.binary_search(&row).is_err())
    }

    fn set(&mut self, rows: Range<u32>, state: State) {
        self.rows.iter_mut().skip(rows.start as usize).take(rows.len()).for_each(|row| row.state = state);
    }
}

/// Both sides of each changed file.
pub(super) struct Sheets<'a>(Vec<[Sheet<'a>; 2]>);

impl<'a> Sheets<'a> {
    pub fn new(files: &'a [Examined<'a>], proven: &[Proven], masker: &Masker) -> Self {
        let both = |examined| Side::BOTH.map(|side| Sheet::new(examined, side, masker));
        let mut sheets = Self(files.par_iter().map(both).collect());
        proven.iter().flat_map(|proven| &proven.rows).for_each(|rows| sheets.set(rows, State::Closed));
        sheets
    }

    pub fn files(&self) -> Range<usize> {
        0..self.0.len()
    }

    pub fn get(&self, file: usize, side: Side) -> &Sheet<'a> {
        &self.0[file][side as usize]
    }

    pub fn of(&self, rows: &Rows) -> &Sheet<'a> {
        self.get(rows.file, rows.side)
    }

    pub fn is_quotable(&self, site: &Site) -> bool {
        site.rows().all(|rows| self.of(rows).is_quotable(rows.rows.clone()))
    }

    pub fn take(&mut self, sites: &[Site]) {
        sites.iter().flat_map(Site::rows).for_each(|rows| self.set(rows, State::Folded));
    }

    /// How many of the rows have a letter or a digit.
    pub fn worded(&self, rows: &Rows) -> usize {
        rows.rows.clone().filter(|&row| self.of(rows).weight(row) > 0).count()
    }

    /// Folds the open blank rows on either side of `rows`, where a grammar says that they mean nothing.
    pub fn take_spacing(&mut self, rows: &Rows) -> Vec<Rows> {
        let sheet = self.of(rows);
        let is_spacing = |&row: &u32| {
            sheet.is_open(row)
                && sheet.is_blank(row)
                && sheet.grammar().is_some()
                && !sheet.outline().starts_in_string(row)
                && !row.checked_sub(1).is_some_and(|above| sheet.line(above).trim_end().ends_with('\\'))
        };
        let beside = (0..rows.rows.start).rev().take_while(is_spacing).chain((rows.rows.end..).take_while(is_spacing));
        let taken: Vec<Rows> = beside.map(|row| one_row(rows.file, rows.side, row)).collect();
        taken.iter().for_each(|rows| self.set(rows, State::Folded));
        taken
    }

    fn set(&mut self, rows: &Rows, state: State) {
        self.0[rows.file][rows.side as usize].set(rows.rows.clone(), state);
    }
}
