//! Moving, marking, widening, searching and filtering.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use second_look_cli::reader::Message;

use super::*;

#[test]
fn space_marks_and_goes_on_and_the_commands_know_it() {
    let repo = shop();
    let user = User::at(&repo);
    let marked = || user.saved()["memory"]["marked"].as_array().unwrap().len();
    let mut reading = user.read("main...topic", SMALL);
    reading.shows("7 lines left").shows("1. test_empty").keys(" ").shows("6 lines left").shows("2. ");
    reading.keys("[").shows("✓ reviewed").shows("@pytest.mark.skip").keys("]] ").shows("2. ");
    assert_eq!(marked(), 2);
    reading.keys("u").shows("3. ").lacks("✓ reviewed");
    assert_eq!(marked(), 1);

    let mut again = user.read("main...topic", SMALL);
    again.shows("2. ").keys("  ").shows("nothing left to read").shows("Everything is read.");
    assert_eq!(marked(), 3);
}

#[test]
fn keys_typed_ahead_wait_for_their_lines() {
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.start(Target::named("main...topic"), SMALL);
    " /coupon\r".chars().for_each(|key| reading.0.press(key));
    reading.0.settle();
    reading.is_on("5 + def total(items, coupon=0):").shows("6 lines left");
}

#[test]
fn context_grows_in_steps_to_the_function_and_the_file_around_the_cursor() {
    let (repo, body) = (Repo::new(), (0..40).map(|n| format!("    step_{n}()\n")).collect::<String>());
    let file = format!("import os\n\n\ndef run():\n{body}\n\ndef other():\n    pass\n");
    repo.write("a.py", &file).commit("First");
    repo.write("a.py", file.replace("step_20()", "step_20(fast)")).commit("Second");
    let user = User::at(&repo);
    let mut reading = user.read("HEAD", (80, 70));
    reading.keys("j").shows("step_17").lacks("step_16");
    reading.keys("+").shows("step_10").lacks("step_9(").keys("--").lacks("step_19");
    reading.keys("w").shows("def run").shows("step_39").lacks("import os").lacks("def other");
    reading.keys("W").shows("import os").shows("def other").is_on("25 + step_20(fast)");
    reading.keys("W").lacks("step_16").is_on("25 + step_20(fast)");
}

#[test]
fn the_layout_follows_the_width_and_the_key_and_keeps_the_line() {
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.read("main...topic", SMALL);
    reading.find("- coupon").is_on("9»+ return").tell(Message::Input(Event::Resize(WIDE.0, WIDE.1)));
    reading.is_on("9 - return sum(item.price for item in items) │ 9»+ return");
    assert!(reading.keys("|").cursor().starts_with("9»+ return"), "{}", reading.screen());
}

#[test]
fn search_goes_round_the_parts_and_filters_narrow_them() {
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.read("main...topic", (110, 24));
    reading.keys("/COUPON\r").shows("No line of the listed parts has that.");
    reading.keys("/coupon\r").is_on("5 + def total").keys("n").is_on("9»+ return").keys("n").is_on("5 + def total");
    reading.keys("/円\r").is_on("2 + return").keys("ftest_\r").shows("paths with test_").shows("1 of 1").lacks("label");
    reading.keys("\u{1b}\u{1b}").shows("1 of 3").keys(" U").shows("1 of 2").lacks("test_empty");
}

#[test]
fn the_mouse_opens_a_part_and_picks_a_line() {
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.read("main...topic", (110, 24));
    for text in ["label", "def label"] {
        let screen = reading.screen();
        let (row, column) =
            screen.lines().enumerate().find_map(|(at, row)| Some((at, row.split_once(text)?.0.width()))).unwrap();
        let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
        reading.tell(Message::Input(Event::Mouse(MouseEvent {
            kind,
            column: column as u16,
            row: row as u16,
            modifiers,
        })));
    }
    reading.is_on("1 def label(item):");
}

#[test]
fn commits_open_one_by_one_and_their_marks_count_for_the_whole() {
    let repo = shop();
    let github = pull_request(&repo);
    let outside = repo.beside("outside");
    std::fs::create_dir(&outside).unwrap();
    for (user, target) in [(User::at(&repo), "main...topic"), (User::new(signed_in(&outside, &github)), PULL)] {
        let mut reading = user.read(target, SMALL);
        reading
            .keys(">")
            .shows("commit 1 of 2 Apply coupons")
            .shows("4 lines left")
            .keys(" ")
            .shows("This commit is read.");
        reading.keys(">").shows("commit 2 of 2 Show whole prices").shows("3 lines left");
        reading.keys(">").lacks("commit 2").shows("3 lines left");
        assert_eq!(user.saved()["memory"]["markedLines"], 4);
    }
}

#[test]
fn a_local_change_follows_its_files_and_keeps_the_place() {
    let (repo, edited) = (Repo::new(), CART.replace("grams += item.grams", "grams += item.grams * item.count"));
    repo.write("cart.py", CART).commit("Start");
    repo.write("cart.py", &edited).write("notes.md", "Weigh each item.\n");
    let user = User::at(&repo);
    let mut reading = user.open(Target::Worktree, SMALL);
    reading.find("item.count").is_on("15 + grams");
    repo.write("cart.py", format!("import os\n{edited}")).write("label.py", LABEL);
    // How long it rests between two looks depends on the machine.
    while !reading.tell(Message::Tick).screen().contains("The change has moved on") {}
    reading.is_on("16 + grams += item.grams * item.count").shows("6 lines left");
    reading.keys("UU").shows("Only the parts that are new").keys("\t").shows("label").lacks("notes.md");
}

#[test]
fn with_no_local_change_the_pull_requests_that_wait_are_offered() {
    let repo = shop();
    let github = pull_request(&repo);
    repo.git(&["switch", "-q", "main"]);
    let user = User::new(signed_in(repo.path(), &github));
    let mut reading = user.open(Target::Auto, SMALL);
    reading.shows("acme/shop#12 Coupons contributor asks for your review").keys("\r").shows("1. test_empty");
    assert_eq!(reading.0.reader.whole().pull_request.as_deref(), Some(PULL));
}

#[test]
fn the_lines_to_read_first_are_marked_and_stepped_through() {
    let repo = shipping();
    let user = User::at(&repo);
    let mut reading = user.read("HEAD", SMALL);
    reading.shows("5»+").shows("6 +").keys(")").is_on("if order.weight").shows("Read first, 1 of 2: adds a condition.");
    reading
        .keys(")")
        .is_on("return post")
        .keys(")")
        .is_on("if order.weight")
        .keys("(")
        .shows("2 of 2: returns a value");
}
