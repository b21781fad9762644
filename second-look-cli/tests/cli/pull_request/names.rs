//! The ways to name a pull request.

use super::{PULL, Shop, assert_says};
use crate::harness::paths;

#[test]
fn addresses_work_as_people_paste_them() {
    let shop = Shop::new();
    let cli = shop.cli();
    for target in [
        "https://github.com/acme/shop/pull/12",
        "https://github.com/acme/shop/pull/12/",
        "https://github.com/acme/shop/pull/12/files",
        "https://github.com/acme/shop/pull/12#discussion_r1234",
        "https://github.com/Acme/Shop/pull/12/files?diff=split&w=1#diff-0a1bR2",
        " github.com/acme/shop/pull/12\n",
        "https://git.example.org/acme/shop/pull/12",
        &format!("{}/acme/shop/pull/12", shop.github.url()),
    ] {
        shop.assert_reviewed(&cli.review(&[target]));
    }
}

#[test]
fn a_number_is_found_through_the_remotes() {
    let shop = Shop::new();
    let clone = shop.repo.clone_with(&[]);
    let cli = shop.cli_at(clone.path());
    assert_says(&cli.run(&["review", "12"]).failure(1), &["no remote is on GitHub", "OWNER/REPO#12"]);
    assert_says(&shop.cli().run(&["review", "#12"]).failure(1), &["not a clone", "OWNER/REPO#12"]);

    clone.git(&["remote", "set-url", "origin", "git@github.com:acme/shop.git"]);
    shop.assert_reviewed(&cli.review(&["12"]));
    clone.git(&["remote", "set-url", "origin", "git@github.com:contributor/fork.git"]);
    clone.git(&["remote", "add", "upstream", &format!("{}/acme/shop.git", shop.github.url())]);
    shop.assert_reviewed(&cli.review(&["#12"]));
    shop.assert_reviewed(&shop.cli().review(&["12", "--repo", clone.path().to_str().unwrap()]));
}

#[test]
fn a_ref_of_the_same_name_comes_first() {
    let shop = Shop::new();
    let cli = shop.cli_at(shop.repo.path());
    for name in ["12", "#12", PULL] {
        shop.repo.git(&["branch", name]);
        assert_eq!(paths(&cli.review(&[name])), ["later.py"]);
    }
    assert!(shop.github.take_log().is_empty());
}

#[test]
fn another_address_is_refused_without_a_request() {
    let shop = Shop::new();
    let message = shop.cli().run(&["review", "https://me:sesame@github.com/acme/shop/issues/12"]).stderr;
    assert_says(&message, &["not the address of a pull request"]);
    assert!(!message.contains("sesame") && shop.github.take_log().is_empty());
}

#[test]
fn a_malformed_api_address_spoils_only_pull_requests() {
    let shop = Shop::new();
    let cli = shop.cli_at(shop.repo.path()).env("GITHUB_API_URL", "127.0.0.1");
    assert_says(&cli.run(&["review", "12"]).stderr, &["GITHUB_API_URL is malformed"]);
    assert_eq!(paths(&cli.review(&["HEAD"])), ["later.py"]);
}
