//! Prints the parts of a public pull request in reading order.
//!
//!     cargo run -p second-look-github --example pull_request -- https://github.com/OWNER/REPO/pull/12 CACHE

use second_look_core::{Cancel, Options, Repository, Target, review};
use second_look_github::{Cache, Client, PullRequestName, Server};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, address, cache] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the address of a pull request, and a folder for the cache".into());
    };
    let name: PullRequestName = address.parse()?;
    let client = Client::new(name.repository().server().cloned().unwrap_or_else(Server::github_com))?;
    let pull = client.pull_request(&name)?;
    let base = client.merge_base(&pull)?;

    let cached = Cache::new(cache).open(&pull, &Cancel::new())?;
    cached.fetch(&client.git_remote(&pull)?, &[&base, &pull.head])?;

    let change = Repository::open(cached.path())?.change(&Target::Revision(format!("{base}..{}", pull.head)))?;
    // The author wrote this text, so control characters in it are escaped.
    println!("{} by {}", pull.title.escape_debug(), pull.author.escape_debug());
    for part in review(&change, &Options::new())?.parts {
        println!("{}: {}", part.name.escape_debug(), part.reason.escape_debug());
    }
    Ok(())
}
