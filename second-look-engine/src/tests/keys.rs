//! The spelling of ids and stored keys, and which lines a mark holds for.

use std::collections::{BTreeSet, HashSet};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use second_look_core::identity::review_exactly;
use second_look_core::{Change, MemorySnapshot, Options};
use testkit::property::check;

use crate::store::{Keys, Salt, place};
use crate::*;

/// One state of a change to `shop.py`.
struct State {
    change: Change,
    review: Review,
    keys: Keys,
}

impl State {
    fn new(base: &str, head: &str) -> Self {
        let [base, head] = [base, head].map(|text| MemorySnapshot::new().file("shop.py", text));
        Self::of(Change::new(base, head), |_| ())
    }

    /// `edit` sees the parts unjoined.
    fn of(change: Change, edit: impl FnOnce(&mut Review)) -> Self {
        let (mut review, exact) = review_exactly(&change, &Options::new()).unwrap();
        review.parts = exact.pieces;
        edit(&mut review);
        Self { keys: Keys::of(&change, &review, &review.parts, &Salt::new(None, None)), change, review }
    }

    /// What marking the chosen parts stores.
    fn marks(&self, is_chosen: impl Fn(usize) -> bool) -> HashSet<String> {
        let parts = self.keys.units(&self.review).into_iter().enumerate().filter(|&(at, _)| is_chosen(at));
        parts.flat_map(|(_, units)| units).flat_map(|unit| unit.keys).cloned().collect()
    }

    fn lines(&self, marks: &HashSet<String>, is_read: bool) -> BTreeSet<(Side, u32)> {
        let units = self.keys.units(&self.review).into_iter().flatten();
        let units = units.filter(|unit| unit.keys.iter().any(|key| marks.contains(key)) == is_read);
        units.flat_map(|unit| unit.lines()).map(|(range, line)| (range.side, line)).collect()
    }
}

fn fixed() -> Change {
    let base = MemorySnapshot::new().file("shop.py", "def total(items):\n    return sum(items)\n").file("a.png", "\0");
    let shop = "def total(items):\n    return max(items)  # noqa\n\n\ndef fee():\n    return 1  # noqa\n";
    Change::new(base, MemorySnapshot::new().file("shop.py", shop).file("a.png", "\0\0"))
}

/// If this fails, reviewers lose their stored work. Keep the spelling, or add a format and its migration.
#[test]
fn ids_and_keys_keep_their_spelling() {
    let (review, keys) =
        (second_look_core::review(&fixed(), &Options::new()).unwrap(), State::of(fixed(), |_| ()).keys);
    let parts: BTreeSet<&str> = review.parts.iter().map(|part| part.id.as_str()).collect();
    let findings: Vec<&str> = review.findings.iter().map(|finding| finding.id.as_str()).collect();
    let spelled = serde_json::json!([parts, findings, keys, place(&"shop.py".into(), "total")]);
    let expected = serde_json::json!([
        ["0a29490550767a4e", "183f912aaefac77f", "511568a63dbf35fc"],
        ["d646b5a752928092", "3d7990a644504c6c"],
        {
            "files": [
                { "whole": ["a086bd8c569a255e"], "lines": [[], []] },
                {
                    "whole": ["6e58095ecea6ddac"],
                    "lines": [
                        [[2, ["9bd7353aa57b9d13"]]],
                        [
                            [2, ["3ef40bf7c5608970", "13f9181c574bcd30"]],
                            [3, ["b26e6143314cfcec", "a646c6f922252073"]],
                            [4, ["84dd3f81fcdb6e96", "e50a3c7c1a247d4c"]],
                            [5, ["bc21d9538d186c65", "7ca3d985ddca9b4c"]],
                            [6, ["a45207796eb9166a", "9c9b83e476e82f11"]]
                        ]
                    ]
                }
            ],
            "findings": ["6471a13ee9664275", "a9e795731824bc71"]
        },
        "a9fd6334e399e71b"
    ]);
    assert_eq!(spelled, expected, "{spelled}");
}

#[test]
fn no_key_depends_on_our_words() {
    let reworded = State::of(fixed(), |review| {
        review.parts.iter_mut().for_each(|part| (part.name, part.reason) = Default::default());
        review.findings.iter_mut().for_each(|finding| (finding.message, finding.why) = Default::default());
    });
    let keys = State::of(fixed(), |_| ()).keys;
    assert_eq!((keys.findings.len(), &keys.findings, &keys.files), (2, &reworded.keys.findings, &reworded.keys.files));
}

#[test]
fn a_line_whose_guard_or_replacement_has_gone_is_unread() {
    let start = "def run():\n    start()\n";
    for (base, read, now) in [
        ("", "@admin\ndef drop():\n    wipe()\n", "def drop():\n    wipe()\n"),
        ("", "def drop():\n    wipe()\n    log()\n", "def drop():\n    wipe()\n"),
        ("", "    if a:\n        wipe()\n    check()\n", "    if a:\n        wipe()\n"),
        ("    check(a)\n", "    check(b)\n", ""),
        ("    if a:\n        x()\n", "    if a:\n        x()\n        y()\n", "    if a:\n        x()\n    y()\n"),
    ] {
        let [read, now] = [read, now].map(|head| State::new(&[start, base].concat(), &[start, head].concat()));
        assert!(!now.lines(&read.marks(|_| true), false).is_empty(), "{:?}", now.review.parts);
    }
}

/// Each function's statements.
type Program = Vec<Vec<u8>>;

fn programs() -> impl Strategy<Value = Program> {
    vec(vec(0..4_u8, 1..6), 1..4)
}

/// Each line, with its function and the line before it there.
fn written(program: &Program) -> Vec<(String, usize, String)> {
    let mut lines = Vec::new();
    for (function, statements) in program.iter().enumerate() {
        let calls = statements.iter().map(|statement| format!("    step_{statement}()\n"));
        let mut before = String::new();
        for line in [format!("def function_{function}():\n")].into_iter().chain(calls) {
            lines.push((line.clone(), function, std::mem::replace(&mut before, line)));
        }
    }
    lines
}

fn text(program: &Program) -> String {
    written(program).into_iter().map(|(line, ..)| line).collect()
}

#[test]
fn another_cut_into_parts_marks_just_the_same_lines() {
    check(96, (programs(), programs(), any::<u8>(), vec(0..4_usize, 40)), |(base, head, chosen, homes)| {
        let first = State::new(&text(&base), &text(&head));
        let is_chosen = |part: usize| chosen >> (part % 8) & 1 == 1;
        let lines = |part: &Part| -> Vec<LineRange> {
            let one = |range: &LineRange, line| {
                let mut range = range.clone();
                (range.from, range.to) = (line, line);
                range
            };
            part.lines.iter().flat_map(|range| (range.from..=range.to).map(move |line| one(range, line))).collect()
        };
        let marked = first.review.parts.iter().enumerate().filter(|&(at, _)| is_chosen(at));
        let marked: BTreeSet<_> = marked.flat_map(|(_, part)| lines(part)).map(|line| (line.side, line.from)).collect();
        let second = State::of(first.change.clone(), |review| {
            let all: Vec<LineRange> = review.parts.iter().flat_map(lines).collect();
            review.parts = review.parts.iter().cycle().take(4).cloned().collect();
            review.parts.iter_mut().for_each(|part| part.lines.clear());
            all.into_iter().zip(&homes).for_each(|(line, &home)| review.parts[home].lines.push(line));
        });
        assert_eq!(second.lines(&first.marks(is_chosen), true), marked);
    });
}

#[test]
fn no_line_is_marked_unless_that_text_was_read_in_that_place() {
    let kept = std::cell::Cell::new(0);
    check(96, (programs(), programs(), vec((0..3_usize, 0..6_usize, 0..6_u8), 1..4)), |(base, head, edits)| {
        let mut later = head.clone();
        for (function, at, statement) in edits {
            let body = &mut later[function % head.len()];
            let at = at % body.len();
            if statement > 3 && body.len() > 1 { _ = body.remove(at) } else { body.insert(at, statement) }
        }
        let [first, second] = [&head, &later].map(|head| State::new(&text(&base), &text(head)));
        let meant = |head: &Program, (side, line): (Side, u32)| {
            (side, written(if side == Side::Base { &base } else { head }).remove(line as usize - 1))
        };
        let marks = first.marks(|_| true);
        let read: HashSet<_> = first.lines(&marks, true).into_iter().map(|line| meant(&head, line)).collect();
        for line in second.lines(&marks, true) {
            assert!(read.contains(&meant(&later, line)), "{:?}", line);
            kept.set(kept.get() + 1);
        }
    });
    assert!(kept.get() > 100, "{kept:?}");
}

#[test]
fn a_function_that_comes_elsewhere_by_an_edit_or_a_rebase_loses_no_mark() {
    let bodies = || btree_set(0..6_u8, 1..5);
    check(96, (vec((bodies(), bodies()), 1..4), 0..4_usize, any::<bool>()), |(functions, place, is_rebased)| {
        let file = |is_head: bool, has_other: bool| {
            let function = |(at, (base, head)): (usize, &(BTreeSet<u8>, BTreeSet<u8>))| {
                let calls = if is_head { head } else { base }.iter().map(|step| format!("    step_{at}_{step}()\n"));
                format!("def function_{at}():\n{}", calls.collect::<String>())
            };
            let mut all: Vec<String> = functions.iter().enumerate().map(function).collect();
            if has_other {
                all.insert(place.min(all.len()), "def other():\n    return 1\n".to_owned());
            }
            all.concat()
        };
        let marks = State::new(&file(false, false), &file(true, false)).marks(|_| true);
        let head = file(true, true);
        let unread = State::new(&file(false, is_rebased), &head).lines(&marks, false);
        let other = head.lines().position(|line| line == "def other():").unwrap() as u32;
        let expected = [other + 1, other + 2].map(|line| (Side::Head, line)).into_iter().filter(|_| !is_rebased);
        assert_eq!(unread, expected.collect::<BTreeSet<_>>());
    });
}

#[test]
fn a_file_of_too_many_lines_has_a_key_for_each_range_and_loses_no_line() {
    let state = |last: &str| {
        let head = MemorySnapshot::new().file("a.txt", "\n".repeat(500_001) + last).file("b.txt", "one\ntwo\n");
        State::of(Change::new(MemorySnapshot::new(), head), |_| ())
    };
    let (first, edited) = (state("x\n"), state("y\n"));
    assert!(first.keys.fits(&first.review));
    assert_eq!(Vec::from_iter(first.keys.files.iter().map(|file| file.lines[1].len())), [1, 2]);
    let marks = first.marks(|_| true);
    assert_eq!(first.lines(&marks, false).len(), 0);
    assert_eq!((edited.lines(&marks, true).len(), edited.lines(&marks, false).len()), (2, 500_002));
}
