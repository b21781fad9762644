//! Finds where the reading order puts the part that a commit was made for.

use std::path::PathBuf;

use second_look_core::{Importance, LineRange, Options, Repository, Side, Target, review};

/// Says how often a commit's central part comes first, and among the first three
#[derive(clap::Args)]
pub struct Arguments {
    /// One JSON object a line: a commit's `repo` and `head`, and the `path`, `side` and `line` of its centre
    labels: PathBuf,
    /// Where each clone is: {0} stands for its owner, and {1} for its name
    #[arg(long)]
    repos: String,
}

#[derive(serde::Deserialize)]
struct Label {
    repo: String,
    head: String,
    path: String,
    side: Side,
    line: u32,
}

pub fn run(Arguments { labels, repos }: Arguments) -> crate::Outcome {
    let text =
        std::fs::read_to_string(&labels).map_err(|error| format!("cannot read {}: {error}", labels.display()))?;
    let mut found = Vec::new();
    for (number, row) in (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty()) {
        found.push(place(row, &repos).map_err(|error| format!("line {number} of {}: {error}", labels.display()))?);
    }
    let within = |most: usize| found.iter().filter(|(place, _)| *place <= most).count();
    let must = found.iter().filter(|(_, importance)| *importance == Importance::MustReview).count();
    println!(
        "{} commits: first in {}, among the first three in {}, must review in {must}",
        found.len(),
        within(1),
        within(3)
    );
    Ok(())
}

/// The place of the labelled part, from 1, and its importance.
fn place(row: &str, repos: &str) -> crate::Outcome<(usize, Importance)> {
    let Label { repo, head, path, side, line } = serde_json::from_str(row)?;
    let (owner, name) = repo.split_once('/').ok_or("`repo` must be owner/name")?;
    let repository = Repository::open(repos.replace("{0}", owner).replace("{1}", name))?;
    let parts = review(&repository.change(&Target::Revision(head.clone()))?, &Options::new())?.parts;
    let holds =
        |own: &LineRange| own.path.to_string() == path && own.side == side && (own.from..=own.to).contains(&line);
    let (place, part) =
        (1..).zip(&parts).find(|(_, part)| part.lines.iter().any(holds)).ok_or("that line is not changed")?;
    println!("{place:>3} of {:<3} {repo} {head:.10} {}", parts.len(), part.name.escape_debug());
    Ok((place, part.importance))
}
