//! What a review prints when it is piped.

use std::process::Stdio;

use testkit::Repo;

use crate::harness::Cli;

pub fn edited() -> Repo {
    let repo = Repo::new();
    repo.write("web/cart.py", "def total(items):\n    return sum(items)\n").write("docs/a.txt", "a\n").commit("First");
    repo.write("web/cart.py", "def total(items):\n    return sum(items) + 1\n").commit("Add one");
    repo
}

#[test]
fn a_place_opens_from_the_current_folder() {
    let repo = edited();
    for (folder, arguments, place) in [
        ("repo", &[][..], "web/cart.py:2"),
        ("repo/web", &[], "cart.py:2"),
        ("repo/docs", &[], "../web/cart.py:2"),
        ("", &["--repo", "repo/docs"], "repo/web/cart.py:2"),
    ] {
        let text = Cli::at(repo.beside(folder)).run(&[&["review", "HEAD"], arguments].concat()).success();
        assert!(text.contains(&format!(" 1. total in {place}  +1 -1\n")), "{text}");
    }
}

#[test]
fn the_opening_names_what_was_compared_and_passed_over() {
    let repo = edited();
    let cli = Cli::at(repo.path());
    let run = cli.run(&["review"]);
    assert_eq!(run.stderr, "");
    let text = run.success();
    assert!(
        text.starts_with("Add one\nCompared: the last commit ") && text.contains("\nPassed over: staged"),
        "{text}"
    );
    assert!(text.contains("\n2 changed lines: ") && !text.contains('\u{1b}'), "{text}");
    assert!(
        cli.run(&["review", "HEAD..HEAD", "--fail-on", "suggestion"]).success().ends_with("\nNo changes to review.\n")
    );
}

#[test]
fn the_diff_shows_numbers_endings_and_long_lines() {
    let repo = Repo::new();
    repo.write("a.txt", "same\nending\n\tlast\n").commit("First");
    repo.write("a.txt", "same\nending\r\n\tlast").write("long.txt", "x".repeat(1500) + "\n").commit("Second");
    let cli = Cli::at(repo.path());
    let text = cli.run(&["review", "HEAD", "--diff"]).success();
    let lines =
        "    1   same\n    2 - ending\n    3 - \tlast\n    2 + ending<U+000D>\n    3 + \tlast\n      \\ no line break";
    assert!(text.contains(lines) && text.contains("x … 500 more characters"), "{text}");
    assert!(cli.run(&["review", "HEAD", "--diff", "--all"]).success().contains(&"x".repeat(1500)));
    assert_eq!(cli.review(&["HEAD", "--diff"])["excerpts"].as_array().unwrap().len(), 2);
    assert!(cli.review(&["HEAD"]).get("excerpts").is_none());
    assert!(cli.run(&["review", "--diff", "--format", "sarif"]).failure(2).contains("--diff"));
}

#[cfg(unix)]
#[test]
fn hostile_code_paths_titles_and_arguments_are_shown_and_never_obeyed() {
    let hostile = "a\u{1b}[2J\u{9b}\u{202e}\u{7}b";
    let repo = Repo::new();
    repo.write(format!("{hostile}\n.py"), format!("x = '{hostile}\r'\n```\n<b>\n")).commit(hostile);
    let cli = Cli::at(repo.path());
    let is_safe = |text: &str| !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}', '\r']);
    for format in ["human", "json", "markdown"] {
        let text = cli.run(&["review", "HEAD", "--diff", "--format", format]).success();
        assert!(is_safe(&text) && text.to_lowercase().matches("202e").count() >= 3, "{text:?}");
        assert!(format != "markdown" || text.ends_with("\n+```\n+<b>\n````\n"), "{text}");
    }
    let errors = [(1, "--repo"), (1, "--patch"), (1, "--"), (2, "--format")];
    for (status, flag) in errors {
        let text = cli.run(&["review", flag, hostile]).failure(status);
        assert!(is_safe(&text) && text.starts_with("error: "), "{text:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let repo = edited();
    let cli = Cli::at(repo.path());
    for arguments in
        [&["review", "--diff"][..], &["review", "--format=json"], &["snapshot"], &["completions", "zsh"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = cli.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let repo = edited();
    let output =
        Cli::at(repo.path()).command(&["review"]).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the result"));
}

#[test]
fn bash_completes_a_flag() {
    let cli = Cli::at(std::env::temp_dir());
    let script = cli.run(&["completions", "bash"]).success();
    let ask = "f=$(complete -p second-look | sed 's/.*-F \\([^ ]*\\).*/\\1/'); COMP_WORDS=(second-look review --fai); COMP_CWORD=2; $f second-look --fai review; echo $COMPREPLY";
    let output = cli.program("bash").arg("-c").arg(format!("{script}\n{ask}")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--fail-on\n");
}
