//! Lays the open part out, and puts the cursor where it is meant to be.

use second_look_engine::{Anchor, Anchored, LineRow, Place, RepoPath};

use crate::reader::keys::Way;
use crate::reader::sheet::{Item, Spot, numbers};
use crate::reader::state::{Goal, Reader};
use crate::render::words::{count, split};

const NOTES: usize = 3;

impl Reader {
    /// Has the cursor stay where it is when the next rows arrive.
    pub(super) fn stay(&mut self) {
        if self.goal.is_none()
            && self.sheet.as_ref().zip(self.part()).is_some_and(|(sheet, part)| sheet.key.part == part.id)
        {
            self.goal =
                self.painter().map(|painter| Goal::Stay(painter.sheet.spot(), painter.depth(usize::from(self.size.1))));
        }
    }

    /// Fits the screen to a new width. The items stay as they are unless the layout changes with it.
    pub(super) fn refit(&mut self) {
        if self.sheet.as_ref().is_some_and(|sheet| sheet.is_split != self.is_split(sheet)) {
            return self.lay_out();
        }
        self.fill_page();
        self.sheet.iter_mut().for_each(|sheet| sheet.top.1 = 0);
        self.reveal();
    }

    /// Lists the items again, for another layout or new remarks. The cursor and the selection stay.
    pub(super) fn lay_out(&mut self) {
        self.fill_page();
        if self.is_loading() {
            return;
        }
        let selected = self.sheet.as_ref().and_then(|sheet| Some(sheet.spot_of(sheet.selected?)));
        self.stay();
        self.list_items();
        self.reach_goal();
        self.sheet.iter_mut().for_each(|sheet| sheet.selected = selected.as_ref().and_then(|spot| sheet.find(spot)));
    }

    pub(super) fn list_items(&mut self) {
        let (Some(mut sheet), Some(view)) = (self.sheet.take(), self.part()) else { return };
        Anchored::place(&self.anchored, std::slice::from_mut(&mut sheet.part));
        let (part, remarks) = (view.of(&self.reviewed().review), self.remarks());
        let remark = |anchor: &Anchor| remarks.get(anchor).map(|_| Item::Remark(anchor.clone()));
        let (notes, rest) = split(&part.notes, if self.look.all { usize::MAX } else { NOTES });
        let more = (!rest.is_empty()).then(|| format!("and {}; Z lists them", count(rest.len(), "more note")));
        let uses = view
            .uses
            .clone()
            .map(|uses| if part.uses.is_empty() { uses } else { format!("{uses} (* lists the uses)") });
        let notes = notes.iter().chain(&view.without_lines).cloned().chain(more).chain(uses);
        let notes = notes.chain(view.tested_in.clone()).map(Item::Note);
        let aside: Vec<_> = self.typed.iter().filter(|typed| !typed.is_open).collect();
        let on_files =
            aside.iter().filter(|typed| matches!(&typed.place, Place::File { path } if part.paths.contains(path)));
        let first = notes
            .chain(sheet.part.anchors.iter().filter_map(remark))
            .chain(on_files.map(|typed| Item::Typed(typed.name.clone())));
        let under = |file: &RepoPath, line: &LineRow, items: &mut Vec<Item>| {
            if line.anchors.is_empty() && aside.is_empty() {
                return;
            }
            let is_here = |place: &Place| match place {
                Place::Lines { path, side, to, .. } => numbers(line)[*side as usize] == Some(*to) && path == file,
                Place::Reply { thread, .. } => line.anchors.contains(&Anchor::Thread { id: thread.clone() }),
                _ => false,
            };
            items.extend(line.anchors.iter().filter_map(remark));
            items.extend(
                aside.iter().filter(|typed| is_here(&typed.place)).map(|typed| Item::Typed(typed.name.clone())),
            );
        };
        let first = first.collect();
        sheet.lay_out(self.is_split(&sheet), first, under);
        self.sheet = Some(sheet);
    }

    pub(super) fn reach_goal(&mut self) {
        let (goal, Some(sheet)) = (self.goal.take(), &self.sheet) else { return };
        let all = 0..sheet.items.len();
        let found = match &goal {
            Some(Goal::Stay(spot, depth)) if let Some(index) = sheet.find(spot) => {
                self.put_at(index, (*depth).min(usize::from(self.areas().body.height.saturating_sub(1))));
                if self.is_writing() {
                    self.reveal();
                }
                return;
            }
            Some(Goal::Line(spot)) => sheet.find(spot),
            Some(Goal::Remark(anchor)) => {
                sheet.items.iter().position(|item| matches!(item, Item::Remark(own) if own == anchor))
            }
            Some(Goal::Match(Way::Forward)) => self.matching(all.clone()),
            Some(Goal::Match(Way::Back)) => self.matching(all.clone().rev()),
            _ => None,
        };
        match (found, goal) {
            (Some(index), Some(Goal::Line(Spot { line: Some((side, _)), .. }))) => {
                self.sheet.iter_mut().for_each(|sheet| sheet.side = side);
                self.jump(index);
            }
            (Some(index), _) => self.jump(index),
            // The match is in what is folded or cut.
            (None, Some(goal @ Goal::Match(_))) if !self.look.all => (self.look.all, self.goal) = (true, Some(goal)),
            (None, _) => {
                let first = all.clone().find(|&index| sheet.is_change(index) || sheet.fold_at(index).is_some());
                self.go(first.unwrap_or(0));
            }
        }
    }
}
