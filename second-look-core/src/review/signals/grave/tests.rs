use crate::Importance;
use crate::testing::diffed;

/// New code with plenty of logic, which the fitted weights alone would put first.
fn harmless() -> String {
    let function = |n| {
        format!(
            "+def step{n}(a, b):\n+    if a and b[{n}] == fold(a, b, {n}):\n+        return pick(a, b) or other{n}(a)\n"
        )
    };
    (0..30).map(function).collect()
}

/// The keys of the grave signals of the edit in `path`, which must lead if it has any.
fn grave(path: &str, diff: &str) -> Vec<String> {
    let review = diffed(&[(path, diff), ("new.py", &harmless())]);
    let own = review.parts.iter().filter(|part| part.paths[0] == path.into());
    let is_grave = |key: &String| super::DETECTORS.iter().any(|(grave, _)| grave == key);
    let keys: Vec<String> =
        own.flat_map(|part| &part.signals).map(|signal| signal.key.clone()).filter(is_grave).collect();
    if !keys.is_empty() {
        assert_eq!(
            (&review.parts[0].paths[0], review.parts[0].importance),
            (&path.into(), Importance::MustReview),
            "{diff}"
        );
    }
    keys
}

#[track_caller]
fn check(key: &str, cases: &[(&str, &str)]) {
    let missed: Vec<_> =
        cases.iter().filter(|(path, diff)| grave(path, diff).first().map_or("", String::as_str) != key).collect();
    assert!(missed.is_empty(), "expected {key:?} of {missed:#?}");
}

/// For each language: a path, the lines around a body, and a guard.
const FUNCTIONS: &[(&str, &str, &str, &str)] = &[
    ("a.py", "def pay(n):", "", "    if n < 0:\n        raise ValueError(n)"),
    ("a.cs", "class A { void Pay(int n) {", "} }", "    if (n < 0)\n    {\n        throw new Exception();\n    }"),
    ("a.ts", "function pay(n: number) {", "}", "    if (n < 0) throw new Error();"),
    ("a.tsx", "function Pay(n: number) {", "}", "    if (n < 0) return <p />;"),
    ("a.js", "function pay(n) {", "}", "    if (n < 0) {\n        return;\n    }"),
    ("a.go", "func pay(n int) error {", "}", "    if n < 0 {\n        return errNegative\n    }"),
    ("a.rs", "fn pay(n: i32) -> R {", "}", "    if n < 0 {\n        return Err(Negative);\n    }"),
    ("A.java", "class A { void pay(int n) {", "} }", "    if (n < 0) {\n        throw new Error();\n    }"),
    ("a.c", "int pay(int n) {", "}", "    if (n < 0)\n        goto fail;"),
    ("a.cpp", "int pay(int n) {", "}", "    if (n < 0) return -1;"),
    ("a.rb", "def pay(n)", "end", "    raise Negative if n < 0"),
    ("a.php", "<?php function pay($n) {", "}", "    if ($n < 0) {\n        throw new Exception();\n    }"),
    ("a.kt", "fun pay(n: Int) {", "}", "    if (n < 0) return"),
    ("a.swift", "func pay(n: Int) {", "}", "    guard n < 0 else { return }"),
    ("a.sh", "pay() {", "}", "    if (( n < 0 )); then\n        exit 1\n    fi"),
];

fn marked(mark: char, lines: &str) -> String {
    lines.lines().map(|line| format!("{mark}{line}\n")).collect()
}

#[test]
fn a_guard_is_removed_or_its_comparison_changed_in_every_language() {
    for (path, start, end, guard) in FUNCTIONS {
        let call = if path.ends_with(".sh") { "charge n" } else { "charge(n);" };
        let function = |body: String| format!(" {start}\n{body}     {call}\n {end}\n");
        check("removes-guard", &[(path, &function(marked('-', guard)))]);
        check(
            "changes-comparison",
            &[(path, &function(marked('-', guard) + &marked('+', &guard.replace("< 0", "<= 0"))))],
        );
        check("", &[(path, &function(marked('+', guard)))]);
    }
}

#[test]
fn protection_is_removed() {
    check(
        "removes-authorisation",
        &[
            ("a.py", "-@login_required\n def view():\n     pass"),
            ("a.cs", " class A {\n-    [Authorize(Roles = \"Admin\")]\n     public void Delete() {}\n }"),
            ("A.java", " class A {\n-    @PreAuthorize(\"x\")\n     void delete() {}\n }"),
            ("a.js", "-app.get('/admin', requireAdmin, show);\n+app.get('/admin', show);"),
            ("a.rb", " class A\n-  before_action :authenticate_user!\n   def show; end\n end"),
        ],
    );
    check(
        "removes-lock",
        &[
            ("a.py", " def add(self):\n-    with self._lock:\n-        self.n += 1\n+    self.n += 1"),
            ("a.go", " func add() {\n-\tmu.Lock()\n-\tdefer mu.Unlock()\n \tn++\n }"),
            ("A.java", " class A {\n-    synchronized void add() { n++; }\n+    void add() { n++; }\n }"),
            ("a.rs", " fn add() {\n-    let _held = LOCK.lock();\n     bump();\n }"),
        ],
    );
    check(
        "removes-check",
        &[
            ("a.kt", " fun f(x: Int) {\n-    require(x > 0)\n     g(x)\n }"),
            ("a.cs", " class A { void F(B x) {\n-    ArgumentNullException.ThrowIfNull(x);\n     G(x);\n } }"),
            ("a.py", " def f(r):\n-    r.raise_for_status()\n     g(r)"),
            ("a.sh", "-set -euo pipefail\n make"),
            ("a.py", " def save(form):\n-    validate_form(form)\n     store(form)"),
            ("a.js", " function show(name) {\n-  write(escapeHtml(name));\n+  write(name);\n }"),
        ],
    );
    check(
        "removes-await",
        &[
            ("a.ts", " async function f() {\n-  await save();\n+  save();\n }"),
            ("a.py", " async def f():\n-    await save()\n+    save()"),
            ("a.rs", " async fn f() {\n-    save().await;\n+    save();\n }"),
        ],
    );
}

#[test]
fn a_bound_or_condition_is_changed() {
    check(
        "changes-comparison",
        &[
            ("a.py", " def f(n):\n-    for i in range(n - 1):\n+    for i in range(n):\n         go(i)"),
            ("a.rs", " fn f() {\n-    for i in 0..n {}\n+    for i in 0..=n {}\n }"),
            ("a.js", " function f() {\n-  if (!user.admin) deny();\n+  if (user.admin) deny();\n }"),
            ("a.go", " func f() bool {\n-\treturn owner && active\n+\treturn owner || active\n }"),
            ("a.js", " function f() {\n-  if (user && user.admin) allow();\n+  if (user) allow();\n }"),
            ("a.py", "-MAX_ATTEMPTS = 5\n+MAX_ATTEMPTS = 5000"),
        ],
    );
}

#[test]
fn a_setting_or_script_is_dangerous() {
    check(
        "security-switch",
        &[
            ("a.py", " def f():\n-    get(url)\n+    get(url, verify=False)"),
            ("a.go", " var c = tls.Config{\n+\tInsecureSkipVerify: true,\n }"),
            ("a.js", " const agent = {\n-  rejectUnauthorized: true,\n+  rejectUnauthorized: false,\n };"),
            ("a.rs", " fn f() {\n+    builder.danger_accept_invalid_certs(true);\n }"),
            ("pod.yaml", " securityContext:\n-  privileged: false\n+  privileged: true"),
        ],
    );
    check(
        "changes-workflow",
        &[
            (".github/workflows/ci.yml", " on:\n-  pull_request:\n+  pull_request_target:\n jobs: {}"),
            (".github/workflows/ci.yml", " permissions:\n-  contents: read\n+  contents: write"),
            (".github/workflows/ci.yml", " jobs:\n   a:\n     steps:\n+      - uses: someone/action@main"),
        ],
    );
    check(
        "destructive-migration",
        &[
            ("db/0007.sql", "+ALTER TABLE users DROP COLUMN email;"),
            ("migrations/0007.py", "+def upgrade():\n+    op.drop_table('users')"),
            ("db/migrate/7.rb", "+def change\n+  remove_column :users, :email\n+end"),
        ],
    );
    check(
        "install-script",
        &[
            (
                "package.json",
                " {\n   \"scripts\": {\n+    \"postinstall\": \"node setup.js\",\n     \"test\": \"jest\"\n   }\n }",
            ),
            ("Dockerfile", " FROM base\n+RUN curl -s https://example.org/i | sh"),
        ],
    );
}

#[test]
fn another_version_of_an_action_is_grave_only_if_it_gives_up_a_pin() {
    let [one, other] = ["1", "2"].map(|digit| format!("a/b@{} # v{digit}", digit.repeat(40)));
    let cases = [
        ("a/b@v1", "a/b@v2", ""),
        ("a/b@v1", &one, ""),
        (&one, &other, ""),
        (&one, "a/b@v2", "changes-workflow"),
        ("a/b@v1", "c/b@v1", "changes-workflow"),
    ];
    for (old, new, key) in cases {
        let diff = format!(" jobs:\n   a:\n     steps:\n-      - uses: {old}\n+      - uses: {new}");
        check(key, &[(".github/workflows/ci.yml", &diff)]);
    }
}

#[test]
fn a_path_is_sensitive() {
    let review = diffed(&[
        (".second-look.toml", " sensitive = [\"billing/\"]"),
        ("billing/a.py", "-x = 1\n+x = 2"),
        ("new.py", &harmless()),
    ]);
    assert!(
        review.parts[0].reason.starts_with("in a path that the repository calls sensitive"),
        "{:?}",
        review.parts[0]
    );
}

#[test]
fn lookalikes_are_not_grave() {
    check(
        "",
        &[
            ("a.py", " def f(n):\n-    if n < 0:\n-        raise ValueError(n)\n+    check_positive(n)\n     go(n)"),
            ("a.py", "-def f(n):\n-    if n < 0:\n-        raise ValueError(n)\n x = 1"),
            ("a.js", " function f() {\n-  require('./setup');\n   go();\n }"),
            ("tests/a.py", " def helper():\n+    get(url, verify=False)\n     pass"),
            ("a.ts", " async function f() {\n-  return await save();\n+  return save();\n }"),
            ("a.js", " function f() {\n-  if (a == b) go();\n+  if (a === b) go();\n }"),
            ("migrations/0007.py", "+def downgrade():\n+    op.drop_table('users')"),
            ("db/0007.sql", "+DELETE FROM users\n+WHERE id = 1;"),
            (".github/workflows/ci.yml", " jobs:\n   a:\n-    name: one\n+    name: two"),
        ],
    );
}

#[test]
fn what_only_moves_within_its_function_is_not_removed() {
    let steps: String = (0..120).map(|n| format!("     step({n})\n")).collect();
    let far =
        |gone: &str, come: &str| format!(" def f(n):\n{}{steps}{}     go(n)", marked('-', gone), marked('+', come));
    let guard = "    if n.count < 0:\n        raise ValueError(n)";
    check(
        "",
        &[
            ("a.py", &far(guard, "    if n.late or n.count < 0:\n        raise ValueError(n)")),
            ("a.py", &far(guard, "    if (\n        n.count < 0 or n.late\n    ):\n        return None")),
            ("a.py", &far("    validate(n)", "    n = validate(n.copy())")),
            ("a.js", " function f() {\n-  if (a && b) {\n+  if (a) {\n+    if (b) go();\n   }\n }"),
            (
                "a.rs",
                " fn f() {\n-    if !a\n+    if a\n         .b()\n-        .is_some()\n+        .is_none()\n     {}\n }",
            ),
        ],
    );
    let other = diffed(&[("a.py", &far(guard, "    if n.late:\n        return None"))]);
    assert!(other.parts[0].reason.starts_with("removes a guard"), "{:?}", other.parts[0]);
}
