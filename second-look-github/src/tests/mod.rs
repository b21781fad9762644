//! The crate's public interface, against the GitHub stand-in.

mod cache;
mod client;
mod names;
mod stand_in;

use crate::{Client, PullRequestName, Server};
use testkit::Repo;
use testkit::github::GitHub;

/// A stand-in whose `acme/shop#12` adds one file.
fn shop() -> (GitHub, Repo) {
    let repo = Repo::new();
    repo.write("cart.py", "total = 1\n").commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("tax.py", "rate = 2\n").commit("Add tax");
    let github = GitHub::new();
    github.host("acme/shop", &repo);
    github.open("acme/shop", 12, "main", &repo);
    (github, repo)
}

fn client(github: &GitHub) -> Client {
    Client::new(Server::at_api(&github.api_url()).unwrap()).unwrap()
}

fn name(text: &str) -> PullRequestName {
    text.parse().unwrap()
}
