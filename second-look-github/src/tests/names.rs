use crate::{PullRequestName, RepositoryName, Server, Token};

use super::name;

#[test]
fn pasted_addresses_name_their_pull_request() {
    for text in [
        "https://github.com/acme/shop/pull/12",
        "https://github.com/acme/shop/pull/12/",
        "https://github.com/acme/shop/pull/12/files?w=1#diff-0a1bR4",
        "https://github.com/acme/shop/pull/12#discussion_r99",
        "https://github.com/acme/shop/pull/12#99",
        "https://github.com/acme/shop/pull/12/commits/0a1b2c3",
        "https://github.com/acme/shop/pull/12.diff",
        "https://github.com/acme/shop.git/pull/12.patch",
        "HTTP://WWW.GitHub.com/acme/shop/pull/12",
        "https://someone:secret@github.com:443/acme/shop/pull/12",
        "https://api.github.com/repos/acme/shop/pulls/12",
        "github.com/acme/shop/pull/12",
        "github.com/acme/shop#12",
        " <https://github.com/acme/shop/pull/12>.\r\n",
    ] {
        let name = name(text);
        assert_eq!(name.to_string(), "acme/shop#12", "{text}");
        assert_eq!(name.repository().server(), Some(&Server::github_com()), "{text}");
    }
    assert_eq!(name("acme/shop.js#12").repository().server(), None);
    assert_eq!(name("https://git.example.org/api/v3/repos/acme/shop/pulls/12").to_string(), "acme/shop#12");
}

#[test]
fn other_text_names_none() {
    for text in [
        "",
        "12",
        "acme/shop",
        "acme/shop#",
        "acme/shop#0",
        "acme/shop#99999999999999999999999",
        "acme/..#12",
        "refs/pull/12/head",
        "refs/remotes/origin/pull/12",
        "v1.0..origin/topic/pull/12",
        "https://github.com/acme/shop/issues/12",
        "https://github.com/acme/shop/pull/new/topic",
        "https://github.com/acme/sh%2Fop/pull/12",
        "ftp://github.com/acme/shop/pull/12",
    ] {
        assert!(text.parse::<PullRequestName>().is_err(), "{text}");
    }
}

#[test]
fn any_name_that_parses_reads_back() {
    let pieces = ["https://", "a.example.org", "/", "/", "acme", "/pull/", "#", "12", "..", "%2e", "é", ":", "@", " "];
    let mut random = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..20_000 {
        let mut text = vec!["https://", "a.example.org", "/", "acme", "/", "shop", "/pull/", "12"];
        for _ in 0..random.usize(1..5) {
            let place = random.usize(..text.len());
            text[place] = pieces[random.usize(..pieces.len())];
        }
        RepositoryName::from_remote(&text.concat());
        if let Ok(found) = text.concat().parse::<PullRequestName>() {
            assert_eq!(name(&found.to_string()).to_string(), found.to_string(), "{text:?}");
            parsed += 1;
        }
    }
    assert!(parsed > 100);
}

#[test]
fn remotes_name_their_repository() {
    for (address, host) in [
        ("https://github.com/acme/shop.git", Some("github.com")),
        ("https://someone:secret@github.com/acme/shop/", Some("github.com")),
        ("git@github.com:acme/shop.git", Some("github.com")),
        ("git@github.com-work:acme/shop.git", Some("github.com")),
        ("ssh://git@ssh.github.com:443/acme/shop.git", Some("github.com")),
        ("ssh://git@git.example.org:2222/acme/shop", Some("git.example.org")),
        ("https://git.example.org:8443/acme/shop", Some("git.example.org:8443")),
        ("work:acme/shop.git", None),
    ] {
        let name = RepositoryName::from_remote(address).unwrap();
        assert_eq!((name.to_string().as_str(), name.server().map(Server::host)), ("acme/shop", host), "{address}");
    }
    for address in ["../shop", "acme/shop", "file:///acme/shop", "C:/acme/shop", "https://git.example.org/a/b/c"] {
        assert_eq!(RepositoryName::from_remote(address), None, "{address}");
    }
}

#[test]
fn each_kind_of_server_has_its_addresses() {
    for (host, api, graphql) in [
        ("github.com", "https://api.github.com", "https://api.github.com/graphql"),
        ("acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("http://git.example.org/", "https://git.example.org/api/v3", "https://git.example.org/api/graphql"),
        (
            "github.com.example.org",
            "https://github.com.example.org/api/v3",
            "https://github.com.example.org/api/graphql",
        ),
        ("127.0.0.1:8080", "http://127.0.0.1:8080/api/v3", "http://127.0.0.1:8080/api/graphql"),
    ] {
        let server = Server::at_host(host).unwrap();
        assert_eq!((server.api_url(), server.graphql_url().as_str()), (api, graphql));
        assert_eq!(Server::at_api(&format!("{api}/")).unwrap(), server);
    }
    assert!(Server::at_api("https://gateway.example.org/github").unwrap().is_same_as(&Server::github_com()));
    assert!(Server::at_api("git.example.org").is_err());
}

#[test]
fn a_token_is_never_shown() {
    assert!(!format!("{:?}", Token::new("\u{feff}sesame\r\n", "GH_TOKEN").unwrap()).contains("sesame"));
    let error = Token::new("sesame\nopen", "GH_TOKEN").unwrap_err().to_string();
    assert!(error.starts_with("GH_TOKEN does not hold a token") && !error.contains("sesame"), "{error}");
}
