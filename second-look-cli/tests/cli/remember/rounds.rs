//! Rounds on a local change: comments, the news, and work that follows the reviewer.

use serde_json::json;
use testkit::model::Model;

use super::*;

fn comments(cli: &Cli) -> Vec<Value> {
    cli.run(&["comment", "list", "--format", "json"]).json()["comments"].as_array().unwrap().clone()
}

/// Uncommitted on `topic`: `tax.py`, which is read and has a comment on its second line.
fn commented() -> (Repo, Cli) {
    let repo = Repo::new();
    repo.write("cart.py", CART).commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    let cli = Cli::at(repo.write("tax.py", TAX).path());
    cli.review(&[]);
    cli.run(&["comment", "add", "tax.py:2", "-m", "Name this rate."]).success();
    cli.run(&["mark", "--all"]).success();
    (repo, cli)
}

#[test]
fn comments_are_handed_over_with_their_place_and_code() {
    let (repo, cli) = commented();
    cli.run(&["comment", "add", "-m", "Add a test."]).success();
    repo.write("tax.py", format!("import math\n\n\n{TAX}"));
    let wanted = "# Review comments on the local branch topic\n\n## 1. `tax.py:5`\n\n```\n    return price * 0.2\n```\n\n\
                  Name this rate.\n\n## 2. The whole change\n\nAdd a test.\n";
    assert_eq!(cli.run(&["comment", "list", "--format", "markdown"]).success(), wanted);
    says(&cli.run(&["send", "--yes"]).failure(1), "not a pull request");
}

#[test]
fn a_comment_says_how_its_lines_changed_until_it_is_kept_or_resolved() {
    let (repo, cli) = commented();
    repo.write("tax.py", TAX.replace("0.2", "RATE")).commit("Name the rate");
    cli.review(&["--worktree"]);
    let since = &comments(&cli)[0]["since"];
    assert_eq!(since["diff"], json!([" def tax(price):", "-    return price * 0.2", "+    return price * RATE"]));
    says(&cli.run(&["comment"]).success(), "tax.py:2 its lines have changed │ Name this rate.");

    cli.run(&["comment", "keep", "1"]).success();
    assert_eq!(comments(&cli)[0]["since"]["state"], "unchanged");
    repo.remove("tax.py");
    assert_eq!(comments(&cli)[0]["since"]["state"], "gone");
    cli.run(&["comment", "resolve", "1"]).success();
    assert_eq!(comments(&cli).len(), 0);
}

#[test]
fn a_comment_follows_a_new_file_that_is_renamed() {
    let (repo, cli) = commented();
    repo.remove("tax.py");
    repo.write("vat.py", TAX);
    cli.review(&[]);
    says(&cli.run(&["comment"]).success(), "vat.py:2 its lines are unchanged");
}

const WIPE: &str = "def wipe(user):\n    require_admin(user)\n    lock(user)\n    drop(user)\n\n\n\
                    def keep(user):\n    pass\n\n\ndef other(user):\n    return 1\n";
const GUARD: &str = "    require_admin(user)\n";

#[test]
fn a_comment_on_removed_lines_says_when_they_are_back() {
    let repo = Repo::new();
    repo.write("users.py", WIPE).commit("Start");
    let cli = Cli::at(repo.write("users.py", WIPE.replace(GUARD, "").replace('1', "2")).path());
    cli.review(&[]);
    cli.run(&["comment", "add", "users.py:2", "--base", "-m", "Put this back."]).success();
    assert_eq!(comments(&cli)[0]["since"]["state"], "unchanged");
    repo.write("users.py", WIPE.replace('1', "2"));
    cli.review(&[]);
    assert_eq!(comments(&cli)[0]["since"]["diff"], json!(["+    require_admin(user)"]));
}

/// The news once `users.py`, which was read as [`WIPE`], has become `then`.
fn after_guard_was_read(base: &str, then: &str) -> (Repo, Cli, String) {
    let repo = Repo::new();
    repo.write("users.py", base).commit("Start");
    let cli = Cli::at(repo.write("users.py", WIPE).write("tax.py", TAX).path());
    cli.review(&[]);
    cli.run(&["mark", "--all"]).success();
    repo.write("users.py", then);
    let printed = cli.run(&["review", "--new", "--diff"]).success();
    (repo, cli, printed)
}

#[test]
fn a_guard_that_was_read_and_has_gone_is_shown_where_it_stood() {
    let unguarded = WIPE.replace(GUARD, "");
    let (.., far) = after_guard_was_read(&unguarded, &unguarded.replace('1', "2"));
    says(&far, "1 def wipe(user): - require_admin(user) ⋮");
    says(&far, "Left to read: 2 lines, and 1 that has gone since you read it.");
    let (.., moved) = after_guard_was_read("", &unguarded.replace("drop(user)\n", &format!("drop(user)\n{GUARD}")));
    says(&moved, "- require_admin(user) 2 ~ lock(user) 3 ~ drop(user) 4 + require_admin(user)");
}

#[test]
fn so_is_one_that_was_its_file_s_only_edit_until_it_is_marked() {
    let unguarded = WIPE.replace(GUARD, "");
    let (repo, cli, printed) = after_guard_was_read(&unguarded, &unguarded);
    says(&printed, "users.py - require_admin(user)");
    repo.write("tax.py", TAX.replace("0.2", "0.3"));
    says(&cli.run(&["review", "--new", "--diff"]).success(), "- require_admin(user)");
    cli.run(&["mark", "--all"]).success();
    assert_eq!(cli.review(&[])["memory"]["reread"], Value::Null);
}

#[test]
fn marks_and_comments_follow_the_work_to_another_branch_or_folder() {
    let moves: [&[&str]; 3] = [&["switch", "-qc", "next"], &["branch", "-m", "feature"], &["switch", "-q", "--detach"]];
    for command in moves {
        let (repo, cli) = commented();
        repo.git(command);
        assert_eq!((marked(&cli.review(&[])), comments(&cli).len()), (vec![TAXED], 1), "{command:?}");
    }
    let (repo, cli) = commented();
    std::fs::rename(repo.path(), repo.beside("moved")).unwrap();
    let moved = Cli::at(repo.beside("moved")).env("HOME", cli.home());
    assert_eq!((marked(&moved.review(&[])), comments(&moved).len()), (vec![TAXED], 1));
}

#[test]
fn other_work_on_another_branch_takes_no_comment() {
    let (repo, cli) = commented();
    repo.commit("Add tax");
    repo.git(&["switch", "-qc", "other", "main"]);
    repo.write("tax.py", "rate = 3\n").commit("Add a rate");
    let review = cli.review(&[]);
    assert_eq!((comments(&cli).len(), &review["memory"]["reread"]), (0, &Value::Null));
}

#[test]
fn an_edit_that_nobody_read_stays_new() {
    let (repo, cli) = commented();
    repo.write("cart.py", NEW_CART);
    cli.review(&[]);
    repo.write("fee.py", "def fee():\n    return 1\n");
    assert_eq!(new(&cli.review(&["--new"])), ["fee in fee.py", TOTAL]);
}

#[test]
fn a_look_outlasts_a_commit_and_no_commit_is_passed_over_in_silence() {
    let repo = Repo::new();
    repo.write("cart.py", CART).commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    let cli = Cli::at(repo.write("tax.py", TAX).path());
    cli.review(&[]);
    repo.commit("Add tax");
    repo.write("cart.py", NEW_CART);
    let whole = cli.review(&["--branch", "--worktree"]);
    assert_eq!((parts(&whole).len(), new(&whole)), (2, vec![TOTAL]));
    let printed = cli.run(&["review"]).success();
    says(&printed, "1 commit on this branch since main");
    says(&printed, "--branch --worktree shows");
}

#[test]
fn what_is_stored_of_a_read_version_holds_no_secret() {
    let (repo, cli) = commented();
    let secret = ["Zk3vX9", "wLp2Rt", "Y7uN"].concat();
    repo.write("tax.py", format!("{TAX}    password = \"{secret}\"\n"));
    cli.review(&[]);
    cli.run(&["mark", "--all"]).success();
    repo.write("tax.py", TAX);
    says(&cli.run(&["review", "--diff"]).success(), "- password = \"[redacted]\"");
    let files = subjects(&cli).into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    assert!(
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).all(|text| !text.contains(&secret))
    );
}

/// A review of the working tree, in which an agent finds a defect on line 2 of `tax.py`.
fn paid() -> (Repo, Cli, Model) {
    let finding = json!({
        "category": "logic", "severity": "should-fix", "path": "tax.py", "line": 2, "quote": "return price * 0.2",
        "message": "The tax is not rounded", "trigger": "A price of 3.", "consequence": "Cents are split.",
        "verify": "Pass 3.", "action": "Round it.", "fix": { "from": 2, "to": 2, "original": "    return price * 0.2", "replacement": "    return round(price * 0.2)" },
    });
    let model = Model::answering([("correctness", json!({ "findings": [finding] }))]);
    let (repo, cli) = commented();
    let cli = cli.model(&model);
    assert_eq!(found(&cli.review(&["--agent", "openai", "--only", "correctness"])), [json!([2, 2])]);
    (repo, cli, model)
}

/// The line of each finding, and of its fix.
fn found(review: &Value) -> Vec<Value> {
    review["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| json!([finding["line"], finding["fix"]["from"]]))
        .collect()
}

#[test]
fn what_an_agent_found_stays_while_its_lines_do() {
    let (repo, cli, model) = paid();
    assert_eq!(found(&cli.review(&[])), [json!([2, 2])]);
    repo.write("tax.py", format!("import math\n\n\n{TAX}")).commit("Add tax");
    cli.review(&["--worktree"]);
    assert_eq!(found(&cli.review(&["--branch"])), [json!([5, 5])]);
    repo.write("tax.py", TAX.replace("0.2", "0.25"));
    assert_eq!(found(&cli.review(&["--branch", "--worktree"])).len(), 0);
    assert_eq!(model.requests_of("correctness").len(), 1);
}

#[test]
fn only_fresh_drops_it() {
    let (_repo, cli, _model) = paid();
    cli.review(&["HEAD"]);
    assert_eq!(found(&show(&cli, &["--of", "topic"])).len(), 1);
    assert_eq!(found(&cli.review(&[])).len(), 1);
    assert_eq!(found(&cli.review(&["--fresh"])).len(), 0);
    assert_eq!(found(&cli.review(&[])).len(), 0);
}

#[test]
fn a_comment_on_a_patch_with_no_base_quotes_its_own_line() {
    let repo = shop();
    let cli = Cli::at(repo.path());
    repo.write("far.diff", "--- a/far.py\n+++ b/far.py\n@@ -50,3 +50,3 @@\n a = 1\n-b = 2\n+b = 3\n c = 4\n");
    cli.review(&["--patch", "far.diff"]);
    cli.run(&["comment", "add", "far.py:51", "-m", "Why three?"]).success();
    says(&cli.run(&["comment", "list", "--format", "markdown"]).success(), "`far.py:51` ``` b = 3 ``` Why three?");
}
