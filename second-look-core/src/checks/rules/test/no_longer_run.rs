//! A test that a move or a rename takes out of its runner's sight.

use foldhash::HashMap;

use crate::base::text::words;
use crate::checks::outcome::{Hit, Place, Rule};
use crate::checks::rules::{Check, Whole, listed};
use crate::lang::examined::Examined;
use crate::lang::mentions::Word;
use crate::lang::names::{Built, family_of, module_word};
use crate::lang::syntax::Item;
use crate::{EntityKind, RepoPath, Result, Severity, Side};

static RULE: Rule = Rule {
    name: "test/no-longer-run",
    severity: Severity::ShouldFix,
    why: "The runner finds tests by their file. The suite stays green without these, and what they checked can break unnoticed.",
    check: "Does the project tell its runner to look there too?",
    action: "Give the file a name or a place that the runner knows.",
};

pub(in crate::checks::rules) static CHECK: Check = Check { settle, ..Check::of(&RULE) };

/// What Python's `unittest` calls around a module's tests.
const HOOKS: [&str; 2] = ["setUpModule", "tearDownModule"];

/// The files that a language's usual runners take up.
struct Runner {
    endings: &'static [&'static str],
    takes: fn(folder: &str, stem: &str) -> bool,
    /// Says which they are.
    only: &'static str,
    /// The setting by which a project widens that.
    setting: &'static [&'static str],
}

fn has_folder(path: &str, names: &[&str]) -> bool {
    path.split('/').any(|folder| names.contains(&folder))
}

static RUNNERS: &[Runner] = &[
    Runner {
        endings: &["py"],
        takes: |_, stem| stem.starts_with("test") || stem.ends_with("_test"),
        only: "test*.py and *_test.py",
        setting: &["python_files"],
    },
    Runner {
        endings: &["go"],
        takes: |folder, stem| {
            stem.ends_with("_test") && !stem.starts_with(['_', '.']) && !has_folder(folder, &["testdata"])
        },
        only: "*_test.go",
        setting: &[],
    },
    Runner {
        endings: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
        takes: |folder, stem| {
            matches!(stem.rsplit(['.', '-', '_']).next(), Some("test" | "spec" | "cy" | "e2e"))
                || has_folder(folder, &["__tests__", "test"])
        },
        only: "*.test.* and *.spec.*",
        setting: &["testRegex"],
    },
    Runner {
        endings: &["java"],
        takes: |folder, _| !folder.contains("src/main/"),
        only: "the test sources",
        setting: &[],
    },
    Runner {
        endings: &["rb"],
        takes: |_, stem| {
            stem.ends_with("_test") || stem.ends_with("_spec") || stem.starts_with("test_") || stem.starts_with("spec_")
        },
        only: "*_test.rb and *_spec.rb",
        setting: &[],
    },
    Runner { endings: &["php"], takes: |_, stem| stem.ends_with("Test"), only: "*Test.php", setting: &[] },
];

/// The runner that takes up a file.
fn runner_of(path: &RepoPath) -> Option<&'static Runner> {
    let path = path.lossy();
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, ending) = name.rsplit_once('.')?;
    RUNNERS.iter().find(|runner| runner.endings.contains(&ending) && (runner.takes)(folder, stem))
}

fn is_run(item: &Item) -> bool {
    item.kind == EntityKind::Test || HOOKS.contains(&&*item.name)
}

fn settle(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let own = || whole.files.iter().filter(|examined| examined.noise.is_none());
    let unmatched = |examined: &'_ Examined<'_>, side: Side| -> Vec<usize> {
        let items = examined.outline(side).items.iter().enumerate();
        items
            .filter(|&(index, item)| is_run(item) && examined.matching().counterpart(side, index).is_none())
            .map(|it| it.0)
            .collect()
    };
    // A test in a Rust file has lost its module's name with the module.
    let key = |item: &Item| Word::of(item.qualified.rsplit("::").next().unwrap_or_default());
    let mut homes: HashMap<Word, &Examined<'_>> = HashMap::default();
    for examined in own() {
        homes.extend(
            unmatched(examined, Side::Base)
                .into_iter()
                .map(|it| (key(&examined.outline(Side::Base).items[it]), examined)),
        );
    }
    let mut hits = Vec::new();
    for examined in own().filter(|examined| examined.file.head.is_some()) {
        whole.cancel.check()?;
        let (file, items) = (examined.file, &examined.outline(Side::Head).items);
        if file.old_path().is_some()
            && holds_tests(examined)
            && let Some(why) = why_not_run(whole, examined, examined, &[])
        {
            hits.push(RULE.hit(
                Place::file(examined.index),
                "",
                format!("its tests no longer run under this name: {why}"),
            ));
            continue;
        }
        hits.extend(renamed_class(whole, examined));
        let arrived = unmatched(examined, Side::Head).into_iter().map(|index| &items[index]);
        let arrived: Vec<(&Item, &Examined<'_>)> =
            arrived.filter_map(|test| Some((test, *homes.get(&key(test))?))).collect();
        let Some(&(first, from)) = arrived.iter().find(|(_, from)| from.index != examined.index) else { continue };
        let outermost = |test: &'_ Item| test.parent.and_then(|it| examined.outline(Side::Head).lineage(it).last());
        let top = outermost(first).map_or(first, |top| &items[top]);
        if let Some(why) = why_not_run(whole, from, examined, top.identifier().as_slice()) {
            let names: Vec<&str> = arrived.iter().map(|(test, _)| test.name.as_str()).collect();
            let message =
                format!("{} moved here from {}, and will no longer run: {why}", listed(&names), from.file.path);
            hits.push(RULE.hit(Place::row(examined.index, Side::Head, first.rows.start), names.join("\n"), message));
        }
    }
    Ok(hits)
}

/// A class of tests that loses the `Test` by which pytest knows it, and that nothing inherits from.
fn renamed_class(whole: &Whole<'_>, examined: &Examined<'_>) -> Option<Hit> {
    runner_of(&examined.file.path).filter(|runner| runner.endings == ["py"])?;
    let ([old, new], text) = (Side::BOTH.map(|side| &examined.outline(side).items), examined.file.text(Side::Head)?);
    let holding = |word: &str| whole.names.mentions().files(word).len();
    let mut classes = old.iter().filter(|item| item.kind == EntityKind::Test).filter_map(|test| test.parent);
    classes.find_map(|index| {
        let (was, now) = (&old[index], &new[examined.matching().counterpart(Side::Base, index)?]);
        let has_bases = text.as_str().get(now.declaration.clone())?.contains('(');
        let is_lost =
            was.name.starts_with("Test") && !now.name.starts_with("Test") && !has_bases && now.parent.is_none();
        let is_unused =
            || words(text.as_str()).filter(|&word| word == now.name).count() == 1 && holding(&now.name) == 1;
        (is_lost && is_unused() && holding("python_classes") == 0).then(|| {
            let message = format!(
                "the tests of `{}` no longer run as `{}`: pytest looks only in classes named Test*",
                was.name, now.name
            );
            RULE.hit(Place::row(examined.index, Side::Head, text.row_of(now.declaration.start)), &was.name, message)
        })
    })
}

/// Whether a renamed file is more than a test's helpers.
fn holds_tests(examined: &Examined<'_>) -> bool {
    let text = examined.file.text(Side::Head).map_or("", |text| text.as_str());
    let marks =
        ["def test", "func Test", "test(", "it(", "it '", "it \"", "test \"", "@Test", "#[test]", "function test"];
    let starts_test =
        |line: &str| marks.iter().any(|mark| line.trim_start().trim_start_matches("public ").starts_with(mark));
    text.lines().any(starts_test)
}

/// Why tests that ran in the base of `from` do not in the head of `to`. `names` are those by which another file
/// could take them in.
fn why_not_run(whole: &Whole<'_>, from: &Examined<'_>, to: &Examined<'_>, names: &[&str]) -> Option<String> {
    let (old, new) = (&from.file.base.as_ref()?.entry.path, &to.file.path);
    if old.name().ends_with(b".rs") {
        let built =
            |side: Side, path: &RepoPath| whole.names.on(side).file(path).map(|it| whole.names.on(side).built(&it));
        let is_lost = built(Side::Base, old)? == Built::Yes
            && (!new.name().ends_with(b".rs") || built(Side::Head, new)? == Built::No);
        return is_lost.then(|| "no `mod` names this file".to_owned());
    }
    let runner = runner_of(old).filter(|_| runner_of(new).is_none())?;
    let holding = |word: Word| whole.names.mentions().holding(&[word], &RepoPath::default());
    let is_widened = runner.setting.iter().any(|setting| !holding(Word::of(setting)).is_empty());
    // A file that the runner does take up may import the tests, or inherit them.
    let words = [module_word(new)].into_iter().chain(names.iter().map(|name| Word::of(name))).collect::<Vec<_>>();
    let is_taken_in = family_of(new).is_some() && {
        let users = whole
            .names
            .mentions()
            .holding(&words[usize::from(runner.endings == ["java"]) * (words.len() - 1)..], &RepoPath::default());
        runner.endings != ["go"] && users.iter().any(|user| user.path != *new && runner_of(&user.path).is_some())
    };
    (!is_widened && !is_taken_in).then(|| format!("the runner looks only in {}", runner.only))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::checks::rules::testing::findings;

    fn renamed(from: &str, to: &str, text: &str, others: &[(&str, &str)]) -> Vec<String> {
        let [old, new] = ['-', '+'].map(|sign| text.lines().map(|line| format!("{sign}{line}\n")).collect::<String>());
        findings(RULE.name, &[&[(from, &*old), (to, &*new)], others].concat())
    }

    const PYTHON: &str = "def test_total():\n    assert total() == 3";
    const RUST: &str = "#[test]\nfn total() {\n    assert!(a());\n}";

    #[test]
    fn a_file_that_is_renamed_out_of_sight_is_found() {
        assert_eq!(
            renamed("test_cart.py", "cart_tests.py", PYTHON, &[]),
            ["ShouldFix 0: its tests no longer run under this name: the runner looks only in test*.py and *_test.py"]
        );
        for (from, to, text) in [
            ("test_cart.py", "test_cart.py.bak", PYTHON),
            ("cart.test.js", "cart.tests.js", "test('a', () => {})"),
            ("cart_test.go", "cart_tests.go", "package m\nfunc TestA(t *testing.T) {}"),
            ("src/test/java/A.java", "src/main/java/A.java", "class A {\n@Test void a() {}\n}"),
            ("tests/cart.rs", "tests/unit/cart.rs", RUST),
        ] {
            assert_eq!(renamed(from, to, text, &[]).len(), 1, "{to}");
        }
    }

    #[test]
    fn a_test_that_moves_out_of_sight_is_found() {
        let class =
            |sign: char| format!(" import a\n{sign}class CartTest(TestCase):\n{sign}    def test_total(self): pass");
        let found = findings(RULE.name, &[("test_a.py", &class('-')), ("helpers.py", &class('+'))]);
        assert!(found[0].contains("3: `test_total` moved here from test_a.py, and will no longer run"), "{found:?}");
        let taken_in = ("test_b.py", " from helpers import CartTest");
        assert_eq!(findings(RULE.name, &[("test_a.py", &class('-')), ("helpers.py", &class('+')), taken_in]), [""; 0]);

        let moved = |module: &str| {
            let root = format!(" pub fn a() {{}}\n pub fn b() {{}}\n{module}-#[test]\n-fn total() {{}}");
            findings(RULE.name, &[("src/lib.rs", &root), ("src/checks.rs", "+#[test]\n+fn total() {}")]).len()
        };
        assert_eq!([moved(""), moved("+mod checks;\n"), moved("+include!(\"checks.rs\");\n")], [1, 0, 0]);
    }

    #[test]
    fn a_class_that_loses_its_prefix_is_found() {
        let renamed = |to: &str| {
            findings(RULE.name, &[("test_a.py", &format!("-class TestA:\n+class {to}:\n     def test_a(self): pass"))])
                .len()
        };
        assert_eq!(["ATests", "TestB", "ATests(TestCase)"].map(renamed), [1, 0, 0]);
    }

    #[test]
    fn a_file_that_stays_in_sight_or_holds_no_test_is_not() {
        let cases: [(_, _, _, &[_]); 5] = [
            ("test_cart.py", "tests/cart_test.py", PYTHON, &[]),
            ("test_cart.py", "check_cart.py", PYTHON, &[("tox.ini", " [pytest]\n python_files = *.py")]),
            ("util_test.go", "util.go", "package m\nfunc helper() {}", &[]),
            ("cart.test.js", "__tests__/cart.ts", "test('a', () => {})", &[]),
            ("tests/cart.rs", "tests/it/cart.rs", RUST, &[("tests/it/main.rs", "+mod cart;")]),
        ];
        for (from, to, text, others) in cases {
            assert_eq!(renamed(from, to, text, others), [""; 0], "{to}");
        }
    }
}
