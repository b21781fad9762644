//! Reading while an agent works, and the keys that reach it.

use serde_json::json;
use testkit::model::Model;

use super::*;
use crate::libraries;

const LINE: &str = "    return sum(item.price for item in items) - coupon";
const FIXED: &str = "    return max(sum(item.price for item in items) - coupon, 0)";

fn model() -> Model {
    let finding = json!({
        "category": "crash", "severity": "must-fix", "path": "cart.py", "line": 9, "quote": LINE.trim(),
        "message": "The total can be negative", "trigger": "A large coupon.", "consequence": "The shop pays.",
        "verify": "Pass a large coupon.", "action": "Stop at zero.",
        "fix": { "from": 9, "to": 9, "original": LINE, "replacement": FIXED },
    });
    let lines = [json!({ "path": "cart.py", "side": "head", "line": 9, "quote": LINE.trim() })];
    Model::answering([
        ("correctness", json!({ "findings": [finding] })),
        ("explain", json!({ "explanation": "It takes `coupon` off.", "lines": lines })),
        ("draft", json!({ "comment": "At `cart.py:9`, the total can be negative." })),
    ])
}

fn with_agent(cli: Cli, model: &Model) -> User {
    User { passes: Some("correctness"), ..User::new(cli.model(model).env("SECOND_LOOK_AGENT", "openai")) }
}

#[test]
fn reading_starts_at_once_and_a_pass_does_not_move_the_cursor() {
    let (repo, model) = (shop(), model());
    let user = with_agent(Cli::at(repo.path()), &model);
    let mut reading = user.start(Target::named("main...topic"), SMALL);
    "/coupon=0\r".chars().for_each(|key| reading.0.press(key));
    reading.0.settle_without_agent();
    reading.is_on("5 + def total").shows("the agent is at work").lacks("must fix");
    assert!(model.requests().is_empty());
    reading.0.settle();
    reading.is_on("5 + def total").shows("must fix").shows("The total can be negative").lacks("at work");
}

#[test]
fn a_fix_is_shown_applied_and_taken_back() {
    let (repo, model) = (shop(), model());
    repo.git(&["reset", "-q", "main"]);
    let user = with_agent(Cli::at(repo.path()), &model);
    let has_fix = || std::fs::read_to_string(repo.path().join("cart.py")).unwrap().contains(FIXED);
    let mut reading = user.open(Target::Worktree, SMALL);
    reading.find("- coupon").keys("F").shows(FIXED.trim()).shows("y applies it");
    assert!(!has_fix());
    reading.keys("y").shows("The fix is in the working tree");
    assert!(has_fix());
    reading.keys("u").shows("The fix is taken back.");
    assert!(!has_fix());
}

#[test]
fn a_part_is_explained_and_a_draft_waits_to_be_saved() {
    let (repo, model) = (shop(), model());
    let github = pull_request(&repo);
    let user = with_agent(signed_in(repo.path(), &github), &model);
    let mut reading = user.read(PULL, SMALL);
    reading.find("- coupon").keys("a1").shows("It takes coupon off.").keys("\u{1b}");
    reading.keys("D").shows("At `cart.py:9`, the total can be negative.");
    assert!(user.pending().is_empty());
    reading.keys("\u{13}");
    assert_eq!(user.pending()[0]["body"], "At `cart.py:9`, the total can be negative.");
}

#[test]
fn a_library_is_fetched_only_once_its_offer_is_agreed_to() {
    let libraries::Shop { cli, registry, repo: _repo, .. } = libraries::shop();
    let ruling = |request: &testkit::model::Request| match request.results.is_empty() {
        true => testkit::model::Reply::call("read_file", serde_json::json!({ "path": "tiny_http/client.py" })),
        false => libraries::ruling("refuted", "tiny_http/client.py", "def get(url, follow_redirects=False):"),
    };
    let model = libraries::model(libraries::pinned(), ruling);
    let user = User { passes: Some("claims,verdicts"), ..with_agent(cli, &model) };
    let mut reading = user.read("HEAD", (100, 40));
    reading.keys("i").shows("tiny_http.get follows redirects by default.").shows("unverifiable");
    reading.keys("qaG\r").shows("tiny-http 1.2.0").shows("y fetches it");
    assert!(registry.paths().is_empty());
    reading.keys("y").shows("Redirects are off unless they are asked for.");
    assert_eq!(user.saved()["claims"][0]["verdict"]["state"], "refuted");
}

#[test]
fn without_an_agent_its_keys_say_how_to_get_one() {
    let repo = shop();
    User::at(&repo).read("main...topic", SMALL).keys("a").shows("Start with --agent");
}
