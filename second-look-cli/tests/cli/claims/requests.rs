//! Asks, and reading a log on request.

use testkit::model::Reply;

use super::*;
use crate::pull_request::assert_says;

fn covered(tests: &[Value], checks: &[&str]) -> (&'static str, Value) {
    ("cover", json!({"$read": "tests/test_tax.py", "tests": tests, "manualChecks": checks}))
}

#[test]
fn the_menu_comes_from_the_registry_and_misuse_is_named() {
    let shop = Shop::new();
    let (cli, model) = shop.reviewed([]);
    assert_says(&cli.run(&["ask"]).success(), &["ask verify CLAIM|PATH:LINES", "ask cover PART"]);
    for (arguments, status, said) in [
        (&["ask", "chat", "1"][..], 2, "verify, cover"),
        (&["ask", "cover", "1", "--read-log"], 2, "--read-log goes with"),
        (&["ask", "verify", "C1", "--text", "Tax"], 2, "--text goes with"),
        (&["ask", "cover", "9"], 1, "has no part `9`"),
        (&["ask", "cover", "tax.py:1"], 1, "cover needs a part"),
        (&["ask", "verify", "C9"], 1, "from C1 to C3"),
        (&["ask", "verify", "tax.py:9"], 1, "has 3 lines"),
        (&["ask", "verify", "cart.py:1"], 1, "has no file cart.py"),
        (&["ask", "verify", "C1", "--read-log"], 1, "no log is offered"),
        (&["ask", "verify", "C2", "--read-log", "deploy"], 1, "no Actions job is named deploy"),
    ] {
        assert_says(&agent(&cli, arguments).failure(status), &[said]);
    }
    assert_says(&cli.run(&["ask", "cover", "1"]).failure(1), &["no agent is chosen"]);
    std::fs::write(cli.home().join("config.toml"), "exclude = [\"tax.py\"]\n").unwrap();
    let config = cli.home().join("config.toml");
    let cli = cli.env("SECOND_LOOK_CONFIG", config);
    for arguments in
        [&["ask", "verify", "C3"][..], &["ask", "verify", "tax.py:3"], &["ask", "cover", "1"], &["draft", "F1"]]
    {
        assert_says(&agent(&cli, arguments).failure(1), &["a model may not see", "tax.py"]);
    }
    assert_eq!(model.requests().len(), 5);
}

#[test]
fn cover_is_retried_kept_and_counted_past_the_limit_and_nothing_reaches_github() {
    let shop = Shop::new();
    let test = cite("tests/test_tax.py", 2, "assert tax(10) == 2");
    let (cli, _model) = shop.reviewed([
        covered(&[cite("tests/test_tax.py", 2, INVENTED)], &[]),
        covered(&[test], &["I checked the receipt by eye."]),
        covered(&[], &[&format!("I ran {INVENTED} by hand.")]),
    ]);
    let run = agent(&cli, &["ask", "cover", "1", "--max-runs", "1"]);
    assert!(run.stderr.lines().last().unwrap().starts_with("used: 6 agent runs"), "{run:?}");
    for shown in [run.success(), cli.run(&["show"]).success(), cli.run(&["show", "1"]).success()] {
        assert_says(&shown, &["Cover (part 1, tax in tax.py)", "Found 1 test and 1 manual check.", "test_tax.py:2"]);
        assert!(!shown.contains(INVENTED));
    }
    let said = agent(&cli, &["ask", "cover", "1", "--fresh"]).failure(1);
    assert_says(&said, &["cover fell back", "not in the description", "used: 8 agent runs"]);
    assert!(!said.contains(INVENTED) && shop.github.take_log().is_empty());
    assert_eq!(each(&saved(&cli)["answers"], "/citations/0/line"), json!([2]));
}

#[test]
fn none_found_says_where_the_model_really_looked() {
    let model = Model::start(|request| match request.results.len() {
        0 => Reply::call("search", json!({"text": "refund", "folder": ""})),
        _ => Reply::answer(covered(&[], &[]).1),
    });
    let shop = Shop::new();
    let cli = shop.cli(&model);
    cli.run(&["review", "HEAD"]).success();
    let shown = agent(&cli, &["ask", "cover", "1", "--format", "markdown"]).success();
    assert_says(
        &shown,
        &["### Cover", "None found.", "Looked in: the diff and the description; a search for \"refund\""],
    );
}

#[test]
fn verify_joins_the_review_and_the_findings_follow() {
    let shop = Shop::new();
    let (cli, _model) = shop.reviewed([
        verdicts(&[]),
        verdicts(&[verdict("C1", "verified", "Prices are never negative.", &[rate()])]),
        verdicts(&[verdict("C1", "refuted", "It is negative for a refund.", &[rate()])]),
        verdicts(&[verdict(INVENTED, "verified", INVENTED, &[])]),
    ]);
    let id = saved(&cli)["claims"][2]["id"].as_str().unwrap()[..8].to_owned();
    assert_says(&agent(&cli, &["ask", "verify", &id]).success(), &["C3 verified", "asked for again"]);
    assert_eq!(each(&saved(&cli)["findings"], "/rule"), json!(["criterion/not-met"]));

    let shown = agent(&cli, &["ask", "verify", "tax.py:2", "--text", "# Never negative"]).success();
    assert_says(&shown, &["C4 refuted: \"Never negative\" (your selection at tax.py:2; part 1; finding F3)"]);
    assert!(!agent(&cli, &["ask", "verify", "c4", "--fresh"]).failure(1).contains(INVENTED));
    let review = saved(&cli);
    assert_eq!(each(&review["claims"], "/verdict/state"), json!(["verified", "unverifiable", "verified", "refuted"]));
    assert!(review["claims"][3]["source"] == "reviewer" && shop.github.take_log().is_empty());
}

#[test]
fn a_passing_checks_log_is_read_only_on_request_and_within_the_budget() {
    let shop = Shop::new();
    let mut passed = verdict("C1", "verified", "All 41 tests passed there.", &[cite("windows", 1, "41 passed")]);
    passed["evidence"] = json!("ci-log");
    let (cli, model) = shop.reviewed([verdicts(&[passed])]);
    let read = ["ask", "verify", "C2", "--read-log"];
    let said = agent(&cli, &[&read[..], &["--max-runs", "4"]].concat()).failure(1);
    assert_says(&said, &["the log is not read", "limit of 4 agent runs"]);
    let cli = cli.env("SECOND_LOOK_MAX_DOWNLOADS", "1");
    assert_says(&agent(&cli, &read).failure(1), &["the log is not read", "limit of 1 downloaded file is"]);
    assert!(
        model.requests().len() == 5
            && shop.github.take_log().iter().all(|each| !each.request.path().ends_with("/logs"))
    );

    let cli = cli.env("SECOND_LOOK_MAX_DOWNLOADS", "2");
    let run = agent(&cli, &read);
    assert_says(&run.stderr, &["used: 5 agent runs", "2 files downloaded"]);
    assert_says(
        &run.success(),
        &["C2 verified", "By a passing check's log", "windows:1 (a passing check's log) 41 passed"],
    );
    let log = shop.github.take_log();
    assert!(log.iter().all(|each| each.request.method == "GET"));
    let verdict = &saved(&cli)["claims"][1]["verdict"];
    assert_eq!((&verdict["evidence"], &verdict["logOffer"]), (&json!("passing-ci-log"), &Value::Null));

    shop.repo.write("later.py", "later = 1\n").commit("Move on");
    shop.github.push(SHOP, 12, &shop.repo);
    let _ = agent(&cli, &[&read[..], &["windows"]].concat());
    assert!(shop.github.take_log()[0].request.path().ends_with(&format!("{}/check-runs", shop.head)));
}

#[test]
fn a_later_verdict_gives_no_findings_number_to_another() {
    let shop = Shop::new();
    let mut open = verdict("C1", "unverifiable", "It turns on the callers.", &[]);
    open["needs"] = json!("code");
    let (cli, _model) = shop.reviewed([
        verdicts(&[verdict("C1", "verified", "Prices are never negative.", &[rate()])]),
        verdicts(&[open]),
        verdicts(&[verdict("C1", "refuted", "It is never rounded.", &[rate()])]),
    ]);
    let rule =
        |name: &str| cli.run(&["dismiss", name, "--undo", "--format", "json"]).json()["findings"][0]["rule"].take();
    assert_eq!([rule("F1"), rule("F2")], ["claim/refuted", "criterion/not-met"]);
    // The first goes, a suggestion comes, and then a graver one, which is listed above it.
    for claim in ["C3", "C2", "C1"] {
        agent(&cli, &["ask", "verify", claim]).success();
    }
    assert_eq!(each(&saved(&cli)["findings"], "/severity"), json!(["should-fix", "should-fix", "suggestion"]));
    assert_eq!([rule("F2"), rule("F3"), rule("F4")], ["criterion/not-met", "claim/unverifiable", "claim/refuted"]);
    assert_says(&cli.run(&["show"]).success(), &["criterion/not-met F2", "finding F3", "finding F4"]);
    assert_says(&cli.run(&["dismiss", "F1"]).failure(1), &["F1 is no longer raised"]);
}
