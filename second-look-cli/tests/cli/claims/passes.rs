//! The three passes.

use super::*;
use crate::pull_request::assert_says;

fn reviewed(shop: &Shop, model: &Model, more: &[&str]) -> Value {
    shop.cli(model).review(&[&[PULL, "--agent", "openai"], more].concat())
}

#[test]
fn accepted_answers_are_shown_in_each_format_and_on_their_part() {
    let (shop, model) = (Shop::new(), Model::answering(usual()));
    let cli = shop.cli(&model);
    let short = agent(&cli, &["review", PULL, "--only", OURS]).success();
    assert_says(&short, &["accepted: 3; claims: 1 refuted, 1 unverifiable, 1 verified", "ask verify C2 --read-log"]);
    assert_eq!([short.matches("Never negative").count(), short.matches("a model's finding, upheld").count()], [1, 2]);
    let review = saved(&cli);
    assert_eq!(each(&review["claims"], "/verdict/state"), json!(["verified", "unverifiable", "refuted"]));
    assert_eq!(each(&review["findings"], "/rule"), json!(["claim/refuted", "criterion/not-met"]));
    assert_eq!((&review["findings"][0]["line"], &review["usage"]["runs"]), (&json!(2), &json!(4)));
    let task = &model.requests_of("verdicts")[0].task;
    assert!(task.contains("1   FAILED test_refund") && !task.contains("41 passed") && !task.contains("\ndeploy"));

    let (later, markdown) =
        (cli.run(&["show", "--all"]).success(), cli.run(&["show", "--all", "--format", "markdown"]).success());
    for text in [&later, &markdown.replace(['`', '\\'], "")] {
        assert_says(
            text,
            &[
                "Claims (1 refuted, 1 unverifiable, 1 verified)",
                "C1 verified: \"Tax is a fifth of the price.\" (the description; part 1) - By the change: It multiplies",
                "second-look ask verify C2 --read-log",
                "(a comment at tax.py:2; part 1; finding F1)",
                "Cites unit:1 (a failed check's log) FAILED",
                "Criteria (1 not met, 1 met)",
                "Test tests/test_tax.py:2 assert tax(10) == 2",
                "Reported check \"I checked the receipt by eye.\"",
            ],
        );
        assert!(!text.contains("not checked"), "{text}");
    }
    let part = cli.run(&["show", "C3"]).success();
    assert_says(&part, &["return price * 0.2", "By the change: It multiplies by 0.2.", "Criteria (1 met)"]);
}

#[test]
fn a_failed_check_is_retried_once_and_then_falls_back() {
    let shop = Shop::new();
    let bad = [
        claims(&[("description", &format!("It is {INVENTED} safe."))]),
        verdicts(&[verdict(INVENTED, "verified", "Yes.", &[rate()])]),
        ("criteria", json!({"criteria": [criterion(INVENTED, "met", "Yes.", &[rate()])]})),
    ];
    let model = Model::answering(bad.clone().into_iter().chain(usual()));
    let review = reviewed(&shop, &model, &["--only", OURS]);
    assert_eq!(each(&review["passes"], "/outcome"), json!(["accepted", "accepted", "accepted"]));
    assert_eq!(each(&review["passes"], "/stamps/0/runs"), json!([2, 2, 2]));
    assert!(model.requests_of("claims")[1].task.contains(INVENTED) && !review.to_string().contains(INVENTED));

    let review = reviewed(&shop, &Model::answering(bad.clone()), &["--only", OURS]);
    assert_eq!(each(&review["passes"], "/outcome"), json!(["fell-back", "skipped", "fell-back"]));
    assert_eq!(each(&review["criteria"], "/state"), json!(["not-checked", "not-checked"]));
    assert!(review["claims"] == json!([]) && !review.to_string().contains(INVENTED));

    let ([found, ..], [_, judged, _]) = (usual(), bad);
    let run = agent(&shop.cli(&Model::answering([found, judged])), &["review", PULL, "--only", "claims,verdicts"]);
    assert_says(&run.stdout, &["claims: 3 not checked", "verdicts fell back: the answer failed its check twice"]);
    assert!(!format!("{run:?}").contains(INVENTED));
}

#[test]
fn no_invented_quote_line_or_name_reaches_the_reviewer() {
    let [found, ..] = usual();
    let mut open = verdict("C2", "unverifiable", "No log is at hand.", &[]);
    (open["needs"], open["check"]) = (json!("run"), json!(INVENTED));
    open["lookedAt"] = json!([rate(), cite(&format!("{INVENTED}.py"), 1, "import os"), cite("unit", 1, INVENTED)]);
    let mut checked = criterion("A2", "met", &format!("See {INVENTED}."), &[]);
    checked["manualChecks"] = json!([format!("I ran {INVENTED} by hand.")]);
    let unread = criterion("A1", "not-met", INVENTED, &[cite("tax.py", 1, "return price * 0.3")]);
    let named = format!("It calls `{INVENTED}_rate`.");
    let model = Model::answering([
        found,
        verdicts(&[
            verdict("C1", "verified", &named, &[rate(), cite("tax.py", 3, &format!("return {INVENTED}"))]),
            open,
            verdict("C3", "refuted", INVENTED, &[cite("tax.py", 77, "return price * 0.3")]),
        ]),
        ("criteria", json!({"criteria": [unread, checked]})),
    ]);
    let review = reviewed(&Shop::new(), &model, &["--only", OURS]);
    assert!(!review.to_string().contains(INVENTED), "{review:#}");
    assert_eq!(each(&review["claims"], "/verdict/state"), json!(["verified", "unverifiable", "unverifiable"]));
    assert_eq!(each(&review["criteria"], "/state"), json!(["cant-tell", "cant-tell"]));
    let open = &review["claims"][1]["verdict"];
    assert_eq!((each(&open["lookedAt"], "/line"), open["notes"].as_array().unwrap().len()), (json!([3]), 3));
    assert_says(
        &review["claims"][2]["verdict"]["reason"].to_string(),
        &["called it refuted, but tax.py has no such line"],
    );
}

#[test]
fn what_an_exhausted_budget_leaves_is_not_checked() {
    let (shop, model) = (Shop::new(), Model::answering(usual()));
    let review = reviewed(&shop, &model, &["--only", "claims,verdicts", "--max-runs", "1"]);
    assert_eq!(each(&review["claims"], "/verdict/state"), json!(["not-checked", "not-checked", "not-checked"]));
    assert_says(&review["claims"][0]["verdict"]["reason"].to_string(), &["limit of 1 agent run is", "max-runs"]);
    assert_eq!((model.requests().len(), &review["findings"]), (1, &json!([])));

    let model = Model::answering([("criteria", json!({"criteria": []}))]);
    let review = reviewed(&shop, &model, &["--only", "criteria", "--max-runs", "1"]);
    assert_says(&review["criteria"][1].to_string(), &["not-checked", "limit of 1 agent run is"]);
}

#[test]
fn a_pipeline_reports_findings_come_first_and_are_judged_whatever_claims_does() {
    let shop = Shop::new();
    let attestation = json!({"head_sha": shop.head, "steps": []});
    let report = format!(
        "{DESCRIPTION}\n<!-- no-mistakes-pipeline-attestation:v1 {attestation} -->\n<details>\n\
         <summary>**Review** - 1 issue</summary>\n\n- ⚠️ `tax.py:3` - a refund is taxed\n</details>"
    );
    shop.github.edit_pull(SHOP, 12, |pull| pull.body = Some(report));
    for only in ["claims,verdicts", "verdicts"] {
        let model = Model::answering([verdicts(&[verdict("C1", "verified", "Nothing stops it.", &[rate()])])]);
        let cli = shop.cli(&model);
        agent(&cli, &["review", PULL, "--only", only]).success();
        for shown in [cli.run(&["show"]).success(), cli.run(&["show", "1"]).success()] {
            assert_says(
                &shown,
                &["C1 verified: \"a refund is taxed\" (the pipeline report at tax.py:3", "Nothing stops"],
            );
            assert!(!shown.contains("claims, not checked") && !shown.contains("(not checked)"), "{shown}");
        }
    }
    let review = reviewed(&shop, &Model::answering(usual()), &["--only", "claims"]);
    assert_eq!(each(&review["claims"], "/source"), json!(["pipeline", "description", "description", "comment"]));
}

#[test]
fn a_commit_message_is_a_local_changes_description() {
    let (shop, model) = (Shop::new(), Model::answering(usual()));
    let review = shop.cli(&model).review(&["HEAD", "--agent", "openai", "--only", OURS]);
    assert_eq!(each(&review["passes"], "/outcome"), json!(["accepted", "accepted", "skipped"]));
    assert_eq!(each(&review["claims"], "/verdict/state"), json!(["verified", "unverifiable", "refuted"]));
    assert!(review["claims"][1]["verdict"]["logOffer"].is_null() && shop.github.take_log().is_empty());
}

#[test]
fn show_egress_shows_the_logs_that_verdicts_would_send() {
    let (shop, model) = (Shop::new(), Model::answering([]));
    let shown = shop.cli(&model).run(&["review", PULL, "--log", "windows", "--show-egress"]).success();
    assert!(shown.contains("FAILED test_refund") && shown.contains("41 passed"), "{shown}");
    assert!(model.requests().is_empty());
}
