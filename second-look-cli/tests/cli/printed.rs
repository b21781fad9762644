//! The printed diff: its colour, what takes no room in it, and asking for less of it.

use testkit::Repo;
use testkit::github::GitHub;

use crate::harness::{Cli, paths};
use crate::pull_request::assert_says;

/// A branch of two commits. The first edits both ends of `Cart.total`, and the second edits `docs/tax.md`.
fn branch() -> Repo {
    let steps: String = (1..=12).map(|step| format!("        amount += self.step_{step}\n")).collect();
    let cart = format!("class Cart:\n    def total(self):\n        amount = 0\n{steps}        return amount\n");
    let repo = Repo::new();
    repo.write("web/cart.py", &cart).write("docs/tax.md", "Tax is a fifth.\n").commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("web/cart.py", cart.replace("= 0", "= self.fee").replace("return amount", "return round(amount)"));
    repo.commit("Charge a fee\n\nEvery cart pays it once.");
    repo.write("docs/tax.md", "Tax is a quarter.\n").commit("Raise the tax");
    repo
}

#[test]
fn the_author_is_heard() {
    let (repo, secret) = (branch(), format!("{}p_Zk3vX9wLp2RtY7uNc4HdJ6sAe1GfB0oKiM8q", "gh"));
    let cli = Cli::at(repo.path());
    assert_says(&cli.run(&["review", "HEAD~"]).success(), &["│ Every cart pays it once."]);
    let last = repo.commit(&format!("Drop {secret}"));
    let range = cli.run(&["review", "main..topic"]).success();
    assert_says(&range, &[" Charge a fee ", &format!(" Raise the tax {last:.7} Drop [redacted")]);
    assert!(!cli.review(&["main..topic"]).to_string().contains(&secret[4..16]));
}

#[test]
fn a_short_function_is_whole_unless_no_context_is_asked_for() {
    let repo = branch();
    let cli = Cli::at(repo.path());
    let steps =
        |flags: &[&str]| cli.run(&[&["review", "HEAD~"], flags].concat()).success().matches("self.step_").count();
    assert_eq!([&["--diff"][..], &["-U0"], &["--context", "1"]].map(steps), [12, 0, 12]);
}

#[test]
fn marked_parts_take_no_room_and_next_is_the_first_unread() {
    let repo = branch();
    let cli = Cli::at(repo.path());
    let shown = |arguments: &[&str]| {
        let text = cli.run(arguments).success();
        ["self.fee", "a quarter"].map(|line| text.contains(line))
    };
    assert_eq!(shown(&["review", "main..topic", "--diff"]), [true, true]);
    assert_eq!(["next", "total", "Cart.total"].map(|name| shown(&["show", name])), [[true, false]; 3]);
    cli.run(&["mark", "total"]).success();
    assert_eq!([shown(&["show", "--diff"]), shown(&["show", "next"])], [[false, true]; 2]);
    cli.run(&["mark", "--all"]).success();
    assert_eq!([shown(&["show", "--diff"]), shown(&["show", "--diff", "--all"])], [[false; 2], [true; 2]]);
    assert_says(&cli.run(&["show", "next"]).failure(1), &["no part is left to read"]);
}

#[test]
fn paths_narrow_a_review_which_says_what_it_left_out() {
    let repo = branch();
    let cli = Cli::at(repo.path().join("web"));
    assert_eq!(paths(&cli.review(&["main..topic", "--", "../docs"])), ["docs/tax.md"]);
    assert_says(
        &cli.run(&["review", "main..topic", "--", "."]).success(),
        &["only in web", "1 changed file is left out"],
    );
    assert_says(&cli.run(&["show", "--diff"]).success(), &["self.fee"]);
    cli.run(&["mark", "--all"]).success();
    assert_eq!(cli.review(&["main..topic"])["memory"]["markedLines"], 4);
    assert_says(&cli.run(&["review", "main..topic", "--", "crat.py"]).failure(1), &["web/crat.py", "spelling"]);
    assert_says(&cli.run(&["review", "main..topic", "--", "../.."]).failure(1), &["outside the repository"]);
}

#[test]
fn a_narrowed_review_is_not_sent_with_comments_that_it_left_out() {
    let (repo, github) = (branch(), GitHub::new());
    github.host("acme/shop", &repo);
    github.open("acme/shop", 12, "main", &repo);
    let cli = Cli::at(repo.path()).env("GITHUB_API_URL", github.api_url()).env("GH_TOKEN", github.token());
    assert!(!cli.run(&["review", "acme/shop#12"]).success().contains("Pipeline report"));
    cli.run(&["comment", "add", "docs/tax.md:1", "-m", "Since when?"]).success();
    cli.run(&["review", "acme/shop#12", "--", "web"]).success();
    assert_says(&cli.run(&["send", "--yes"]).failure(1), &["Review the whole pull request"]);
    assert!(github.take_log().iter().all(|exchange| !exchange.request.is_write()));
}

#[test]
fn changed_words_and_syntax_are_coloured() {
    let repo = branch();
    let cli = Cli::at(repo.path()).env("SECOND_LOOK_THEME", "dark");
    let text = cli.run(&["review", "HEAD~", "--diff", "--color", "always"]).success();
    let (keyword, added, changed) = ("\u{1b}[38;5;176m", "\u{1b}[48;5;22m", "\u{1b}[48;5;28m");
    assert!(text.contains(&format!("{keyword}{added}return")) && text.contains(&format!("{changed}round")), "{text:?}");
}

#[test]
fn the_lines_to_read_first_are_marked_and_named() {
    let repo = crate::reader::shipping();
    let cli = Cli::at(repo.path());
    let text = cli.run(&["review", "HEAD", "--diff"]).success();
    assert_says(&text, &["» Read first: 5 adds a condition; 8 returns a value", "5»+ ", "6 + ", "8»+ "]);
    let first = serde_json::json!({"path": "ship.py", "side": "head", "from": 5, "to": 5, "why": "adds a condition"});
    assert_eq!(cli.review(&["HEAD"])["parts"][0]["focus"][0], first);
}

#[test]
fn a_notebook_shows_its_source_as_code() {
    let notebook = |count: u32, line: &str| {
        let cell = serde_json::json!({"execution_count": count, "outputs": [], "source": [line, "done()"]});
        serde_json::to_string_pretty(&serde_json::json!({"cells": [cell]})).unwrap()
    };
    let repo = Repo::new();
    repo.write("n.ipynb", notebook(1, "say(\"one\")\n")).commit("Start");
    repo.write("n.ipynb", notebook(2, "say(\"two\u{202e}\")\n")).commit("Run");
    let text = Cli::at(repo.path()).run(&["review", "HEAD", "--diff"]).success();
    assert_says(&text, &["cell 1 in n.ipynb", " say(\"one\")", " say(\"two<U+202E>\")", "counters and outputs"]);
}

#[test]
fn a_part_names_the_tests_of_the_change_that_use_it() {
    let repo = Repo::new();
    repo.write("cart.py", "def total(a):\n    return 0\n").write("tests/test_cart.py", "from cart import total\n");
    repo.commit("Start");
    repo.write("cart.py", "def total(a):\n    return sum(a)\n");
    repo.write("tests/test_cart.py", "from cart import total\ndef test_sum():\n    assert total([1]) == 1\n")
        .commit("Sum");
    assert_says(&Cli::at(repo.path()).run(&["review", "HEAD"]).success(), &["Tested in part 2 (test_sum)"]);
}

/// The review of a commit that writes these files over those, with its space squeezed.
fn review_of(base: &[(&str, String)], head: &[(&str, String)], message: &str, flags: &[&str]) -> String {
    let repo = Repo::new();
    for (files, message) in [(base, "Start"), (head, message)] {
        files.iter().fold(&repo, |repo, (path, text)| repo.write(path, text)).commit(message);
    }
    let text = Cli::at(repo.path()).run(&[&["review", "HEAD"], flags].concat()).success();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_repeated_message_and_a_commit_s_credits_take_no_reading() {
    let (base, head) = ([("a.py", "a = 0\n".to_owned())], [("a.py", "a = b  # noqa\nc = d(1)  # noqa\n".to_owned())]);
    let review =
        |flags| review_of(&base, &head, "Edit\n\nFixed-by: a test.\nSo it is.\n\nSigned-off-by: author", flags);
    let text = review(&[]);
    assert_says(&text, &["a.py:2 the same F2", "Fixed-by: a test. │ So it is. 3 changed lines"]);
    assert_eq!(text.matches("adds the suppression").count(), 1, "{text}");
    assert_says(&review(&["--all"]), &["Signed-off-by: author"]);
}

#[test]
fn an_exception_is_spelled_out_once_and_what_is_left_of_a_part_is_counted() {
    let jobs = |limit: &str, last: &str| {
        let job =
            |n| format!("def job_{n}(size):\n    return size {} {limit} * {n}\n\n\n", if n == 7 { last } else { "<" });
        [("jobs.py", (1..=7).map(job).collect::<String>())]
    };
    for flags in [&[][..], &["--diff"]] {
        let text = review_of(&jobs("old_limit", "<"), &jobs("new_limit", "<="), "Rename", flags);
        assert_says(&text, &["line 26 is the odd one out", "+6 -6 2 to read"]);
        assert_eq!(text.matches("<=` where the edit gives").count(), 1, "{text}");
    }
}

#[test]
fn a_part_that_adds_and_removes_tests_is_changed_test_code_and_is_not_tested() {
    let base = [("test_a.py", "def test_old():\n    assert stock() == 0\n".to_owned())];
    let head = "def order():\n    return [1]\n\n\ndef test_new():\n    assert order()\n";
    let text = review_of(&base, &[("test_a.py", head.to_owned())], "Test", &[]);
    assert!(!text.contains("test code, ") && !text.contains("Tested in"), "{text}");
}
