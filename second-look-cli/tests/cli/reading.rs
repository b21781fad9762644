//! The passes `grouping`, `ranking`, `story` and `unexplained`, through the binary and a scripted model.

use serde_json::{Value, json};
use testkit::Repo;
use testkit::model::{Model, Reply, Request};

use crate::harness::Cli;
use crate::transcript::pin;

const PASSES: [&str; 4] = ["grouping", "ranking", "story", "unexplained"];
const AGENT: [&str; 6] = ["--agent", "openai", "--model", "small", "--only", "grouping,ranking,story,unexplained"];

fn shop() -> Repo {
    let repo = Repo::new();
    repo.write("cart.py", "def total(items):\n    return sum(items)\n");
    repo.write("api.py", "def checkout(order):\n    return total(order.items)\n\n\nfrom cart import total\n");
    repo.write("mail.py", "TIMEOUT = 30\n").write("vendor/LICENSE", "MIT\n").commit("Start");
    repo.write(
        "cart.py",
        "def total(items, coupon):\n    if coupon:\n        return sum(items) - coupon\n    return sum(items)\n",
    );
    repo.write(
        "api.py",
        "def checkout(order):\n    return total(order.items, order.coupon)\n\n\nfrom cart import total\n",
    );
    repo.write("test_cart.py", "def test_total():\n    assert total([5], 2) == 3\n");
    repo.write("mail.py", "TIMEOUT = 3\n").write("vendor/lib.js", "var a = 1;\n").write(".env", "MODE=canary\n");
    repo.commit("Add coupons\n\nTotals take a coupon. Also adds an audit log.");
    repo
}

/// The label of the part whose lines follow this file's heading in the diff.
fn label(request: &Request, path: &str) -> String {
    let mut lines = request.task.lines().skip_while(|line| !line.starts_with(&format!("=== {path} ")));
    lines.nth(1).unwrap().trim_start_matches("@@ ").to_owned()
}

fn good(request: &Request) -> Value {
    let [cart, api, test, mail] = ["cart.py", "api.py", "test_cart.py", "mail.py"].map(|path| label(request, path));
    match request.pass.as_str() {
        "grouping" => json!({ "groups": [{ "parts": [cart, api, test] }, { "parts": [mail] }] }),
        "ranking" => {
            let mut labels = vec![mail.clone(), cart, api, test];
            labels.dedup();
            let placed = labels.iter().map(|part| {
                let (importance, reason) = match *part == mail {
                    true => ("must-review", "Slow servers will now fail."),
                    false => ("worth-reviewing", "Check a coupon above the total."),
                };
                json!({ "part": part, "reason": reason, "signals": ["changed-lines"], "importance": importance })
            });
            json!({ "parts": placed.collect::<Vec<_>>() })
        }
        "story" => {
            let told = [(mail, "Mail [gives up sooner]"), (cart, "With a `coupon`, [totals are lower]")];
            json!({ "story": told.map(|(label, words)| format!("{words}({label}).")).join(" ") })
        }
        "challenge" => {
            json!({ "findings": [{ "finding": "F1", "reason": "No log is written.", "verdict": "upheld", "citations": [] }] })
        }
        _ => json!({
            "parts": [{ "part": mail, "reason": "It cuts `TIMEOUT` from 30 to 3." }],
            "statements": [{ "quote": "adds an audit log", "reason": "Nothing is logged." }],
        }),
    }
}

fn user(repo: &Repo, model: &Model) -> Cli {
    model.variables().into_iter().fold(Cli::at(repo.path()), |cli, (name, value)| cli.env(name, value))
}

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or_default().to_owned()).collect()
}

#[test]
fn accepted_passes_read_well_in_the_terminal_and_in_markdown() {
    let (repo, model) = (shop(), Model::start(|request| Reply::answer(good(request))));
    let cli = user(&repo, &model);
    let review = cli.review(&AGENT);
    assert_eq!(each(&review["passes"], "outcome"), ["accepted"; 4]);
    assert_eq!(each(&review["findings"], "rule"), ["unexplained/statement", "unexplained/part"]);
    assert_eq!(review["parts"][1]["grouping"]["leftOver"], false);
    testkit::check_coverage(repo.path(), "HEAD~", "HEAD", &review).unwrap();
    assert!(!model.sent().contains("canary") && !model.sent().contains("var a"));

    let text = cli.run(&[&["review"], &AGENT[..]].concat()).success();
    pin("reading-human", &text);
    let all = cli.run(&[&["review", "--all"], &AGENT[..]].concat()).success();
    assert_eq!(all.matches("no grammar").count(), 1, "{all}");
    pin("reading-markdown", &cli.run(&["show", "--format", "markdown"]).success());
}

#[test]
fn each_invention_is_dropped_or_retried_and_never_reaches_the_reviewer() {
    let repo = shop();
    let plain = Cli::at(repo.path()).review(&[]);
    for (pass, field, invented, telltale) in [
        ("grouping", "/groups/0/parts/0", "P77", "P77"),
        ("ranking", "/parts/0/signals/0", "wipes-disk", "wipes-disk"),
        ("ranking", "/parts/0/reason", "It calls wipe_disk.", "wipe_disk"),
        ("story", "/story", "[It](P1) [calls](P2) `wipe`.", "wipe"),
        ("story", "/story", "[It](P1) [edits](P2) disk/wipe.py and Disk.wipe in wipeDisk.", "wipe"),
        ("story", "/story", "[It](P1) [links](P2) [this](P77).", "P77"),
        ("unexplained", "/parts/0/part", "P77", "P77"),
        ("unexplained", "/statements/0/quote", "wipes the disk", "wipes"),
        ("unexplained", "/parts/0/reason", "It calls wipeDisk.", "wipe"),
    ] {
        for learns in [true, false] {
            let model = Model::start(move |request| {
                let mut answer = good(request);
                if request.pass == pass && (!learns || !request.task.contains(telltale)) {
                    *answer.pointer_mut(field).unwrap() = json!(invented);
                }
                Reply::answer(answer)
            });
            let run = user(&repo, &model).run(&["review", "--format", "json", "--agent", "openai", "--only", pass]);
            assert!(!run.stdout.contains(telltale) && !run.stderr.contains(telltale), "{run:#?}");
            let review = run.json();
            let report = &review["passes"][0];
            let is_lost = pass == "story" && !learns;
            assert_eq!(report["outcome"], if is_lost { "fell-back" } else { "accepted" }, "{invented}: {report:#}");
            assert_eq!(report["stamps"][0]["runs"], if pass == "story" { 2 } else { 1 });
            assert!(is_lost == (report["notes"] == json!([])), "{report:#}");
            assert!(!is_lost || ["parts", "findings", "story"].iter().all(|field| review[field] == plain[field]));
        }
    }
}

#[test]
fn an_exhausted_budget_keeps_what_was_checked_and_says_why() {
    let (repo, model) = (shop(), Model::start(|request| Reply::answer(good(request))));
    let cli = user(&repo, &model);
    let run = cli.run(&[&["review", "--format", "json", "--max-runs", "1", "--require-complete"], &AGENT[..]].concat());
    let review: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, model.requests().len()), (1, 1));
    assert_eq!(each(&review["passes"], "name"), PASSES);
    let (outcomes, reasons) = (each(&review["passes"], "outcome"), each(&review["passes"], "reason"));
    assert_eq!(outcomes.iter().filter(|outcome| *outcome == "accepted").count(), 1);
    assert_eq!(reasons.iter().filter(|why| why.contains("max-runs")).count(), 3, "{reasons:?}");
}

#[test]
fn marks_hold_before_and_after_grouping() {
    let (repo, model) = (shop(), Model::start(|request| Reply::answer(good(request))));
    let cli = user(&repo, &model);
    let marked = |review: &Value| {
        let is_marked = |part: &&Value| review["memory"]["marked"].as_array().unwrap().contains(&part["id"]);
        let parts = review["parts"].as_array().unwrap().iter().filter(is_marked);
        let mut paths: Vec<String> = parts.map(|part| part["paths"][0].as_str().unwrap().to_owned()).collect();
        paths.sort();
        paths
    };
    let mark = |review: &Value, path: &str| {
        let part = review["parts"].as_array().unwrap().iter().find(|part| part["paths"][0] == path).unwrap();
        cli.run(&["mark", part["id"].as_str().unwrap()]).success();
    };
    let plain = cli.review(&[]);
    mark(&plain, "mail.py");
    mark(&plain, "api.py");
    // A joined part is read only when all of its pieces are.
    assert_eq!(marked(&cli.review(&AGENT)), ["mail.py"]);
    assert_eq!(marked(&cli.review(&[])), ["api.py", "mail.py"]);
    assert_eq!(marked(&cli.review(&AGENT)), ["mail.py"]);
    cli.run(&["mark", "2"]).success();
    assert_eq!(marked(&cli.review(&[])), ["api.py", "cart.py", "mail.py", "test_cart.py"]);
    assert_eq!(marked(&cli.review(&AGENT)), ["cart.py", "mail.py"]);

    repo.write("api.py", "def checkout(order):\n    return total(order.items, None)\n");
    repo.git(&["commit", "--all", "--amend", "--no-edit"]);
    let amended = cli.review(&AGENT);
    assert_eq!(marked(&amended), ["mail.py"]);
    assert_eq!(amended["memory"]["since"]["dropped"], json!([]));
}

#[test]
fn unasked_the_plain_rank_stays_and_the_result_says_why() {
    let (repo, model) = (shop(), Model::answering([]));
    let review = user(&repo, &model).review(&["--agent", "openai"]);
    assert_eq!(review["passes"][1]["outcome"], "skipped");
    assert!(review["passes"][1]["reason"].as_str().unwrap().starts_with("the plain rank stays"));
    assert!(model.requests_of("ranking").is_empty() && !model.requests_of("story").is_empty());
}

#[test]
fn a_story_stays_text() {
    let story = "- @octocat ![x](P1)`total``items` <b>gh[-1](P2) \u{1b}[31m #12";
    let (repo, model) = (shop(), Model::answering([("story", json!({ "story": story }))]));
    let cli = user(&repo, &model);
    let markdown = cli.run(&["review", "--format", "markdown", "--agent", "openai", "--only", "story"]).success();
    let expected = "`-` `@octocat` !x ([1](#part-1))`total` `items` `<b>gh-1` ([2](#part-2)) `[31m` `#12`\n";
    assert!(markdown.contains(expected), "{markdown}");
    assert!(!cli.run(&["show"]).success().contains('\u{1b}'));
}

#[test]
fn explain_is_accepted_retried_or_falls_back() {
    let answer = |explanation: &str, side: &str| {
        let lines = [json!({ "path": "cart.py", "side": side, "line": 2, "quote": "if coupon:" })];
        ("explain", json!({ "explanation": explanation, "lines": lines }))
    };
    let good = answer("It lowers what `checkout` charges.", "head");
    let (invented, misplaced) = (answer("It calls wipeDisk.", "head"), answer("It wipes.", "base"));
    let repo = shop();
    for (answers, is_accepted) in
        [(vec![good.clone()], true), (vec![invented.clone(), good], true), (vec![invented, misplaced], false)]
    {
        let model = Model::answering(answers.clone());
        let cli = user(&repo, &model);
        let parts = cli.review(&[])["parts"].take();
        let part = parts.as_array().unwrap().iter().find(|part| part["paths"][0] == "cart.py").unwrap();
        let run = cli.run(&["ask", "explain", part["id"].as_str().unwrap(), "--agent", "openai"]);
        assert_eq!((run.status == 0, model.requests().len()), (is_accepted, answers.len()), "{run:#?}");
        assert_eq!(run.stdout.contains("It lowers what") && run.stdout.contains("cart.py:2"), is_accepted, "{run:#?}");
        assert!(!run.stdout.contains("wipe") && !run.stderr.contains("wipe"), "{run:#?}");
    }
}
