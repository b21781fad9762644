//! Where a token comes from, and where it may go.

use testkit::github::GitHub;

use super::{PULL, SHOP, Shop, assert_says, files};
use crate::harness::Cli;

#[track_caller]
fn assert_anonymous(github: &GitHub) {
    let log = github.take_log();
    assert!(!log.is_empty() && log.iter().all(|exchange| exchange.request.header("authorization").is_none()));
}

/// Neither the token nor the form in which git sends it is in the home folder or in `shown`.
#[track_caller]
pub(super) fn assert_unrecorded(shop: &Shop, cli: &Cli, shown: &str) {
    let log = shop.github.take_log();
    let sent = log.iter().filter_map(|exchange| Some(exchange.request.header("authorization")?.split_once(' ')?.1));
    let secrets: std::collections::BTreeSet<_> = sent.collect();
    assert_eq!(secrets.len(), 2);
    for (path, content) in files(cli.home()).into_iter().chain([("the output".into(), shown.into())]) {
        assert!(secrets.iter().all(|secret| !String::from_utf8_lossy(&content).contains(secret)), "{path:?}");
    }
}

#[test]
fn the_flag_beats_the_variables_and_the_token_is_never_kept() {
    let shop = Shop::new().private();
    let token = shop.github.token();
    shop.assert_reviewed(&shop.cli().env("GH_TOKEN", "").env("GITHUB_TOKEN", format!("{token}\r\n")).review(&[PULL]));
    shop.assert_reviewed(&shop.cli().env("GH_TOKEN", &token).env("GITHUB_TOKEN", "wrong").review(&[PULL]));
    let cli = shop.cli().env("GH_TOKEN", "wrong");
    let run = cli.run(&["review", PULL, "--format", "json", "--token", &token]);
    assert_unrecorded(&shop, &cli, &format!("{run:?}"));
    shop.assert_reviewed(&run.json());
}

#[cfg(unix)]
#[test]
fn gh_is_asked_last_for_that_host_and_sees_no_variable() {
    let shop = Shop::new().private();
    let (asked, token) = (shop.repo.beside("asked"), shop.github.token());
    let path = shop.path_with("gh", &format!("echo \"$* $GH_ENTERPRISE_TOKEN\" >'{}'; echo {token}", asked.display()));
    shop.assert_reviewed(&shop.cli().env("PATH", &path).env("GH_TOKEN", &token).review(&[PULL]));
    assert!(!asked.exists());
    shop.assert_reviewed(&shop.cli().env("PATH", &path).env("GH_ENTERPRISE_TOKEN", "another").review(&[PULL]));
    let host = shop.github.url().replace("http://", "");
    assert_eq!(std::fs::read_to_string(asked).unwrap(), format!("auth token --hostname {host} \n"));
}

#[cfg(unix)]
#[test]
fn a_gh_that_is_not_signed_in_is_no_obstacle() {
    let shop = Shop::new();
    let path = shop.path_with("gh", "echo nothing; echo no oauth token >&2; exit 1");
    let run = shop.cli().env("PATH", path).run(&["review", PULL, "--format", "json"]);
    assert_eq!(run.stderr, "");
    shop.assert_reviewed(&run.json());
    assert_anonymous(&shop.github);
}

#[test]
fn a_pasted_host_gets_no_token_until_the_reviewer_names_it() {
    let (shop, usual) = (Shop::on(GitHub::enterprise()).private(), GitHub::new());
    let (token, url) = (shop.github.token(), format!("{}/acme/shop/pull/12", shop.github.url()));
    let cli = || Cli::at(shop.outside()).env("GH_ENTERPRISE_TOKEN", &token).env("GH_TOKEN", usual.token());
    for cli in [cli(), cli().env("GITHUB_API_URL", usual.api_url())] {
        let message = cli.run(&["review", &url]).failure(1);
        assert_says(&message, &["was not sent", "set GH_ENTERPRISE_TOKEN with GH_HOST=127.0.0.1:"]);
        assert_anonymous(&shop.github);
    }
    assert!(usual.take_log().is_empty());

    shop.assert_reviewed(&cli().env("GH_HOST", shop.github.url().replace("http://", "")).review(&[&url]));
    shop.assert_reviewed(&cli().env("GITHUB_API_URL", shop.github.api_url()).review(&[PULL]));
    shop.assert_reviewed(&Cli::at(shop.outside()).review(&[&url, "--token", &token]));
    // As in GitHub Actions on that server.
    shop.assert_reviewed(&shop.cli().env("GITHUB_TOKEN", &token).review(&[&url]));
}

#[test]
fn a_git_address_on_another_host_gets_no_token() {
    let (shop, mirror) = (Shop::new().private(), GitHub::new());
    mirror.host(SHOP, &shop.repo);
    shop.github.edit(SHOP, |hosted| hosted.clone_url = Some(format!("{}/acme/shop.git", mirror.url())));
    shop.assert_reviewed(&shop.cli().env("GH_TOKEN", shop.github.token()).review(&[PULL]));
    assert_anonymous(&mirror);
}
