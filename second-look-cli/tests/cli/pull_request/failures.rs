//! Refusals say what to do, and passing failures are waited out.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use testkit::github::{Fault, Reply};

use super::{PULL, Shop, assert_says};

#[test]
fn a_401_names_the_token_to_replace() {
    let shop = Shop::new();
    let message = shop.cli().env("GITHUB_TOKEN", "expired-sesame").run(&["review", PULL]).failure(1);
    assert_says(&message, &["refused the token from GITHUB_TOKEN", "401", "replace it"]);
    assert!(!message.contains("sesame"));
    assert_eq!(shop.github.take_log().len(), 1);
}

#[test]
fn a_403_says_what_to_grant() {
    let shop = Shop::new();
    for (header, value, advice) in [
        ("X-GitHub-SSO", "required; url=https://example.org/sso?a=1", "single sign-on at https://example.org/sso?a=1"),
        ("X-Accepted-GitHub-Permissions", "pull_requests=read", "these permissions: pull_requests=read"),
        ("X-RateLimit-Remaining", "4999", "read access to the repository's contents and pull requests"),
    ] {
        shop.github.inject(Fault::reply(Reply::error(403, "Not \u{1b}[2Jaccessible").header(header, value)));
        let message = shop.cli().env("GH_TOKEN", shop.github.token()).run(&["review", PULL]).failure(1);
        assert_says(&message, &["403", "GH_TOKEN", advice]);
        assert!(!message.contains('\u{1b}'));
        assert_eq!(shop.github.take_log().len(), 1);
    }
}

#[test]
fn a_404_says_whether_a_token_could_help() {
    let shop = Shop::new().private();
    let message = shop.cli().run(&["review", PULL]).failure(1);
    assert_says(&message, &["no public pull request acme/shop#12", "set GH_TOKEN", "--token", "gh auth login"]);
    let message = shop.cli().env("GH_TOKEN", shop.github.token()).run(&["review", "acme/shop#13"]).failure(1);
    assert_says(&message, &["acme/shop#13 that the token from GH_TOKEN can see", "Check the name and the number"]);
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    let shop = Shop::new();
    shop.github
        .inject(Fault::reply(Reply::error(403, "You have exceeded a secondary rate limit").header("Retry-After", 1)));
    let run = shop.cli().run(&["review", PULL, "--format", "json"]);
    assert_says(&run.stderr, &["waiting 1 second for the rate limit"]);
    shop.assert_reviewed(&run.json());
    let log = shop.github.take_log();
    assert!(log[1].arrived - log[0].arrived >= Duration::from_secs(1));
}

#[test]
fn a_long_rate_limit_says_when_to_come_back() {
    let shop = Shop::new();
    let reset = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + 40 * 60;
    let reply = Reply::error(403, "API rate limit exceeded").header("X-RateLimit-Remaining", 0);
    shop.github.inject(Fault::reply(reply.header("X-RateLimit-Reset", reset)).always());
    assert_says(&shop.cli().run(&["review", PULL]).failure(1), &["Try again in 40 minutes", "set GH_TOKEN"]);
    assert_eq!(shop.github.take_log().len(), 1);
}

#[test]
fn a_passing_failure_is_tried_again() {
    let shop = Shop::new();
    for fault in [Fault::reply(Reply::new(502, "<html>")), Fault::cut(), Fault::cut_reply()] {
        shop.github.inject(fault);
    }
    shop.assert_reviewed(&shop.cli().review(&[PULL]));
}

#[test]
fn a_lasting_failure_ends_after_four_tries() {
    let shop = Shop::new();
    shop.github.inject(Fault::reply(Reply::error(503, "Unavailable")).always());
    assert_says(&shop.cli().run(&["review", PULL]).failure(1), &["503", "try again"]);
    assert_eq!(shop.github.take_log().len(), 4);
}

#[test]
fn a_sign_in_page_is_not_taken_for_github() {
    let shop = Shop::new();
    shop.github.inject(Fault::reply(Reply::new(200, "<html>Sign in</html>")));
    assert_says(&shop.cli().run(&["review", PULL]).failure(1), &["did not answer", "as GitHub does"]);
}
