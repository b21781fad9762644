//! The binary, on a pseudo-terminal.

use serde_json::json;

use super::pty::Pty;
use super::*;
use crate::pull_request::assert_says;

/// Ends a line, and fails unless the terminal reads whole lines and echoes them again.
const IS_COOKED: &str = "stty -a | grep -q ' icanon .* echo '";

#[test]
fn a_whole_pull_request_is_read_from_the_list_to_the_sent_review() {
    let repo = shop();
    let (github, outside) = (pull_request(&repo), repo.beside("outside"));
    std::fs::create_dir(&outside).unwrap();
    let cli = signed_in(&outside, &github).env("EDITOR", r#"sh -c 'printf " unit?" >>"$0"'"#);
    let mut pty = Pty::start(&cli, &format!("$SL read >~/out </dev/null && {IS_COOKED}"));
    pty.shows("Pull requests that wait").keys("\r").shows("1. test_empty").shows("7 lines left");
    pty.keys("i").shows("Takes a coupon off the total.").keys("G").shows("Can this go below zero?").keys("q");
    pty.keys("tc Why?\u{13}").shows("1 pending comment").keys(" ").shows("6 lines left");
    pty.keys("/- coupon\r").shows("Can this go below zero?").keys("RIt can.\u{13}").shows("2 pending comments");
    pty.keys(" /円\r").shows("2 lines left").shows("def label").keys("cWhich").shows("Which");
    pty.resize(&cli, 120, 30).shows("test_empty").keys("\u{7}").shows("Which unit?").keys("\u{13}");
    pty.shows("3 pending comments").keys(" ").shows("nothing left to read");
    pty.keys("S3")
        .shows("A request for changes to acme/shop#12")
        .shows("reply in the thread at cart.py:9")
        .shows("y sends it");
    assert!(github.take_log().iter().all(|exchange| !exchange.request.is_write()));
    assert_says(&pty.keys("y").shows("Sent, with 3 comments").keys("qq").end(), &["Reviewed 7 of 7 lines"]);

    let (review, resolved) = github.written(|written| (written.reviews[1].clone(), written.resolved.len()));
    let said = |comment: &Value| json!([comment["path"], comment["body"].as_str().unwrap().lines().next()]);
    let mut comments: Vec<Value> = review.comments.iter().map(said).collect();
    comments.sort_by_key(Value::to_string);
    let skipped = "`test_empty` is now skipped Why?";
    assert_eq!(
        json!(comments),
        json!([["cart.py", "It can."], ["label.py", "Which unit?"], ["test_cart.py", skipped]])
    );
    assert_eq!((review.state, resolved), ("CHANGES_REQUESTED", 1));
    assert_eq!(std::fs::read(cli.home().join("out")).unwrap(), b"");
}

#[test]
fn a_signal_gives_the_terminal_back_and_no_ending_loses_typed_text() {
    let repo = shop();
    let github = pull_request(&repo);
    let cli = signed_in(repo.path(), &github);
    let line = format!("sh -c 'echo $$ >~/pid; exec $SL read {PULL}'; {IS_COOKED}");
    let kill = |signal: &str| {
        assert!(cli.program("sh").args(["-c", &format!("kill -{signal} $(cat ~/pid)")]).status().unwrap().success());
    };
    let mut typed = "First".to_owned();
    Pty::start(&cli, &line).shows("1. test_empty").keys("cFirst\u{3}").end();
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut pty = Pty::start(&cli, &line);
        pty.shows(&typed).keys(&format!(" {signal}"));
        typed += &format!(" {signal}");
        pty.shows(&typed);
        kill(signal);
        assert_says(&pty.end(), &["not saved as a comment: 1 text"]);
    }
    let mut pty = Pty::start(&cli, &format!("{line}; $SL read {PULL}"));
    pty.shows(&typed).keys(" KILL").shows("QUIT KILL");
    kill("KILL");
    pty.shows("You were writing this").keys("\u{13}").shows("1 pending comment").keys("q").end();
    assert_says(&cli.run(&["comment"]).success(), &["First TERM INT HUP QUIT KILL"]);
}

/// The test runs itself on the terminal, since no input makes the binary panic.
#[test]
fn a_panic_on_any_thread_gives_the_terminal_back_before_it_is_reported() {
    if std::env::var_os("TAKES_THE_TERMINAL").is_some() {
        let mut screen = second_look_cli::reader::Screen::find().unwrap();
        screen.enter().unwrap();
        assert!(std::thread::spawn(|| panic!("a worker failed")).join().is_err() && screen.must_end());
        // Dropping the screen would give the terminal back too.
        std::process::exit(0);
    }
    let repo = Repo::new();
    let cli = Cli::at(repo.path()).env("TAKES_THE_TERMINAL", std::env::current_exe().unwrap().to_str().unwrap());
    let line = format!("\"$TAKES_THE_TERMINAL\" --nocapture a_panic_on_any_thread && {IS_COOKED}");
    assert_says(&Pty::start(&cli, &line).end(), &["a worker failed"]);
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_until_fg() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    let mut pty = Pty::start(&cli, "PS1=ready: bash --norc --noediting");
    pty.shows("ready:").keys("$SL read main...topic\n").shows("1. test_empty").keys("\u{1a}").shows("Stopped");
    assert!(pty.is_given_back());
    pty.keys("fg; exit\n").shows("1. test_empty").keys(" ").shows("6 lines left").keys("q").end();
}

#[test]
fn the_file_opens_at_the_line_and_its_edit_shows() {
    let repo = shop();
    repo.git(&["reset", "-q", "main"]);
    let cli = Cli::at(repo.path()).env("EDITOR", r#"sh -c 'sed -i "${0#+}s/coupon/voucher/" "$1"'"#);
    let mut pty = Pty::start(&cli, "$SL read");
    pty.shows("7 lines left").keys("/- coupon\r").shows("9»+ return").keys("o").shows("in items) - voucher");
    pty.shows("total(items, coupon=0)").keys("q").end();
}

#[test]
fn no_color_is_obeyed() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    for (line, has_colour) in [("$SL read", true), ("NO_COLOR=1 $SL read", false), ("$SL read --color never", false)] {
        let mut pty = Pty::start(&cli, line);
        let screen = pty.shows("@pytest.mark.skip").screen();
        let mut cells = (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
        assert_eq!(cells.any(|cell| cell.fgcolor() != vt100::Color::Default), has_colour, "{line}");
        pty.keys("q").end();
    }
}

#[test]
fn with_no_terminal_it_names_the_printed_diff() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    let output = cli.program("setsid").args(["--wait", env!("CARGO_BIN_EXE_second-look"), "read"]).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["needs a terminal", "second-look review --diff"]);
    assert_says(&Pty::start(&cli, "! TERM=dumb $SL read").end(), &["needs a terminal"]);
}

#[test]
fn a_program_that_starts_the_reader_gets_the_comments_on_stdout() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    let mut pty = Pty::start(&cli, "$SL read --branch >~/out");
    pty.shows("1. test_empty").keys("/- coupon\r").shows("def total").keys("cNever below zero.\u{13}");
    pty.shows("1 pending comment").keys("y").shows("The comments are copied").keys("q").end();
    let printed = std::fs::read_to_string(cli.home().join("out")).unwrap();
    assert_eq!(printed, cli.run(&["comment", "list", "--format", "markdown"]).success());
    assert_says(&printed, &["`cart.py:9`", "- coupon", "Never below zero."]);
}
