//! Moves the cursor and the view within the open part.

use regex::RegexBuilder;
use second_look_engine::{Extent, LineKind, Row, Side};

use crate::reader::keys::Way;
use crate::reader::message::Job;
use crate::reader::paint::Painter;
use crate::reader::sheet::{Item, Sheet};
use crate::reader::state::Reader;

/// So many items stay in sight on each side of the cursor.
const MARGIN: usize = 2;
const CONTEXTS: [u32; 6] = [0, 3, 10, 25, 60, 150];

/// An item, and one of its rows.
type At = (usize, usize);

impl Painter<'_> {
    fn height(&self, index: usize) -> usize {
        if index < self.sheet.items.len() { self.item(index).len() } else { 0 }
    }

    pub(super) fn above(&self, (mut index, mut row): At, mut rows: usize) -> At {
        while rows > row && index > 0 {
            (rows, index) = (rows - row, index - 1);
            row = self.height(index);
        }
        (index, row.saturating_sub(rows))
    }

    fn below(&self, (mut index, row): At, rows: usize) -> At {
        let mut row = row + rows;
        while index < self.sheet.items.len() && row >= self.height(index) {
            (row, index) = (row - self.height(index), index + 1);
        }
        (index, row)
    }

    /// The top from which the last item just fits.
    fn last_top(&self, height: usize) -> At {
        self.above((self.sheet.items.len(), 0), height)
    }

    /// How many rows the cursor is below the top.
    pub(super) fn depth(&self, most: usize) -> usize {
        let (top, cursor) = (self.sheet.top, self.sheet.cursor);
        (top.0..cursor).take(most).map(|index| self.height(index)).sum::<usize>().saturating_sub(top.1)
    }
}

/// The indexes after `from` up to `end`, or before it down to the first.
pub(super) fn onward(from: usize, end: usize, way: Way) -> Box<dyn Iterator<Item = usize>> {
    if way == Way::Forward { Box::new(from + 1..end) } else { Box::new((0..from).rev()) }
}

impl Reader {
    fn room(&self) -> usize {
        let body = self.areas().body;
        usize::from(body.height - self.compose_height(body)).max(1)
    }

    pub(super) fn go(&mut self, index: usize) {
        if let Some(sheet) = &mut self.sheet {
            sheet.cursor = index.min(sheet.items.len().saturating_sub(1));
        }
        self.reveal();
    }

    /// As [`Self::go`]. What is out of sight comes to a third of the way down.
    pub(super) fn jump(&mut self, index: usize) {
        let Some((painter, room)) = self.painter().zip(Some(self.room())) else { return };
        let top = painter.sheet.top;
        if index < top.0 || index + MARGIN >= painter.below(top, room).0 {
            self.put_at(index, room / 3);
        }
        self.go(index);
    }

    /// Scrolls so that an item is so many rows below the top.
    pub(super) fn put_at(&mut self, index: usize, depth: usize) {
        let top = self.painter().map(|painter| painter.above((index, 0), depth).min(painter.last_top(self.room())));
        self.sheet.iter_mut().zip(top).for_each(|(sheet, top)| (sheet.cursor, sheet.top) = (index, top));
    }

    /// Scrolls as little as shows the cursor.
    pub(super) fn reveal(&mut self) {
        let Some(painter) = self.painter() else { return };
        let (Sheet { cursor, top, items, .. }, room) = (painter.sheet, self.room());
        let margin = if self.is_writing() { 0 } else { MARGIN };
        let showing = |last: usize| painter.above(((last + 1).min(items.len()), 0), room);
        let top = (*top).min((cursor.saturating_sub(margin), 0)).max(showing(cursor + margin)).min((*cursor, 0));
        self.sheet.iter_mut().for_each(|sheet| sheet.top = top);
    }

    /// Moves the view, and the cursor only as far as keeps it in sight.
    pub(super) fn scroll(&mut self, way: Way, rows: usize) {
        let Some(painter) = self.painter() else { return };
        let (old, room) = (painter.sheet.top, self.room());
        let top = match way {
            Way::Forward => painter.below(old, rows).min(painter.last_top(room)).max(old),
            Way::Back => painter.above(old, rows),
        };
        let last = painter.below(top, room - 1).0.min(painter.sheet.items.len().saturating_sub(1));
        if let Some(sheet) = &mut self.sheet {
            (sheet.top, sheet.cursor) = (top, sheet.cursor.max(top.0).min(last));
        }
    }

    pub(super) fn item_on(&self, row: usize) -> Option<usize> {
        let painter = self.painter()?;
        Some(painter.below(painter.sheet.top, row).0).filter(|&index| index < painter.sheet.items.len())
    }

    pub(super) fn step_line(&mut self, way: Way) {
        let Some(painter) = self.painter() else { return };
        let (cursor, top) = (painter.sheet.cursor, painter.sheet.top);
        // What is taller than the screen is scrolled through.
        match way {
            Way::Forward if painter.below(top, self.room()).0 == cursor && !painter.sheet.items.is_empty() => {
                self.scroll(way, 1)
            }
            Way::Back if top > (cursor, 0) => self.scroll(way, 1),
            Way::Forward if cursor + 1 >= painter.sheet.items.len() => {
                self.say("The part ends here. Space marks it and goes on; ] just goes on.")
            }
            Way::Forward => self.go(cursor + 1),
            Way::Back => self.go(cursor.saturating_sub(1)),
        }
    }

    pub(super) fn page(&mut self, way: Way, rows: usize) {
        let Some((top, depth)) = self.painter().map(|painter| (painter.sheet.top, painter.depth(self.room()))) else {
            return;
        };
        self.scroll(way, rows.max(1));
        match (self.item_on(depth), &mut self.sheet) {
            (_, Some(sheet)) if sheet.top == top => self.go(if way == Way::Forward { usize::MAX } else { 0 }),
            (Some(index), Some(sheet)) => sheet.cursor = index,
            _ => {}
        }
    }

    pub(super) fn step_change(&mut self, way: Way) {
        let Some(sheet) = &self.sheet else { return };
        let before = |index: usize| (0..index).rev().find(|&index| sheet.row_at(index).is_some());
        let is_start =
            |&index: &usize| sheet.is_change(index) && !before(index).is_some_and(|index| sheet.is_change(index));
        match onward(sheet.cursor, sheet.items.len(), way).find(is_start) {
            Some(index) => self.jump(index),
            None => self.say("The part has no more changes that way."),
        }
    }

    /// Goes to the next lines to read first, round the part, and says why.
    pub(super) fn step_focus(&mut self, way: Way) {
        let Some(sheet) = &self.sheet else { return };
        let why = |index: usize| sheet.lines_at(index).find_map(|line| line.focus.as_ref());
        let before = |index: usize| (0..index).rev().find(|&index| sheet.row_at(index).is_some());
        let is_start = |&index: &usize| why(index).is_some() && before(index).and_then(why) != why(index);
        let starts: Vec<usize> = (0..sheet.items.len()).filter(is_start).collect();
        let next = match way {
            Way::Forward => starts.iter().position(|&index| index > sheet.cursor).unwrap_or(0),
            Way::Back => starts.iter().rposition(|&index| index < sheet.cursor).unwrap_or(starts.len().max(1) - 1),
        };
        let Some((index, why)) = starts.get(next).and_then(|&index| Some((index, why(index)?))) else {
            return self.say("This part has no lines to read first.");
        };
        let said = format!("Read first, {} of {}: {why}.", next + 1, starts.len());
        self.jump(index);
        self.say(said);
    }

    pub(super) fn choose_side(&mut self, way: Way) {
        self.sheet.iter_mut().for_each(|sheet| sheet.side = if way == Way::Back { Side::Base } else { Side::Head });
    }

    pub(super) fn switch_layout(&mut self) {
        match &self.sheet {
            Some(sheet) if sheet.has_two_sides => self.wants_sides = Some(!sheet.is_split),
            _ => self.say("This part has only one side."),
        }
        self.lay_out();
    }

    pub(super) fn step_context(&mut self, way: Way) {
        let now = self.look.context;
        let next = match way {
            Way::Back if matches!(self.look.extent, Extent::Function | Extent::File) => Some(now),
            Way::Back => CONTEXTS.into_iter().rfind(|&lines| lines < now),
            Way::Forward => CONTEXTS.into_iter().find(|&lines| lines > now),
        };
        match next {
            Some(lines) => {
                (self.look.context, self.look.extent) =
                    (lines, if lines > self.setup.context { Extent::Through } else { Extent::Near });
                self.stay();
            }
            None if way == Way::Forward && self.look.extent != Extent::File => self.widen(true),
            None => {}
        }
    }

    pub(super) fn widen(&mut self, to_file: bool) {
        let extent = if to_file { Extent::File } else { Extent::Function };
        (self.look.context, self.look.extent) =
            (self.setup.context, if self.look.extent == extent { Extent::Near } else { extent });
        self.stay();
    }

    /// Opens what the cursor is on.
    pub(super) fn open_here(&mut self) {
        let Some(sheet) = &self.sheet else { return };
        match sheet.row_at(sheet.cursor).map(|row| &sheet.rows()[row]) {
            Some(Row::Passage { .. }) => self.step_context(Way::Forward),
            Some(Row::Fold { fold, is_open, .. }) => self.set_fold(fold.clone(), !is_open),
            Some(Row::Line(line)) if line.change == LineKind::Folded => self.open_fold_of_line(),
            Some(Row::Line(line)) if line.change == LineKind::Original => self.other_end(),
            Some(Row::Line(line)) if line.change == LineKind::Elsewhere => self.open_owner(),
            Some(row)
                if matches!(row, Row::Summary { .. }) || sheet.lines_at(sheet.cursor).any(|line| line.cut > 0) =>
            {
                self.look.all = true;
                self.stay();
            }
            None if matches!(sheet.items.get(sheet.cursor), Some(Item::Typed(_) | Item::Remark(_))) => self.comment(),
            _ => {}
        }
    }

    /// Letter case counts only if the text has a capital.
    pub(super) fn search_for(&mut self, text: &str) {
        if !text.is_empty() {
            self.search = RegexBuilder::new(&regex::escape(text))
                .case_insensitive(!text.contains(char::is_uppercase))
                .build()
                .ok();
        }
        self.search_on(Way::Forward);
    }

    pub(super) fn search_on(&mut self, way: Way) {
        let (Some(pattern), Some(sheet)) = (self.search.clone(), &self.sheet) else {
            return self.say("Press / to search.");
        };
        self.shows_matches = true;
        if let Some(index) = self.matching(onward(sheet.cursor, sheet.items.len(), way)) {
            return self.jump(index);
        }
        // It goes round, and ends with the open part.
        let mut order = self.others(way);
        order.push(self.open);
        let parts = order.into_iter().filter_map(|index| Some(self.loaded.view.parts.get(index)?.id.clone())).collect();
        self.start(Job::Search { pattern, parts, way });
    }

    pub(super) fn matching(&self, mut items: impl Iterator<Item = usize>) -> Option<usize> {
        let (pattern, sheet) = (self.search.as_ref()?, self.sheet.as_ref()?);
        items.find(|&index| sheet.lines_at(index).any(|line| pattern.is_match(&line.text())))
    }
}
