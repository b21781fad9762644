//! Typed text, and a review as it stands.

use serde_json::{Value, json};
use testkit::Repo;

use super::store::{engine, mark_all, review};
use crate::*;

const LINES: &str = "first step\nsecond step\nthird step\nfourth step\n";

fn started() -> Repo {
    let repo = Repo::new();
    repo.write("notes.txt", "Start\n").commit("Start");
    review(repo.write("run.txt", LINES), Target::Worktree);
    repo
}

fn call(engine: &Engine, method: &str, params: Value) -> Value {
    let answer = engine.handle_json(method, &params.to_string(), &Control::new());
    answer.map_or_else(|error| json!(error), |result| serde_json::from_str(&result).unwrap())
}

fn act(repo: &Repo, method: &str, action: Value) -> Value {
    call(&engine(repo), method, json!({ "action": action }))
}

fn on_line(line: u32) -> Value {
    json!({ "kind": "lines", "path": "run.txt", "side": "head", "from": line, "to": line })
}

fn write(repo: &Repo, name: &str, on: Value, text: &str) -> Value {
    act(repo, "typed", json!({ "kind": "write", "name": name, "on": on, "text": text }))
}

fn pending(repo: &Repo) -> Vec<(Value, Value)> {
    let listed = act(repo, "comment", json!({ "kind": "list" }));
    listed["comments"].as_array().unwrap().iter().map(|it| (it["place"].clone(), it["body"].clone())).collect()
}

#[test]
fn a_text_follows_its_line_and_a_new_branch_name_and_is_added_once() {
    let repo = started();
    let on = |line| json!({ "kind": "place", "place": on_line(line) });
    write(&repo, "a", on(2), "Why");
    write(&repo, "b", on(4), "And this");
    repo.git(&["branch", "-m", "renamed"]);
    review(repo.write("run.txt", format!("new step\n{LINES}")), Target::Worktree);
    let typed = write(&repo, "a", on(2), "Why so?");
    assert_eq!([&typed[0]["place"], &typed[1]["place"]], [&on_line(3), &on_line(5)]);
    assert_eq!(pending(&repo), []);
    for _ in 0..2 {
        assert_eq!(act(&repo, "typed", json!({ "kind": "add", "name": "a" })), json!([typed[1]]));
    }
    assert_eq!(pending(&repo), [(on_line(3), json!("Why so?"))]);
    assert_eq!(act(&repo, "typed", json!({ "kind": "drop", "name": "b" })), json!([]));
}

#[test]
fn a_text_outlasts_a_refusal_its_file_and_the_comment_that_it_edits() {
    let repo = started();
    act(&repo, "comment", json!({ "kind": "add", "place": on_line(2), "body": "Old" }));
    let (on, add) = (json!({ "kind": "comment", "number": 1 }), json!({ "kind": "add", "name": "e" }));
    write(&repo, "e", on.clone(), " ");
    assert_eq!(act(&repo, "typed", add.clone())["kind"], "invalid");
    assert_eq!(write(&repo, "e", on.clone(), "New")[0]["edits"], 1);
    act(&repo, "typed", add.clone());
    assert_eq!(pending(&repo), [(on_line(2), json!("New"))]);

    write(&repo, "e", on, "Newer");
    act(&repo, "comment", json!({ "kind": "remove", "numbers": [1] }));
    review(repo.remove("run.txt").write("notes.txt", "Other\n"), Target::Worktree);
    assert_eq!(act(&repo, "typed", json!({ "kind": "list" }))[0]["isOutdated"], true);
    act(&repo, "typed", add);
    assert_eq!(pending(&repo), [(on_line(2), json!("Newer"))]);
}

#[test]
fn only_the_engine_that_removed_a_comment_puts_it_back() {
    let repo = started();
    act(&repo, "comment", json!({ "kind": "add", "place": on_line(2), "body": "Keep me" }));
    let (engine, restore) = (engine(&repo), json!({ "kind": "restore", "number": 1 }));
    call(&engine, "comment", json!({ "action": { "kind": "remove", "numbers": [1] } }));
    assert_eq!(act(&repo, "comment", restore.clone())["kind"], "not-found");
    for _ in 0..2 {
        call(&engine, "comment", json!({ "action": restore }));
    }
    assert_eq!(pending(&repo), [(on_line(2), json!("Keep me"))]);
}

#[test]
fn an_open_review_learns_of_another_process_s_work() {
    let repo = started();
    let engine = engine(&repo);
    let id = call(&engine, "show", json!({}))["reviewed"]["id"].take();
    let current = |known: &Value| call(&engine, "current", json!({ "review": id, "unless": known["stamp"] }));
    let first = current(&Value::Null);
    assert_eq!((&first["view"]["parts"][0]["isMarked"], current(&first)), (&json!(false), Value::Null));
    mark_all(&repo, false);
    let marked = current(&first);
    assert_eq!(marked["view"]["parts"][0]["isMarked"], true);
    act(&repo, "comment", json!({ "kind": "add", "place": on_line(2), "body": "Why?" }));
    assert_eq!(current(&marked)["view"]["parts"][0]["anchors"], json!([{ "kind": "comment", "number": 1 }]));
}

#[test]
fn a_quoted_claim_keeps_its_quotes_outside_its_code() {
    let said = escape::prose(r#"A comment says "`get` calls retry_once", and "@ada agrees…", which is refuted"#);
    assert_eq!(said, r#"A comment says "`get` calls `retry_once`", and "`@ada` agrees…", which is refuted"#);
}

#[test]
fn a_text_holds_its_comment_s_suggestion() {
    let repo = started();
    let save = |on: Value, text: &str| {
        write(&repo, "s", on, text);
        act(&repo, "typed", json!({ "kind": "add", "name": "s" }));
        let comment = act(&repo, "comment", json!({ "kind": "list" }))["comments"][0].take();
        json!([comment["body"], comment["suggestion"]])
    };
    let (new, old) = (json!({ "kind": "place", "place": on_line(2) }), json!({ "kind": "comment", "number": 1 }));
    assert_eq!(save(new, "Shorter\n```suggestion\nstep\n```"), json!(["Shorter", "step\n"]));
    assert_eq!(save(old.clone(), "````suggestion\n```\n````"), json!(["", "```\n"]));
    assert_eq!(save(old, "Never mind"), json!(["Never mind", null]));
}
