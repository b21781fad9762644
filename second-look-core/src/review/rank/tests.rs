use super::weights::FITTED;
use crate::review::signals::traits::{CONDITIONS, TRAITS};
use crate::testing::{diffed, reviewed};
use crate::{Importance, Review};

fn order(review: &Review) -> Vec<(&str, Importance)> {
    review.parts.iter().map(|part| (part.name.as_str(), part.importance)).collect()
}

#[test]
fn each_trait_has_its_weight() {
    assert_eq!(FITTED.each_ref().map(|row| row.key), TRAITS.each_ref().map(|one| one.key));
    assert_eq!(TRAITS[CONDITIONS].key, "conditions");
}

#[test]
fn logic_leads_and_noise_ends() {
    let review = diffed(&[
        ("NEWS", "+Now with discounts."),
        (
            "cart.py",
            " def _label():\n-    name = 'a'\n+    name = 'b'\n def total(items):\n+    if items and items[0].free:\n+        return 0\n     return sum(items)",
        ),
        ("dist/cart.min.js", "-a()\n+b()"),
        ("tests/test_cart.py", "+def test_free():\n+    assert total([free]) == 0"),
    ]);
    let expected = [
        ("total in cart.py", Importance::MustReview),
        ("_label in cart.py", Importance::WorthReviewing),
        ("test_free in tests/test_cart.py", Importance::Context),
        ("NEWS", Importance::Context),
        ("dist/cart.min.js", Importance::Context),
    ];
    assert_eq!(order(&review), expected);
    assert_eq!(review.parts[0].reason, "changed code; 1 condition");
    assert_eq!(review.parts[1].reason.split("; ").count(), 2);
    assert_eq!(review.parts[2].reason, "new test code");
}

#[test]
fn a_changed_declaration_cites_its_uses() {
    let users = [
        ("a.py", "from cart import *\ntotal([])\n"),
        ("b.py", "import cart\ncart.total([1])\n"),
        ("c.py", "total(1)\n"),
    ];
    let with = |cart| [&users[..], &[("cart.py", cart)]].concat();
    let review = reviewed(&with("def total(items):\n    pass\n"), &with("def total(items, tax=0):\n    pass\n"));
    assert_eq!(review.parts[0].importance, Importance::MustReview);
    assert_eq!(
        review.parts[0].reason,
        "changed code; changes the declaration of a public entity; called in 2 places, none of them in this change"
    );
}

#[test]
fn a_harmless_change_has_no_must_review() {
    let review = diffed(&[
        ("README.md", "-teh\n+the"),
        ("a.py", " def f():\n-    # teh sum\n+    # the sum\n     return 1\n+def _name():\n+    return 'a'"),
    ]);
    assert!(review.parts.iter().all(|part| part.importance != Importance::MustReview), "{:?}", order(&review));
    assert!(
        review
            .parts
            .iter()
            .any(|part| part.reason.starts_with("only comments") && part.importance == Importance::Context)
    );
}

#[test]
fn importance_follows_the_order_and_reasons_cite_signals() {
    let bodies = ["    x = 1", "    if a < b: return c", "    go(a, b)", "    # note", "    while a or b: step()"];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..40 {
        let mut function = |index: usize| format!(" def f{index}():\n+{}\n     pass\n", random.choice(bodies).unwrap());
        let diff: String = (0..9).map(&mut function).collect();
        let review = diffed(&[("a.py", &diff), ("tests/b.py", &function(9))]);
        assert!(review.parts.is_sorted_by_key(|part| part.importance));
        assert!(
            review.parts.iter().filter(|part| part.importance == Importance::MustReview).count()
                <= review.parts.len().div_ceil(3)
        );
        for part in &review.parts {
            assert!(
                part.reason.split("; ").all(|cited| part.signals.iter().any(|signal| signal.text == cited)),
                "{part:?}"
            );
        }
    }
}

#[test]
fn closures_macros_and_prose_hold_no_conditions() {
    let review = diffed(&[(
        "a.rs",
        " fn f() {\n+    go(|| vec![], a.or(b));\n     say(\"\n+        this or that, if not both\n     \");\n }",
    )]);
    assert!(review.parts[0].signals.iter().all(|signal| signal.key != "conditions"), "{:?}", review.parts[0].signals);
}

#[test]
fn nesting_counts_blocks_and_not_columns() {
    let review = diffed(&[(
        "a.py",
        " class A:\n  def f():\n   for a in b:\n    if a:\n+                         go()\n                          pass",
    )]);
    let nesting = review.parts[0].signals.iter().find(|signal| signal.key == "nesting");
    assert_eq!(nesting.unwrap().text, "nested 3 deep");
}

#[test]
fn a_broken_contract_leads_a_plain_edit() {
    let diff = "-def total(items):\n+def total(items, tax):\n     pass\n def _label(a):\n-    return str(a)\n+    return repr(a)";
    let review = diffed(&[("cart.py", diff), ("a.py", " import cart\n cart.total([], 1)")]);
    assert_eq!(
        order(&review),
        [("total in cart.py", Importance::MustReview), ("_label in cart.py", Importance::WorthReviewing)]
    );
}

#[test]
fn much_logic_is_not_left_behind_denser_one_liners() {
    let edit = |n| format!(" def f{n}(a):\n-    return 0\n+    return g{n}(a, h{n}(a), k{n}(a), m{n}(a), 1, 2, 3)\n");
    let first = |conditions: usize| {
        let logic: String =
            (0..conditions).map(|n| format!("+    if a == {n}:\n+        a = 1\n+    a = 2\n")).collect();
        let review =
            diffed(&[("a.py", &(0..8).map(edit).collect::<String>()), ("b.py", &format!("+def _big(a):\n{logic}"))]);
        (review.parts[0].name.starts_with("_big"), review.parts[0].importance)
    };
    assert_eq!([11, 12].map(first), [(false, Importance::WorthReviewing), (true, Importance::MustReview)]);
}

#[test]
fn much_logic_takes_the_last_place_of_a_full_must_review() {
    let edit = |n| format!(" def f{n}(a):\n-    return 0\n+    return g{n}(a, h{n}(a), k{n}(a)) or m{n}(a, 1, 2, 3)\n");
    let logic: String = (0..12).map(|n| format!("+    if a == {n}:\n+        a = 1\n")).collect();
    let review =
        diffed(&[("a.py", &(0..8).map(edit).collect::<String>()), ("b.py", &format!("+def _big(a):\n{logic}"))]);
    assert_eq!(
        order(&review)[2..4],
        [("_big in b.py", Importance::MustReview), ("f2 in a.py", Importance::WorthReviewing)]
    );
}

#[test]
fn a_prototype_is_context_if_its_definition_is_in_the_change() {
    let prototype = |header: &str, source: &str| {
        let review = diffed(&[("a.hpp", header), ("a.cpp", source)]);
        let part = review.parts.into_iter().find(|part| part.paths[0] == "a.hpp".into()).unwrap();
        assert!(part.signals.iter().all(|signal| signal.key != "calls"), "{:?}", part.signals);
        (part.importance == Importance::Context).then_some(part.reason)
    };
    let (declared, defined) = (" int a;\n+void flush(int n);", " int b;\n+void flush(int n) { go(n); }");
    assert_eq!(prototype(declared, defined).unwrap(), "new prototype, whose definition is in another part");
    assert_eq!(prototype(declared, " void flush(int n) {\n+  go(n);\n }"), None);
    assert_eq!(prototype(" int a;\n+void flush(int n = 1);", defined), None);
}

#[test]
fn imports_are_context_only_if_they_are_just_reordered() {
    let reordered =
        diffed(&[("a.js", "-import b from 'b'\n import a from 'a'\n import c from 'c'\n+import b from 'b'")]);
    assert_eq!(order(&reordered), [("imports in a.js", Importance::Context)]);
    assert_eq!(reordered.parts[0].reason, "the same imports, in another order");
    let guarded = diffed(&[("a.py", "-import heavy\n if TYPE_CHECKING:\n     import a\n+    import heavy\n x = 1")]);
    assert!(guarded.parts.iter().any(|part| part.importance != Importance::Context), "{guarded:#?}");
    let swapped = diffed(&[("a.js", "-import a from 'a'\n-import b from 'b'\n+import a from 'b'\n+import b from 'a'")]);
    assert_eq!(order(&swapped), [("imports in a.js", Importance::WorthReviewing)]);
}

#[test]
fn a_file_of_translations_is_one_part_of_context() {
    let review = diffed(&[(
        "locales/de.json",
        " {\n-\"a\": \"\",\n+\"a\": \"Ja\",\n \"b\": 1,\n-\"c\": \"\"\n+\"c\": \"Nein\"\n }",
    )]);
    assert_eq!(order(&review), [("locales/de.json", Importance::Context)]);
    assert_eq!(review.parts[0].reason, "changed translations");
    for path in ["lang/js/rules.json", "locales/de/package.json", "i18n/app-conf.json"] {
        assert_ne!(diffed(&[(path, "+{}")]).parts[0].importance, Importance::Context, "{path}");
    }
}
