use super::RULE;
use crate::checks::rules::testing::{findings, fires, is_quiet};

#[test]
fn the_calls_that_lack_a_new_parameter_are_listed() {
    let found = findings(
        RULE.name,
        &[
            ("shop.py", "-def price(item):\n+def price(item, region):\n     return 1"),
            ("a.py", " from shop import price\n price(1)\n-price(2)\n+price(2, 'eu')\n price(*args)"),
            ("b.py", " import shop\n shop.price(item=1)\n other.price(1)"),
        ],
    );
    assert_eq!(found, ["ShouldFix 1: `price` now needs `region`, but a.py:2 and b.py:2 do not pass it"]);
}

#[test]
fn each_way_not_to_fit_is_found() {
    fires(
        RULE.name,
        &[
            ("a.py", "-def f(a, b): pass\n+def f(a): pass\n f(1, 2)", "now takes 1 argument, but a.py:2 passes more"),
            ("a.py", "-def f(a=1): pass\n+def f(b=1): pass\n f(a=2)", "no longer takes `a` by name"),
            ("a.py", "-def f(a, b): pass\n+def f(a, *, b): pass\n f(1, 2)", "now takes 1 argument"),
            ("a.py", "-def f(a, b=1): pass\n+def f(a, c=0, b=1): pass\n f(1, 2)", "passes for `b` now fills `c`"),
            (
                "a.py",
                " class A:\n     x = 1\n+    def __init__(self, b): pass\n class B(A): pass\n A()",
                "`A.__init__` now needs `b`",
            ),
            ("a.py", " class A:\n-    def f(self): pass\n+    def f(self, b): pass\n A.f(a)", "now needs `b`"),
            (
                "a.py",
                " @dataclass\n class A:\n     size: int\n+    unit: str\n+    n: int = 0\n A(size=1)",
                "`A` now needs `unit`",
            ),
            (
                "E.cs",
                " static class E {\n-static void F(this string s) {}\n+static void F(this string s, int b) {}\n void G() => \"a\".F(); }",
                "now needs `b`",
            ),
            ("a.ts", "-const f = (a?: number) => 1\n+const f = (a: number) => 1\n f()", "now needs `a`"),
            ("a.js", "-function f(a) { return a }\n+function f(a, b) { return a * b.rate }\n f(1)", "Suggestion 1"),
            ("a.go", " package a\n-func f(a int) {}\n+func f(a, b int) {}\n func g() { f(1) }", "now needs `b`"),
            (
                "a.rs",
                " struct A;\n impl A {\n-fn f(&self, a: u8) {}\n+fn f(&self) {}\n fn g(&self) { self.f(1) } }",
                "now takes 0 arguments",
            ),
            (
                "A.java",
                " class A implements Runnable {\n-A(int a) {}\n+A(int a, int b) {}\n A() { this(1); } }",
                "now needs `b`",
            ),
            ("A.cs", " class A {\n-void F(int a) {}\n+void F(int a, int b) {}\n void F() => F(1); }", "now needs `b`"),
        ],
    );
}

#[test]
fn a_call_that_fits_or_never_did_is_not() {
    is_quiet(
        RULE.name,
        &[
            ("a.py", "-def f(a): pass\n+def f(a, b=1, **rest): pass\n f(1)"),
            ("a.py", "-def f(a): pass\n+def f(b): pass\n f(1)"),
            ("a.py", "-def f(a): pass\n+def f(a, b): pass\n f()\n def g(f): f(1)"),
            ("a.py", "-def f(a): pass\n+def f(*, a): pass\n+with raises(TypeError):\n+    f(1)"),
            (
                "A.java",
                "+import lombok.*;\n+@NoArgsConstructor\n class A {\n-A() {}\n A(int x) {}\n A f() { return new A(); } }",
            ),
            ("a.py", " @command\n-def f(): pass\n+def f(verbose): pass\n f()"),
            ("a.py", "-def f(a): pass\n+@inject\n+def f(a, db): pass\n f(1)"),
            ("a.js", "-function f(a) { return a }\n+function f(a, b) { return b ? b.c : a }\n f(1)"),
            (
                "A.cs",
                " class A {\n-void F(int a, int c) {}\n+void F(int a, int b, int c) {}\n void G() => F(a: 1, 2, 3); }",
            ),
            ("A.cs", " class A {\n-void F(int a, int b) {}\n+void F(int a, int c) {}\n void G() => F(a: 1, 2); }"),
            ("a.js", "-function f(a, b) {}\n+function f(a) {}\n f(1, 2)"),
            ("a.go", " package a\n-func f(a int) {}\n+func f(a int, b ...int) {}\n func g() { f(1) }"),
            (
                "A.java",
                " class A {\n-void f(int a) {}\n+void f(int a, int b) {}\n+void f(long c) {}\n void g() { f(1); } }",
            ),
            (
                "A.java",
                " class B { void f(int a) {} }\n class A extends B {\n-void f(int a) {}\n+void f(int a, int b) {}\n void g() { f(1); } }",
            ),
            ("A.cs", " class A {\n-void F(int a) {}\n+void F(int a, params int[] b) {}\n void G() => F(1); }"),
        ],
    );
}
