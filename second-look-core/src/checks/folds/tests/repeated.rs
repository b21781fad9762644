use super::{Case, each, functions};
use crate::testing::snapshot;
use crate::*;

fn python(bodies: &[String]) -> Case {
    Case::new(&[("shop.py", &functions(bodies))])
}

const SWAP: &str = "-check_equal(order.@, wanted[\"@\"])\n+check_that(wanted[\"@\"]).equals(order.@)";

#[test]
fn an_edit_with_holes_is_one_part_with_one_example() {
    let case = python(&each(SWAP, 5));
    assert_eq!(case.summaries(), ["check_equal($1, $2) becomes check_that($2).equals($1), in 5 places"]);
    assert_eq!(
        case.in_sight(),
        ["-check_equal(order.price, wanted[\"price\"])", "+check_that(wanted[\"price\"]).equals(order.price)"]
    );
    assert_eq!((case.review.parts.len(), case.review.folds[0].places.len()), (1, 5));
    assert!(case.review.parts[0].noise.is_none());
}

#[test]
fn two_places_are_no_pattern() {
    assert_eq!(python(&each(SWAP, 2)).summaries(), [""; 0]);
}

#[test]
fn a_hole_never_stands_for_a_changed_value() {
    let bodies: Vec<String> =
        (1..7).map(|n| format!("-order.retry(limit={n})\n+order.retry(limit={})", n * 7)).collect();
    assert_eq!(python(&bodies).summaries(), [""; 0]);
}

#[test]
fn a_site_with_something_more_comes_first_with_its_difference() {
    let mut bodies = each("-order.ok = old_limit(order.@) < 10\n+order.ok = new_limit(order.@) < 10", 7);
    bodies[4] = "-order.ok = old_limit(order.colour) < 10\n+order.ok = new_limit(order.colour) <= 10".to_owned();
    let case = python(&bodies);
    assert_eq!(case.summaries(), ["old_limit becomes new_limit, in 6 places"]);
    assert_eq!(case.exceptions(), ["shop.py:22 Differs: has `colour) <=` where the edit gives `colour) <`"]);
    assert_eq!(case.review.parts[0].name, "step_4 in shop.py");
    assert!(case.review.parts[0].reason.contains("the odd one out"), "{}", case.review.parts[0].reason);
}

#[test]
fn a_statement_that_is_wrapped_anew_still_follows_the_edit() {
    let mut bodies = each("-order.send(order.@, now)\n+order.send_later(order.@, now)", 4);
    bodies.push("-order.send(order.note, now)\n+order.send_later(\n+    order.note,\n+    now,\n+)".to_owned());
    let case = python(&bodies);
    assert_eq!(case.summaries(), ["order.send becomes order.send_later, in 5 places"]);
    assert_eq!(case.in_sight().len(), 2);
}

#[test]
fn insertions_removals_and_edits_of_several_lines_fold() {
    let folded = |template: &str| python(&each(template, 5)).summaries().join("; ");
    assert_eq!(folded(" order.@ = 1\n+audit.flush(order)"), "audit.flush(order) is added, in 5 places");
    assert_eq!(folded(" order.@ = 1\n-audit.flush(order)"), "audit.flush(order) is removed, in 5 places");
    assert_eq!(
        folded("-handle = acquire(order.@)\n-handle.release()\n+touch(order.@)"),
        "`handle = acquire($1) ⏎ handle.release()` becomes `touch($1)`, in 5 places"
    );
}

#[test]
fn two_edits_on_one_line_are_both_stated() {
    let mut bodies = each("-fetch(order.@)\n+load(order.@)", 4);
    bodies.extend(each("-print(order.@, sys.stderr)\n+print(order.@, log.stream)", 4));
    bodies.push("-print(fetch(order), sys.stderr)\n+print(load(order), log.stream)".to_owned());
    let case = python(&bodies);
    let mut summaries = case.summaries();
    summaries.sort_unstable();
    assert_eq!(summaries, ["fetch becomes load, in 5 places", "sys.stderr becomes log.stream, in 5 places"]);
    assert_eq!(case.in_sight().len(), 4);
}

#[test]
fn a_version_bump_folds_across_files_with_no_grammar() {
    let diffs = each("-@-tool 1.4.2\n+@-tool 1.5.0\n", 4);
    let files: Vec<_> = ["a.cfg", "b.in", "c.txt", "d.lst"].into_iter().zip(diffs.iter().map(String::as_str)).collect();
    let case = Case::new(&files);
    assert_eq!(case.summaries(), ["1.4.2 becomes 1.5.0, in 4 places"]);
    assert_eq!(case.review.parts.len(), 1);
}

#[test]
fn python_s_indentation_is_part_of_the_line() {
    let mut bodies = each(" if order.@:\n     order.count += 1\n-    old_log(order)\n+    new_log(order)", 5);
    bodies[2] = " if order.owner:\n     order.count += 1\n-    old_log(order)\n+new_log(order)".to_owned();
    let case = python(&bodies);
    assert_eq!(case.summaries(), ["old_log becomes new_log, in 4 places"]);
    assert_eq!(case.in_sight().len(), 4);
}

#[test]
fn statements_that_only_leave_their_branch_are_never_a_repeated_edit() {
    let case = python(&each(" if order.@:\n     order.count += 1\n-    log(order.@)\n+log(order.@)", 5));
    assert_eq!(case.summaries(), [""; 0]);
}

#[test]
fn the_old_form_is_found_in_an_unchanged_file_if_the_edit_is_nearly_complete() {
    let edited = functions(each("-order.at = clock.utcnow(order.@)\n+order.at = clock.aware(order.@)", 10));
    let with = |others: usize| {
        let left = functions(each(" order.at = clock.utcnow(order.@)", others));
        Case::new(&[("shop.py", &edited), ("jobs.py", &left), ("notes.md", " Do not call clock.utcnow.\n")])
    };
    let case = with(1);
    assert_eq!(case.exceptions(), ["jobs.py:2 Missed: still has clock.utcnow"]);
    let finding = &case.review.findings[0];
    assert_eq!(finding.rule, "code/missed-edit");
    assert_eq!(finding.message, "clock.utcnow becomes clock.aware in 10 places, but not at jobs.py:2");
    assert!(with(0).review.findings.is_empty() && with(5).review.findings.is_empty());
}

#[test]
fn a_finding_that_repeats_is_said_once_and_stays_in_sight() {
    let case = python(&each(" order.@ = 1\n+audit(order)  # noqa", 5));
    let [finding] = &case.review.findings[..] else { panic!("{:?}", case.review.findings) };
    assert!(finding.message.ends_with("(the same edit gives this in 5 places)"), "{}", finding.message);
    assert_eq!(case.review.folds[0].example[0].from, finding.line.unwrap());
}

#[test]
fn a_fold_never_tells_that_two_secrets_are_equal() {
    let secret = ["hunter", "2-Zx91", "kQ7pL"].concat();
    let case = python(&each(&format!("-order.login(@)\n+order.login(@, password=\"{secret}\")"), 5));
    assert_eq!(case.summaries(), [""; 0]);
}

#[test]
fn a_fold_keeps_its_id_when_its_lines_only_shift() {
    let diff = functions(each(SWAP, 4));
    let id = |lead: &str| Case::new(&[("shop.py", &format!("{lead}{diff}"))]).review.folds[0].id.clone();
    assert_eq!(id(""), id(" import os\n \n"));
}

#[test]
fn byte_order_marks_are_one_edit() {
    let paths = ["a.txt", "b.txt", "c.txt", "d.txt"];
    let side = |mark: &str| {
        let texts = each(&format!("{mark}About the @\n"), 4);
        snapshot(&paths.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    let case = Case::of(Change::new(side("\u{feff}"), side("")));
    assert_eq!(case.summaries(), ["a byte order mark is removed, in 4 places"]);
    assert_eq!(case.review.parts.len(), 1);
}

#[test]
fn a_summary_says_once_that_white_space_changes() {
    let files = ["a.txt", "b.txt", "c.txt"].map(|path| (path, "-g(1);\n+g( 1 );"));
    assert_eq!(Case::new(&files).summaries(), ["only white space changes, in 3 places"]);
}
