//! The `test/…` rules.

mod assertions;
pub(super) mod deleted;
pub(super) mod focused;
pub(super) mod skipped;
pub(super) mod vacuous;
pub(super) mod weakened;

use crate::examined::Examined;
use crate::role::Role;
use crate::syntax::Item;
use crate::{EntityKind, Side};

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
