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
    assert_eq!(review.parts[0].reason, "returns early if `items and items[0].free`");
    assert_eq!(review.parts[1].reason, "`'a'` becomes `'b'`");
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
        "adds the optional parameter `tax`; called in 2 places, none of them in this change"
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
fn importance_follows_the_order_and_no_reason_is_a_fitted_trait() {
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
            let mut traits = part.signals.iter().filter(|signal| TRAITS.iter().any(|one| one.key == signal.key));
            assert!(traits.all(|signal| !part.reason.contains(&signal.text)), "{part:?}");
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

/// The subjects of a review's parts, in order.
fn subjects(files: &[(&str, &str)]) -> Vec<String> {
    diffed(files).parts.into_iter().filter_map(|part| part.subject).collect()
}

/// Edits of one dense line each, no two alike.
fn one_liners(count: usize) -> String {
    let edit = |n| format!(" def f{n}(a):\n-    return 0\n+    return g{n}(a, h{n}(a), {}k{n}(a))\n", "a, ".repeat(n));
    (0..count).map(edit).collect()
}

const PRICING: &str = "+def price(order):\n+    total = 0\n+    for item in order.items:\n+        if item.free:\n\
    +            continue\n+        total += item.cost\n+    if order.coupon:\n+        total -= order.coupon\n\
    +    if total < 0:\n+        total = 0\n+    return total";

#[test]
fn the_centre_is_not_left_behind_denser_one_liners() {
    let review = diffed(&[("a.py", &one_liners(8)), ("b.py", PRICING)]);
    let place = review.parts.iter().position(|part| part.name == "price in b.py").unwrap();
    assert!(place < 3 && review.parts[place].importance == Importance::MustReview, "{:?}", order(&review));
}

#[test]
fn a_definition_comes_before_the_edits_that_follow_from_it() {
    let caller =
        " from b import price\n def bill(order):\n-    return 0\n+    return round(price(order), order.digits(1))";
    let review = diffed(&[("a.py", caller), ("b.py", PRICING)]);
    assert_eq!(order(&review)[0], ("price in b.py", Importance::MustReview));
    assert!(review.parts[0].reason.ends_with("used by 1 other part"), "{}", review.parts[0].reason);
}

#[test]
fn a_handler_of_outside_input_comes_before_a_getter() {
    let getter =
        " class User:\n     x = 1\n+    def name(self):\n+        return self.fields.get('name', default(self) or '')";
    let handler =
        " x = 1\n+def login():\n+    a = 1\n+    token = request.args['token']\n+    b = 2\n+    start(token)";
    let review = diffed(&[("a.py", getter), ("b.py", handler)]);
    assert_eq!(order(&review)[0], ("login in b.py", Importance::MustReview));
    assert!(review.parts[0].reason.contains("takes outside input from `request.args`"), "{}", review.parts[0].reason);
}

#[test]
fn real_logic_has_a_part_that_must_be_reviewed() {
    let logic = " x = 1\n+def _fee(a):\n+    if a.late:\n+        a.fee = 2\n+    if a.lost:\n+        a.fee = 9";
    let review = diffed(&[("a.py", &one_liners(2)), ("b.py", logic)]);
    assert_eq!(order(&review)[0], ("_fee in b.py", Importance::MustReview));
}

#[test]
fn parts_that_use_each_other_stand_together() {
    let used = " x = 1\n+def unit():\n+    a = 1";
    let user = " from c import unit\n def weigh(a):\n-    return 0\n+    return scale(a, unit())";
    let plain = " def _other(a):\n-    b = 0\n+    b = a.tare(1)";
    let subjects =
        subjects(&[("a.py", &one_liners(5)), ("b.py", PRICING), ("c.py", used), ("d.py", user), ("e.py", plain)]);
    assert!(subjects.windows(2).any(|pair| pair == ["unit", "weigh"]), "{subjects:?}");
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
