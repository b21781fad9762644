//! What holds of every review, whatever the files.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use testkit::fuzz::rounds;
use testkit::property::check;

use crate::*;

/// A file's path, base and head.
type File = (&'static str, String, String);

/// Lines that make entities, imports, changes of layout alone, and code that does not parse.
const PYTHON: &[&str] = &[
    "\n",
    "import os\n",
    "x = 1\n",
    "x  =  1\n",
    "# note\n",
    "def f():\n    return x\n",
    "def g(a):\n    return f()\n",
    "class C:\n    n = 0\n",
    "    y = 2\n",
    "def test_f():\n    assert f()\n",
    "z = (\n",
    "w = 3\r\n",
];
const GO: &[&str] = &[
    "\n",
    "package a\n",
    "import \"os\"\n",
    "var x = 1\n",
    "var x=1\n",
    "// note\n",
    "func F() int {\n\treturn x\n}\n",
    "func g() {\n\tF()\n}\n",
    "}\n",
];
const YAML: &[&str] = &["\n", "a: 1\n", "a:   1\n", "b:\n  c: 2\n", "  d: [3]\n", "# note\n", "---\n"];
const MARKDOWN: &[&str] = &["\n", "# One\n", "## Two\n", "Some words.\n", "```\n"];

fn file(path: &'static str, pieces: &'static [&'static str]) -> impl Strategy<Value = File> {
    let edits = vec((any::<Index>(), 0..3_usize, vec(select(pieces), 0..4)), 0..4);
    (vec(select(pieces), 0..12), edits, any::<bool>()).prop_map(move |(base, edits, is_cut)| {
        let mut head = base.clone();
        for (at, gone, new) in edits {
            let start = at.index(head.len() + 1);
            head.splice(start..head.len().min(start + gone), new);
        }
        let head = head.concat();
        (path, base.concat(), if is_cut { head.trim_end().to_owned() } else { head })
    })
}

fn files() -> impl Strategy<Value = Vec<File>> {
    vec![file("a.py", PYTHON), file("test_a.py", PYTHON), file("a.go", GO), file("a.yml", YAML), file("a.md", MARKDOWN)]
}

fn change_of(files: &[File]) -> Change {
    let side =
        |text: fn(&File) -> &str| files.iter().fold(MemorySnapshot::new(), |all, file| all.file(file.0, text(file)));
    Change::new(side(|file| &file.1), side(|file| &file.2))
}

/// Each line in which the two texts differ is in exactly one part.
pub(super) fn assert_covered(review: &Review, path: &str, base: &str, head: &str) {
    let path = RepoPath::from(path);
    let kept = [(Side::Base, base), (Side::Head, head)].map(|(side, text)| {
        let mut lines: Vec<Option<&str>> = text.split_inclusive('\n').map(Some).collect();
        let ranges = review.parts.iter().flat_map(|part| &part.lines);
        for range in ranges.filter(|range| range.path == path && range.side == side) {
            for line in range.from..=range.to {
                assert!(lines[line as usize - 1].take().is_some(), "{path}:{line} is in two parts");
            }
        }
        lines.into_iter().flatten().collect::<Vec<_>>()
    });
    assert_eq!(kept[0], kept[1], "{path} differs outside the parts");
    assert_eq!(review.parts.iter().any(|part| part.paths.contains(&path)), base != head, "{path}");
}

#[test]
fn every_changed_line_is_in_exactly_one_part() {
    check(rounds(150), files(), |files| {
        let review = review(&change_of(&files), &Options::new()).unwrap();
        for (path, base, head) in &files {
            assert_covered(&review, path, base, head);
        }
        let ids: BTreeSet<&str> = review.parts.iter().map(|part| part.id.as_str()).collect();
        assert_eq!(ids.len(), review.parts.len(), "two parts share an id");
        assert!(review.findings.iter().flat_map(|finding| &finding.part).all(|part| ids.contains(part.as_str())));
    });
}

#[test]
fn a_review_is_the_same_on_one_thread_and_after_a_trip_through_json() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    check(40, files(), |files| {
        let made = || Review { timings: Timings::default(), ..review(&change_of(&files), &Options::new()).unwrap() };
        let json = serde_json::to_string(&made()).unwrap();
        assert_eq!(serde_json::to_string(&one_thread.install(made)).unwrap(), json);
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Review>(&json).unwrap()).unwrap(), json);
    });
}

#[test]
fn escaped_text_holds_nothing_that_a_terminal_obeys() {
    let characters = select("a `@#<é\t\n\r\0\u{1b}\u{9b}\u{202e}\u{2028}\u{feff}\u{e0041}".chars().collect::<Vec<_>>());
    check(2_000, vec(characters, 0..12), |characters| {
        let text = String::from_iter(characters);
        for shown in [escape::visible(&text).into_owned(), escape::code(&text), escape::prose(&text)] {
            assert!(shown.chars().all(|c| matches!(c, ' '..='~' | 'é')), "{shown:?}");
        }
    });
}

#[test]
fn a_failing_case_is_shrunk() {
    let run = || check(100, vec(0..100, 0..20), |numbers| assert!(numbers.iter().all(|&number| number < 50)));
    let said = std::panic::catch_unwind(run).unwrap_err().downcast::<String>().unwrap();
    assert!(said.split_whitespace().collect::<String>().ends_with("[50,]") || said.ends_with("[50]"), "{said}");
}
