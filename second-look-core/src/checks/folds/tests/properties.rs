//! A fold hides nothing. These read only what a review publishes, and share no code with the search for folds.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::Regex;
use testkit::fuzz::rounds;
use testkit::property::check;

use super::Case;
use crate::testing::snapshot;
use crate::*;

const PATHS: [&str; 3] = ["a.py", "b.py", "c.txt"];
const STATEMENTS: [&str; 6] = [
    "total = fetch(order.@, limit)",
    "check_equal(order.@, wanted)",
    "journal.write(\"@\", level=1)",
    "order.@ = fetch(spare) + bonus",
    "results.append(order.@ * factor)",
    "notify_owner(order.@, sys.stderr)",
];
/// A pattern, and what a repeated edit makes of it.
const EDITS: [(&str, &str); 4] = [
    (r"fetch", "load"),
    (r"check_equal\((.*), (.*)\)", "check_that($2).equals($1)"),
    (r"level=1", "level=2"),
    (r"sys\.stderr", "log.stream"),
];

#[derive(Debug, Clone)]
enum Step {
    Edit(usize),
    Move(Index, Index),
    Copy(Index, Index),
    Guard(Index),
    Slip(Index, Index),
}

/// Each function as the index of its file, and its lines.
type Program = Vec<(usize, Vec<String>)>;

fn programs() -> impl Strategy<Value = (Program, Program)> {
    let any = any::<Index>;
    let step = prop_oneof![
        (0..EDITS.len()).prop_map(Step::Edit),
        (any(), any()).prop_map(|(a, b)| Step::Move(a, b)),
        (any(), any()).prop_map(|(a, b)| Step::Copy(a, b)),
        any().prop_map(Step::Guard),
        (any(), any()).prop_map(|(a, b)| Step::Slip(a, b)),
    ];
    (vec((0..PATHS.len(), vec(select(&STATEMENTS[..]), 3..8)), 3..8), vec(step, 1..5)).prop_map(|(functions, steps)| {
        let function = |(index, (file, body)): (usize, (usize, Vec<&str>))| {
            let line = |(at, text): (usize, &str)| format!("    {}", text.replace('@', &format!("field_{index}_{at}")));
            (
                file,
                [format!("def step_{index}(order):")]
                    .into_iter()
                    .chain(body.into_iter().enumerate().map(line))
                    .collect(),
            )
        };
        let base: Program = functions.into_iter().enumerate().map(function).collect();
        let mut head = base.clone();
        steps.into_iter().enumerate().for_each(|(number, step)| take(&mut head, number, step));
        (base, head)
    })
}

fn take(program: &mut Program, number: usize, step: Step) {
    let count = program.len();
    match step {
        Step::Edit(edit) => {
            let pattern = Regex::new(EDITS[edit].0).unwrap();
            let lines = program.iter_mut().flat_map(|function| &mut function.1);
            lines.for_each(|line| *line = pattern.replace(line, EDITS[edit].1).into_owned());
        }
        Step::Move(which, file) => {
            let (_, lines) = program.remove(which.index(count));
            program.push((file.index(PATHS.len()), lines));
        }
        Step::Copy(which, file) => {
            let mut lines: Vec<String> =
                which.get(program).1.iter().map(|line| line.replace("order", "quote")).collect();
            lines[0] = format!("def copy_{number}(quote):");
            program.push((file.index(PATHS.len()), lines.clone()));
            lines[0] = format!("def twin_{number}(quote):");
            program.push((file.index(PATHS.len()), lines));
        }
        Step::Guard(which) => {
            let lines = &mut which.get_mut(program).1;
            lines[1..].iter_mut().for_each(|line| line.insert_str(0, "    "));
            lines.insert(1, format!("    if is_ready_{number}:"));
        }
        Step::Slip(which, line) => {
            let line = line.get_mut(&mut which.get_mut(program).1);
            *line = line.replace(')', &format!(", extra_{number})"));
        }
    }
}

fn texts(program: &Program) -> Vec<String> {
    let text = |file| program.iter().filter(|it| it.0 == file).map(|it| it.1.join("\n") + "\n\n\n").collect::<String>();
    (0..PATHS.len()).map(|file| format!("# File {file}\n\n{}", text(file))).collect()
}

fn reviewed(base: &[String], head: &[String]) -> Case {
    let side =
        |texts: &[String]| snapshot(&PATHS.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>());
    Case::of(Change::new(side(base), side(head)))
}

type At = (String, u32);

fn lines<'a>(ranges: impl IntoIterator<Item = &'a LineRange>, side: Side) -> BTreeSet<At> {
    let own = ranges.into_iter().filter(|range| range.side == side);
    own.flat_map(|range| (range.from..=range.to).map(|line| (range.path.to_string(), line))).collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').collect()
}

/// Does to a line what a summary says.
fn follow(summary: &str, line: &str) -> String {
    let (edits, _) = summary.rsplit_once(", in ").unwrap();
    edits.replace('`', "").split(", and ").fold(line.to_owned(), |line, edit| {
        let (from, to) = edit.split_once(" becomes ").unwrap_or_else(|| panic!("{edit}"));
        let hole = Regex::new(r"\\\$(\d)").unwrap();
        let pattern = Regex::new(&hole.replace_all(&regex::escape(from), "(?<h$1>[^()]+?)")).unwrap();
        pattern.replace_all(&line, Regex::new(r"\$(\d)").unwrap().replace_all(to, "$${h$1}")).into_owned()
    })
}

/// The head's lines, without their indentation where a fold gives them. It reads only those that are in sight.
fn rebuild(case: &Case, base: &BTreeMap<At, String>, in_sight: impl Fn(&At) -> String) -> BTreeMap<At, String> {
    let (folds, parts) = (&case.review.folds, &case.review.parts);
    let [removed, added] = [Side::Base, Side::Head].map(|side| lines(parts.iter().flat_map(|part| &part.lines), side));
    let folded = lines(folds.iter().flat_map(|fold| &fold.lines), Side::Head);
    let mut head: BTreeMap<At, String> = added.difference(&folded).map(|at| (at.clone(), in_sight(at))).collect();
    for path in PATHS {
        let places = (1..).map(|line| (path.to_owned(), line)).filter(|at| !added.contains(at));
        let kept = base.iter().filter(|(at, _)| at.0 == path && !removed.contains(at));
        head.extend(places.zip(kept.map(|(_, text)| text.clone())));
    }
    let blocks = |kind| folds.iter().filter(move |fold| fold.kind == kind).flat_map(|fold| &fold.blocks);
    let pairs = |block: &FoldBlock| -> Vec<(At, At)> {
        let numbers = block.same.iter().flat_map(|same| (same.from..).zip(same.to..same.to + same.count));
        numbers.map(|(from, to)| ((block.from.path.to_string(), from), (block.to.path.to_string(), to))).collect()
    };
    for (from, to) in blocks(FoldKind::Moved).flat_map(pairs) {
        head.entry(to).or_insert_with(|| base[&from].clone());
    }

    let repeated = || folds.iter().filter(|fold| fold.kind == FoldKind::Repeated);
    for fold in repeated() {
        let [mut old, mut new] = [Side::Base, Side::Head].map(|side| lines(&fold.lines, side));
        old.retain(|at| !base[at].is_empty());
        new.retain(|at| fold.places.iter().any(|place| (place.path.to_string(), place.line) == *at));
        let mut sites: Vec<(At, At)> = Vec::new();
        for block in blocks(FoldKind::Moved) {
            let (from, to) = (lines([&block.from], Side::Base), lines([&block.to], Side::Head));
            sites.extend(old.intersection(&from).cloned().zip(new.intersection(&to).cloned()));
            sites.iter().for_each(|(from, to)| _ = (old.remove(from), new.remove(to)));
        }
        for (from, to) in sites.into_iter().chain(old.into_iter().zip(new)) {
            let here = repeated().filter(|it| it.places.iter().any(|place| (place.path.to_string(), place.line) == to));
            let line = here.fold(base[&from].clone(), |line, fold| follow(&fold.summary, &line));
            head.insert(to, line);
        }
    }

    let mut copies: Vec<&FoldBlock> = blocks(FoldKind::Copied).collect();
    copies.sort_by_key(|block| (block.to.path.clone(), block.to.from));
    let word = Regex::new(r"\w+").unwrap();
    for block in copies {
        let (same, mut replaced) = (pairs(block), HashMap::<String, String>::new());
        let mut from = (block.from.path.to_string(), block.from.from);
        for to in lines([&block.to], Side::Head) {
            from = same.iter().find(|pair| pair.1 == to).map_or(from, |pair| pair.0.clone());
            let original = head.get(&from).cloned().unwrap_or_default();
            match head.get(&to) {
                Some(line) if words(line.trim()).len() == words(original.trim()).len() => {
                    let differing = words(original.trim()).into_iter().zip(words(line.trim())).filter(|(a, b)| a != b);
                    differing.for_each(|(a, b)| _ = replaced.entry(a.to_owned()).or_insert(b.to_owned()));
                }
                Some(_) => {}
                None => {
                    let adapt =
                        |word: &regex::Captures<'_>| replaced.get(&word[0]).map_or(word[0].into(), String::clone);
                    head.insert(to, word.replace_all(&original, adapt).into_owned());
                }
            }
            from.1 += 1;
        }
    }
    head
}

fn numbered(texts: &[String]) -> BTreeMap<At, String> {
    let files = PATHS.iter().zip(texts);
    files
        .flat_map(|(path, text)| (1..).zip(text.lines()).map(|(at, line)| ((path.to_string(), at), line.into())))
        .collect()
}

#[test]
fn the_head_is_rebuilt_from_the_base_the_lines_in_sight_and_the_folds() {
    let seen = [FoldKind::Repeated, FoldKind::Moved, FoldKind::Copied].map(|kind| (kind, Cell::new(0)));
    check(rounds(200).max(200), programs(), |(base, head)| {
        let (base, head) = (texts(&base), texts(&head));
        let (case, head) = (reviewed(&base, &head), numbered(&head));
        let rebuilt = rebuild(&case, &numbered(&base), |at| head[at].clone());
        for (at, line) in &head {
            assert_eq!(rebuilt.get(at).map_or("", |line| line.trim()), line.trim(), "{at:?} {:#?}", case.summaries());
        }
        // Each block is indented as a whole.
        let (base, depth) = (numbered(&base), |line: &String| (line.len() - line.trim_start().len()) as i64);
        for block in case.review.folds.iter().flat_map(|fold| &fold.blocks) {
            let origin = if block.from.side == Side::Base { &base } else { &head };
            let pairs = block.same.iter().flat_map(|same| (same.from..).zip(same.to..same.to + same.count));
            let pairs = pairs
                .map(|(a, b)| (&origin[&(block.from.path.to_string(), a)], &head[&(block.to.path.to_string(), b)]));
            let shifts: BTreeSet<i64> =
                pairs.filter(|(old, _)| !old.is_empty()).map(|(a, b)| depth(b) - depth(a)).collect();
            assert_eq!(shifts.len(), 1, "{block:?}");
        }
        for (kind, count) in &seen {
            count.set(count.get() + case.review.folds.iter().filter(|fold| fold.kind == *kind).count());
        }
    });
    assert!(seen.iter().all(|(_, count)| count.get() >= 30), "{seen:?}");
}

#[test]
fn a_folded_line_is_in_one_fold_and_one_part_and_unfolds_when_altered() {
    check(rounds(150), (programs(), any::<Index>(), any::<Index>()), |((base, head), which, place)| {
        let (base, mut head) = (texts(&base), texts(&head));
        let review = reviewed(&base, &head).review;
        let folded = |review: &Review, side| lines(review.folds.iter().flat_map(|fold| &fold.lines), side);
        let all: u32 = review.folds.iter().map(Fold::folded_lines).sum();
        assert_eq!(all as usize, folded(&review, Side::Base).len() + folded(&review, Side::Head).len());
        assert_eq!(all, review.parts.iter().map(|part| ClosedFolds::new(&review.folds).count(part)).sum::<u32>());

        let before = numbered(&head);
        let worded: Vec<At> = folded(&review, Side::Head).into_iter().filter(|at| !before[at].is_empty()).collect();
        let Some(at) = (!worded.is_empty()).then(|| which.get(&worded)) else { return };
        let file = &mut head[PATHS.iter().position(|path| *path == at.0).unwrap()];
        let mut rows: Vec<String> = file.lines().map(str::to_owned).collect();
        let row = &mut rows[at.1 as usize - 1];
        let start = row.len() - row.trim_start().len();
        row.insert(start + place.index(row.len() - start + 1), '7');
        *file = rows.join("\n") + "\n";
        assert!(!folded(&reviewed(&base, &head).review, Side::Head).contains(at), "{at:?}");
    });
}

/// What a reviewer is shown beside the folds' summaries: the lines in no fold, and those that a copy leaves out.
fn shown(case: &Case) -> Vec<String> {
    let copies = case.review.folds.iter().filter(|fold| fold.kind == FoldKind::Copied).flat_map(|fold| &fold.blocks);
    let left_out = copies.flat_map(|FoldBlock { from, same, .. }| {
        let text = case.text(&from.path, from.side);
        let is_kept = |line: &u32| same.iter().any(|same| (same.from..same.from + same.count).contains(line));
        (from.from..=from.to).filter(move |line| !is_kept(line)).map(move |line| text[line as usize - 1].clone())
    });
    case.in_sight().into_iter().chain(left_out).collect()
}

#[test]
fn a_folded_line_that_is_dropped_doubled_or_put_after_the_next_comes_into_sight() {
    let tried = Cell::new(0);
    check(rounds(100), (programs(), any::<Index>(), 0..3), |((base, head), which, how)| {
        let (base, mut head) = (texts(&base), texts(&head));
        let (before, text) = (reviewed(&base, &head), numbered(&head));
        let folds = &before.review.folds;
        // A copy that loses a line near one of its ends is only a shorter copy.
        let copies = folds.iter().filter(|fold| fold.kind == FoldKind::Copied).flat_map(|fold| &fold.blocks);
        let is_at_end = |(path, line): &At| {
            let mut own = copies.clone().map(|block| &block.to).filter(|to| to.path.to_string() == *path);
            how == 0 && own.any(|to| (to.from..=to.to).contains(line) && (line - to.from).min(to.to - line) < 2)
        };
        let all = lines(folds.iter().flat_map(|fold| &fold.lines), Side::Head);
        // A line in sight that changes its place is seen there.
        let has_next = |(path, line): &At| {
            let next = (path.clone(), line + 1);
            text.get(&next).is_some_and(|it| it.starts_with(' ')) && (how < 2 || all.contains(&next))
        };
        let folded: Vec<&At> =
            all.iter().filter(|at| !text[*at].is_empty() && has_next(at) && !is_at_end(at)).collect();
        let Some((path, line)) = (!folded.is_empty()).then(|| which.get(&folded)) else { return };
        let file = &mut head[PATHS.iter().position(|own| own == path).unwrap()];
        let (mut rows, row) = (Vec::from_iter(file.lines()), *line as usize - 1);
        match how {
            0 => _ = rows.remove(row),
            1 => rows.insert(row, rows[row]),
            _ => rows.swap(row, row + 1),
        }
        *file = rows.join("\n") + "\n";
        let after = reviewed(&base, &head);
        assert_ne!(shown(&before), shown(&after), "{path}:{line} {how} {:#?}", after.summaries());
        tried.update(|count| count + 1);
    });
    assert!(tried.get() >= rounds(100) / 4, "{tried:?}");
}
