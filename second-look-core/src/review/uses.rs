//! Where each part's entities are used in the head.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::base::text::counted;
use crate::checks::rules::listed;
use crate::lang::examined::Examined;
use crate::lang::mentions::is_common_method;
use crate::lang::names::{self, Id, Names};
use crate::lang::role::Role;
use crate::review::parts::{Sketch, Touched, is_worded};
use crate::review::row_map::{RowMap, each_row};
use crate::{EntityChange, EntityKind, NotDone, RepoPath, Side, Signal, Use};

/// A part lists no more uses than this. Its signals count them all.
const LISTED: usize = 200;

/// The uses of no more entities of one part are looked for.
const ENTITIES: usize = 24;

/// A line that uses an entity.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub path: RepoPath,
    pub row: u32,
    /// Whether it is only likely to, as a call of what the entity overrides is.
    pub is_likely: bool,
    /// The entity's qualified name.
    pub entity: String,
    /// The changed file that it is in, by index.
    pub file: Option<usize>,
    pub is_changed: bool,
    pub is_test: bool,
    pub is_call: bool,
}

/// The uses of one part's entities, apart from imports and from those within the entities themselves.
#[derive(Default, Clone)]
pub(crate) struct Used {
    /// In order, one for each line.
    pub sites: Vec<Site>,
    /// Whether it has a function whose uses were looked for beyond its own file.
    has_searched: bool,
    is_cut: bool,
}

/// The uses of each sketch, and what could not be searched to the end.
pub(crate) fn find(
    sketches: &[Sketch<'_>],
    files: &[Examined<'_>],
    names: &Names,
    folded: &RowMap,
) -> (Vec<Used>, Option<NotDone>) {
    let head = names.on(Side::Head);
    let changed: HashMap<&RepoPath, &Examined<'_>> =
        files.iter().map(|examined| (&examined.file.path, examined)).collect();
    let entities = sketches.iter().flat_map(|sketch| &sketch.entities);
    let removed: HashSet<&str> =
        entities.filter(|it| it.change == EntityChange::Removed).map(|it| &*it.item.name).collect();
    let is_read = |sketch: &Sketch<'_>| {
        let is_code = |(file, side, row): (usize, Side, u32)| {
            files[file].file.text(side).is_some_and(|text| files[file].outline(side).has_code(text, row))
        };
        let mut rows = each_row(&sketch.rows);
        sketch.noise.is_none()
            && rows.any(|it| folded.get(it.0, it.1, it.2).is_none() && is_worded(files, it) && is_code(it))
    };
    // If not all can be searched, altered declarations matter most, and tests least.
    let mut order: Vec<usize> = (0..sketches.len()).filter(|&index| is_read(&sketches[index])).collect();
    let is_redeclared = |sketch: &Sketch<'_>| sketch.entities.iter().any(|it| it.change == EntityChange::Declaration);
    order.sort_by_key(|&index| (sketches[index].role, !is_redeclared(&sketches[index])));

    let (mut all, mut cut) = (vec![Used::default(); sketches.len()], BTreeSet::new());
    for index in order {
        let (sketch, used) = (&sketches[index], &mut all[index]);
        let home = &files[sketch.files[0]];
        let Some(file) = home.file.head.as_ref().and_then(|version| head.already_read(&version.entry)) else {
            continue;
        };
        let present = || sketch.entities.iter().filter(|it| it.change != EntityChange::Removed);
        // A class that is touched only for its methods' sake says nothing of who is affected.
        let holds_one = |outer: &Touched<'_>| {
            outer.change == EntityChange::Body
                && present()
                    .take(ENTITIES)
                    .any(|it| it.item.bytes != outer.item.bytes && outer.item.bytes.contains(&it.item.bytes.start))
        };
        for entity in
            present().filter(|it| it.item.kind != EntityKind::Module).take(ENTITIES).filter(|it| !holds_one(it))
        {
            let Some(id) = Id::of_item(&file, entity.item) else { continue };
            let is_new = entity.change == EntityChange::Added && !removed.contains(&*entity.item.name);
            let found = head.uses(&id, is_new, is_common_method(entity.item.identifier().unwrap_or_default()));
            used.has_searched |= entity.item.is_called() && sketch.role == Role::Code && file.family.crosses_files();
            used.is_cut |= found.is_cut;
            cut.extend(found.is_cut.then_some(&*entity.item.qualified));
            let site = |(found, is_likely): (&names::Use, bool)| {
                let (path, row) = (&found.file.path, found.reference().row);
                let examined = changed.get(path);
                let is_own = *path == home.file.path
                    && present().take(ENTITIES).any(|it| it.item.rows.contains(&row) && !holds_one(it));
                (!is_own && !found.is_import()).then(|| Site {
                    path: path.clone(),
                    row,
                    is_likely,
                    entity: entity.item.qualified.clone(),
                    file: examined.map(|examined| examined.index),
                    is_changed: examined.is_some_and(|examined| examined.file.hunk_at(Side::Head, row).is_some()),
                    is_test: found.is_in_test(),
                    is_call: found.reference().args.is_some(),
                })
            };
            let (sure, likely) = (found.sure.iter().map(|it| (it, false)), found.likely.iter().map(|it| (it, true)));
            used.sites.extend(sure.chain(likely).filter_map(site));
        }
        used.tidy();
    }
    let why = || format!("it stopped at the nearest files that mention {}", listed(&Vec::from_iter(cut.clone())));
    (all, (!cut.is_empty()).then(|| NotDone { routine: true, ..NotDone::new("the search for uses", why()) }))
}

impl Used {
    fn tidy(&mut self) {
        self.sites.sort();
        self.sites.dedup_by(|next, first| (&next.path, next.row) == (&first.path, first.row));
    }

    /// The uses of several parts that become one.
    pub fn joined<'a>(pieces: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for piece in pieces {
            all.sites.extend(piece.sites.iter().cloned());
            all.has_searched |= piece.has_searched;
            all.is_cut |= piece.is_cut;
        }
        all.tidy();
        all
    }

    /// How many files other than `own` hold a use, if any was looked for.
    pub fn other_files(&self, own: &RepoPath) -> Option<u32> {
        let files = self.sites.chunk_by(|a, b| a.path == b.path).filter(|sites| sites[0].path != *own);
        (self.has_searched || !self.sites.is_empty()).then(|| files.count() as u32)
    }

    /// As a part lists them.
    pub fn listed(&self) -> Vec<Use> {
        let sure = self.sites.iter().filter(|site| !site.is_likely);
        let listed = |site: &Site| Use {
            path: site.path.clone(),
            line: site.row + 1,
            changed: site.is_changed,
            test: site.is_test,
            entity: site.entity.clone(),
        };
        in_order(sure.map(listed).collect())
    }

    /// What is known of its uses and its tests, in words. That nothing uses it is never known.
    pub fn signals(&self, other_files: Option<u32>) -> Vec<Signal> {
        let count = |is_likely: bool, is_test: bool| {
            self.sites.iter().filter(move |it| it.is_likely == is_likely && it.is_test == is_test)
        };
        let (sure, likely) = (count(false, false).count(), count(true, false).count());
        let verb = if self.sites.iter().all(|site| site.is_call || site.is_test) { "called" } else { "used" };
        let at_least = if self.is_cut { "at least " } else { "" };
        let outside = match (sure, count(false, false).filter(|site| !site.is_changed).count()) {
            (1, 0) => ", in this change".to_owned(),
            (_, 0) => ", all in this change".to_owned(),
            (1, _) => ", not in this change".to_owned(),
            (all, some) if all == some => ", none of them in this change".to_owned(),
            (_, some) => format!(", {some} of them not in this change"),
        };
        let mut uses = match (sure, likely) {
            (0, 0) => None,
            (0, _) => Some(format!("perhaps {verb} in {}", counted(likely, "place"))),
            (_, 0) => Some(format!("{verb} in {at_least}{}{outside}", counted(sure, "place"))),
            _ => Some(format!("{verb} in {at_least}{}{outside}, and perhaps in {likely} more", counted(sure, "place"))),
        };
        if self.is_cut {
            let stopped = "the search for uses stopped at the nearest files";
            uses = Some(uses.map_or(stopped.to_owned(), |uses| format!("{uses} ({stopped})")));
        }
        let tests = match (count(false, true).count(), count(true, true).count()) {
            (0, 0) if self.has_searched => Some((0, "no test that we found uses it".to_owned())),
            (0, 0) => None,
            (0, likely) => Some((0, format!("tests may use it in {}", counted(likely, "place")))),
            (sure, _) => Some((sure as u32, format!("tests use it in {at_least}{}", counted(sure, "place")))),
        };
        let signal = |key: &str, value: u32, text: String| Signal { key: key.to_owned(), text, value: Some(value) };
        let uses = uses.map(|text| signal("mentions", other_files.unwrap_or(0), text));
        uses.into_iter().chain(tests.map(|(count, text)| signal("tests", count, text))).collect()
    }
}

/// Those that the change left alone come first, since the diff does not show them, and tests last.
pub(crate) fn in_order(mut uses: Vec<Use>) -> Vec<Use> {
    uses.sort_by(|a, b| (a.test, a.changed, &a.path, a.line).cmp(&(b.test, b.changed, &b.path, b.line)));
    uses.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));
    uses.truncate(LISTED);
    uses
}

#[cfg(test)]
mod tests {
    use crate::testing::diffed;

    fn said(files: &[(&str, &str)], subject: &str) -> (Vec<String>, Vec<String>) {
        let review = diffed(files);
        let part = review.parts.iter().find(|part| part.name.starts_with(subject)).unwrap();
        let signals = part.signals.iter().filter(|signal| ["mentions", "tests"].contains(&&*signal.key));
        let uses = part.uses.iter().map(|it| format!("{}:{} {} {}", it.path, it.line, it.changed, it.test));
        (signals.map(|signal| signal.text.clone()).collect(), uses.collect())
    }

    const CART: (&str, &str) =
        ("cart.py", " class Cart:\n     def total(self):\n-        return 1\n+        return self.total() + 2");

    #[test]
    fn a_part_lists_its_sure_uses_and_counts_the_likely() {
        let pay = " from cart import Cart\n def pay(c: Cart, any):\n+    c.total()\n     c.total()\n     any.total()\n     subtotal()";
        let test = " import cart\n def test_a():\n     cart.Cart().total()";
        let (signals, uses) = said(&[CART, ("pay.py", pay), ("test_a.py", test)], "Cart.total");
        let called = "called in 2 places, 1 of them not in this change, and perhaps in 1 more";
        assert_eq!(signals, [called, "tests use it in 1 place"]);
        assert_eq!(uses, ["pay.py:4 false false", "pay.py:3 true false", "test_a.py:3 false true"]);
    }

    #[test]
    fn with_no_use_it_speaks_only_of_what_was_found() {
        assert_eq!(said(&[CART], "Cart.total"), (vec!["no test that we found uses it".to_owned()], vec![]));
    }

    #[test]
    fn a_name_in_very_many_files_is_searched_in_the_nearest() {
        let paths: Vec<String> = (0..300).map(|number| format!("p{number}.py")).collect();
        let users = paths.iter().map(|path| (&**path, " from cart import Cart\n Cart().total()"));
        let review = diffed(&users.chain([CART]).collect::<Vec<_>>());
        assert_eq!(review.parts[0].uses.len(), crate::base::limits::FILES_PER_NAME - 1);
        assert!(
            review.not_done.iter().any(|left| left.why == "it stopped at the nearest files that mention `Cart.total`")
        );
    }
}
