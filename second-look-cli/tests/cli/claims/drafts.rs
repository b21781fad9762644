//! `second-look draft`.

use super::*;
use crate::pull_request::assert_says;

const GOOD: &str = "At `tax.py:3`, a negative price gives a negative tax. Could the code and the comment agree?";

fn draft(comment: &str) -> (&'static str, Value) {
    ("draft", json!({"comment": comment}))
}

fn pending(cli: &Cli) -> Value {
    each(&cli.run(&["comment", "--format", "json"]).json()["comments"], "/body")
}

#[test]
fn a_draft_comes_from_the_finding_alone_and_is_never_sent() {
    let shop = Shop::new();
    let (cli, model) = shop.reviewed([draft(&format!("`tax.py:3` needs `{INVENTED}`.")), draft(GOOD)]);
    let run = agent(&cli, &["draft", "F1", "--max-runs", "1"]);
    assert!(run.stderr.lines().last().unwrap().starts_with("used: 6 agent runs"), "{run:?}");
    assert_eq!((run.success().trim(), pending(&cli)), (GOOD, json!([])));
    let asked = &model.requests_of("draft")[0];
    assert!(asked.tools.is_empty() && !asked.task.contains("def tax") && !asked.task.contains("Windows"));

    assert_says(&agent(&cli, &["draft", "F1", "--add"]).success(), &["tax.py:2", "1 pending comment"]);
    assert_eq!((pending(&cli), model.requests_of("draft").len()), (json!([GOOD]), 2));
    assert!(shop.github.take_log().is_empty());
}

#[cfg(unix)]
#[test]
fn the_reviewer_edits_a_draft_or_drops_it() {
    let shop = Shop::new();
    let (cli, _model) = shop.reviewed([draft("`acme/shop#7` asks that food has no tax.")]);
    let cli = cli.env("EDITOR", r#"sh -c ': >"$0"'"#);
    assert_says(&agent(&cli, &["draft", "F2", "--edit"]).stderr, &["the draft is dropped"]);
    assert_eq!(pending(&cli), json!([]));
    let cli = cli.env("EDITOR", r#"sh -c 'echo " Later?" >>"$0"'"#);
    agent(&cli, &["draft", "F2", "--edit"]).success();
    assert_eq!(pending(&cli), json!(["`acme/shop#7` asks that food has no tax. Later?"]));
}

#[test]
fn a_draft_that_adds_to_its_finding_falls_back() {
    let shop = Shop::new();
    let (cli, model) = shop.reviewed([draft(&format!("`{INVENTED}.py:3` is off by 777."))]);
    let said = agent(&cli, &["draft", "F1", "--add"]).failure(1);
    assert_says(&said, &["draft fell back", "cites none", "a name that the finding lacks", "a place that"]);
    // The reviewer hears the first three kinds of problem, and the model all.
    assert_says(&model.requests_of("draft")[1].task, &["a number that the finding lacks: 777"]);
    assert!(!said.contains(INVENTED) && !said.contains("777") && pending(&cli) == json!([]));
}
