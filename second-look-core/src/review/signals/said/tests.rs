use crate::testing::diffed;

/// Each diff's first part must have just this reason.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let reason = |path: &str, diff: &str| diffed(&[(path, diff)]).parts.remove(0).reason;
    let all = cases.iter().map(|&(path, diff, expected)| (reason(path, diff), expected, diff));
    let wrong: Vec<_> = all.filter(|(reason, expected, _)| reason != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn parameters() {
    let region = "adds the required parameter `region`";
    check(&[
        ("a.py", "-def f(a):\n+def f(a, *, region):\n     pass", region),
        ("a.ts", "-function f(a: Map<A, B>) {\n+function f(a: Map<A, B>, region: string) {\n }", region),
        ("a.go", "-func (s *S) f(a int) {\n+func (s *S) f(a int, region *geo.Region) {\n }", region),
        ("a.rs", "-fn f<F: Fn(u8)>(a: F) {\n+fn f<F: Fn(u8)>(a: F, region: &str) {\n }", region),
        ("A.java", " class A {\n-  void f() {\n+  void f(final List<String> region) {\n   }\n }", region),
        ("a.go", "-func f(a int) {\n+func f(a, region int) {\n }", region),
        ("a.go", "-func f(*geo.Zone) {\n+func f(z *geo.Zone) {\n }", "changes the declaration of `f`"),
        ("a.js", "-function f(a) {\n+function f(a, region) {\n }", "adds the parameter `region`"),
        ("a.cs", " class A {\n-  void F() {\n+  void F(int? n = null) {\n   }\n }", "adds the optional parameter `n`"),
        ("a.ts", "-function f() {\n+function f(a?: A, ...b: B[]) {\n }", "adds the optional parameters `a` and `b`"),
        ("a.py", "-def f(a, b):\n+def f(b, a):\n     pass", "reorders its parameters"),
        ("a.py", "-def f(a, b=1):\n+def f(a, b):\n     pass", "now requires `b`"),
        ("a.py", "-def f(a, b=x):\n+def f(b=y):\n     pass", "removes the parameter `a`; changes the default of `b`"),
        (
            "a.rs",
            "-fn f(a: u8) -> u8 {\n+fn f(a: u16) -> u16 {\n }",
            "changes the type of `a`; changes its return type",
        ),
    ]);
}

#[test]
fn declarations() {
    check(&[
        ("a.ts", "-function f() {\n+export function f() {\n }", "now exported"),
        ("a.rs", "-pub fn f() {\n+async fn f() {\n }", "no longer public; now async"),
        ("a.py", "-def old(a):\n+def new(a):\n     return a", "renames `old` to `new`"),
        ("a.py", "+@functools.cache\n def f(a):\n     pass", "now marked `cache`"),
        ("a.py", " x = 1\n-def f(a):\n-    pass", "removes the public function `f`"),
        ("a.go", " type T struct {\n \ta int\n+\tregion geo.Region\n }", "adds the member `region`"),
        ("a.py", "+def _f(a):\n+    store(a)\n+    raise Full(a)", "new function; can raise `Full`; calls `store`"),
    ]);
}

#[test]
fn errors() {
    let ignored = "catches every error and ignores it";
    let python = |clause: &str, body: &str| {
        format!(" def f():\n+    try:\n-    go()\n+        go()\n+    {clause}\n+        {body}")
    };
    check(&[
        ("a.py", &python("except Exception:", "pass"), ignored),
        ("a.py", &python("except KeyError:", "pass"), "catches `KeyError` and ignores it"),
        ("a.py", &python("except:", "raise"), "catches every error"),
        ("a.js", " function f() {\n-  go();\n+  try { go(); } catch (e) {}\n }", ignored),
        ("a.js", " function f() {\n-  go();\n+  go().catch(() => {});\n }", ignored),
        (
            "A.java",
            " class A { void f() {\n   try {\n     go();\n   } catch (Throwable t) {\n-    throw t;\n   }\n } }",
            ignored,
        ),
    ]);
}

#[test]
fn bodies() {
    check(&[
        ("a.py", " def f(n):\n+    if n < 0:\n+        return 0\n     go(n)", "returns early if `n < 0`"),
        ("a.js", " function f(n) {\n+  if (!n) throw n;\n   go(n);\n }", "fails if `!n`"),
        (
            "a.py",
            " def f(a):\n-    if a.paid:\n+    if a.paid or a.free:\n         go(a)",
            "a condition now tests `free`",
        ),
        ("a.py", " def f(a):\n-    return str(a)\n+    return repr(a)", "calls `repr` in place of `str`"),
        ("a.py", " def f(a):\n-    go(a)\n+    go(a, a.zone)", "passes `a.zone` to `go`"),
        ("a.py", " def f(a):\n     go(\n         a,\n+        a.zone,\n     )", "passes `a.zone` to `go`"),
        ("a.py", " def f(a):\n-    return a.net + a.fee\n+    return a.gross + a.fee", "`net` becomes `gross`"),
        ("a.py", " def f(a, b):\n-    return a\n+    return [n * 2 for n in b]", "changes what is returned"),
        ("a.py", "-RETRIES = 3\n+RETRIES = 10", "raises `RETRIES` from 3 to 10"),
        ("a.py", "-from a import b\n+from a import b, c\n x = 1", "now imports `c`"),
        (
            "tests/a.py",
            " def test_a():\n-    assert f(1) == 2\n+    assert f(1) == 3",
            "changed test code; changes 1 assertion",
        ),
        ("a.py", " def f(a):\n-    return a.f\n+    return a.f + 1", "changes what is returned"),
        // It called that before.
        ("a.py", " def f(a):\n     go(a)\n+    go(a + 1)", "calls `go`"),
    ]);
}

#[test]
fn settings() {
    let package = |old: &str, new: &str| {
        format!(" {{\n-  \"typescript\": \"{old}\",\n+  \"typescript\": \"{new}\",\n   \"a\": 1\n }}")
    };
    check(&[
        ("package.json", &package("^5.9.2", "^6.0.0"), "raises typescript from 5 to 6"),
        ("package.json", &package("5.10.0", "~5.9.1"), "lowers typescript from 5.10 to 5.9"),
        (
            "Cargo.toml",
            "-sha2 = { version = \"0.9.1\" }\n+sha2 = { version = \"0.10.0\" }",
            "raises sha2 from 0.9 to 0.10",
        ),
        ("requirements.txt", "-flask==2.3\n+flask==3.0", "raises flask from 2 to 3"),
        ("a.yaml", "-rate: 0.5\n+rate: 0.25", "changes rate from 0.5 to 0.25"),
        ("a.yaml", "-wait: 30s\n+wait: 5m", "changes `wait`"),
        ("a.yaml", " a:\n-  strict: true\n+  strict: false\n+  mode: fast", "turns off `strict`; adds `mode`"),
    ]);
}

#[test]
fn nothing_is_quoted_from_a_part_with_a_hidden_value() {
    let token = format!("{}p_Zk3vX9wLp2RtY7uNc4HdJ6sAe1GfB0oKiM8q", "gh");
    let diff = format!(" def f(a):\n-    if a == '{token}':\n-        go(a)\n     stop()");
    check(&[("a.py", &diff, "changed code")]);
}

#[test]
fn a_condition_is_no_member_and_no_call() {
    for (path, diff) in [
        (
            "a.rb",
            " class A\n   include B\n-  ruby2_keywords(:call)\n+  private :call unless method_defined?(:call)\n end",
        ),
        ("a.c", " int f(void) {\n-#if WINDOWS\n+#if defined(CYGWIN)\n   g();\n #endif\n }"),
    ] {
        let reason = diffed(&[(path, diff)]).parts.remove(0).reason;
        assert!(!reason.contains("the member") && !reason.contains("calls `defined`"), "{reason}");
    }
}
