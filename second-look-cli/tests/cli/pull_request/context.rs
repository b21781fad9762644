//! Linked issues and threads, and how all that surrounds a pull request is fetched.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use testkit::github::{CheckRun, Fault, Issue, PullContext, Reply, Request, Thread, VIEWER};

use super::{PULL, SHOP, Shop, assert_says, files};
use crate::harness::Cli;

impl Shop {
    pub(super) fn signed_in(&self) -> Cli {
        self.cli().env("GH_TOKEN", self.github.token())
    }

    pub(super) fn surround(&self, edit: impl FnOnce(&mut PullContext)) {
        self.github.edit_pull(SHOP, 12, |pull| edit(&mut pull.context));
    }

    pub(super) fn context(&self) -> Value {
        self.signed_in().review(&[PULL])["context"].take()
    }

    /// One of everything, each of which says `text`.
    pub(super) fn with_everything(self, text: &str) -> Self {
        self.surround(|context| {
            let body = format!("## Acceptance criteria\n- [ ] {text}");
            context.closes = vec![Issue { name: "acme/shop#7", body }];
            context.threads = vec![Thread { body: text.to_owned(), ..thread("T1", "tax.py", Some(2)) }];
            context.checks = vec![CheckRun {
                id: 1,
                name: "test".to_owned(),
                conclusion: Some("failure"),
                annotations: vec![("tax.py", 2, text.to_owned())],
                log: Some(format!("##[error]{text}")),
                ..CheckRun::default()
            }];
        });
        self
    }
}

/// These fields of each item, as one array for each.
pub(super) fn table(items: &Value, fields: &[&str]) -> Value {
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| fields.iter().map(|field| item[field].clone()).collect::<Value>())
        .collect()
}

fn thread(id: &str, path: &str, line: Option<u32>) -> Thread {
    Thread { id: id.to_owned(), path: path.to_owned(), line, body: "Why?".to_owned(), ..Thread::default() }
}

fn is_context(request: &Request) -> bool {
    ["/commits/", "/actions/"].iter().any(|part| request.path().contains(part)) || request.path().ends_with("/graphql")
}

#[test]
fn issues_come_from_any_repository_once_each_in_one_query() {
    let shop = Shop::new();
    let issue = |name| Issue { name, body: String::new() };
    shop.surround(|context| {
        context.closes = vec![issue("acme/plans#3"), issue("acme/shop#7")];
        context.referred_by = vec![issue("acme/shop#7"), issue("other/app#7"), issue("other/app#7")];
    });
    let linked = &shop.context()["linkedIssues"];
    let expected = json!([["acme/plans#3", "closes"], ["acme/shop#7", "closes"], ["other/app#7", "refers"]]);
    assert_eq!((table(&linked["issues"], &["name", "link"]), &linked["note"]), (expected, &Value::Null));
    let log = shop.github.take_log();
    assert_eq!(log.iter().filter(|each| String::from_utf8_lossy(&each.request.body).contains("Issue")).count(), 1);

    shop.repo.git(&["branch", "release", "main"]);
    shop.github.edit_pull(SHOP, 12, |pull| pull.base_branch = "release".to_owned());
    let shown = shop.signed_in().run(&["review", PULL]).success();
    assert_says(&shown, &["closes no issue: it targets release", "default branch, main", "referred to by other/app#7"]);
}

#[test]
fn an_outsiders_issue_sets_no_criteria_by_referring_to_the_pull_request() {
    let shop = Shop::new();
    let issue = |name| Issue { name, body: format!("## Acceptance criteria\n- Wanted by {name}\n") };
    shop.surround(|context| context.referred_by = vec![issue("acme/plans#3"), issue("other/app#7")]);
    let context = shop.context();
    let issues = context["linkedIssues"].to_string();
    assert!(issues.contains("Wanted by acme/plans#3") && !issues.contains("Wanted by other"), "{issues}");
    assert_says(&context["notRead"].to_string(), &["the text of other/app#7"]);
}

#[test]
fn an_issue_that_the_token_may_not_see_hides_no_other() {
    let shop = Shop::new();
    let seen = json!({ "number": 7, "title": "T", "url": "u", "body": "", "closed": false, "repository": { "nameWithOwner": SHOP } });
    let pull = json!({ "closingIssuesReferences": { "nodes": [null, seen] }, "timelineItems": { "nodes": [null] } });
    let errors = json!([{ "type": "FORBIDDEN", "message": "Resource protected by SAML" }]);
    let reply = Reply::json(200, &json!({ "data": { "repository": { "pullRequest": pull } }, "errors": errors }));
    shop.github.inject(Fault::reply(reply).when(|request| String::from_utf8_lossy(&request.body).contains("Linked")));
    let context = shop.context();
    assert_eq!(table(&context["linkedIssues"]["issues"], &["name"]), json!([["acme/shop#7"]]));
    assert_says(&context["notRead"].to_string(), &["some linked issues", "SAML"]);
}

#[test]
fn threads_are_on_their_parts_with_their_state() {
    let shop = Shop::new();
    let source = |first: u32, last: u32| {
        format!("def first(a):\n    return a + {first}\n{}def last(b):\n    return b * {last}\n", "\n".repeat(20))
    };
    shop.repo.write("two.py", source(1, 2)).commit("Add two");
    shop.repo.git(&["switch", "-qC", "topic"]);
    shop.repo.write("two.py", source(3, 4)).commit("Change both");
    shop.github.push(SHOP, 12, &shop.repo);
    shop.surround(|context| {
        context.threads = vec![
            Thread { resolved: true, ..thread("T1", "two.py", Some(2)) },
            Thread { on_base: true, ..thread("T2", "two.py", Some(24)) },
            Thread { outdated: true, ..thread("T3", "two.py", Some(19)) },
            thread("T4", "gone.py", None),
        ];
    });
    let review = shop.signed_in().review(&[PULL]);
    let parts = review["parts"].as_array().unwrap();
    let part = |name| &parts.iter().find(|part| part["name"] == name).unwrap()["id"];
    let (first, last) = (part("first in two.py"), part("last in two.py"));
    assert_eq!(
        table(&review["context"]["conversation"]["threads"], &["id", "side", "line", "resolved", "outdated", "part"]),
        json!([
            ["T1", "head", 2, true, false, first],
            ["T2", "base", 24, false, false, last],
            ["T3", "head", 19, false, true, last],
            ["T4", "head", null, false, false, null],
        ])
    );
    let shown = shop.signed_in().run(&["review", PULL]).success();
    assert_says(&shown, &["Threads (3 open, 1 resolved)", "open and outdated two.py:19 (part", "maintainer: Why?"]);
}

#[test]
fn every_thread_is_read_and_a_pending_review_is_not_the_last() {
    let shop = Shop::new();
    let review = |by: &str, state, commit: &str| (by.to_owned(), state, Some(commit.to_owned()));
    for others in [1, 120] {
        shop.surround(|context| {
            context.threads = (0..130).map(|number| thread(&format!("T{number}"), "tax.py", None)).collect();
            context.reviews = vec![review(VIEWER, "APPROVED", &shop.head), review(VIEWER, "COMMENTED", &shop.base)];
            context.reviews.extend(vec![review("other", "APPROVED", &shop.head); others]);
            context.reviews.push(review(VIEWER, "PENDING", &shop.head));
        });
        let conversation = &shop.context()["conversation"];
        assert_eq!(conversation["threads"].as_array().unwrap().len(), 130);
        assert_eq!(
            (&conversation["viewer"], &conversation["lastReview"]["commit"]),
            (&json!(VIEWER), &json!(shop.base))
        );
    }
}

#[test]
fn nothing_that_surrounds_a_review_can_fail_it() {
    let shop = Shop::new().with_everything("text");
    let limited = json!({ "errors": [{ "type": "RATE_LIMITED", "message": "API rate limit exceeded" }] });
    for (fault, why) in [
        (Fault::reply(Reply::error(403, "Resource not accessible")), "Resource not accessible"),
        (Fault::reply(Reply::error(429, "Slow down").header("Retry-After", 30)), "Try again in 30 seconds"),
        (Fault::reply(Reply::json(200, &limited)), "API rate limit exceeded"),
        (Fault::reply(Reply::new(200, "<html>")), "as GitHub does"),
        (Fault::cut(), "try again"),
    ] {
        shop.github.clear_faults();
        shop.github.inject(fault.when(is_context).always());
        let review = shop.signed_in().review(&[PULL]);
        shop.assert_reviewed(&review);
        let not_read = &review["context"]["notRead"];
        assert_eq!(
            table(not_read, &["what"]),
            json!([["linked issues"], ["threads"], ["check runs"], ["commit statuses"]])
        );
        assert_says(not_read[0]["why"].as_str().unwrap(), &[why]);
    }
}

#[test]
fn without_a_token_ci_is_read_and_the_rest_says_how() {
    let shown = Shop::new().with_everything("Too high").cli().run(&["review", PULL]).success();
    assert_says(&shown, &["error tax.py:2 (part 1) Too high", "Not read", "needs a token for logs", "set GH_TOKEN"]);
    assert_eq!(shown.matches("set GH_TOKEN").count(), 1);
}

#[test]
fn the_parts_are_shown_while_github_is_silent() {
    let shop = Shop::new();
    shop.github.inject(Fault::stall().when(is_context).always());
    for format in ["human", "markdown"] {
        let cli = shop.signed_in();
        let mut run = cli.command(&["review", PULL, "--format", format]).stdout(Stdio::piped()).spawn().unwrap();
        let is_shown =
            BufReader::new(run.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().contains("tax.py"));
        let log = shop.github.take_log();
        run.kill().unwrap();
        run.wait().unwrap();
        // Had it waited, each of the four would have timed out and been made again.
        assert!(is_shown && log.iter().filter(|each| is_context(&each.request)).count() <= 8, "{log:#?}");
    }
}

#[test]
fn a_warm_review_takes_three_round_trips() {
    let shop = Shop::new().with_everything("text");
    let cli = shop.signed_in();
    let cold = cli.review(&[PULL]);
    shop.github.take_log();
    shop.github.delay(Duration::from_millis(100));
    shop.github.expect_rounds(&[1, 5, 1]);
    let warm = cli.review(&[PULL]);
    assert_eq!((&warm["context"], &warm["context"]["notRead"]), (&cold["context"], &json!([])));
    let mut log = shop.github.take_log();
    log.sort_by_key(|each| each.depth);
    assert_eq!(log.iter().map(|each| each.depth).collect::<Vec<_>>(), [1, 2, 2, 2, 2, 2, 3], "{log:#?}");
}

#[test]
fn show_has_the_context_offline_and_never_that_of_another_commit() {
    let shop = Shop::new().with_everything("Too high");
    let cli = shop.signed_in();
    let read = cli.review(&[PULL]);
    shop.github.take_log();
    assert_eq!(cli.run(&["show", "--format", "json"]).json()["context"], read["context"]);
    let part = cli.run(&["show", "1"]).success();
    assert_says(&part, &["error tax.py:2 test: Too high", "id T1", "maintainer: Too high"]);
    assert!(!part.contains("Linked issues") && shop.github.take_log().is_empty());

    shop.repo.git(&["switch", "-q", "topic"]);
    shop.repo.write("more.py", "more = 1\n").commit("More");
    shop.github.push(SHOP, 12, &shop.repo);
    cli.review(&[PULL, "--no-context"]);
    assert!(cli.run(&["show", "--format", "json"]).json()["context"].is_null());
}

#[test]
fn a_context_of_format_1_opens() {
    let shop = Shop::new();
    let cli = shop.signed_in();
    cli.review(&[PULL]);
    let (stored, _) = files(cli.home()).into_iter().find(|(path, _)| path.ends_with("context.json")).unwrap();
    let fixture = include_str!("../../fixtures/format-1/context.json");
    std::fs::write(stored, fixture.replace(&"1".repeat(40), &shop.head)).unwrap();
    let shown = cli.run(&["show"]).success();
    assert_says(&shown, &["line 2: Tax is rounded", "| ##[error]1 failed", "warning tax.py:2 (part 1) Not rounded"]);
    assert_says(&shown, &["maintainer: Too high?", "the log of lint: the log has expired"]);
    let markdown = cli.run(&["show", "--format", "markdown"]).success();
    assert_says(&markdown, &["### Linked issues (1) - closes `acme/shop#7`", "```text ##[error]1 failed ```"]);
}

#[test]
fn others_text_is_only_shown_and_its_secrets_are_neither_shown_nor_kept() {
    let secret = ["gh", "p_", "Zq3Lm8Xv1Rt6Yb0Nc5Kd9Wf2Hs7Jg4Pa1EuT"].concat();
    let shop = Shop::new();
    let text = format!("said \u{1b}]0;title\u{7} \u{202e} @team <img src=x> {secret} {}", shop.github.token());
    let shop = shop.with_everything(&text);
    let cli = shop.signed_in();
    for format in ["human", "markdown", "json"] {
        let shown = cli.run(&["review", PULL, "--format", format]).success();
        assert!(shown.matches("[redacted]").count() >= 4, "{shown}");
        assert!(!shown.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{shown}");
        for (path, content) in files(cli.home()).into_iter().chain([(format.into(), shown.clone().into_bytes())]) {
            let content = String::from_utf8_lossy(&content);
            assert!(!content.contains(&secret) && !content.contains(&shop.github.token()), "{path:?}");
        }
        if format == "markdown" {
            let mut is_code = false;
            for event in pulldown_cmark::Parser::new(&shown) {
                use pulldown_cmark::{Event, Tag, TagEnd};
                match event {
                    Event::Start(Tag::CodeBlock(_)) => is_code = true,
                    Event::End(TagEnd::CodeBlock) => is_code = false,
                    Event::Html(_) | Event::InlineHtml(_) => panic!("HTML in {shown}"),
                    Event::Text(text) => assert!(is_code || !text.contains('@'), "{shown}"),
                    _ => {}
                }
            }
        }
    }
}
