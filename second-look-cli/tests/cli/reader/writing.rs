//! Comments, suggestions, replies and dismissals.

use crossterm::event::Event;
use second_look_cli::reader::Message;
use serde_json::json;

use super::*;

const SAVE: &str = "\u{13}";

fn with_pull_request(test: impl FnOnce(&User, &GitHub)) {
    let repo = shop();
    let github = pull_request(&repo);
    test(&User::new(signed_in(repo.path(), &github)), &github);
}

fn last(user: &User) -> Value {
    let comment = user.pending().pop().unwrap();
    let place = &comment["place"];
    json!([place["side"], place["from"], place["to"], comment["body"], comment["suggestion"]])
}

#[test]
fn a_comment_goes_on_a_line_or_a_range_of_either_side() {
    with_pull_request(|user, _| {
        let mut reading = user.read(PULL, SMALL);
        reading.find("coupon=0").keys("kcOld").keys(SAVE).shows("pending comment 1");
        assert_eq!(last(user), json!(["base", 5, 5, "Old", null]));
        reading.find("coupon=0").keys("vjjcNew\rlines").keys(SAVE).shows("pending comment 2, on 5-7");
        assert_eq!(last(user), json!(["head", 5, 7, "New\nlines", null]));
        reading.keys("|").find("- coupon").keys("hcLeft").keys(SAVE).shows("3 pending comments");
        assert_eq!(last(user), json!(["base", 9, 9, "Left", null]));
    });
}

#[test]
fn a_suggestion_starts_from_the_lines_and_can_be_edited_removed_and_brought_back() {
    with_pull_request(|user, _| {
        let mut reading = user.read(PULL, SMALL);
        reading.find("coupon=0").keys("s  # cents").keys(SAVE);
        assert_eq!(last(user), json!(["head", 5, 5, "", "def total(items, coupon=0):  # cents\n"]));
        reading.keys("e!").keys(SAVE).keys("d").lacks("# cents");
        assert_eq!(user.pending(), [Value::Null; 0]);
        reading.keys("u").shows("# cents!");
        assert_eq!(last(user)[4], "def total(items, coupon=0):  # cents!\n");
        reading.keys("ks").shows("A suggestion replaces lines of the new side.");
    });
}

#[test]
fn a_finding_is_dismissed_raised_again_and_made_a_comment() {
    with_pull_request(|user, _| {
        let mut reading = user.read(PULL, SMALL);
        reading.keys("t").is_on("should fix F1 test/skipped").keys("d").lacks("is now skipped");
        assert_eq!(user.saved()["findings"], json!([]));
        reading.keys("utc Why?").keys(SAVE);
        assert_eq!(last(user)[3], "`test_empty` is now skipped Why?");
    });
}

#[test]
fn typed_text_outlasts_a_resize_being_put_aside_and_a_crash() {
    with_pull_request(|user, _| {
        let mut reading = user.read(PULL, SMALL);
        reading.find("coupon=0").keys("cHalf a").tell(Message::Input(Event::Resize(WIDE.0, WIDE.1))).keys(" thought");
        reading.keys("\u{1b}").shows("not saved").shows("Half a thought").keys("c,");
        drop(reading);
        assert_eq!(user.pending(), [Value::Null; 0]);

        user.read(PULL, SMALL).shows("Comment on cart.py:5").is_on("5 + def total").keys(" finished").keys(SAVE);
        assert_eq!(last(user), json!(["head", 5, 5, "Half a thought, finished", null]));
        user.read(PULL, SMALL).lacks("Comment on").keys("L").lacks("not saved");
    });
}

#[test]
fn nothing_is_sent_but_what_the_preview_showed() {
    with_pull_request(|user, github| {
        let has_written = || github.take_log().iter().any(|exchange| exchange.request.is_write());
        let mut reading = user.read(PULL, SMALL);
        reading.keys("C1Looks fine").keys(SAVE).keys("S1").shows("Looks fine").keys("\ry").keys("S1n");
        assert!(!has_written());

        reading.keys("S2").shows("y sends it");
        user.cli.run(&["comment", "add", "-m", "Unseen"]).success();
        reading.keys("y").lacks("Sent");
        assert!(!has_written() && user.pending().len() == 2);
        reading.keys("S2").shows("Unseen").keys("y").shows("Sent");
        assert_eq!(github.written(|written| written.reviews[1].state), "APPROVED");
    });
}

#[test]
fn the_printed_diff_has_threads_and_pending_comments_under_their_lines() {
    with_pull_request(|user, _| {
        user.read(PULL, SMALL).find("- coupon").keys("RNo.").keys(SAVE);
        let under = "in items) - coupon ^ open thread: │ reviewer: Can this go below zero? ^ pending reply 1, which resolves it: │ No.";
        crate::pull_request::assert_says(&user.cli.run(&["show", "--diff"]).success(), &[under]);
    });
}

#[test]
fn a_comment_on_a_local_change_follows_an_edit_and_is_kept_open_or_resolved() {
    let repo = shop();
    repo.git(&["reset", "-q", "main"]);
    let user = User::at(&repo);
    let mut reading = user.open(Target::Worktree, (80, 40));
    reading.find("- coupon").keys("cStop at zero").keys(SAVE).keys("m");
    let cart = std::fs::read_to_string(repo.path().join("cart.py")).unwrap();
    repo.write("cart.py", cart.replace("- coupon", "- min(coupon, 5)"));
    reading.keys("\u{12}").shows("min(coupon, 5)").shows("Stop at zero").shows("its lines have changed");
    reading.keys("gtK").shows("Stop at zero").lacks("its lines have changed").keys("R").lacks("Stop at zero");
    assert!(user.pending().is_empty());
}

/// Starts a comment on line 9 of an uncommitted `cart.py`, and then edits that file.
fn while_writing(edit: impl FnOnce(String) -> String, test: impl FnOnce(&User, &mut Reading<'_>)) {
    let repo = shop();
    repo.git(&["reset", "-q", "main"]);
    let user = User::at(&repo);
    let mut reading = user.open(Target::Worktree, (80, 40));
    reading.find("- coupon").keys("cStop at zero");
    repo.write("cart.py", edit(std::fs::read_to_string(repo.path().join("cart.py")).unwrap()));
    test(&user, &mut reading);
}

#[test]
fn a_comment_is_saved_on_its_line_though_the_file_changed_while_it_was_typed() {
    let edits = [
        ("import math\n", "import math\nimport os\nimport re\n", 11),
        ("return 0\n", "return 0\n    check(items)\n", 10),
        ("- coupon", "- min(coupon, 5)", 9),
    ];
    for (old, new, line) in edits {
        while_writing(
            |cart| cart.replace(old, new),
            |user, reading| {
                reading.keys(SAVE).shows("The change has moved on").shows("pending comment 1");
                assert_eq!(last(user), json!(["head", line, line, "Stop at zero", null]));
            },
        );
    }
}

#[test]
fn text_that_is_put_aside_follows_its_line() {
    while_writing(
        |cart| format!("import os\nimport re\n{cart}"),
        |user, reading| {
            reading.keys("\u{1b}\u{12}").find("- coupon").keys("c").shows("Comment on cart.py:11").keys(SAVE);
            assert_eq!(last(user), json!(["head", 11, 11, "Stop at zero", null]));
        },
    );
}

#[test]
fn a_comment_whose_line_is_gone_still_quotes_it() {
    let line = "    return sum(item.price for item in items) - coupon";
    while_writing(
        |cart| cart.replace(&format!("{line}\n"), ""),
        |user, reading| {
            reading.keys(SAVE).keys("t").shows("Stop at zero").shows("Since then");
            assert_eq!(user.pending()[0]["quote"], json!([line]));
        },
    );
}

#[test]
fn a_text_is_on_the_line_that_was_shown_though_its_file_changed_before_its_first_letter() {
    let repo = shop();
    repo.git(&["reset", "-q", "main"]);
    let user = User::at(&repo);
    let mut reading = user.open(Target::Worktree, (80, 40));
    reading.find("- coupon").keys("c");
    repo.write("cart.py", format!("import os\n{}", std::fs::read_to_string(repo.path().join("cart.py")).unwrap()));
    reading.keys("Stop at zero");
    drop(reading);
    user.open(Target::Worktree, (80, 40)).shows("Comment on cart.py:10").keys(SAVE);
    assert_eq!(last(&user), json!(["head", 10, 10, "Stop at zero", null]));
}

#[test]
fn text_that_is_put_aside_stays_aside_and_outlasts_the_comment_that_it_edits() {
    with_pull_request(|user, _| {
        let mut reading = user.read(PULL, SMALL);
        reading.find("coupon=0").keys("cOld").keys(SAVE).keys("e");
        user.cli.run(&["comment", "remove", "1"]).success();
        reading.keys("er").shows("Comment on the whole review").keys("\u{1b}");
        drop(reading);
        user.read(PULL, SMALL).lacks("Ctrl-S").shows("L lists it").keys("L1").keys(SAVE);
        assert_eq!(last(user), json!([null, null, null, "Older", null]));
    });
}

#[test]
fn an_error_that_starts_with_a_path_gets_no_capital() {
    use second_look_engine::{Error, ErrorKind};
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.read("main...topic", SMALL);
    for (message, shown) in [("pay.py is gone", "pay.py is gone"), ("the file is gone", "The file is gone")] {
        reading.tell(Message::Edited(Err(Error::new(ErrorKind::NotFound, message)))).shows(shown);
    }
}
