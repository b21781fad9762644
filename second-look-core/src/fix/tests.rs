use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};
use testkit::property::check;

use super::*;
use crate::{Finding, MemorySnapshot, Options, PassOutcome, PassReport, Severity};

fn reviewed(path: &str, base: &[u8], head: &[u8]) -> (Change, Review) {
    let change = Change::new(MemorySnapshot::new().file(path, base), MemorySnapshot::new().file(path, head));
    let review = crate::review(&change, &Options::new()).unwrap();
    (change, review)
}

/// `now` after the fixes, or the first refusal.
fn fixed(path: &str, [base, head, now]: [&[u8]; 3], fixes: &[&Fix]) -> Result<Vec<u8>, RefusalKind> {
    let (change, review) = reviewed(path, base, head);
    let placed = Fixer::new(&change, &review).unwrap().place(&path.into(), fixes, now);
    let splices: Result<Vec<Splice>, Refusal> = placed.into_iter().collect();
    splices.map(|splices| Splice::applied(now, &splices)).map_err(|refusal| refusal.kind)
}

#[test]
fn a_fix_changes_just_its_lines_however_the_file_is_saved() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    let saved = (0..encodings.len(), select(vec!["\n", "\r\n"]), any::<bool>());
    check(200, (saved, 2..7_usize, any::<[Index; 2]>(), 0..4, 1..3_usize), |(saved, count, [from, to], new, above)| {
        let (encode, ending, last) = (encodings[saved.0], saved.1, if saved.2 { saved.1 } else { "" });
        let mut lines: Vec<String> = (0..count).map(|row| format!("é {row}")).collect();
        let head = lines.join("\n") + "\n";
        let from = from.index(count) + 1;
        let to = from + to.index(count + 1 - from);
        let new: Vec<String> = (0..new).map(|row| format!("ü {row}")).collect();
        lines.splice(..0, (0..above).map(|row| format!("unstaged {row}")));
        let now = encode(&(lines.join(ending) + last));
        lines.splice(above + from - 1..above + to, new.clone());
        let fix = Fix::new(from as u32, to as u32, new);
        let expected = encode(&(lines.join(ending) + last));
        assert_eq!(fixed("a.txt", [b"", head.as_bytes(), &now], &[&fix]), Ok(expected));
    });
}

#[test]
fn no_fix_is_applied_twice() {
    let (head, lines) = (b"a\nb\nc\nd\n", vec(select(vec!["a", "b", "c", "d", "x", ""]), 0..4));
    check(200, (1..=4_u32, 1..=4_u32, lines), |(one, other, lines)| {
        let fix = Fix::new(one.min(other), one.max(other), lines);
        let once = fixed("a.txt", [b"", head, head], &[&fix]).unwrap();
        if once != head {
            assert_eq!(fixed("a.txt", [b"", head, &once], &[&fix]), Err(RefusalKind::AlreadyApplied));
        }
    });
}

#[test]
fn two_identical_fixes_are_one_and_a_fix_reaches_all_of_a_changed_function() {
    let file =
        |last: &str| format!("class A:\n    def one():\n        return 1\n    def two():\n        n = 2\n{last}");
    let (base, head) = (file("        check(n)\n        return n\n"), file("        return n\n"));
    let (change, review) = reviewed("a.py", base.as_bytes(), head.as_bytes());
    let (inside, beside) = (Fix::new(5, 5, ["        n = 3"]), Fix::new(3, 3, ["        return 0"]));
    let placed =
        Fixer::new(&change, &review).unwrap().place(&"a.py".into(), &[&inside, &inside, &beside], head.as_bytes());
    let refusals: Vec<_> = placed.iter().map(|each| each.as_ref().err().map(|refusal| refusal.kind)).collect();
    assert_eq!(refusals, [None, Some(RefusalKind::AlreadyApplied), Some(RefusalKind::FailedCheck)]);
}

#[test]
fn mixed_endings_and_stray_bytes_stay() {
    let head = b"a\r\nb \xff \xc3\xa9\nc\r\nd\n";
    let fix = Fix::new(1, 3, ["x", "y", "b ÿ é", "€"]);
    assert_eq!(fixed("a.txt", [b"", head, head], &[&fix]).unwrap(), b"x\r\ny\nb \xff \xc3\xa9\n\xe2\x82\xac\r\nd\n");
}

#[test]
fn each_unfit_fix_is_refused() {
    use RefusalKind::*;
    let (base, head) = (b"a = 1\n", b"a = 1\nb = 2\nc = 3\n");
    let cases: [(&[u8], Fix, RefusalKind); 12] = [
        (head, Fix::new(1, 2, ["a = 0"]), FailedCheck),
        (head, Fix::new(0, 0, ["a = 0"]), FailedCheck),
        (head, Fix::new(3, 2, ["a = 0"]), FailedCheck),
        (head, Fix::new(3, u32::MAX, ["a = 0"]), FailedCheck),
        (head, Fix::new(2, 2, ["b = ("]), FailedCheck),
        (head, Fix::new(2, 2, ["b = 1\nd = 1"]), FailedCheck),
        (head, Fix::new(2, 2, ["b = 1 # \u{202e}"]), FailedCheck),
        (head, Fix::new(2, 2, vec!["b = 1"; 500]), FailedCheck),
        (head, Fix::new(2, 2, ["b = '[redacted]'"]), RedactionMark),
        (b"a = 1\nb = 5\nc = 3\n", Fix::new(2, 2, ["b = 0"]), LinesChanged),
        (b"a = 1\nb = 2\nx = 1\nc = 3\n", Fix::new(2, 3, ["b = 0"]), LinesChanged),
        (b"# \xe9\nb = 2\n", Fix::new(2, 2, ["b = '€'"]), Encoding),
    ];
    for (now, fix, kind) in cases {
        assert_eq!(fixed("a.py", [base, head, now], &[&fix]), Err(kind), "{fix:?}");
    }
    let (wide, second, third) = (Fix::new(2, 3, ["b = 0"]), Fix::new(2, 2, ["b = 0"]), Fix::new(3, 3, ["c = 0"]));
    assert_eq!(fixed("a.py", [base, head, head], &[&wide, &third]), Err(Overlap));
    assert_eq!(fixed("a.py", [base, head, head], &[&third, &second]).unwrap(), b"a = 1\nb = 0\nc = 0\n");
}

#[test]
fn lines_are_followed_past_edits() {
    let map = LineMap::new(b"a\nb\nc\nd\n", b"new\r\na\r\nB\r\nc");
    let lines = [1, 2, 3, 4, u32::MAX].map(|line| map.line(line)).map(|now| (now.line, now.changed));
    assert_eq!(lines, [(2, false), (3, true), (4, false), (4, true), (4, true)]);
    assert_eq!([map.range(1, 1), map.range(1, 2), map.range(3, 3)], [Some(2), None, Some(4)]);
}

fn pass(outcome: PassOutcome, findings: &[(u32, &str)]) -> Review {
    let finding = |&(line, message): &(u32, &str)| Finding {
        path: Some("a.py".into()),
        side: Some(Side::Head),
        line: Some(line),
        pass: Some("correctness".into()),
        fix: Some(Fix::new(line, line, ["guard"])),
        ..Finding::new(message.into(), "correctness/logic", Severity::MustFix, message)
    };
    let passes = vec![PassReport { outcome, ..PassReport::running("correctness") }];
    Review { findings: findings.iter().map(finding).collect(), passes, ..Review::default() }
}

#[test]
fn confidence_counts_only_the_passes_that_could_see() {
    let (fixed, stays, rare, new) = ("divides by zero", "leaks the handle", "wrong rounding mode", "swallows errors");
    let old: String = (1..=60).map(|line| format!("line {line}\n")).collect();
    let mut merger = Merger::new();
    merger.add(&pass(PassOutcome::Accepted, &[(1, fixed), (30, stays), (60, rare)]));
    let edited = old.replacen("line 1\n", &"guard\n".repeat(21), 1);
    merger.edited(&"a.py".into(), &LineMap::new(old.as_bytes(), edited.as_bytes()), &[fixed]);
    merger.add(&pass(PassOutcome::Accepted, &[(20, new), (50, stays)]));
    merger.add(&pass(PassOutcome::FellBack, &[]));
    merger.add(&pass(PassOutcome::Accepted, &[(50, stays)]));

    let merged = merger.merged();
    let told =
        merged.iter().map(|each| (&*each.finding.message, &*each.seen_in, each.could_see, each.confidence, each.state));
    let expected: [(_, &[u32], _, _, _); 4] = [
        (stays, &[1, 2, 4], 3, Confidence::High, MergedState::Open),
        (new, &[2], 2, Confidence::Medium, MergedState::Open),
        (rare, &[1], 3, Confidence::Low, MergedState::Open),
        (fixed, &[1], 1, Confidence::High, MergedState::Fixed),
    ];
    assert_eq!(told.collect::<Vec<_>>(), expected);
    assert_eq!(merged[2].finding.line, Some(80));
}

#[test]
fn a_specialist_that_was_not_asked_could_see_nothing_and_other_words_still_merge() {
    let mut merger = Merger::new();
    let without_fix = |mut review: Review| {
        review.findings.iter_mut().for_each(|finding| finding.fix = None);
        review
    };
    merger.add(&pass(PassOutcome::Accepted, &[(10, "An empty list divides by zero")]));
    merger.add(&Review::default());
    let later =
        [(13, "Divides by zero on an EMPTY list"), (11, "It leaks the handle"), (14, "An empty list divides by zero")];
    merger.add(&without_fix(pass(PassOutcome::Accepted, &later)));
    let merged = merger.merged();
    let told: Vec<_> =
        merged.iter().map(|each| (each.finding.line.unwrap(), each.seen_in.len(), each.could_see)).collect();
    assert_eq!(told, [(10, 2, 2), (11, 1, 2), (14, 1, 2)]);
}
