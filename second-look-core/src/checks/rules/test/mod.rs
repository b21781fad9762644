//! The `test/…` rules.

mod assertions;
pub(super) mod deleted;
pub(super) mod focused;
pub(super) mod no_longer_run;
pub(super) mod skipped;
pub(super) mod vacuous;
pub(super) mod weakened;

use crate::lang::examined::Examined;
use crate::lang::role::Role;
use crate::lang::syntax::Item;
use crate::{EntityKind, Side};

/// A removed line is looked for among no more of the lines that replace it.
const FACING_ROWS: usize = 2_000;

/// Whether a test runner would run it. Some languages' tests are known only by their names, which
/// other functions may have too.
fn is_test(examined: &Examined<'_>, item: &Item) -> bool {
    let by_name_alone = examined.language.is_some_and(|language| matches!(language.name, "python" | "bash"));
    item.kind == EntityKind::Test
        && !item.name.starts_with("Benchmark")
        && (examined.role == Role::Test || !by_name_alone)
}

/// The tests of one side that hold no other test, each with its index.
fn tests<'a>(examined: &'a Examined<'_>, side: Side) -> Vec<(usize, &'a Item)> {
    let items = &examined.outline(side).items;
    let blocks: foldhash::HashSet<usize> =
        items.iter().filter(|item| item.kind == EntityKind::Test).filter_map(|item| item.parent).collect();
    items.iter().enumerate().filter(|(index, item)| is_test(examined, item) && !blocks.contains(index)).collect()
}

/// Whether a row of the base's code still stands in its place in the head, but as a comment.
fn becomes_comment(examined: &Examined<'_>, row: u32) -> bool {
    let (Some(base), Some(head)) = (examined.file.text(Side::Base), examined.file.text(Side::Head)) else {
        return false;
    };
    let line = base.line(row).trim();
    examined.file.facing(Side::Base, row).take(FACING_ROWS).any(|row| {
        let Some(start) = head.line(row).find(line).map(|at| head.start_of(row) + at) else { return false };
        examined
            .outline(Side::Head)
            .code_in(head.as_str(), start..start + line.len())
            .all(|code| code.trim().is_empty())
    })
}
