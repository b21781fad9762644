//! Stored work and published ids, where a change holds a hidden value.

use std::fs;

use serde_json::json;

use super::*;

/// What the first release stored once all parts of [`with_password`] were marked, and its findings dismissed.
const FIRST_MARKS: &str = r#"{"version":1,"data":{"parts":["19dfa08a5b3d4001","aaa1ed13e0dfa02d"]}}"#;
const FIRST_FINDINGS: &str =
    r#"{"version":1,"data":{"findings":[["4159ac59f122ea43","dismissed"],["7634ae05cdbf9c2c","dismissed"]]}}"#;
const FIRST_SNAPSHOT: &str = "sha256:ccfa90253bf051feb51a54dd1e3b9c9e4fdd497b7e77e5b8b4a17dd126936203";

fn with_password(repo: &Repo, password: &str) {
    repo.write("db.py", format!("DB_PASSWORD = \"{password}\"\n"));
    repo.write("app.py", format!("go(\"{password}\")  # noqa\n")).git(&["add", "."]);
}

fn staged(password: &str) -> (Repo, Cli) {
    let repo = Repo::new();
    repo.write("cart.py", CART).commit("Start");
    with_password(&repo, password);
    let cli = Cli::at(repo.path());
    (repo, cli)
}

fn stored(cli: &Cli) -> String {
    fs::read_dir(&subjects(cli)[0]).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn marks_and_dismissals_of_the_first_release_hold_and_get_salted_keys() {
    let (_repo, cli) = staged("Summer2024!");
    cli.review(&["--staged"]);
    fs::write(subjects(&cli)[0].join("marks.json"), FIRST_MARKS).unwrap();
    fs::write(subjects(&cli)[0].join("findings.json"), FIRST_FINDINGS).unwrap();
    for review in [cli.review(&["--staged", "--no-save"]), cli.review(&["--staged"]), show(&cli, &[])] {
        assert_eq!((marked(&review).len(), &review["findings"]), (2, &json!([])), "{review:#}");
    }
    let (first, now) = ([FIRST_MARKS, FIRST_FINDINGS].concat(), stored(&cli));
    let keys: Vec<&str> = first.split('"').filter(|word| word.len() == 16).collect();
    assert!(keys.len() == 4 && keys.iter().all(|key| !now.contains(key)), "{now}");
}

#[test]
fn a_saved_review_with_plain_ids_still_shows_its_lines() {
    let (repo, cli) = staged("Summer2024!");
    let review = cli.review(&["--staged"]);
    let file = subjects(&cli)[0].join("review.json");
    let mut saved = fs::read_to_string(&file).unwrap().replace(review["snapshot"].as_str().unwrap(), FIRST_SNAPSHOT);
    for each in review["files"].as_array().unwrap() {
        let plain = repo.git(&["hash-object", each["path"].as_str().unwrap()]);
        assert_ne!(each["headId"], plain.trim());
        saved = saved.replace(each["headId"].as_str().unwrap(), plain.trim());
    }
    fs::write(file, saved).unwrap();
    assert_eq!(show(&cli, &[])["stale"], json!(null));
    says(&cli.run(&["show", "--diff"]).success(), "go(\"[redacted 1: password, 11 chars]\")");
}

#[test]
fn an_edit_of_only_a_hidden_value_lapses_marks_and_dismissals() {
    let (repo, cli) = staged("Summer2024!");
    cli.review(&["--staged"]);
    cli.run(&["mark", "--all"]).success();
    cli.run(&["dismiss", "1,2"]).success();
    fs::remove_dir_all(cli.home().join(".cache")).unwrap();
    assert_eq!(marked(&cli.review(&["--staged"])).len(), 2);
    with_password(&repo, "Winter2023!");
    assert!(show(&cli, &[])["stale"].is_string());
    let review = cli.review(&["--staged"]);
    assert_eq!((marked(&review).len(), review["findings"].as_array().unwrap().len()), (0, 2));
}

#[test]
fn a_mark_outlasts_a_secret_that_comes_and_goes_elsewhere_in_its_file() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    cli.run(&["mark", &number(&cli.review(&[]), TOTAL)]).success();
    for more in ["DB_PASSWORD = \"Summer2024!\"\n", ""] {
        repo.write("cart.py", [more, NEW_CART].concat()).commit("Edit");
        assert_eq!(marked(&cli.review(&[])), [TOTAL]);
    }
}

#[test]
fn a_change_has_one_id_in_its_own_repository_and_no_id_in_common_with_a_guess() {
    let (repo, cli) = staged("Summer2024!");
    let id = cli.run(&["snapshot", "--staged"]).success();
    assert_eq!(cli.review(&["--worktree", "--no-save"])["snapshot"], id.trim());
    assert!(!data(&cli).exists());
    repo.commit("Connect");
    let review = cli.review(&["HEAD"]);
    assert_eq!(review["snapshot"], id.trim());

    let (guess, _) = staged("Summer2024!");
    let guessed = cli.review(&["--staged", "--no-save", "--repo", guess.path().to_str().unwrap()]);
    let published = review.to_string() + &cli.run(&["review", "HEAD", "--format", "sarif"]).success() + &stored(&cli);
    for pointer in ["/snapshot", "/files/0/headId", "/files/1/headId", "/parts/0/id", "/parts/1/id"] {
        assert!(!published.contains(guessed.pointer(pointer).unwrap().as_str().unwrap()), "{pointer}");
    }
    assert!(!published.contains(FIRST_SNAPSHOT));
}

#[test]
fn a_value_is_revealed_only_on_the_screen() {
    let (repo, cli) = staged("Summer2024!");
    repo.commit("Switch to Summer2024!");
    for format in ["human", "json", "markdown"] {
        assert!(!cli.run(&["review", "HEAD", "--diff", "--format", format]).success().contains("Summer"), "{format}");
    }
    for command in [&["review", "HEAD", "--reveal"][..], &["show", "--reveal"]] {
        says(&cli.run(command).success(), "go(\"Summer2024!\")");
        says(&cli.run(&[command, &["--format", "markdown"]].concat()).failure(2), "only with --format human");
    }
    assert!(!stored(&cli).contains("Summer"));
    assert!(!cli.run(&["review", "HEAD", "--reveal", "--show-egress"]).success().contains("Summer"));
}

#[test]
fn a_branch_named_after_a_token_is_not_stored_and_keeps_its_work() {
    let (repo, token) = (shop(), ["ghp", "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC2dF4hJ6"].join("_"));
    let (cli, branch) = (Cli::at(repo.path()), format!("fix-{token}"));
    let range = format!("main...{branch}");
    repo.git(&["branch", "-m", &branch]);
    let first = cli.review(&["--branch"]);
    cli.run(&["mark", &number(&first, TOTAL)]).success();
    cli.run(&["comment", "add", "tax.py:2", "-m", "Why a fifth?"]).success();

    // The first release stored the whole name, in a folder of the same digest.
    let (recent, folder) = (data(&cli).join("recent.json"), subjects(&cli).remove(0));
    for (file, pointer) in [(&recent, "/data/0/subject"), (&folder.join("review.json"), "/data/subject")] {
        let mut all: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        let subject = all.pointer_mut(pointer).unwrap();
        *subject = json!({"kind": "local", "repository": subject["repository"], "branch": branch});
        fs::write(file, all.to_string()).unwrap();
    }
    assert_eq!(marked(&show(&cli, &["--of", &branch])), [TOTAL]);

    for target in ["--branch", &range, &branch] {
        assert_eq!(marked(&cli.review(&[target])), [TOTAL]);
        assert_eq!(marked(&show(&cli, &["--of", if target == range { &range } else { &branch }])), [TOTAL]);
        let listed = cli.run(&["comment", "list"]).success();
        says(&listed, "Why a fifth?");
        let all = [listed, stored(&cli), fs::read_to_string(&recent).unwrap()].concat();
        assert!(!all.contains(&token) && subjects(&cli) == [folder.as_path()], "{all}");
    }
    repo.git(&["branch", "-m", "fix"]);
    assert_eq!(marked(&cli.review(&["--branch"])), [TOTAL]);
    says(&cli.run(&["comment", "list"]).success(), "Why a fifth?");
}
