//! Whole screens, and their colours.

use crossterm::event::Event;
use insta::assert_snapshot;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use second_look_cli::reader::Message;

use super::*;

#[test]
fn a_branch_is_pinned_at_each_width() {
    let repo = shop();
    let user = User::at(&repo);
    assert_snapshot!("small", user.read("main...topic", SMALL).screen());
    assert_snapshot!("with-list", user.read("main...topic", (110, 20)).find("coupon").screen());
    assert_snapshot!("side-by-side", user.read("main...topic", WIDE).find("coupon").screen());
    assert_snapshot!("keys", user.read("main...topic", (80, 30)).keys("?").screen());
}

#[test]
fn a_pull_request_is_pinned() {
    let repo = shop();
    let github = pull_request(&repo);
    let user = User::new(signed_in(repo.path(), &github));
    let mut reading = user.read(PULL, SMALL);
    assert_snapshot!("comment", reading.find("- coupon").keys("jrOnly with a large coupon.").screen());
    assert_snapshot!("remarks", reading.keys("\u{13}L").screen());
    reading.keys("\u{1b}i").tell(Message::Input(Event::Resize(80, 40)));
    assert_snapshot!("overview", reading.screen().replace(&github.url(), "https://github.example"));
}

/// The cells whose text, from the first, is `text`.
fn cells(reading: &Reading<'_>, text: &str) -> Vec<Cell> {
    let frame = reading.0.frame();
    let is_it = |cells: &&[Cell]| cells.iter().map(Cell::symbol).collect::<String>() == text;
    frame.content.windows(text.len()).find(is_it).unwrap_or_else(|| panic!("{}", reading.screen())).to_vec()
}

#[test]
fn changed_words_and_syntax_stand_out_on_dark_and_on_light() {
    let repo = shop();
    for (background, is_light) in [(Theme::DARK, false), (Theme::LIGHT, true)] {
        let user = User { theme: Theme::On { background, is_true: true }, ..User::at(&repo) };
        let mut reading = user.read("main...topic", SMALL);
        let line = cells(reading.find("coupon"), "def total(items, coupon=0)");
        let (keyword, name, same, changed) = (&line[0], &line[4], &line[10], &line[18]);
        assert!(keyword.fg != name.fg && name.fg != same.fg && keyword.fg != same.fg);
        assert!(same.bg == keyword.bg && same.bg != changed.bg);
        assert!(matches!(changed.bg, Color::Rgb(red, green, _) if green > red && (green > 160) == is_light));
        assert_eq!(cells(&reading, "if not items")[0].bg, Color::Reset);
    }
}

#[test]
fn without_colour_changed_words_still_stand_out() {
    let repo = shop();
    let user = User::at(&repo);
    let mut reading = user.read("main...topic", WIDE);
    let line = cells(reading.find("coupon"), "items, coupon");
    assert!(!line[0].modifier.contains(Modifier::REVERSED) && line[8].modifier.contains(Modifier::REVERSED));
    assert!(reading.0.frame().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
}

#[test]
fn lines_show_before_their_files_are_parsed() {
    let repo = shop();
    let user = User { theme: Theme::On { background: Theme::DARK, is_true: true }, ..User::at(&repo) };
    let mut reading = user.start(Target::named("topic~"), SMALL);
    while reading.0.reader.is_loading() {
        assert!(reading.0.step());
    }
    let (plain, keyword) = (reading.screen(), cells(&reading, "def total")[0].fg);
    reading.0.settle();
    assert!(keyword == Color::Reset && cells(&reading, "def total")[0].fg != Color::Reset);
    assert_eq!(reading.screen(), plain);
}

#[test]
fn long_and_wide_lines_wrap_and_lose_nothing() {
    let (repo, line) = (Repo::new(), "合計 total🙂 ".repeat(30) + "end");
    repo.write("a.txt", "old\n").commit("First");
    repo.write("a.txt", format!("{line}\n")).commit("Second");
    let user = User::at(&repo);
    for (size, keys) in [(SMALL, ""), ((81, 24), "|"), (WIDE, "")] {
        let screen = user.read("HEAD", size).keys(keys).screen();
        assert_eq!(["合", "計", "🙂"].map(|each| screen.matches(each).count()), [30; 3], "{screen}");
        assert!(screen.contains("end") && screen.lines().all(|row| row.width() <= usize::from(size.0)), "{screen}");
    }
}

#[test]
fn others_text_stays_text_and_secrets_stay_hidden() {
    let (hostile, secret) =
        ("a\u{1b}[2J\u{9b}\u{202e}\u{7}b", format!("{}p_Zk3vX9wLp2RtY7uNc4HdJ6sAe1GfB0oKiM8q", "gh"));
    let (repo, github) = (Repo::new(), GitHub::new());
    repo.commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    let path = if cfg!(unix) { format!("{hostile}.py") } else { "a.py".to_owned() };
    repo.write(&path, format!("x = '{hostile}'\nauth = \"{secret}\"\n")).commit(hostile);
    github.host(SHOP, &repo);
    github.open(SHOP, 12, "main", &repo);
    github.edit_pull(SHOP, 12, |pull| {
        (pull.title, pull.body) = (hostile.to_owned(), Some(format!("{hostile} {secret}")));
        let (id, body) = ("T1".to_owned(), format!("{hostile} {secret}"));
        pull.context.threads = vec![testkit::github::Thread { id, path, line: Some(1), body, ..Default::default() }];
    });
    let user = User::new(signed_in(repo.path(), &github));
    for keys in ["", "\t", "W", "i", "L", "C", "c", "Gs", "Gkkc"] {
        let screen = user.read(PULL, (120, 40)).keys(keys).screen();
        assert!(screen.contains("<U+202E>") && !screen.contains(&secret[4..16]), "{keys}: {screen}");
        assert!(!screen.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']), "{keys}: {screen:?}");
    }
}

#[test]
fn no_keys_at_any_size_break_it() {
    let repo = shop();
    let github = pull_request(&repo);
    let user = User::new(signed_in(repo.path(), &github));
    let keys: Vec<char> =
        "jjkkgG{}[]]tTxX%  mu\r\r+-wW|\t/nNfUcvhlsCrRediLa?1\u{1b}\u{1b}\u{1b}\u{4}\u{15}\u{13}".chars().collect();
    let (mut random, mut reading) = (fastrand::Rng::with_seed(7), user.read(PULL, SMALL));
    for _ in 0..3000 {
        match random.usize(..20) {
            0 => reading.0.tell(Message::Input(Event::Resize(random.u16(..200), random.u16(..40)))),
            1 => reading.0.tell(Message::Input(Event::Resize(random.u16(..12), random.u16(..6)))),
            2..8 => _ = reading.0.step(),
            8 => reading.0.settle(),
            _ => reading.0.press(keys[random.usize(..keys.len())]),
        }
        reading.0.frame();
    }
    reading.tell(Message::Input(Event::Resize(80, 24))).keys(&"\u{1b}".repeat(20)).shows("acme/shop#12 Coupons");
    assert!(github.take_log().iter().all(|exchange| !exchange.request.is_write()));
}

#[test]
fn a_rule_s_advice_is_given_once_unless_the_cursor_asks() {
    let repo = Repo::new();
    repo.write("a.py", "def a():\n    pass\n").commit("Start");
    repo.write("a.py", "def a():\n    b()  # noqa\n    c()  # noqa\n").commit("Edit");
    let user = User::at(&repo);
    let mut reading = user.read("HEAD", (80, 30));
    assert_eq!(["", "tt"].map(|keys| reading.keys(keys).screen().matches("Why:").count()), [1, 2]);
}
