use super::judged::resolve_all;
use super::*;
use crate::MemorySnapshot;
use crate::testing::snapshot;

/// `^name` marks a definition, `@name` a reference that surely means it, and `~name` one that does not.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    let plain: Vec<String> = files
        .iter()
        .map(|(_, text)| text.replace(['^', '~'], "").replace("@@", "\0").replace('@', "").replace('\0', "@"))
        .collect();
    let head: Vec<(&str, &str)> = files.iter().zip(&plain).map(|((path, _), text)| (*path, &**text)).collect();
    let all = resolve_all(&Change::new(MemorySnapshot::new(), snapshot(&head))).unwrap();
    let marked = |sign: char| -> Vec<(RepoPath, u32, String)> {
        let mut found = Vec::new();
        for (path, text) in files {
            for (line, written) in (1..).zip(text.replace("@@", "").lines()) {
                let names = written.match_indices(sign).map(|(at, _)| crate::base::text::word_at(written, at + 1));
                found.extend(names.map(|name| ((*path).into(), line, name.to_owned())));
            }
        }
        found
    };
    let [(path, line, _)] = &marked('^')[..] else { panic!("one definition is to be marked") };
    for (sign, is_meant) in [('@', true), ('~', false)] {
        for (own, row, name) in marked(sign) {
            let there = all.iter().filter(|it| (&it.path, it.line, &it.name) == (&own, row, &name));
            let answers: Vec<_> = there.map(|it| &it.sure).collect();
            let means_it = answers.iter().any(|sure| sure.contains(&(path.clone(), *line)));
            assert!(means_it == is_meant && !(is_meant && answers.is_empty()), "{name} at {own}:{row} is {answers:?}");
        }
    }
}

#[test]
fn python_follows_imports_aliases_and_stars() {
    check(&[
        ("src/shop/__init__.py", "from .cart import *\nfrom .cart import @total as amount"),
        ("src/shop/cart.py", "def ^total(): pass\ndef other(total):\n    ~total()"),
        ("src/shop/web/a.py", "from .. import cart\ncart.@total()\nfrom ..cart import total as t\n@t()"),
        ("tests/a.py", "import shop, shop.cart as c\nshop.@amount()\nshop.@total()\nc.@total()\norder.~total()"),
        ("tests/b.py", "from sums import total\n~total()"),
    ]);
}

#[test]
fn python_follows_stated_types_fields_bases_and_fixtures() {
    let cart = "class Base:\n    def ^total(self): pass\nclass Cart(Base):\n    def pay(self):\n        self.@total()\n        super().@total()\n        ~total()\n";
    let shop = "from cart import Cart\nclass Shop:\n    def __init__(self): self.cart = Cart()\n    @@property\n    def last(self) -> 'Cart': ...\n\
        def f(s: Shop | None, all: list[Cart], any):\n    s.cart.@total()\n    s.last.@total()\n    for c in all: c.@total()\n    any.~total()\n\
        \x20   x = Cart() if s else any\n    x.~total()";
    let fixtures = "import cart\n@@pytest.fixture\ndef basket():\n    yield cart.Cart()";
    check(&[
        ("cart.py", cart),
        ("shop.py", shop),
        ("t/conftest.py", fixtures),
        ("t/test_a.py", "def test_a(basket):\n    basket.@total()"),
    ]);
}

#[test]
fn typescript_follows_exports_settings_and_workspaces() {
    check(&[
        ("p/cart/package.json", r#"{"name": "cart", "version": "1.0.0"}"#),
        ("p/cart/src/sum.ts", "export function ^total() {}\nexport default total"),
        ("p/cart/src/index.ts", "export * from './sum.js'\nexport { total as amount } from './sum'"),
        ("tsconfig.json", "{\n// Paths\n\"compilerOptions\": {\"paths\": {\"#/*\": [\"p/cart/src/*\"],}}}"),
        (
            "a.ts",
            "import sum from '#/sum'\nimport * as all from 'cart'\n@sum()\nall.@amount()\nall.@total()\n{ const sum = 1\n~sum }",
        ),
        ("b.js", "const { total: t } = require('./p/cart/src')\n@t()\n~total()"),
    ]);
    check(&[("a.js", "function ^total() {}\nmodule.exports = { total }"), ("b.js", "require('./a').@total()")]);
}

#[test]
fn typescript_settings_mean_what_they_do_to_the_compiler() {
    let options = |more: &str, options: &str| format!("{{{more} \"compilerOptions\": {{{options}}}}}");
    let (right, wrong) = (r#""paths": {"$/sums/*": ["new/*"]}"#, r#""paths": {"$/sums/*": ["sums/*"]}"#);
    let extends = r#""extends": "./a","#;
    for [own, a, b] in [
        [options("", r#""paths": {"$/*": ["./*"], "$/sums/*": ["new/*"]}"#), String::new(), String::new()],
        [options(r#""extends": ["./a", "./b.json"],"#, ""), options("", wrong), options("", right)],
        [options(extends, r#""paths": {"$/sums/*": ["*"]}"#), options("", r#""baseUrl": "new""#), String::new()],
        [options(extends, r#""baseUrl": "new""#), options("", r#""paths": {"$/sums/*": ["*"]}"#), String::new()],
        [options(r#""references": [{"path": "./a.json"}],"#, ""), options("", right), String::new()],
    ] {
        check(&[
            ("tsconfig.json", &own),
            ("a.json", &a),
            ("b.json", &b),
            ("sum.ts", "export function total() {}"),
            ("sums/sum.ts", "export function total() {}"),
            ("new/sum.ts", "export function ^total() {}"),
            ("use.ts", "import { total } from '$/sums/sum'\n@total()"),
        ]);
    }
}

#[test]
fn a_go_module_is_named_in_any_of_its_forms() {
    for named in
        ["module\texample.org/a", "module \"example.org/a\"// Ours", "// module b\nmodule (\n\texample.org/a\n)"]
    {
        let main = "package main\nimport \"example.org/a/cart\"\nfunc f() { cart.@Total() }";
        check(&[("go.mod", named), ("cart/a.go", "package cart\nfunc ^Total() {}"), ("main.go", main)]);
    }
}

#[test]
fn typescript_follows_members() {
    let source = "class Base {\n^total() {} }\nclass Cart extends Base { pay() { this.@total()\nfunction f() { this.~total() } } }\n\
        class Shop { constructor(private cart?: Cart) {}\nasync all(): Promise<Cart[]> { this.cart!.@total() } }\n\
        for (const c of await new Shop().all()) c.@total()\nconst o = { total() {} }\no.~total()";
    check(&[("a.ts", source)]);
}

#[test]
fn go_follows_packages_receivers_and_embedding() {
    let main = "package main\nimport c \"example.org/shop/cart\"\ntype Big struct{ *c.Cart }\nfunc f(b Big, m map[string]Big, o Other) {\n\
        b.@Total()\nx, _ := c.New()\nx.@Total()\nfor _, v := range m {\nv.@Total()\n}\no.~Total()\n}";
    check(&[
        ("go.mod", "module example.org/shop\n"),
        ("cart/a.go", "package cart\ntype (\nCart struct{}\n)\nfunc New() (*Cart, error) { return nil, nil }"),
        ("cart/b.go", "package cart\nfunc (c *Cart) ^Total() {}"),
        ("main.go", main),
    ]);
}

#[test]
fn rust_follows_modules_crates_impls_and_macros() {
    let user = "use shop_cart::{Cart as C, *};\nfn f(all: &[C]) -> Option<()> {\nlet c = C::new()?;\nc.@total();\nassert_eq!(c.@total(), 1);\n\
        Cart::@total(&c);\nif let Some(c) = all.first() { c.@total(); }\nlet c = other();\nc.~total();\nNone }";
    check(&[
        ("cart/Cargo.toml", "[package]\nname = \"shop-cart\""),
        ("cart/src/lib.rs", "mod types;\npub use self::types::Cart;"),
        ("cart/src/types.rs", "mod sums;\npub struct Cart;\nimpl Cart { pub fn new() -> Option<Self> { None } }"),
        ("cart/src/types/sums.rs", "impl super::Cart {\npub fn ^total(&self) {}\nfn pay(&self) { self.@total() } }"),
        ("app/src/main.rs", user),
    ]);
}

#[test]
fn java_tells_overloads_apart() {
    let user = "package b;\nimport a.*;\nclass Big extends Cart { void f(java.util.List<Big> all, Object o) {\n@total(1);\n~total(\"a\");\n~total();\n\
        all.get(0).@total(2);\nnew a.Cart().@total(3);\n~total(o.x); } }";
    check(&[
        (
            "a/Cart.java",
            "package a;\npublic class Cart {\nint ^total(int n) {}\nint total(String s) {}\nint total() {} }",
        ),
        ("b/Big.java", user),
    ]);
}

#[test]
fn csharp_follows_namespaces_partial_classes_and_extensions() {
    let user = "using Shop;\nclass U { Cart Cart { get; }\nasync Task F() { Cart.@Total(n: 1);\nvar c = await Get().ConfigureAwait(false);\nc?.@Total();\nother.~Total(); }\n\
        Task<Cart> Get() => new(); }";
    check(&[
        ("A.cs", "namespace Shop;\npublic partial class Cart { void Pay() => @Total(); }"),
        ("B.cs", "namespace Shop { partial class Cart {\npublic int ^Total(int n = 0) => 1; } }"),
        ("U.cs", user),
    ]);
    check(&[
        ("A.cs", "static class E {\nstatic int ^Twice(this string s) => 1; }"),
        ("B.cs", "class B { int F(int n) => \"a\".@Twice()\n+ n.~Twice(); }"),
    ]);
}

#[test]
fn the_other_languages_are_followed_within_a_file() {
    check(&[
        (
            "a.c",
            "int ^total(void) { return 1; }\nint f(void) { return @total(); }\nint g(int total) { return ~total; }",
        ),
        ("b.c", "int h(void) { return ~total(); }"),
    ]);
    check(&[("a.rb", "class A\n  def ^total; end\n  def pay\n    @total(1)\n    other.~total\n  end\nend")]);
}

#[test]
fn stored_symbols_give_the_same_review_and_survive_damage() {
    let change = crate::testing::changed(&[
        ("a.py", " def total():\n-    return 1\n+    return 2"),
        ("b.py", " from a import total\n total()"),
    ]);
    let cache = tempfile::tempdir().unwrap();
    let uses = || crate::review(&change, &Options::new().cache_dir(cache.path())).unwrap().parts.remove(0).uses;
    let first = uses();
    assert_eq!((first.len(), &first), (1, &uses()));
    let stored: Vec<_> =
        std::fs::read_dir(cache.path().join("symbols")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(stored.len(), 2);
    for path in stored {
        let mut bytes = std::fs::read(&path).unwrap();
        assert!(!bytes.windows(5).any(|window| window == b"total"));
        bytes[12] ^= 1;
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(uses(), first);
}

#[test]
fn broken_circular_and_deep_code_never_panics() {
    let words: Vec<&str> = "import from use as class extends struct impl for fn func def type let const mod namespace self this super new \
        a B B . . :: , ; : { } ( ) ( ) < > = * | ! \"./a\" \n \n"
        .split(' ')
        .collect();
    let (mut random, mut found) = (fastrand::Rng::with_seed(3), 0);
    let circles = [
        "class B(B): pass\na = a.a\nfrom a import *\nB().a",
        "class B extends B {}\nexport * from './a'\ntype a = a\nnew B().a",
    ];
    for path in ["a.py", "a.ts", "a.cs", "a.rs", "a.go", "a.java", "a.cpp"] {
        let deep = format!("{}a{}", "a(".repeat(3_000), ")".repeat(3_000));
        let random =
            (0..150).map(|_| (0..random.usize(..30)).flat_map(|_| [words[random.usize(..words.len())], " "]).collect());
        for source in random.chain(circles.map(String::from)).chain([deep, "a".to_owned() + &".a()".repeat(3_000)]) {
            found += resolve_all(&Change::new(MemorySnapshot::new(), snapshot(&[(path, &source)]))).unwrap().len();
        }
    }
    assert!(found > 1_000);
}
