//! The `quiet` command: the findings on commits that were merged, most of which should have none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use second_look_core::{Options, Repository, Severity, Target, review};

/// Lists the findings on each repository's latest first-parent commits, and counts them by rule.
#[derive(clap::Args)]
pub struct Arguments {
    /// The repositories.
    #[arg(required = true)]
    repositories: Vec<PathBuf>,
    /// How many commits of each to review.
    #[arg(long, default_value_t = 100)]
    commits: usize,
    /// How many of the latest to pass over, to reach commits that no rule was tuned on.
    #[arg(long, default_value_t = 0)]
    skip: usize,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let cache = tempfile::tempdir()?;
    let options = Options::new().cache_dir(cache.path());
    let mut counts: BTreeMap<(String, Severity), usize> = BTreeMap::new();
    let (mut reviewed, mut with_findings) = (0, 0);
    for folder in &arguments.repositories {
        let repository = Repository::open(folder)?;
        for commit in commits(folder, &arguments)? {
            let result =
                repository.change(&Target::Revision(commit.clone())).and_then(|change| review(&change, &options));
            let findings = match result {
                Ok(review) => review.findings,
                Err(error) => {
                    eprintln!("{} {commit} was not reviewed: {error}", folder.display());
                    continue;
                }
            };
            reviewed += 1;
            with_findings += usize::from(!findings.is_empty());
            for finding in findings {
                let mut line = serde_json::json!({ "repository": folder, "commit": commit });
                let fields = serde_json::to_value(&finding)?;
                for field in ["rule", "severity", "path", "side", "line", "message"] {
                    line[field] = fields[field].clone();
                }
                println!("{line}");
                *counts.entry((finding.rule, finding.severity)).or_default() += 1;
            }
        }
    }
    eprintln!("{reviewed} commits reviewed, {with_findings} with findings");
    for ((rule, severity), count) in counts {
        eprintln!("{count:>6}  {rule} ({severity:?})");
    }
    Ok(())
}

fn commits(folder: &Path, arguments: &Arguments) -> crate::Outcome<Vec<String>> {
    let limits = [format!("--skip={}", arguments.skip), format!("--max-count={}", arguments.commits)];
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(["rev-list", "--first-parent"])
        .args(limits)
        .arg("HEAD")
        .output()?;
    if !output.status.success() {
        return Err(format!("git cannot list {}: {}", folder.display(), String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?.lines().map(str::to_owned).collect())
}
