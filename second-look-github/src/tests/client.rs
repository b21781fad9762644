use std::time::Duration;

use crate::{Error, State, Token};
use second_look_core::Cancel;
use testkit::Repo;
use testkit::github::{Fault, GitHub, PullState, Reply};

use super::{client, name, shop};

#[test]
fn a_list_is_read_from_all_its_pages() {
    let (github, _repo) = shop();
    github.edit("acme/shop", |shop| (13..=213).for_each(|number| shop.copy_pull(12, number)));
    github.edit_pull("acme/shop", 12, |pull| pull.state = PullState::Closed);
    let pulls = client(&github).open_pull_requests(name("acme/shop#1").repository()).unwrap();
    assert!(pulls.iter().map(|pull| pull.name.number()).eq((13..=213).rev()));
    assert!(pulls.iter().all(|pull| pull.state == State::Open));
    assert_eq!(github.take_log().len(), 3);
}

#[test]
fn neither_a_link_nor_a_redirect_leads_to_another_host() {
    let ((github, _repo), other) = (shop(), GitHub::new());
    let client = client(&github).token(Token::new(&github.token(), "a test").unwrap());
    let elsewhere = format!("{}/repos/acme/shop/pulls", other.url());
    for reply in [
        Reply::new(200, "[]").header("Link", format!("<{elsewhere}>; rel=\"next\"")),
        Reply::new(302, "").header("Location", &elsewhere),
    ] {
        github.inject(Fault::reply(reply));
        let error = client.open_pull_requests(name("acme/shop#1").repository()).unwrap_err();
        assert!(error.to_string().contains("not passed to another host"), "{error}");
    }
    assert!(other.take_log().is_empty());
}

#[test]
fn endless_redirects_and_pages_end() {
    let (github, _repo) = shop();
    github.inject(Fault::reply(Reply::new(301, "").header("Location", "/again")).times(6));
    assert!(matches!(client(&github).pull_request(&name("acme/shop#12")), Err(Error::Unavailable(_))));
    github.inject(Fault::reply(Reply::new(200, "[]").header("Link", "</again>; rel=\"next\"")).always());
    assert!(matches!(client(&github).open_pull_requests(name("acme/shop#1").repository()), Err(Error::Refused(_))));
}

#[test]
fn a_silent_server_times_out_after_four_tries() {
    let (github, _repo) = shop();
    github.inject(Fault::stall().always());
    let error = client(&github).timeout(Duration::from_millis(300)).pull_request(&name("acme/shop#12")).unwrap_err();
    assert!(error.to_string().contains("did not answer in time"), "{error}");
    assert_eq!(github.take_log().len(), 4);
}

#[test]
fn cancelling_ends_the_wait_for_a_rate_limit() {
    let (github, _repo) = shop();
    github.inject(Fault::reply(Reply::error(429, "Too many requests")));
    let cancel = Cancel::new();
    let client = client(&github).cancel(cancel.clone()).notes(move |note| {
        assert!(note.starts_with("waiting 60 seconds"), "{note}");
        cancel.cancel();
    });
    assert!(matches!(client.pull_request(&name("acme/shop#12")), Err(Error::Cancelled)));
}

#[test]
fn an_echoed_token_is_not_quoted() {
    let (github, _repo) = shop();
    github.inject(Fault::reply(Reply::error(403, &format!("{} is blocked", github.token()))));
    let client = client(&github).token(Token::new(&github.token(), "a test").unwrap());
    let error = client.pull_request(&name("acme/shop#12")).unwrap_err().to_string();
    assert!(error.contains("403: [token] is blocked"), "{error}");
}

#[test]
fn a_malformed_commit_id_or_git_address_goes_no_further() {
    let (github, repo) = shop();
    let client = client(&github);
    github.edit("acme/shop", |shop| shop.clone_url = Some(format!("file://{}", repo.path().display())));
    let pull = client.pull_request(&name("acme/shop#12")).unwrap();
    assert!(client.git_remote(&pull).unwrap_err().to_string().contains("not an HTTP address"));
    github.edit_pull("acme/shop", 12, |pull| pull.head = "--all".to_owned());
    assert!(client.pull_request(&pull.name).unwrap_err().to_string().contains("commit id is malformed"));
}

#[test]
fn unrelated_histories_have_no_merge_base() {
    let (github, _repo) = shop();
    let stranger = Repo::new();
    stranger.commit("Elsewhere");
    github.push("acme/shop", 12, &stranger);
    let client = client(&github);
    let error = client.merge_base(&client.pull_request(&name("acme/shop#12")).unwrap()).unwrap_err();
    assert!(error.to_string().contains("no commit that acme/shop#12 shares with main"), "{error}");
}
