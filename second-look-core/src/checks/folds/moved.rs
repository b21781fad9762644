//! Blocks that are removed in one place and added in another, or only indented anew.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::chain::{Chain, Ends, Index, Shift};
use super::sheet::{Sheet, Sheets};
use super::{Block, Found, Site, one_row, summary, units};
use crate::checks::outcome::Rows;
use crate::{Cancel, FoldKind, Result, Side};

/// Large blocks choose their rows first. The last is the least weight of a block.
const WEIGHTS: [u32; 2] = [20, 4];
/// A function that moved takes this many edited rows at its end along.
const LAST_ROWS: u32 = 6;

/// Rows inside a moved block that were edited on the way.
pub(super) struct Gap<'a> {
    pub base: Rows,
    pub head: Rows,
    pub shift: Shift<'a>,
}

/// The moved blocks of each pair of functions, as their first rows.
type Order<'a> = HashMap<[(usize, Option<&'a str>); 2], Vec<(u32, u32)>>;

pub(super) fn find<'a>(sheets: &mut Sheets<'a>, cancel: &Cancel) -> Result<(Vec<Found<'a>>, Vec<Gap<'a>>)> {
    let mut index = Index::default();
    for sheet in sheets.files().map(|file| sheets.get(file, Side::Base)) {
        sheet.open_rows().filter(|&row| sheet.weight(row) > 0).for_each(|row| index.add(sheet, row));
    }
    let (mut found, mut gaps, mut order) = (Vec::new(), Vec::new(), Order::new());
    for least in WEIGHTS {
        for file in sheets.files() {
            cancel.check()?;
            let mut done = 0;
            for row in sheets.get(file, Side::Head).open_rows().collect::<Vec<_>>() {
                let Some((block, shift)) = (row >= done).then(|| best(sheets, &index, file, row, least)).flatten()
                else {
                    continue;
                };
                done = block.same.last().map_or(row, |last| last.1) + 1;
                if !is_reordered(sheets, &block, shift, &mut order) {
                    found.push(fold(sheets, block, shift, &mut gaps));
                }
            }
        }
    }
    Ok((found, gaps))
}

fn best<'a>(sheets: &Sheets<'a>, index: &Index, file: usize, row: u32, least: u32) -> Option<(Block, Shift<'a>)> {
    let to = Some(sheets.get(file, Side::Head)).filter(|to| to.weight(row) > 0 && to.is_open(row))?;
    let here = (file, to.examined.file.facing(Side::Head, row).start);
    let chains = index.near(to.key(row), here).into_iter().filter_map(|(origin, start)| {
        let from = sheets.get(origin, Side::Base);
        let chain = Ends { from, to, is_origin: &|row| from.is_open(row) }.grow(start, row)?;
        (chain.weight >= least).then_some((origin, start, chain))
    });
    let (origin, _, Chain { same, shift, .. }) =
        chains.min_by_key(|(origin, start, chain)| (Reverse(chain.score), *origin != file, start.abs_diff(here.1)))?;
    let from = sheets.get(origin, Side::Base);
    let mut block = Ends { from, to, is_origin: &|row| from.is_open(row) }.block(same)?;
    if let Some((old, new)) = rest_of_entity(from, &block.from).zip(rest_of_entity(to, &block.to)) {
        (block.from.rows.end, block.to.rows.end) = (old, new);
    }
    Some((block, shift))
}

/// The end of the function that these rows stop just short of, if all its last lines are open.
fn rest_of_entity(sheet: &Sheet<'_>, rows: &Rows) -> Option<u32> {
    let (outline, end) = (sheet.outline(), rows.rows.end);
    let item = Some(&outline.items[outline.item_at(end - 1)?]).filter(|item| item.is_called())?;
    let rest = end..(end..item.rows.end).rfind(|&row| !sheet.is_blank(row))? + 1;
    let is_whole = rows.rows.start <= item.rows.start + LAST_ROWS && rest.len() <= LAST_ROWS as usize;
    (is_whole && rest.clone().all(|row| sheet.is_open(row))).then_some(rest.end)
}

/// Whether no unchanged line lies between its two ends.
pub(super) fn is_in_place(sheets: &Sheets<'_>, Block { from, to, .. }: &Block) -> bool {
    let file = sheets.of(from).examined.file;
    let (first, last) = (file.facing(Side::Base, from.rows.start), file.facing(Side::Base, from.rows.end - 1));
    let (head, before, after) = (sheets.of(to), to.rows.end..first.start, last.end..to.rows.start);
    from.file == to.file && before.chain(after).all(|row| head.weight(row) == 0)
}

/// Whether it is statements that change places with others of their function. Their order is what they do.
fn is_reordered<'a>(sheets: &Sheets<'a>, block: &Block, shift: Shift<'_>, order: &mut Order<'a>) -> bool {
    let function = |rows: &Rows| {
        let sheet: &Sheet<'a> = sheets.of(rows);
        let is_entity = |row| {
            sheet.outline().item_at(row).is_some_and(|at| rows.rows.contains(&sheet.outline().items[at].rows.start))
        };
        let mut code = rows.rows.clone().filter(|&row| sheet.weight(row) > 0 && sheet.has_code(row));
        let around = sheet.around(&rows.rows);
        let holds_statements = sheet.grammar().is_some() && around.is_none_or(|item| !item.is_container());
        (holds_statements && code.any(|row| !is_entity(row) && !sheet.is_import(row)))
            .then(|| (rows.file, around.map(|item| item.qualified.as_str())))
    };
    let Some((from, to)) = function(&block.from).zip(function(&block.to)) else { return false };
    let start = (block.from.rows.start, block.to.rows.start);
    let others = order.entry([from, to]).or_default();
    let crosses = others.iter().rev().take(100).any(|other| (other.0 < start.0) != (other.1 < start.1));
    let is_reordered = crosses || from == to && shift == ("", "") && !is_in_place(sheets, block);
    others.extend((!is_reordered).then_some(start));
    is_reordered
}

fn fold<'a>(sheets: &mut Sheets<'a>, mut block: Block, shift: Shift<'a>, gaps: &mut Vec<Gap<'a>>) -> Found<'a> {
    let (from, to) = (sheets.of(&block.from), sheets.of(&block.to));
    let site = |base: Rows, head: Rows| Site { base: Some(base), head: Some(head), is_typical: false };
    let open = |sheet: &Sheet<'_>, row| sheet.is_open(row).then(|| one_row(sheet.file(), sheet.side, row));
    let same = |&(old, new): &(u32, u32)| Site { base: open(from, old), head: open(to, new), is_typical: false };
    let mut sites: Vec<Site> = block.same.iter().map(same).filter(|site| site.place().is_some()).collect();
    let mut also_same = Vec::new();
    for (old, new) in block.gaps() {
        let (base, head) = (Rows { rows: old, ..block.from.clone() }, Rows { rows: new, ..block.to.clone() });
        // A new depth often makes a formatter wrap a statement anew.
        let (old, new) = (units::open(from, base.rows.clone()), units::open(to, head.rows.clone()));
        let ends = Ends { from, to, is_origin: &|_| true };
        for (old, new) in units::pair(&old, &new).into_iter().map(|(i, j)| (&old[i], &new[j])) {
            if old.tokens == new.tokens && ends.keeps_layout(old.rows.start, new.rows.start, shift) {
                also_same
                    .extend((old.rows.len() == 1 && new.rows.len() == 1).then_some((old.rows.start, new.rows.start)));
                sites.push(site(
                    Rows { rows: old.rows.clone(), ..base.clone() },
                    Rows { rows: new.rows.clone(), ..head.clone() },
                ));
            }
        }
        gaps.push(Gap { base, head, shift });
    }
    block.same.extend(also_same);
    block.same.sort_unstable();
    let summary = summary::moved(sheets, &block, shift);
    let seams = Ends { from, to, is_origin: &|_| true }.seams(&block);
    sheets.take(&sites);
    sites.retain(|site| site.head.as_ref().is_none_or(|head| !seams.iter().any(|row| head.rows.contains(row))));
    Found { blocks: vec![block], ..Found::new(FoldKind::Moved, summary, sites) }
}
