use super::RULE;
use crate::checks::rules::testing::findings;

const PYTHON: (&str, &str) = ("cart.py", "-def total(a):\n+def amount(a):\n     return sum(a)\n");

/// A file that does not change.
fn same(text: &str) -> String {
    text.lines().map(|line| format!(" {line}\n")).collect()
}

fn beside(changed: (&str, &str), path: &str, text: &str) -> Vec<String> {
    let manifests = [("go.mod", " module example.org/x"), ("src/lib.rs", " mod cart;\n mod pay;")];
    findings(RULE.name, &[changed, (path, &same(text)), manifests[0], manifests[1]])
}

#[test]
fn an_import_of_the_old_name_should_be_fixed() {
    let found = beside(PYTHON, "shop/pay.py", "from ..cart import total\ntotal([])");
    assert_eq!(found, ["ShouldFix 1: `total` is renamed to `amount`, but shop/pay.py:1 still uses that name"]);
    let moved = [
        ("cart.py", " a = 1\n-def total(): pass"),
        ("sums.py", " b = 1\n+def total(): pass"),
        ("pay.py", " from cart import total"),
    ];
    assert_eq!(findings(RULE.name, &moved).len(), 1);
}

#[test]
fn a_use_is_found_in_each_language() {
    let cases = [
        (PYTHON, "test_a.py", "def test_a():\n    from cart import total"),
        (PYTHON, "test_a.py", "from cart import total\nassert 'cart.py' in run(cart='a')"),
        (PYTHON, "pay.py", "import cart as c\nc.total([])"),
        (PYTHON, "pay.py", "from cart import *\ntotal([])"),
        (
            ("cart.py", " class Cart:\n     a = 1\n-    def total(self): pass"),
            "pay.py",
            "from cart import Cart\nCart().total()",
        ),
        (("a.js", " function pay() {\n-  const total = () => 1\n   total()\n }"), "a.txt", "a"),
        (("cart.py", "-def _total(): pass\n def pay(): return _total()"), "a.txt", "a"),
        (
            ("cart.ts", " export const a = 1\n-export function total() {}"),
            "pay.tsx",
            "import { a, total } from './cart'",
        ),
        (
            ("cart.js", " exports.a = 1\n-exports.total = function () {}"),
            "pay.js",
            "const c = require('./cart')\nc.total()",
        ),
        (("cart/a.go", " package cart\n-func total() {}"), "cart/b.go", "package cart\nfunc pay() { total() }"),
        (
            ("cart/a.go", " package cart\n-func Total() {}"),
            "b.go",
            "package b\nimport \"example.org/x/cart\"\nfunc pay() { cart.Total() }",
        ),
        (("src/cart.rs", " pub fn a() {}\n-pub fn total() {}"), "src/pay.rs", "use crate::cart::{a, total};"),
        (("src/cart.rs", " pub fn a() {}\n-pub fn total() {}"), "src/pay.rs", "fn pay() { crate::cart::total() }"),
        (
            ("src/cart.rs", " pub fn a() {}\n-pub fn total() {}"),
            "src/main.rs",
            "mod cart;\nfn main() { cart::total(); }",
        ),
        (
            ("Cart.java", " class Cart {\n-  static void total() {}\n }"),
            "Pay.java",
            "class Pay { void a() { Cart.total(); } }",
        ),
        (("Cart.cs", "-public class Cart {}"), "Pay.cs", "class Pay { Cart a = new Cart(); }"),
        (("cart.c", " int a;\n-int total(void) { return 1; }"), "pay.c", "int pay(void) { return total(); }"),
        (("cart.rb", " class Cart\n-  def grand_total; end\n end"), "pay.rb", "Cart.new.grand_total"),
        (("cart.php", " <?php\n-function total() {}"), "pay.php", "<?php\ntotal();"),
        (("cart.kt", " val a = 1\n-fun total() {}"), "pay.kt", "fun pay() {\n  total()\n}"),
        (("cart.swift", " let a = 1\n-public func total() {}"), "pay.swift", "func pay() { total() }"),
        (("cart.sh", " a=1\n-total() { :; }"), "pay.sh", ". ./cart.sh\ntotal"),
    ];
    let missed: Vec<_> = cases.iter().filter(|(changed, path, text)| beside(*changed, path, text).len() != 1).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_like_named_word_is_not_a_use() {
    let cases = [
        ("pay.py", "import cart\n# cart.total is gone\nprint('cart.total', total=1)"),
        ("pay.py", "from sums import total\ntotal([])"),
        ("pay.py", "import cart\ndef total(): pass\ntotal()"),
        ("pay.py", "import cart\norder.total()"),
        ("pay.js", "import { total } from './cart'"),
        ("README.md", "from cart import total"),
    ];
    for (path, text) in cases {
        assert_eq!(beside(PYTHON, path, text), [""; 0], "{text}");
    }
    let fixture = ("test_a.py", "-def pool(): pass\n def test_a(pool: Pool): pool.get()");
    assert_eq!(findings(RULE.name, &[fixture]), [""; 0]);
    let built_in = ("a.go", " package a\n-func min(a, b int) int { return a }\n var c = min(1, 2)");
    assert_eq!(findings(RULE.name, &[built_in]), [""; 0]);
    let method = ("cart.py", " class Cart:\n     a = 1\n-    def close(self): pass");
    assert_eq!(beside(method, "pay.py", "Cart()\nfile.close()"), [""; 0]);
}

#[test]
fn a_name_that_its_module_still_offers_is_not_stale() {
    for kept in ["+from sums import total", "+from sums import *", "+total = amount"] {
        let cart = format!("-def total(): pass\n{kept}");
        let files = [("cart.py", &*cart), ("sums.py", " def total(): pass"), ("pay.py", " from cart import total")];
        assert_eq!(findings(RULE.name, &files), [""; 0], "{kept}");
    }
    assert_eq!(
        findings(RULE.name, &[PYTHON, ("pay.py", "-from cart import total\n+from cart import amount")]),
        [""; 0]
    );
}

#[test]
fn a_package_may_take_its_modules_place() {
    let files = [
        ("shop/cart.py", "-def total(): pass"),
        ("shop/cart/__init__.py", "+from shop.cart.sums import total"),
        ("shop/cart/sums.py", "+def total(items, tax, discount): return 0"),
        ("pay.py", " from shop.cart import total"),
    ];
    assert_eq!(findings(RULE.name, &files), [""; 0]);
}

#[test]
fn the_files_that_use_the_name_are_listed() {
    let message = |users: usize| {
        let paths: Vec<String> = (0..users).map(|n| format!("{n}.py")).collect();
        let files = paths.iter().map(|path| (&**path, " from cart import total"));
        findings(RULE.name, &files.chain([PYTHON]).collect::<Vec<_>>()).remove(0)
    };
    assert!(message(3).ends_with("but 0.py:1, 1.py:1 and 2.py:1 still use that name"));
    assert!(message(8).ends_with("4.py:1, 5.py:1 and at least 2 more still use that name"));
}

/// The findings on moving a file, unchanged, beside files that stay.
fn on_moving(from: &str, to: &str, others: &[(&str, &str)]) -> Vec<String> {
    let removed = [(from, "-value = 1"), (to, "+value = 1")];
    let others: Vec<(&str, String)> = others.iter().map(|&(path, text)| (path, same(text))).collect();
    findings(RULE.name, &others.iter().map(|(path, text)| (*path, &**text)).chain(removed).collect::<Vec<_>>())
}

#[test]
fn a_moved_module_that_is_still_imported_is_found() {
    let python = |path, text| on_moving("src/shop/cart.py", "src/shop/core/cart.py", &[(path, text)]);
    assert_eq!(
        python("src/shop/__init__.py", "import os\nfrom .cart import value"),
        ["ShouldFix 0: src/shop/cart.py is moved, but src/shop/__init__.py:2 still uses its old path"]
    );
    assert_eq!(python("src/shop/web/a.py", "from ..cart import value").len(), 1);
    assert_eq!(python("tests/a.py", "import shop.cart").len(), 1);
    for text in ["import { value } from '../my-cart.js'", "const c = require(\"./../my-cart\")"] {
        assert_eq!(on_moving("my-cart.ts", "lib/my-cart.ts", &[("web/a.ts", text)]).len(), 1, "{text}");
    }
    assert_eq!(on_moving("cart/index.js", "till/index.js", &[("a.js", "export * from './cart'")]).len(), 1);
}

#[test]
fn an_import_that_still_leads_somewhere_is_not_stale() {
    let cases: [(_, _, &[_]); 9] = [
        ("app/email/utils.py", "app/mail.py", &[("a.py", "from email.utils import parseaddr")]),
        ("app/celery/task.py", "app/job.py", &[("app/__init__.py", "x = 1"), ("a.py", "import celery.task")]),
        ("shop/cart.py", "src/shop/cart.py", &[("a.py", "from shop.cart import value")]),
        ("shop/cart.py", "shop/cart/__init__.py", &[("shop/a.py", "from .cart import value")]),
        ("shop/cart.py", "shop/till.py", &[("other/a.py", "from .cart import value\nimport cart")]),
        ("shop/cart.py", "shop/till.py", &[("shop/a.py", "'''\nfrom .cart import value\n'''")]),
        ("cart.js", "cart.mjs", &[("a.js", "import './cart'")]),
        ("cart.js", "till.js", &[("a.js", "// import './cart'\nopen('./cart')\nimport './cart.css'")]),
        ("cart.js", "till.js", &[("a.js", "import './cart'"), ("cart.ts", "export {}")]),
    ];
    for (from, to, others) in cases {
        assert_eq!(on_moving(from, to, others), [""; 0], "{others:?}");
    }
}

#[test]
fn a_name_is_followed_through_any_module_and_its_re_exports() {
    let gone = " export const a = 1\n-export function total() {}";
    assert_eq!(beside(("cart/index.ts", gone), "a.ts", "import { total } from './cart'").len(), 1);
    let through =
        [("cart.ts", gone), ("all.ts", " export * from './cart'"), ("a.ts", " import { total } from './all'")];
    assert_eq!(findings(RULE.name, &through).len(), 1);
    let unexported =
        [("cart.ts", "-export function total() {}\n+function total() {}"), ("a.ts", " import { total } from './cart'")];
    assert!(findings(RULE.name, &unexported)[0].contains("`total` is no longer exported, but a.ts:1"));
    let root = [("src/lib.rs", " mod pay;\n-pub fn total() {}"), ("src/pay.rs", " fn a() { crate::total() }")];
    assert_eq!(findings(RULE.name, &root).len(), 1);
}

#[test]
fn a_rename_that_parts_a_member_from_its_override_is_found() {
    let form = |sign: &str| format!(" class Form:\n{sign}\n         return True");
    let renamed = form("-    def validate(self):\n+    def is_valid(self):");
    let child = |sign: &str| format!(" from form import Form\n class Pay(Form):\n{sign}\n         return False");
    let found = |form: &str, child: &str| findings(RULE.name, &[("form.py", form), ("pay.py", child)]).concat();
    assert!(
        found(&renamed, &child("     def validate(self):")).ends_with("but pay.py:3 still overrides it by that name")
    );
    assert_eq!(found(&renamed, &child("-    def validate(self):\n+    def is_valid(self):")), "");
    let kept = form("     def validate(self):");
    assert!(
        found(&kept, &child("-    def validate(self):\n+    def check(self):"))
            .ends_with("no longer overrides the one at form.py:2")
    );
    assert!(
        found(&kept, &child("-    def check(self):\n+    def validate(self):"))
            .ends_with("now overrides the one at form.py:2")
    );
    let setting = " class Form:\n-    login_required = False\n+    needs_login = False";
    assert!(
        found(setting, " import form\n class A(form.Form):\n     login_required = True").contains("still overrides")
    );
}

#[test]
fn a_moved_file_whose_own_import_leads_elsewhere_is_found() {
    let moved = |others: &[(&str, &str)]| {
        let job = [("job.js", "-require('./config')"), ("admin/job.js", "+require('./config')"), ("config.js", " a()")];
        findings(RULE.name, &[&job, others].concat()).concat()
    };
    assert_eq!(moved(&[]), "ShouldFix 1: from its new folder, its import of config.js finds nothing");
    assert!(moved(&[("admin/config.js", " b()")]).ends_with("finds admin/config.js"));
    for (from, to, path, text) in [
        ("u.h", "inc/u.h", "m.c", "#include \"u.h\""),
        ("util.rs", "b.rs", "main.rs", "mod util;"),
        ("util.py", "b.py", "m.py", "import util"),
    ] {
        assert_eq!(on_moving(from, to, &[(path, text)]).len(), 1, "{from}");
    }
}

#[test]
fn rust_code_that_moves_to_a_file_with_no_mod_is_found() {
    let block = |sign: char| format!("{sign}impl Drop for Guard {{ fn drop(&mut self) {{}} }}");
    let root = format!(" struct Guard;\n fn main() {{ a(); b(); c(); }}\n{}", block('-'));
    assert!(
        findings(RULE.name, &[("src/main.rs", &root), ("src/guard.rs", &block('+'))])[0].contains("no `mod` names")
    );
    assert_eq!(
        findings(RULE.name, &[("src/main.rs", &format!("+mod guard;\n{root}")), ("src/guard.rs", &block('+'))]),
        [""; 0]
    );
}

#[test]
fn a_syntax_error_costs_only_the_names_on_its_line() {
    let with = |lines: &str| beside(("cart.py", &format!(" a = 1\n{lines}")), "pay.py", "from cart import total").len();
    assert_eq!(with(" def other():\n     b = = 2\n-def total(): pass"), 1);
    assert_eq!(with("-def total(): pass\n+def total(: pass"), 0);
}

#[test]
fn what_a_module_handed_on_is_stale_too() {
    let cases: [&[_]; 5] = [
        &[("a.ts", " export const b = 1\n-export default function f() {}"), ("m.ts", " import f from './a'")],
        &[
            ("a.ts", " export function f() {}"),
            ("index.ts", " export {}\n-export * from './a'"),
            ("m.ts", " import { f } from './index'"),
        ],
        &[("p/a.py", " def f(): pass"), ("p/__init__.py", " b = 1\n-from .a import *"), ("m.py", " from p import f")],
        &[("a.py", " from enum import Enum\n class Color(Enum):\n     A = 0\n-    RED = 1\n Color.RED")],
        &[(
            "E.cs",
            " static class E {\n-static void Twice(this string s) {}\n+static void Double(this string s) {}\n void F() => \"a\".Twice(); }",
        )],
    ];
    for files in cases {
        assert_eq!(findings(RULE.name, files).len(), 1, "{files:?}");
    }
}

#[test]
fn a_name_that_comes_from_where_the_resolver_does_not_look_is_not_stale() {
    let cases: [&[_]; 9] = [
        &[(
            "a.py",
            " class A:\n-    def step(self): ...\n     def go(self): self.step()\n class B(A):\n     def step(self): pass",
        )],
        &[("a.py", "-X = 1\n+def start():\n+    global X\n+    X = 1\n def f(): return X")],
        &[
            ("a.py", "-def f(): pass\n+def g(): pass"),
            ("m.py", " try:\n     from a import g\n except ImportError:\n     from a import f as g"),
        ],
        &[("a.svelte", " <script>\n-let d\n $: d = 2\n log(d)\n </script>")],
        &[("a.js", " class A {\n-f() {}\n g() { this.f() } }\n+Object.assign(A.prototype, require('./mix'))")],
        &[("B.tsx", "-export const f = 1"), ("B.ios.tsx", "+export const f = 1"), ("m.ts", " import { f } from './B'")],
        &[("a.rs", "+#[derive(Parser)]\n struct A;\n-impl A { fn parse() {} }\n fn f() { A::parse() }")],
        &[(
            "a.rs",
            " struct A;\n-impl A { fn n(&self) {} }\n+trait N { fn n(&self) {} }\n+impl<T> N for T {}\n fn f(a: A) { a.n() }",
        )],
        &[("A.java", "-class A { int b; }"), ("A.kt", "+class A"), ("M.java", " class M { A a; }")],
    ];
    for files in cases {
        assert_eq!(findings(RULE.name, files), [""; 0], "{files:?}");
    }
}
