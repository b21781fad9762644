//! The `coverage` command.

use std::path::PathBuf;

use second_look_core::{Change, Options, Repository, Review, Target, review};
use testkit::{check_coverage, git_command};

use crate::Outcome;

/// Checks on a repository's last commits that the file list is git's, and that the parts' lines turn
/// base into head, each once.
#[derive(clap::Args)]
pub struct Arguments {
    /// A git repository, which may be bare
    repository: PathBuf,
    /// How many commits to check
    #[arg(long, default_value_t = 200)]
    commits: usize,
    /// Also review each commit's `git diff` as a patch, and check that in the same way
    #[arg(long)]
    patches: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    let folder = &arguments.repository;
    let repository = Repository::open(folder)?;
    let git = |arguments: &[&str]| -> Outcome<Vec<u8>> {
        let output = git_command(folder).args(arguments).output()?;
        if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    };
    let empty_tree = String::from_utf8(git(&["hash-object", "-t", "tree", "--stdin"])?)?;
    let count = format!("--max-count={}", arguments.commits);
    let commits = String::from_utf8(git(&["rev-list", "--parents", &count, "HEAD"])?)?;

    let (mut files, mut renames, mut lines, mut failed) = (0, 0, 0, 0);
    for mut ids in commits.lines().map(|line| line.split(' ')) {
        let (head, base) = (ids.next().unwrap_or_default(), ids.next().unwrap_or(empty_tree.trim()));
        let check = |change: Change| -> Outcome<(Review, usize)> {
            let review = review(&change, &Options::new())?;
            let lines = check_coverage(folder, base, head, &serde_json::to_value(&review)?)?;
            Ok((review, lines))
        };
        let check_commit = || -> Outcome<(Review, usize)> {
            if arguments.patches {
                let patch = git(&["diff-tree", "-p", "-M", "-l0", base, head])?;
                check(Change::from_patch(&patch, Some(&repository))?).map_err(|why| format!("as a patch: {why}"))?;
            }
            check(repository.change(&Target::Revision(head.to_owned()))?)
        };
        match check_commit() {
            Ok((review, changed)) => {
                files += review.files.len();
                renames += review.files.iter().filter(|file| file.old_path.is_some()).count();
                lines += changed;
            }
            Err(why) => {
                failed += 1;
                println!("{head}: {why}");
            }
        }
    }
    let commits = commits.lines().count();
    println!("{} of {commits} commits exact: {files} files, {renames} renames, {lines} lines", commits - failed);
    if failed == 0 { Ok(()) } else { Err(format!("{failed} commits failed the check").into()) }
}
