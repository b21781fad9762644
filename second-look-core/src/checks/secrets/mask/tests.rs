//! What is hidden of a whole change, and what its ids give away.

use super::*;
use crate::show::excerpt::{Values, excerpts_with};
use crate::testing::snapshot;
use crate::{Gate, Options, Review, SessionOptions, review};

const WEAK: &str = "Tr0ubZZJRX6F!9";

fn token(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    ["gh", "p_"].concat() + &(0..36).map(|_| random.alphanumeric()).collect::<String>()
}

fn reviewed(change: &Change) -> Review {
    Review { timings: Default::default(), ..review(change, &Options::new()).unwrap() }
}

fn lines(values: Values, change: &Change) -> String {
    let review = reviewed(change);
    let parts: Vec<_> = review.parts.iter().collect();
    let excerpts = excerpts_with(values, change, &review, &parts, 3, &Cancel::new()).unwrap();
    excerpts
        .iter()
        .flat_map(|excerpt| &excerpt.passages)
        .flat_map(|passage| &passage.lines)
        .map(|line| &*line.text)
        .collect()
}

fn sent(change: &Change) -> String {
    let review = reviewed(change);
    let gate = Gate::new(change, &review, &SessionOptions::new()).unwrap();
    gate.diff(&review, &review.parts.iter().collect::<Vec<_>>(), 3).unwrap().concat()
}

#[test]
fn equal_values_have_equal_numbers_for_every_reader() {
    let (old, new) = (token(1), token(2));
    let head = [("a.py", &*format!("a('{new}')\n")), ("b.py", &format!("b('{old}', '{new}')\n"))];
    let change =
        Change::new(snapshot(&[("a.py", &format!("a('{old}')\n"))]), snapshot(&head)).title(format!("Use {new}"));
    let [first, second] = [1, 2].map(|number| format!("[redacted {number}: token, 40 chars]"));
    for shown in [lines(Values::Hidden, &change), sent(&change)] {
        for line in [format!("a('{first}')"), format!("a('{second}')"), format!("b('{first}', '{second}')")] {
            assert!(shown.contains(&line), "{shown}");
        }
    }
    assert_eq!(reviewed(&change).title, Some(format!("Use {second}")));
    assert_eq!(reviewed(&change.clone().compared(format!("the branch {new}"))).compared, "the branch [redacted]");
    assert!(lines(Values::Revealed, &change).contains(&format!("b('{old}', '{new}')")));
}

#[test]
fn a_value_that_is_found_once_is_hidden_everywhere() {
    let filler = "    step()\n".repeat(60);
    let long = |call: &str| {
        format!("def run():\n    {call}\n{filler}    if the_mode_now == \"{WEAK}\":\n        {call}\n{filler}")
    };
    let (old, new) = (long("one()"), long("two()"));
    let files = [
        ("a.py", &*format!("DB_PASSWORD = \"{WEAK}\"\n")),
        ("b.test.js", &format!("it.only('takes {WEAK}', () => {{ run(1) }})\n")),
        ("c.md", &format!("Type {}\u{200b}{} there.\n", &WEAK[..4], &WEAK[4..])),
        ("d.py", &new),
    ];
    let change =
        Change::new(snapshot(&[("d.py", &old)]), snapshot(&files)).title(WEAK).description(format!("Is {WEAK}."));
    let all = [serde_json::to_string(&reviewed(&change)).unwrap(), lines(Values::Hidden, &change), sent(&change)];
    assert!(all[0].contains("run at `if the_mode_now"), "{}", all[0]);
    assert!(all.iter().all(|shown| !shown.contains("Tr0u") && !shown.contains("JRX6")), "{all:#?}");
}

#[test]
fn a_password_that_is_a_common_word_does_not_hide_that_word() {
    let files = [("a.py", "password = \"postgres\"\n"), ("b.py", "import postgres\ndriver(\"postgres\")\n")];
    assert!(sent(&Change::new(snapshot(&[]), snapshot(&files))).contains("driver(\"postgres\")"));
}

#[test]
fn masking_again_leaves_marks_alone_and_hides_what_follows_one() {
    let masker = Masker::default();
    let once =
        masker.text(Reader::Model, &format!("DB_PASSWORD={WEAK}\nAuthorization: Bearer {}\n", token(3))).into_owned();
    assert_eq!(with_plain_marks(&once), "DB_PASSWORD=[redacted]\nAuthorization: Bearer [redacted]\n");
    assert_eq!(masker.text(Reader::Model, &once), once);
    assert!(!masker.text(Reader::Model, &format!("[redacted 1: token, 4 chars]{}", token(3))).contains(&token(3)));
}

#[test]
fn a_line_with_marks_reads_as_the_real_one() {
    let shown = "f([redacted], [redacted 2: token, 4 chars])";
    assert!(reads_as(shown, "f(a, b)") && reads_as("x", "x"));
    assert!(!reads_as(shown, "f(a)") && !reads_as(shown, "g(a, b)") && !reads_as("x", "xy"));
}

/// Each id of a change that adds this password, and repeats it where nothing tells what it is.
fn ids(password: &str, salt: Option<u8>) -> Vec<String> {
    let files = [(".env", &*format!("DB_PASSWORD={password}\n")), ("b.py", &format!("go(\"{password}\")\n"))];
    let change = Change::new(snapshot(&[]), snapshot(&files));
    let change = salt.into_iter().fold(change, |change, byte| change.salt(move || vec![byte; 16]));
    let Review { snapshot, files, parts, .. } = reviewed(&change);
    assert_eq!(crate::snapshot_id(&change, &Options::new()).unwrap(), snapshot);
    assert_eq!(lines(Values::Revealed, &change).matches(password).count(), 2);
    let of_files = files.into_iter().filter_map(|file| file.head_id);
    of_files.chain(parts.into_iter().map(|part| part.id)).chain([snapshot]).collect()
}

#[test]
fn no_id_confirms_a_guess_without_the_salt() {
    let differ = |a: Vec<String>, b: Vec<String>| a.len() == 5 && a.iter().all(|id| !b.contains(id));
    assert_eq!(ids("Summer2024!", None), ids("Winter2023!", None));
    assert_eq!(ids("Summer2024!", Some(1)), ids("Summer2024!", Some(1)));
    assert!(differ(ids("Summer2024!", Some(1)), ids("Winter2023!", Some(1))));
    assert!(differ(ids("Summer2024!", Some(1)), ids("Summer2024!", Some(2))));
    assert!(differ(ids("Summer2024!", Some(1)), ids("Summer2024!", None)));
}

#[test]
fn a_change_with_nothing_to_guess_needs_no_salt() {
    for head in ["x = 2\n".to_owned(), format!("TOKEN = \"{}\"\n", token(4))] {
        let change = Change::new(snapshot(&[("a.py", "x = 1\n")]), snapshot(&[("a.py", &head)]));
        assert_eq!(reviewed(&change.clone().salt(|| panic!("the salt was asked for"))), reviewed(&change));
    }
}

#[test]
fn a_weak_password_is_hidden_in_an_environment_file_of_any_name() {
    let change = Change::new(snapshot(&[]), snapshot(&[("vars.staging", "DEBUG=0\nDB_PASSWORD=hunter\n")]));
    assert_eq!(with_plain_marks(&lines(Values::Hidden, &change)), "DEBUG=0\nDB_PASSWORD=[redacted]\n");
}
