//! A test that stops running though nobody plainly deleted it: it is commented out, loses its mark, or
//! is left behind when its neighbours move. A plain deletion is nearly always meant, and is in the diff.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::{becomes_comment, tests};
use crate::base::text::words;
use crate::checks::outcome::{Hit, Place, Rule};
use crate::checks::rules::{Check, Whole, listed};
use crate::lang::examined::Examined;
use crate::lang::syntax::Item;
use crate::{EntityKind, Result, Severity, Side};

static RULE: Rule = Rule {
    name: "test/deleted",
    severity: Severity::Suggestion,
    why: "What the test checked can now break unnoticed. Deleting a test is also a way to make a failing change pass.",
    check: "Would it pass on this change? Does another test check the same?",
    action: "Restore it, or say in the description what replaces it.",
};

pub(in crate::checks::rules) static CHECK: Check = Check { settle, ..Check::of(&RULE) };

/// A deleted test is compared with at most this many added ones.
const COMPARED_TESTS: usize = 500;

fn settle(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let added = LazyCell::new(|| Added::of(whole));
    let alters_source = LazyCell::new(|| whole.alters_source());
    let mut hits = Vec::new();
    // To put a block comment around a test removes no line.
    for examined in whole.files.iter().filter(|examined| examined.language.is_some() && examined.noise.is_none()) {
        let mut gone = tests(examined, Side::Base);
        let Some(text) = examined.file.text(Side::Base).filter(|_| !gone.is_empty()) else { continue };
        let (matching, head) = (examined.matching(), examined.outline(Side::Head));
        let counterpart = |index| matching.counterpart(Side::Base, index).map(|index| &head.items[index]);
        let head_text = examined.file.text(Side::Head).map_or("", |text| text.as_str());
        let stays = LazyCell::new(|| words(head_text).collect::<HashSet<&str>>());
        let proved = LazyCell::new(|| whole.proved_rows(examined.index));
        let is_moving = LazyCell::new(|| added.takes_most(examined, *alters_source));
        gone.retain(|&(index, test)| match counterpart(index) {
            // It lost its attribute or its prefix, and nothing calls it.
            Some(now) => {
                now.kind != EntityKind::Test
                    && words(head_text).filter(|&word| word == now.name).count() == 1
                    && !added.homes.contains_key(&*test.name)
            }
            None if test.rows.clone().all(|row| proved.contains(&row)) => false,
            None if is_commented_out(examined, test) => !added.homes.contains_key(&*test.name),
            None if !*is_moving => false,
            None => {
                let source = text.rows(test.rows.clone());
                let is_misparsed = !(examined.not_done.is_empty() && examined.broken.is_empty())
                    && head_text.contains(test.name.trim_matches('"'));
                let covers_removed_code =
                    || words(source).any(|word| whole.removes_word(word) && !stays.contains(word));
                !(is_misparsed
                    || lives_on(whole, examined, test)
                    || added.replaces(examined, test, source)
                    || covers_removed_code())
            }
        });
        let Some(&(first, test)) = gone.first() else { continue };
        let names: Vec<&str> = gone.iter().map(|(_, test)| test.name.as_str()).collect();
        let (noun, verb) = if names.len() == 1 { ("test", "is") } else { ("tests", "are") };
        let fate = if counterpart(first).is_some() { "no longer run" } else { "deleted" };
        let row = (text.row_of(test.declaration.start)..test.rows.end)
            .find(|&row| examined.file.hunk_at(Side::Base, row).is_some());
        let place = Place::row(examined.index, Side::Base, row.unwrap_or(test.rows.start));
        let key = gone.iter().map(|(_, test)| test.qualified.as_str()).collect::<Vec<_>>().join("\n");
        let mut hit = RULE.hit(place, key, format!("the {noun} {} {verb} {fate}", listed(&names)));
        if !added.homes.is_empty() {
            hit.message += ", and the added tests look different";
        }
        hits.push(hit);
    }
    Ok(hits)
}

fn is_commented_out(examined: &Examined<'_>, test: &Item) -> bool {
    let Some(text) = examined.file.text(Side::Base) else { return false };
    let mut rows = text.row_of(test.declaration.start)..test.rows.end;
    let name = test.name.trim_matches('"');
    rows.find(|&row| text.line(row).contains(name)).is_some_and(|row| becomes_comment(examined, row))
}

/// Whether most of a test's lines are still there, or are added somewhere, as when tests are merged.
fn lives_on(whole: &Whole<'_>, examined: &Examined<'_>, test: &Item) -> bool {
    let Some(text) = examined.file.text(Side::Base) else { return false };
    let rows = (text.row_of(test.declaration.end)..test.rows.end).filter(|&row| words(text.line(row)).count() >= 2);
    let kept: Vec<bool> =
        rows.map(|row| examined.file.hunk_at(Side::Base, row).is_none() || whole.adds_line(text.line(row))).collect();
    kept.iter().filter(|&&kept| kept).count() * 3 >= kept.len().max(1) * 2
}

/// The tests that a change adds.
#[derive(Default)]
struct Added<'a> {
    /// Each name, with a file that it is added to.
    homes: HashMap<&'a str, usize>,
    /// Each by its file, and the first head row of its hunk.
    hunks: HashSet<(usize, u32)>,
    words: Vec<HashSet<&'a str>>,
}

impl<'a> Added<'a> {
    fn of(whole: &Whole<'a>) -> Self {
        let mut added = Self::default();
        for examined in whole.files {
            let Some(text) = examined.file.text(Side::Head) else { continue };
            let items = examined.outline(Side::Head).items.iter().enumerate();
            for (_, test) in items.filter(|(index, item)| {
                item.kind == EntityKind::Test && examined.matching().counterpart(Side::Head, *index).is_none()
            }) {
                added.homes.insert(&test.name, examined.index);
                let hunks = test.rows.clone().filter_map(|row| examined.file.hunk_at(Side::Head, row));
                added.hunks.extend(hunks.map(|hunk| (examined.index, hunk.head.start)));
                if added.words.len() < COMPARED_TESTS {
                    added.words.push(words(text.rows(test.rows.clone())).collect());
                }
            }
        }
        added
    }

    /// Whether a file's tests are being moved, so that one that does not arrive is likely overlooked.
    /// Where the code under test changes too, only a file that is broken up counts.
    fn takes_most(&self, examined: &Examined<'_>, alters_source: bool) -> bool {
        let (mut kept, mut moved, mut lost) = (0, 0, 0);
        for (index, test) in tests(examined, Side::Base) {
            match examined.matching().counterpart(Side::Base, index) {
                Some(_) => kept += 1,
                None if self.homes.get(&*test.name).is_some_and(|&file| file != examined.index) => moved += 1,
                None => lost += 1,
            }
        }
        let is_renamed = examined.file.old_path().is_some();
        match alters_source {
            true => (is_renamed || examined.file.head.is_none()) && moved >= 2 * lost,
            false => moved + if is_renamed { kept } else { 0 } >= lost,
        }
    }

    /// Whether one has the test's name, stands in its place, or has most of its words.
    fn replaces(&self, examined: &Examined<'_>, test: &Item, source: &str) -> bool {
        let own: HashSet<&str> = words(source).collect();
        let mut hunks = test.rows.clone().filter_map(|row| examined.file.hunk_at(Side::Base, row));
        self.homes.contains_key(&*test.name)
            || hunks.any(|hunk| self.hunks.contains(&(examined.index, hunk.head.start)))
            || self.words.iter().any(|other| own.intersection(other).count() * 10 >= own.len() * 7)
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::checks::rules::testing::{findings, fires, is_quiet};

    const GONE: &str =
        " import a\n-def test_a():\n-    assert a()\n-def test_total():\n-    assert total([1, 2]) == 3\n";
    const MOVED: &str = " import b\n+def test_a():\n+    assert a()\n";

    #[test]
    fn a_test_that_is_commented_out_or_loses_its_mark_is_found() {
        fires(
            RULE.name,
            &[
                (
                    "test_a.py",
                    " import a\n-def test_total():\n-    assert total() == 3\n+# def test_total():\n+#     assert total() == 3",
                    "Suggestion 2: the test `test_total` is deleted",
                ),
                (
                    "a.test.ts",
                    " it('a', () => {})\n-it('b', () => {})\n+/* it('b', () => {}) */",
                    "the test \"b\" is deleted",
                ),
                ("a_test.go", " package a\n+/*\n func TestA(t *testing.T) {}\n+*/", "TestA"),
                ("a.rs", "-#[test]\n fn works() { a(); }", "is no longer run"),
                ("ATest.java", " class ATest {\n-  @Test void a() { b(); }\n+  // @Test void a() { b(); }\n }", "`a`"),
            ],
        );
    }

    #[test]
    fn a_test_that_is_lost_in_a_move_is_found() {
        let found = findings(RULE.name, &[("test_a.py", GONE), ("test_b.py", MOVED)]);
        assert!(matches!(&found[..], [only] if only.contains("4: the test `test_total` is deleted")), "{found:?}");
    }

    #[test]
    fn a_test_that_is_plainly_deleted_renamed_or_moved_is_not() {
        is_quiet(
            RULE.name,
            &[
                ("test_a.py", GONE),
                ("test_a.py", "-def test_a():\n+def test_b():\n     assert a()"),
                ("db.py", " a = 1\n-def test_connection():\n-    ping()\n+# def test_connection():"),
            ],
        );
        for name in ["test_total", "test_sum"] {
            let both = format!("{MOVED}+def {name}():\n+    assert total([1, 2]) == 3\n");
            assert_eq!(findings(RULE.name, &[("test_a.py", GONE), ("test_b.py", &both)]), [""; 0]);
        }
    }

    #[test]
    fn beside_edits_to_the_code_only_a_file_that_is_broken_up_loses_tests() {
        let with = |gone: &str, code| {
            let other = " import c\n+def test_c():\n+    assert c()\n";
            findings(RULE.name, &[("test_a.py", gone), ("test_b.py", MOVED), ("test_c.py", other), ("a.py", code)])
                .len()
        };
        let thinned = format!("{GONE}-def test_c():\n-    assert c()\n");
        let broken_up = thinned.replace(" import a", "-import a");
        assert_eq!(with(&thinned, " def total(items): pass\n-def other(items): return 1"), 0);
        assert_eq!(with(&broken_up, " def total(items): pass\n-def other(items): return 1"), 1);
        assert_eq!(with(&broken_up, " def a(): pass\n-def total(items): return 1"), 0);
    }
}
