use super::RULE;
use crate::rules::testing::findings;

const PYTHON: (&str, &str) = ("shop/cart.py", "-def total(a):\n+def amount(a):\n     return sum(a)\n");

/// A file that does not change.
fn same(text: &str) -> String {
    text.lines().map(|line| format!(" {line}\n")).collect()
}

fn beside(changed: (&str, &str), path: &str, text: &str) -> Vec<String> {
    findings(RULE.name, &[changed, (path, &same(text))])
}

#[test]
fn an_import_of_the_old_name_must_be_fixed() {
    let found = beside(PYTHON, "shop/pay.py", "from .cart import total\ntotal([])");
    assert_eq!(found, ["MustFix 1: `total` is renamed to `amount`, but shop/pay.py:1 still uses that name"]);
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
        (PYTHON, "pay.py", "from shop import cart\ncart.total([])"),
        (("cart.py", " class Cart:\n     a = 1\n-    def total(self): pass"), "pay.py", "cart = Cart()\ncart.total()"),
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
            "package b\nimport \"x/cart\"\nfunc pay() { cart.Total() }",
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
        ("pay.py", "import cart\ncart.total()\ndef ("),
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
